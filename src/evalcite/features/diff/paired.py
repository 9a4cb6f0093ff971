"""What changed between two runs that may be compared: per metric, per stratum and case by case."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from evalcite.core.cases import Cases
from evalcite.core.change import Change, Flips, change, flips, headline_of
from evalcite.core.figure import Figure, figures
from evalcite.core.rule import SCORING, of_other_rows
from evalcite.core.run import Row, Run
from evalcite.core.shared import Shared


@dataclass(frozen=True)
class Comparison:
    changes: Mapping[str, Change]
    strata: Mapping[str, Mapping[str, Change]]
    flips: Flips
    """On `metric`."""
    base: Run
    head: Run
    metric: str | None
    """The head's headline metric, or else the first that both report."""
    shared: Shared | None = None
    """If they were compared on these cases only. `base` and `head` are still the whole runs."""

    @cached_property
    def parts(self) -> tuple[Run, Run]:
        """The base and the head, each with only the cases that were compared."""
        return _parts(self.base, self.head, self.shared)

    def figures(self, stratum: str | None = None) -> list[dict[str, Figure]]:
        """The base's figures and the head's, in total or in one stratum."""
        return [figures(run, run.strata.get(stratum, ()) if stratum else None) for run in self.parts]

    def without_verdicts(self) -> "Comparison":
        """Each change as inconclusive, and with no interval."""

        def blank(changes: Mapping[str, Change]) -> dict[str, Change]:
            return {
                name: Change(its.delta, None, None, "inconclusive", its.n) for name, its in changes.items()
            }

        strata = {name: blank(changes) for name, changes in self.strata.items()}
        return replace(self, changes=blank(self.changes), strata=strata)

    @property
    def is_unchanged(self) -> bool:
        return all(moved.verdict == "unchanged" for moved in self.changes.values())

    @property
    def is_all_alike(self) -> bool:
        """Whether neither the recipe nor any score differs, so that an experiment varied nothing here."""
        return self.is_unchanged and not self.differing

    @property
    def differing(self) -> list[str]:
        """The recipe fields in which the two runs differ."""
        fields = self.base.record.recipe.differences(self.head.record.recipe)
        return [name for name in fields if not (self.shared and name == SCORING)]

    @property
    def regressed_strata(self) -> list[tuple[str, str]]:
        """Each stratum and metric that regressed, whatever the total did."""
        return [
            (stratum, metric)
            for stratum, changes in self.strata.items()
            for metric, moved in changes.items()
            if moved.verdict == "regressed"
        ]


def compare(base: Run, head: Run, varied: bool = False, shared: Shared | None = None) -> Comparison:
    """Head minus base in each metric that both report. The caller has asked the comparison rule."""
    old, new = _parts(base, head, shared)
    scales = {name: scale for name, scale in head.record.metrics.items() if name in base.record.metrics}
    apart = of_other_rows(base.record, head.record)

    def changes(before: Sequence[Row], after: Sequence[Row]) -> dict[str, Change]:
        sides = Cases(before), Cases(after)
        found = {name: change(*sides, name, scale, varied=varied) for name, scale in scales.items()}
        return {name: moved for name, moved in found.items() if moved and name not in apart}

    metric, totals = headline_of(base.record, head.record), changes(old.rows, new.rows)
    if head.record.pipeline and base.id == head.id:  # Without cases, only this shows that nothing moved.
        totals = {name: replace(moved, verdict="unchanged") for name, moved in totals.items()}
    return Comparison(
        totals,
        {name: changes(old.strata.get(name, ()), rows) for name, rows in new.strata.items()},
        flips(old.rows, new.rows, metric, scales[metric]) if metric else Flips([], [], []),
        base,
        head,
        metric,
        shared,
    )


def _parts(base: Run, head: Run, shared: Shared | None) -> tuple[Run, Run]:
    return (shared.part_of(base), shared.part_of(head)) if shared else (base, head)
