"""A user's own corpus metric: `Scale.formula` of the sums of the statistics that it names."""

from collections.abc import Mapping, Sequence

from evalcite.core.aggregators import ratio, sums
from evalcite.core.aggregators.base import FEWEST_CLUSTERS, Aggregate, Delta
from evalcite.core.aggregators.jackknifed import Estimate, Jackknifed
from evalcite.core.aggregators.sums import Counts
from evalcite.core.cases import Cases
from evalcite.core.formula import read_formula
from evalcite.core.run import stored_score
from evalcite.core.scale import Scale
from evalcite.core.statistics import as_scores, column


class Own(Jackknifed[Counts]):
    """Its intervals are approximate, since no simulation has seen the formula."""

    is_approximate = True
    moves_in_steps = True

    def scores(self, metric: str, scale: Scale, statistics: Mapping[str, float]) -> dict[str, float]:
        """What a row holds. A case on which alone the formula is not defined shows 0."""
        formula = read_formula(scale.formula)
        named = {name: stored_score(statistics[name]) for name in formula.names}
        return as_scores(metric, stored_score(formula(list(named.values())) or 0), named)

    def aggregate(self, cases: Cases, metric: str, scale: Scale, alpha: float) -> Aggregate | None:
        if names := _as_ratio(metric, scale, cases):
            return ratio.aggregate(cases, metric, scale, alpha, names)
        return super().aggregate(cases, metric, scale, alpha)

    def subtract(
        self, base: Cases, head: Cases, metric: str, scale: Scale, alpha: float, continuity: float
    ) -> Delta | None:
        if names := _as_ratio(metric, scale, base, head):
            return ratio.subtract(base, head, metric, scale, alpha, continuity, names)
        return super().subtract(base, head, metric, scale, alpha, continuity)

    def by_case(self, cases: Cases, metric: str, scale: Scale) -> Mapping[str, Counts]:
        return sums.by_case(cases, metric, read_formula(scale.formula).names)

    def estimate(self, clusters: Sequence[Sequence[Counts]], scale: Scale) -> Estimate | None:
        formula, (whole, rests) = read_formula(scale.formula), sums.whole_and_rests(clusters)
        if (value := formula(whole)) is None:
            return None
        if not scale.range:
            return Estimate(value, lack="no_range")
        if not scale.range[0] <= stored_score(value) <= scale.range[1]:
            return Estimate(value, lack="outside_range")
        # The precision of three alarms rests on three cases, however many others there are.
        size = min(
            sum(any(counts[place] for counts in members for place in places) for members in clusters)
            for places in formula.divisors or [list(range(len(whole)))]
        )
        if size < FEWEST_CLUSTERS:
            return Estimate(value, lack="few_counted")
        without = [each for each in map(formula, rests) if each is not None]
        return Estimate(value, without, size, "one_cluster" if len(without) < len(rests) else None)


def _as_ratio(metric: str, scale: Scale, *sides: Cases) -> Sequence[str]:
    """The two statistics, if it is one sum over another with no range and nothing negative."""
    formula = read_formula(scale.formula)
    if scale.range or not formula.is_ratio:
        return ()
    values = (
        value
        for side in sides
        for name in formula.names
        for value in side.values(column(metric, name)).values()
    )
    return formula.names if min(values, default=0) >= 0 else ()


OWN = Own()
