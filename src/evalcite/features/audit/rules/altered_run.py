"""The files of a cited run or claim must verify."""

from collections.abc import Iterator

from evalcite.core.language import Phrase
from evalcite.documents.findings import Flaw
from evalcite.features.audit.rules.page import Page, flaw, rule

_MESSAGES = {
    "run": Phrase(
        "no copy of run {name} verifies: {fault}. Restore its files, or run the track and cite it again.",
        "运行 {name} 的所有副本都未通过校验：{fault}。请恢复其文件，或重新运行后再引用。",
    ),
    "claim": Phrase("claim {name} does not verify: {fault}", "声明 {name} 未通过校验：{fault}"),
}


@rule("altered-run", "error")
def check(page: Page) -> Iterator[Flaw]:
    for quote in page.quotes:
        if quote.backing and (cited := quote.backing.unverified) and cited.fault:
            yield flaw(quote, _MESSAGES[cited.kind](name=cited.name, fault=cited.fault))
