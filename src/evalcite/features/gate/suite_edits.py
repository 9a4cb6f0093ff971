"""An edit to the suite must not hide what the same change does to the system.

A check that the base has is therefore read again on the base's own cases, and by the base's scoring.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from evalcite.core import usage
from evalcite.core.aggregators import AT_WORST
from evalcite.core.cases import repeat_scores
from evalcite.core.recipe import SETUP
from evalcite.core.run import Row, Run
from evalcite.core.scale import Scale
from evalcite.core.shared import Shared
from evalcite.features.diff.context import without
from evalcite.features.diff.remedy import SideResult, UnalignedError
from evalcite.features.diff.result import TrackDiff
from evalcite.features.gate import checks
from evalcite.features.gate.checks import Check
from evalcite.features.gate.shape import Shape
from evalcite.features.gate.terms import Term


@dataclass(frozen=True)
class SuiteEdits:
    base: SideResult
    head: SideResult
    before: Shape
    after: Shape
    found: TrackDiff
    vary: Collection[str]

    def objection(self, term: Term) -> Check | None:
        """The first reading without the suite's edits that fails or is refused, or None if all hold."""
        readings = (
            self._without_removed_cases,
            self._with_edited_cases,
            self._without_added_cases,
            self._without_edited_golds,
            self._by_base_scoring,
        )
        found = (check for reading in readings for check in reading(term))
        return next((check for check in found if check.verdict in ("FAIL", "REFUSED")), None)

    def _with_edited_cases(self, term: Term) -> Iterator[Check]:
        """An edit takes a case out of those that are shared, and must not take its failure along."""
        if not (self._shared and term.gate.is_paired):
            return
        edited = sorted(self.before.members(term.gate.stratum).intersection(self._shared.edited))
        is_strict = term.gate.kind == "no_new_failures"
        if edited and (is_strict or self._system_changed):
            for failure in self._failures(term, self._runs):
                yield Check(term, "FAIL", edited=failure.broke if is_strict else edited)

    def _without_added_cases(self, term: Term) -> Iterator[Check]:
        """Enough easy cases would water any fall down."""
        if self._shared and term.gate.is_paired:
            return
        own = self.before.members(term.gate.stratum)
        if term.gate.kind == "no_new_failures" or self.after.members(term.gate.stratum) <= own:
            return
        runs = [Run(run.record, [row for row in run.rows if row.case in own]) for run in self._whole(term)]
        yield from (replace(check, reading="base_cases") for check in self._failures(term, runs))

    def _without_edited_golds(self, term: Term) -> Iterator[Check]:
        """Golds that were turned to fit the new replies show as a gain, which could offset a fall."""
        if self._shared and term.gate.is_paired:
            return
        edited = self._shared.edited if self._shared else self.found.context.edited
        if edited and self._system_changed:
            runs = [without(edited, run) for run in self._whole(term)]
            yield from (replace(check, reading="unedited") for check in self._failures(term, runs))

    def _without_removed_cases(self, term: Term) -> Iterator[Check]:
        """Nothing shows how a changed system does on a case that is gone, so it counts as failed."""
        metric, scale = term.gate.metric, self.after.scales.get(term.gate.metric)
        can_fail = scale and (scale.range or scale.formula or scale.aggregator in AT_WORST)
        if not (scale and can_fail) or not (gone := self._gone(term)):
            return
        recorded = self._recorded(metric)
        if term.gate.kind == "no_new_failures":
            if passed := [case for case in gone if all(map(scale.passes, recorded.get(case, ())))]:
                yield Check(term, "FAIL", removed=passed)
        elif self._system_changed:
            old, new = (
                self._counted(gone, metric, scale)
                if scale.is_corpus
                else _scored(gone, recorded, metric, scale)
            )
            first, last = _with(without(gone, self._runs[0]), old), _with(self._runs[-1], new)
            if not new or self._failures(term, [first, last] if len(self._runs) > 1 else [last]):
                yield Check(term, "FAIL", removed=gone)

    def _counted(self, gone: Collection[str], metric: str, scale: Scale) -> tuple[list[Row], list[Row]]:
        """Their rows in the base, and as failures. No rows if a corpus metric's failure cannot be made up."""
        result, wanted = self.base.result, set(gone)
        at_worst = AT_WORST.get(scale.aggregator)
        if not (
            at_worst
            and result.run
            and result.state == "fresh"
            and result.run.record.metrics.get(metric) == scale
        ):
            return [], []
        rows = [row for row in result.run.rows if row.case in wanted]
        return rows, [replace(row, scores=at_worst(row.scores, metric)) for row in rows]

    def _by_base_scoring(self, term: Term) -> Iterator[Check]:
        """A scorer that was made lenient sees no fall on either side."""
        redefined = self.before.redefines(term.gate.metric, self.after)
        if not (redefined and self.found.aligned and self._system_changed):
            return
        read = checks.read(term, self._rescored, self.before) if self._rescored else [Check(term, "REFUSED")]
        yield from (replace(check, reading="base_scoring") for check in read)

    def _whole(self, term: Term) -> list[Run]:
        """The runs, with what a margin on speed or cost reads, which only a whole run can be given."""
        return [usage.reporting(run, [term.gate.metric] if term.gate.is_paired else []) for run in self._runs]

    def _failures(self, term: Term, runs: list[Run]) -> list[Check]:
        return [check for check in checks.read(term, runs, self.before) if check.verdict == "FAIL"]

    @property
    def _shared(self) -> Shared | None:
        return self.found.comparison.shared if self.found.comparison else None

    @cached_property
    def _runs(self) -> list[Run]:
        run = self.head.result.run
        return self.found.runs or ([run] if run and self.head.result.state == "fresh" else [])

    @cached_property
    def _system_changed(self) -> bool:
        if not self._runs:
            return False
        if self._shared and self.head.result.may_change_unseen:
            return True
        earlier, last = self._runs[0] if self.found.runs else self.base.result.run, self._runs[-1].record
        if not earlier or earlier.record.code != last.code:
            return True
        return not set(SETUP).isdisjoint(earlier.record.recipe.differences(last.recipe))

    @cached_property
    def _rescored(self) -> list[Run]:
        from evalcite.features.diff.align.alignment import prepare

        try:
            runs = prepare(self.base, self.head, self.vary).by_base_scoring()
        except UnalignedError:
            return []
        return list(runs if self.found.setup else runs[1:])

    def _gone(self, term: Term) -> list[str]:
        """The cases that the gate read in the base, and that are deleted or outside its metric now."""
        metric, own = term.gate.metric, self.before.members(term.gate.stratum)
        if not (recorded := self._recorded(metric)):
            return sorted(own - self.after.cases.keys())
        scored = {row.case for run in self._runs[-1:] for row in run.rows if metric in row.metrics}
        return sorted((own & recorded.keys()) - (scored or self.after.cases.keys()))

    def _recorded(self, metric: str) -> dict[str, list[float]]:
        """Each case's scores in the base, if it has a fresh run."""
        result = self.base.result
        return repeat_scores(result.run.rows, metric) if result.run and result.state == "fresh" else {}


def _scored(
    gone: Collection[str], recorded: Mapping[str, list[float]], metric: str, scale: Scale
) -> tuple[list[Row], list[Row]]:
    """Their rows as the base scored them, or else at their best, and at their worst."""
    best, worst = scale.best or 0, scale.worst or 0
    old = [
        Row(case, {metric: score}, at) for case in gone for at, score in enumerate(recorded.get(case, [best]))
    ]
    return old, [Row(case, {metric: worst}) for case in gone]


def _with(run: Run, more: list[Row]) -> Run:
    return Run(run.record, [*run.rows, *more])
