"""A stated difference or direction must be that of the cited runs."""

import re
from collections.abc import Iterator
from math import copysign

from evalcite.core.language import Phrase
from evalcite.documents.clauses import FLAGS
from evalcite.documents.findings import Flaw
from evalcite.documents.numbers.quantities import PERCENT, Quantity
from evalcite.features.audit.evidence.sources import MeasuredChange
from evalcite.features.audit.prose.comparisons import StatedComparison
from evalcite.features.audit.prose.cues import Cue
from evalcite.features.audit.prose.values import states_amount
from evalcite.features.audit.rules.page import Page, flaw, rule
from evalcite.output import figures

_MESSAGE = Phrase(
    'the text says "{said}", but from {base} to {head} is {delta}{note}.',
    "文中写的是“{said}”，但从 {base} 到 {head} 的变化是 {delta}{note}。",
)
_AS_RATE = Phrase(" ({points:+.1f} points)", "（{points:+.1f} 个百分点）")
_LOWER_IS_BETTER = Phrase(", and lower is better", "，且该指标越低越好")
_NO_DIRECTION = Phrase(
    '"{said}" was not judged: nothing declares whether more of {metric} is better. '
    "Give it a gate with `min`, `max` or `better`.",
    "未判定“{said}”：没有声明 {metric} 是越高越好还是越低越好。"
    "请为它添加带 `min`、`max` 或 `better` 的门禁。",
)
_NO_INTERVAL = Phrase(
    '"{said}" was not judged: the values differ, and without cases noise cannot be told from change.',
    "未判定“{said}”：两个数值不同，而没有逐条用例的得分就无法区分噪声与真实变化。",
)
_OF_MERIT = ("better", "worse", "gain", "loss")
RELATIVE = re.compile(r"\brelative(?! to)|相对(?!于)", FLAGS)
_TWOFOLD = re.compile(r"doubl|halv|翻|减半", FLAGS)
_NEARLY_TWICE = 1.7


@rule("wrong-delta", "error")
def check(page: Page) -> Iterator[Flaw]:
    for comparison in page.comparisons:
        if not comparison.difference.obstacles and (said := misstated(comparison)):
            yield flaw(comparison.quote, _message(said, comparison))


def undecided(page: Page) -> Iterator[Flaw]:
    """The words of comparison that reported figures can neither bear out nor contradict."""
    for comparison in page.comparisons:
        difference = comparison.difference
        if not difference.head.scale.is_reported or difference.obstacles or not difference.delta:
            continue
        for cue in comparison.cues:
            if cue.sense in ("same", "held"):
                yield flaw(comparison.quote, _NO_INTERVAL(said=cue.text))
            elif cue.sense in _OF_MERIT and not difference.head.scale.better:
                yield flaw(
                    comparison.quote, _NO_DIRECTION(said=cue.text, metric=difference.head.subject.metric)
                )


def misstated(comparison: StatedComparison) -> str | None:
    """The first word or amount that the runs do not bear out."""
    wrong = [cue.text for cue in comparison.cues if not _is_right_direction(cue, comparison)]
    wrong += [amount.text for amount in comparison.amounts if not _is_right_amount(amount, comparison)]
    return next(iter(wrong), None)


def _is_right_direction(cue: Cue, comparison: StatedComparison) -> bool:
    difference = comparison.difference
    if cue.sense == "same":
        return not difference.paired or difference.paired.verdict in ("unchanged", "inconclusive")
    if cue.sense == "held" and comparison.ordered and len(comparison.cues) == 1:
        return not difference.paired or difference.paired.verdict != "regressed"
    if not cue.has_direction or (difference.delta and not comparison.ordered):
        return True
    if _TWOFOLD.search(cue.text) and not _is_twofold(difference):
        return False
    if difference.delta and cue.sense in _OF_MERIT and not difference.head.scale.better:
        return True
    merit = difference.head.scale.sign
    signs = {"up": [1], "better": [merit], "gain": [1, merit]}
    signs |= {"down": [-1], "worse": [-merit], "loss": [-1, -merit]}
    return any(sign * delta > 1e-12 for sign in signs[cue.sense] for delta in difference.deltas)


def _is_twofold(difference: MeasuredChange) -> bool:
    smaller, larger = sorted(abs(side.figure.value) for side in (difference.base, difference.head))
    return larger >= _NEARLY_TWICE * smaller


def _is_right_amount(amount: Quantity, comparison: StatedComparison) -> bool:
    difference, scale = comparison.difference, comparison.difference.head.scale
    if amount.signed and comparison.ordered and all(amount.value * delta < 0 for delta in difference.deltas):
        return False
    if amount is comparison.quote.number:
        return True  # The size of a cited difference is for `value-mismatch` to judge.
    n = difference.head.figure.n
    if (
        amount.is_whole
        and scale.is_rate
        and not scale.is_corpus
        and n
        and amount.rounds(copysign(difference.delta * n, amount.value))
    ):
        return True
    exact = (difference.base.figure.value, difference.head.figure.value)
    pairs = [exact, (_as_written(comparison, 0, exact[0]), _as_written(comparison, 1, exact[1]))]
    if not comparison.ordered:
        pairs += [(head, base) for base, head in pairs]
    if amount.unit == PERCENT and _is_called_relative(amount, comparison):
        return any(base and abs(amount.value) and _is_relative(amount, base, head) for base, head in pairs)
    return any(states_amount(amount, head - base, base, scale) for base, head in pairs)


def _is_called_relative(amount: Quantity, comparison: StatedComparison) -> bool:
    return bool(RELATIVE.search(comparison.quote.sentence.text, max(amount.start - 24, 0), amount.end + 12))


def _is_relative(amount: Quantity, base: float, head: float) -> bool:
    size = abs((head - base) / base) * 100
    return amount.is_true_of(size) or amount.rounds(-size)


def _as_written(comparison: StatedComparison, side: int, exact: float) -> float:
    """The base (0) or head (1) as the author rounded it, since an author may subtract those."""
    number = comparison.sides[side].number if comparison.sides else None
    if not number or number.of or number.unit not in ("", PERCENT):
        return exact
    if not comparison.difference.may_be_rate:
        return number.value
    return next((number.value / per for per in (1, 100) if number.rounds(exact * per)), exact)


def _message(said: str, comparison: StatedComparison) -> str:
    difference, scale = comparison.difference, comparison.difference.head.scale
    note = _AS_RATE(points=difference.delta * 100) if difference.may_be_rate else ""
    return _MESSAGE(
        said=said,
        base=figures.value(difference.base.figure, scale),
        head=figures.value(difference.head.figure, scale),
        delta=figures.number(difference.delta, scale, signed=True),
        note=note + (_LOWER_IS_BETTER() if scale.better == "lower" else ""),
    )
