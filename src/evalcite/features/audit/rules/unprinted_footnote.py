"""A citation backs nothing for a reader who never sees its footnote."""

from collections.abc import Iterator

from evalcite.core.language import Phrase
from evalcite.documents.findings import Flaw
from evalcite.features.audit.rules.page import Page, flaw, rule

_MESSAGE = Phrase(
    "LaTeX drops a footnote in a table, a figure or a box. Load the package footnotehyper, and put "
    r"`\begin{{savenotes}}` and `\end{{savenotes}}` around the outermost one.",
    r"LaTeX 会丢弃图表或盒子中的脚注。请加载 footnotehyper 宏包，并用 `\begin{{savenotes}}` 和 "
    r"`\end{{savenotes}}` 包住最外层的图表或盒子。",
)


@rule("unprinted-footnote", "warning")
def check(page: Page) -> Iterator[Flaw]:
    for quote in page.quotes:
        if quote.backing and not quote.backing.definition.is_printed:
            yield flaw(quote, _MESSAGE())
