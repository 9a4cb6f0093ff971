"""A marker must have a definition, and the definition a run or a claim."""

from collections.abc import Iterator
from functools import cache

from evalcite.core.language import Phrase
from evalcite.documents.findings import Flaw
from evalcite.features.audit.rules.page import Page, flaw, rule

_UNDEFINED = Phrase(
    "[^{label}] has no definition. `evalcite cite --into` adds one.",
    "[^{label}] 没有定义。可用 `evalcite cite --into` 添加。",
)
_UNTAGGED = Phrase(
    "the footnote has no tag, so it names no run. Make it anew with `evalcite cite`.",
    "脚注没有标签，无法确定是哪次运行。请用 `evalcite cite` 重新生成。",
)
_NO_CLAIM = Phrase("the ledger has no claim {name}.", "台账中没有声明 {name}。")
_NO_RUN = Phrase(
    "run {name} is neither in the tree nor in history. Commit results/_cited/ from where it was cited.",
    "当前目录和历史中都没有运行 {name}。请在引用它的地方提交 results/_cited/。",
)
_SHALLOW = Phrase(
    "run {name} was not found, and this clone is shallow. Run `git fetch --unshallow`, or in GitHub Actions "
    "check out with `fetch-depth: 0`.",
    "找不到运行 {name}，而当前是浅克隆（shallow clone）。请运行 `git fetch --unshallow`，"
    "或在 GitHub Actions 中设置 `fetch-depth: 0`。",
)


@rule("unknown-run", "error")
def check(page: Page) -> Iterator[Flaw]:
    git = page.project.workspace.git
    is_shallow = cache(lambda: bool(git and git.is_shallow()))
    for quote in page.quotes:
        if not quote.backing:
            yield flaw(quote, _UNDEFINED(label=quote.marker.label))
        elif (cited := quote.backing.unverified) and not cited.fault:
            if cited.kind == "claim":
                yield flaw(quote, _NO_CLAIM(name=cited.name))
            else:
                phrase = _UNTAGGED if not cited.name else _SHALLOW if is_shallow() else _NO_RUN
                yield flaw(quote, phrase(name=cited.name))
