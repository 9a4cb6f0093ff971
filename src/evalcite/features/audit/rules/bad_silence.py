"""A comment that silences a finding must name a code and give a reason."""

from collections.abc import Iterator

from evalcite.core.language import Phrase
from evalcite.core.names import closest
from evalcite.documents.findings import Flaw
from evalcite.documents.silences import silences
from evalcite.features.audit import rules
from evalcite.features.audit.rules.page import Page, rule

_MESSAGE = Phrase(
    "this comment silences nothing. Write `evalcite-ignore {code}: the reason` in it.",
    "这条注释不起作用。请在其中写 `evalcite-ignore {code}: 理由`。",
)


@rule("bad-silence", "warning")
def check(page: Page) -> Iterator[Flaw]:
    for silence in silences(page.document):
        unknown = [code for code in silence.codes or [""] if code not in rules.CODES]
        if unknown or not silence.reason:
            code = closest((unknown or silence.codes)[0], rules.CODES) or "CODE"
            yield Flaw(silence.comment.line, _MESSAGE(code=code), included=silence.comment.file)
