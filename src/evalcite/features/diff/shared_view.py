"""What a reader of a comparison on shared cases must know: which were left out, and how few may remain."""

from collections.abc import Iterator

from evalcite.core.language import SEMICOLON, Phrase
from evalcite.core.names import listing
from evalcite.core.shared import Shared, are_too_few

_COMPARED = Phrase(
    "Compared on the cases that both runs share: {n}. Left out: {left_out} ({kinds}).",
    "只比较两次运行共有的用例：{n} 条。未计入 {left_out} 条（{kinds}）。",
)
_ADDED = Phrase("added: {cases}", "新增：{cases}")
_REMOVED = Phrase("removed: {cases}", "删除：{cases}")
_EDITED = Phrase("edited: {cases}", "修改：{cases}")
_FEW = Phrase("So few are shared that they say little about the rest.", "共有的用例太少，难以代表其余用例。")
_BY_ID = Phrase(
    "The import has no questions, so cases are matched by id, and an edited one would go unseen.",
    "导入的结果不含问题，用例只能按 id 配对，即使被修改也无从发现。",
)


def cautions(shared: Shared) -> Iterator[str]:
    kinds = ((_ADDED, shared.added), (_REMOVED, shared.removed), (_EDITED, shared.edited))
    named = SEMICOLON().join(phrase(cases=listing(cases)) for phrase, cases in kinds if cases)
    yield _COMPARED(n=(kept := len(shared.cases)), left_out=shared.left_out, kinds=named)
    if are_too_few(kept, kept + len(shared.removed) + len(shared.edited)):
        yield _FEW()
    if shared.is_by_id:
        yield _BY_ID()
