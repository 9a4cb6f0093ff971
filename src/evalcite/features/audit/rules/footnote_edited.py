"""A footnote's fields must be those of the record."""

from collections.abc import Iterator

from evalcite.core.language import SEMICOLON, Phrase
from evalcite.documents.findings import Flaw
from evalcite.features.audit.evidence.backing import Backing
from evalcite.features.audit.evidence.fields import Disagreement
from evalcite.features.audit.rules.page import Page, rule
from evalcite.features.cite.markup import words

_MESSAGE = Phrase(
    "the footnote disagrees with the record: {fields}. {remedy}", "脚注与记录不符：{fields}。{remedy}"
)
_DIFFERS = Phrase(
    "`{field}` is {written} here, and {recorded} there", "`{field}` 写作 {written}，记录为 {recorded}"
)
_LACKING = Phrase("`{field}` is missing", "缺少 `{field}`")
_UNRECORDED = Phrase(
    "`{field}` is {written} here, which is not recorded", "`{field}` 写作 {written}，记录中没有"
)
_FIX = Phrase("`evalcite audit --fix` regenerates it.", "可用 `evalcite audit --fix` 重新生成。")
_BY_HAND = Phrase(
    "`--fix` cannot edit this format. The note should read: {note}",
    "`--fix` 无法修改这种格式。脚注应为：{note}",
)
_CITE = Phrase("Make it anew with `evalcite cite`.", "请用 `evalcite cite` 重新生成。")


@rule("footnote-edited", "error")
def check(page: Page) -> Iterator[Flaw]:
    for backing in page.backings:
        if backing.disagreements:
            fields = SEMICOLON().join(map(_describe, backing.disagreements))
            note = backing.definition
            yield Flaw(note.line, _MESSAGE(fields=fields, remedy=_remedy(backing)), included=note.file)


def _remedy(backing: Backing) -> str:
    if not (citation := backing.regenerated()):
        return _CITE()
    return _FIX() if backing.definition.start is not None else _BY_HAND(note=words(citation))


def _describe(disagreement: Disagreement) -> str:
    phrase = _LACKING if not disagreement.written else _DIFFERS if disagreement.recorded else _UNRECORDED
    return phrase(**disagreement._asdict())
