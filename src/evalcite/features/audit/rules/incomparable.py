"""Words of comparison must not join two runs that the comparison rule refuses."""

from collections.abc import Iterator, Sequence

from evalcite.core.language import COMMA, SPACE, Phrase
from evalcite.core.pipeline import COMMAND
from evalcite.core.recipe import SETUP
from evalcite.core.rule import is_lifted_by_sharing, to_vary
from evalcite.documents.findings import Flaw
from evalcite.features.audit.evidence.sources import MeasuredChange
from evalcite.features.audit.rules.page import Page, flaw, rule

_MESSAGE = Phrase(
    "runs {base} and {head} are compared, but they differ in {fields}. {remedy}",
    "文中比较了运行 {base} 和 {head}，但二者的 {fields} 不同。{remedy}",
)
_LIST = Phrase(
    "Give each figure on its own, or say that they are not comparable.", "请分别陈述，或写明二者不可比较。"
)
_VARY = Phrase(
    "If that is the experiment, also cite their difference: `evalcite cite {track} {metric} {options}`.",
    "若这正是实验变量，请同时引用其差值：`evalcite cite {track} {metric} {options}`。",
)
_SHARE = Phrase(
    "Or compare them on the cases that they share: `evalcite cite {track} {metric} {options}`.",
    "也可只比较二者共有的用例：`evalcite cite {track} {metric} {options}`。",
)


@rule("incomparable", "error")
def check(page: Page) -> Iterator[Flaw]:
    for comparison in page.comparisons:
        if not (fields := comparison.difference.obstacles):
            continue
        base, head = comparison.difference.base, comparison.difference.head
        remedy = _LIST()
        before, after = base.run.record, head.run.record
        variable = {*SETUP, COMMAND} if before.pipeline and after.pipeline else set(SETUP)
        if set(fields) <= variable and before.has_code_of(after):
            remedy = _citing(_VARY, comparison.difference, fields)
        elif is_lifted_by_sharing(base.run, head.run, varied := to_vary(before, after)):
            remedy += SPACE() + _citing(_SHARE, comparison.difference, varied, "--shared")
        message = _MESSAGE(base=base.run.id, head=head.run.id, fields=COMMA().join(fields), remedy=remedy)
        yield flaw(comparison.quote, message)


def _citing(remedy: Phrase, difference: MeasuredChange, varied: Sequence[str], *more: str) -> str:
    base, head = difference.base, difference.head
    options = [f"--at {head.run.id} --base {base.run.id}", *(f"--vary {field}" for field in varied), *more]
    return remedy(track=head.track, metric=head.subject.metric, options=" ".join(options))
