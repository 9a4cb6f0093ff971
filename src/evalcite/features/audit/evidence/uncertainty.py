"""Whether an interval or a ± that is written beside a citation is one that a usual method gives."""

from collections.abc import Iterator, Sequence
from itertools import islice
from math import inf, sqrt

from evalcite.core.aggregators import reported
from evalcite.core.cases import Cases
from evalcite.core.figure import CaseScore, case_scores
from evalcite.core.replicates import spread as spread_of
from evalcite.core.scale import Scale
from evalcite.core.usage import SECONDS
from evalcite.documents.numbers.quantities import HALF, Quantity
from evalcite.features.audit.evidence.sources import Measured, MeasuredChange, head_of, sides_of
from evalcite.stats import replicates, usual
from evalcite.stats.intervals import ALPHA, Cluster, clustered
from evalcite.stats.replicates import Spread
from evalcite.stats.usual import Interval

_Source = Measured | MeasuredChange
_Z = 1.96


def wrong_bound(bounds: Sequence[Quantity], source: _Source, *, by_size: bool = False) -> Quantity | None:
    """The bound that the nearest usual interval does not bear out. None if the source has no interval.

    With `by_size`, the bounds of a fall may be sizes: "down 10 points (CI 6 to 14)".
    """
    if not bounds:
        return None
    bounds = sorted(bounds, key=lambda bound: bound.value)
    misses, factors = [], factors_of(source)
    factors += [-factor for factor in factors if by_size]
    for interval in usual_intervals(source):
        for factor in factors:
            exact = sorted([interval.low * factor, interval.high * factor])
            pairs = zip(bounds, exact, strict=False)
            slack = interval.slack * abs(factor)
            misses.append([bound for bound, end in pairs if not _is_near(bound, end, slack)])
            if not misses[-1]:
                return None
    return min(misses, key=len)[0] if misses else None


def is_wrong_spread(spread: Quantity, number: Quantity, source: Measured) -> bool:
    """Whether the 0.1 of `64.9 ± 0.1` is no standard error, standard deviation or half of an interval.

    It may also be taken over repeats, or over runs of which a reported figure says nothing. Then it stands.
    """
    factor = next((by for by in factors_of(source) if number.rounds(source.figure.value * by)), None)
    if not factor or source.run.record.recipe.rows_per_case > 1 or not (sizes := spreads(source)):
        return False
    return not any(_is_near(spread, size * factor, slack * factor) for size, slack in sizes)


def spreads(source: Measured) -> list[tuple[float, float]]:
    """What a ± may be, each with its slack."""
    if not (errors := _errors(source)):
        return []
    sizes = [(error * times, error / 10) for error in errors for times in (1, 2)]
    sizes += [((high - low) / 2, slack) for low, high, slack in usual_intervals(source)]
    return [*sizes, (errors[0] * sqrt(source.figure.n or 1), errors[0] / 2)]


def _is_near(written: Quantity, exact: float, slack: float) -> bool:
    return abs(written.value - exact) <= written.step * HALF + slack


def factors_of(source: _Source) -> list[float]:
    """What turns a value into the unit written. A difference may also be relative."""
    if isinstance(source, Measured):
        return [1, 100] if source.scale.may_be_rate(source.figure.value) else _measures(source.scale)
    base = abs(source.base.figure.value)
    return [
        *([1, 100] if source.may_be_rate else _measures(source.head.scale)),
        *([100 / base] if base else []),
    ]


def _measures(scale: Scale) -> list[float]:
    """A time may be in another unit, and a cost in cents or for many calls. Bounds seldom say."""
    if scale.unit in SECONDS:
        return [1, *(SECONDS[scale.unit] / SECONDS[unit] for unit in ("ms", "s", "min"))]
    return [*(10.0**power for power in (0, 2, 3, 4, 5, 6)), 0.001] if scale.is_amount else [1]


def usual_intervals(source: _Source) -> Iterator[Interval]:
    if not (own := [Interval(*bounds) for bounds in source.intervals()]):
        return
    yield from own
    if _is_corrected(source):  # Any other would be the judge's, or would take the labels for all the cases.
        return
    is_change = isinstance(source, MeasuredChange)
    head = head_of(source)
    mean = source.delta if isinstance(source, MeasuredChange) else source.figure.value
    if spreads := _spreads(source):  # An interval over cases alone would hide how the copies differ.
        by = replicates.reach(spreads, ALPHA)
        yield Interval(mean - by, mean + by)
        return
    n, (floor, ceiling) = head.figure.n, head.scale.range or (-inf, inf)
    errors, others = _errors(source), list[Interval]()
    if (
        n
        and not is_change
        and head.scale.range
        and (head.scale.is_reported or head.figure.passed is not None)
    ):
        width = ceiling - floor
        share = min(max((mean - floor) / width, 0), 1)
        errors.append(sqrt(share * (1 - share) / n) * width)
        others += [
            Interval(floor + low * width, floor + high * width) for low, high, _ in usual.of_share(share, n)
        ]
    others += [
        usual.around(mean, error, (ceiling - floor) / n if n and head.scale.range else 0) for error in errors
    ]
    yield from others
    if not is_change:
        yield from (Interval(max(low, floor), min(high, ceiling), slack) for low, high, slack in others)


def _is_corrected(source: _Source) -> bool:
    measured = source.paired if isinstance(source, MeasuredChange) else source.figure
    return bool(measured and measured.judged and measured.judged.corrected)


def _spreads(source: _Source) -> list[Spread | None]:
    """Of each side's replicates. Empty if no side has any."""
    sides = sides_of(source)
    found = [spread_of(Cases(side.subject.rows(side.run)), side.subject.metric, side.scale) for side in sides]
    return found if any(found) else []


def _errors(source: _Source) -> list[float]:
    """The standard error with each case on its own, and with groups. Of a reported figure, the source's.

    That of a corpus metric is read off its interval, as the spread of its cases' own scores is another thing.
    """
    scale = head_of(source).scale
    if scale.is_corpus or scale.aggregator in ("p95", "per_success") or _is_corrected(source):
        return [(high - low) / 2 / _Z for low, high in islice(source.intervals(), 1)]
    if isinstance(source, MeasuredChange):
        before, after = _scores(source.base), _scores(source.head)
        moves = ((score, before[case]) for case, score in after.items() if case in before)
        scores = [new._replace(value=new.value - old.value) for new, old in moves]
    elif source.scale.is_reported:
        found = reported.read(Cases(source.subject.rows(source.run)), source.subject.metric)
        return [found.stderr] if found and found.stderr else []
    else:
        scores = list(_scores(source).values())
    alone, grouped = (
        [Cluster(value, 1) for value, _ in scores],
        clustered((key, value) for value, key in scores),
    )
    return [usual.standard_error(sample) for sample in (alone, grouped) if sample]


def _scores(side: Measured) -> dict[str, CaseScore]:
    return case_scores(side.subject.rows(side.run), side.subject.metric)
