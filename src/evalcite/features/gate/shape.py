"""What a track offers a gate on one side: its metrics, strata and cases, whether or not it has been run."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from evalcite.core import usage
from evalcite.core.errors import Problems
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.core.recipe import is_redefined
from evalcite.core.run import Run
from evalcite.core.scale import Scale
from evalcite.project.params.gates import Gate
from evalcite.project.params.read import read_params
from evalcite.runs.inputs import recipe_now, recipe_of
from evalcite.runs.sides import Side
from evalcite.runs.state import Result
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.tree import WORKSPACE, Tree


class Placement(NamedTuple):
    stratum: str
    group: str


@dataclass(frozen=True)
class Shape:
    scales: Mapping[str, Scale]
    scoring: Mapping[str, Mapping[str, Any]]
    usage: Collection[str]
    cases: Mapping[str, Placement]
    scored: Collection[tuple[str, str | None]] | None = None
    """Each metric and stratum that has a case, where a run tells. The whole track is stratum None."""
    is_timed: bool = True
    """Whether it has each case's usage, which a margin on it needs. A run of release 0.1.0 has not."""

    @property
    def is_reported(self) -> bool:
        return any(scale.is_reported for scale in self.scales.values())

    def members(self, stratum: str | None) -> set[str]:
        return {case for case, placed in self.cases.items() if stratum in (None, placed.stratum)}

    def redefines(self, metric: str, other: "Shape") -> bool:
        return is_redefined(self.scoring.get(metric, {}), other.scoring.get(metric, {}))

    def fault(self, gate: Gate) -> str | None:
        """Why the gate cannot be read here."""
        metric, stratum = gate.metric, gate.stratum
        if metric not in self.scales and metric not in self.usage:
            advice = suggestion(metric, [*self.scales, *self.usage])
            if usage.SOURCES.get(metric, metric) == usage.COST and self.usage:
                advice = worded(
                    f"Give it {usage.PRICE_FORM.en} in params.yaml.",
                    f"请在 params.yaml 中为它加上 {usage.PRICE_FORM.zh}。",
                )
            return worded(
                f"track `{gate.track}` does not report `{metric}`. {advice}",
                f"轨道 `{gate.track}` 没有报告 `{metric}`。{advice}",
            )
        strata = sorted({placed.stratum for placed in self.cases.values()} - {""})
        if stratum and stratum not in strata:
            return worded(
                f"track `{gate.track}` has no stratum `{stratum}`. {suggestion(stratum, strata)}",
                f"轨道 `{gate.track}` 没有分层 `{stratum}`。{suggestion(stratum, strata)}",
            )
        if gate.kind == "margin" and metric not in self.scales and metric in usage.SCALES:
            untimed = worded(
                f"the run has no `{metric}` for each case. Add it to `metrics` in suite.yaml, and run again.",
                f"该运行没有逐用例的 `{metric}`。请把它加入 suite.yaml 的 `metrics`，然后重新运行。",
            )
            return None if self.is_timed else untimed
        if stratum and metric not in self.scales:
            return worded(
                f"`{metric}` is recorded for the whole track only. Remove `stratum`.",
                f"`{metric}` 只按整条轨道记录。请删去 `stratum`。",
            )
        if metric in self.scales and self.scored is not None and (metric, stratum) not in self.scored:
            if self.is_reported:
                scope = f"`{stratum}`" if stratum else worded("the whole", "整体")
                return worded(
                    f"`{metric}` is not reported for {scope}. Name a `stratum` that has it.",
                    f"`{metric}` 没有{scope}的值。请指定一个有该指标的 `stratum`。",
                )
            return worded(
                f"`{metric}` applies to no case here, so the gate could never fail. Choose another metric.",
                f"`{metric}` 不适用于这里的任何用例，该门禁永远不会失败。请另选一个指标。",
            )
        scale = self.scales.get(metric, Scale(None, "lower"))
        if gate.better and scale.better not in (None, gate.better):
            return worded(
                f"`{metric}` is declared better when {scale.better}. Remove `better`, or correct it.",
                f"`{metric}` 已声明为 `better: {scale.better}`。请删去门禁的 `better`，或改正它。",
            )
        return _threshold_fault(gate, scale)


def result_on(side: Side, track: str) -> Result | None:
    return side.results.get(track) or side.plain.get(track)


def shape_of(side: Side, track: str) -> Shape | None:
    """From the track's run if that is fresh, or else from the suite, which an old run may not match."""
    if not (result := result_on(side, track)):
        return None
    if track not in side.results and not result.is_current and side.name == WORKSPACE:
        return None  # Until its stage runs again, there is no telling what a metrics file will hold.
    is_behind = track in side.results and not result.is_current
    if is_behind and side.tree and (shape := _of_suite(side.tree, track, result.run)):
        return shape
    return _of_run(usage.under_usual_names(result.run)) if result.run else None


def _of_run(run: Run) -> Shape:
    record = run.record
    cases = {row.case: Placement(row.stratum, row.group) for row in run.rows}
    scored = {(name, stratum) for row in run.rows for name in row.metrics for stratum in (row.stratum, None)}
    scored |= {(name, stratum) for name in run.unmetered for stratum in (None, *run.strata)}
    if record.is_reported:  # Its strata do not add up to a whole.
        scored = {(name, row.stratum or None) for row in run.rows for name in row.scores}
    return Shape(record.metrics, record.recipe.scoring, list(record.usage), cases, scored, bool(record.spent))


def _of_suite(tree: Tree, name: str, run: Run | None) -> Shape | None:
    from evalcite.project.suite.draft import read_draft
    from evalcite.scoring.response import TOKENS

    # A corpus that only DVC has is a problem for a run, but the cases can be read without it.
    problems = Problems()
    with problems.caught():
        track, draft = read_params(tree).track(name), read_draft(tree, Problems())
    if problems or not draft.cases or draft.settings.declared.keys() - draft.definitions.keys():
        return None
    recipe = recipe_of(track, draft.manifest)
    if run and run.record.recipe.scorer_files:
        recipe = recipe_now(Holdings(tree), track, draft.manifest, run.record.recipe, run.record.inputs)
    scales = {metric: draft.scale_of(metric) for metric in recipe.scoring}
    cases = {placed.case.id: Placement(placed.case.stratum, placed.case.group) for placed in draft.cases}
    return Shape(scales, recipe.scoring, ("latency", "latency_p95", *TOKENS), cases)


def _threshold_fault(gate: Gate, scale: Scale) -> str | None:
    if scale.is_reported and gate.kind == "no_new_failures":
        return worded(
            f"`{gate.metric}` has no per-case scores, which `no_new_failures` needs. Use a `margin`.",
            f"`{gate.metric}` 没有逐用例的得分，而 `no_new_failures` 需要它。请改用 `margin`。",
        )
    if (scale.is_corpus or scale.is_amount) and not scale.has_passes and gate.kind == "no_new_failures":
        return worded(
            f"{scale.why_no_passes(gate.metric)} Use a `margin`.",
            f"{scale.why_no_passes(gate.metric)}请改用 `margin`。",
        )
    if not scale.range:
        fault = worded(
            f"`{gate.metric}` has no range, which `{gate.kind}` needs. Hold it to a `min` or a `max`.",
            f"`{gate.metric}` 没有取值范围，而 `{gate.kind}` 需要它。请改用 `min` 或 `max`。",
        )
        return fault if gate.is_paired and not (scale.is_reported or scale.has_interval) else None
    low, high = scale.range
    least, most = (0, high - low) if gate.is_paired else (low, high)
    if gate.threshold is None or least <= gate.threshold <= most:
        return None
    return worded(
        f"`{gate.kind}: {gate.threshold:g}` does not fit `{gate.metric}`, which runs from {low:g} to "
        f"{high:g}. Give it in the metric's own units: 80% of a rate is 0.8.",
        f"`{gate.kind}: {gate.threshold:g}` 不适合 `{gate.metric}`，其取值范围是 {low:g} 到 {high:g}。"
        "请以指标自身的单位给出：比率的 80% 应写作 0.8。",
    )
