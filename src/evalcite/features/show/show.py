"""A side's figures, track by track. Nothing is ever added up across tracks."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

from evalcite.core import failure
from evalcite.core.errors import InputError
from evalcite.core.fields import internal, only_if, optional
from evalcite.core.figure import Figure, figures, rows_given, usage_figures
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.core.pipeline import COMMAND, PARAMS
from evalcite.core.run import Row, Run
from evalcite.features.status.status import TrackState, no_results, track_state
from evalcite.runs.plain.roles import Roles
from evalcite.runs.sides import Side
from evalcite.runs.state import Result

if TYPE_CHECKING:
    from evalcite.features.cases.model import CaseReplies
    from evalcite.features.claims.model import Claim

_ROW_KEYS = ("case", "repeat", "stratum", "error", "failed", "reply", "scores")


@dataclass(frozen=True, kw_only=True)
class TrackFigures(TrackState):
    """A track at one side. An altered one has no figures."""

    recipe: dict[str, Any] | None = None
    labels: dict[str, str] | None = only_if("is_scored", default=None)
    code: str | None = None
    origin: Mapping[str, Any] | None = only_if("is_scored", default=None)
    tag: str | None = None
    metrics: Mapping[str, Figure] = field(default_factory=dict)
    strata: Mapping[str, Mapping[str, Figure]] = field(default_factory=dict)
    usage: Mapping[str, Figure] = only_if("is_scored", default_factory=dict)
    replies: dict[str, int] | None = only_if("is_scored", default=None)
    """How many rows were `cut_off`, `filtered` and `unreadable`."""
    given: str | None = optional()
    """The figures cover only the cases that passed this metric."""
    cases: list[dict[str, Any]] | None = optional()
    """The rows that did not pass the headline metric, if they were asked for."""
    failures: Sequence[Row] | None = internal(default=None)
    """The same rows, whole."""
    case: "CaseReplies | None" = optional()
    """The case that was asked for, with its replies."""
    reported_by_others: dict[str, list[dict[str, Any]]] | None = optional()
    """Only in `show`: the claims that are linked to each metric."""
    claims: "Sequence[Claim]" = internal(default=())


@dataclass(frozen=True)
class Shown:
    tracks: Mapping[str, TrackFigures]
    not_run: Sequence[str]
    side: str = internal()
    lacking_given: Sequence[str] = internal()
    """Tracks left out because they do not report both the given metric and another."""
    provenance: Mapping[str, str] = internal()
    """The param behind each field of a plain DVC run's tag."""

    @property
    def is_refused(self) -> bool:
        return is_refused(list(self.tracks.values()))


def is_refused(tracks: Sequence[TrackFigures]) -> bool:
    """Whether one is altered. Beside tracks with run records, a plain DVC metrics file does not count."""
    scored = [track for track in tracks if track.is_scored]
    return any(track.state == "altered" for track in scored or tracks)


def show(side: Side, *, given: str | None = None, cases: bool = False) -> Shown:
    if not (every := {**side.results, **side.plain}):
        raise no_results(side.name)
    results = {name: result for name, result in every.items() if result.exists}
    runs = [result.run for result in results.values() if result.run]
    if (given or cases) and runs and all(run.record.is_reported for run in runs):
        runs[0].require_cases("--given" if given else "--cases")
    lacking = _lacking(results, given) if given else []
    tracks = {
        name: replace(track_figures(result, given, cases), reported_by_others={})
        for name, result in results.items()
        if name not in lacking
    }
    names = Roles(side.workspace).provenance if side.workspace and side.plain else {}
    return Shown(tracks, [name for name in every if name not in results], side.name, lacking, names)


def track_figures(result: Result, given: str | None = None, cases: bool = False) -> TrackFigures:
    state = vars(track_state(result))
    if not (run := result.run):
        return TrackFigures(**state)
    if run.record.pipeline:
        recipe = plain_recipe(run)
        return TrackFigures(**state, recipe=recipe, code=run.record.code, tag=run.tag, metrics=figures(run))
    cases = cases and not run.record.is_reported
    chosen = Run(run.record, rows_given(run, given)) if given else run
    failed = failures(chosen) if cases else None
    return TrackFigures(
        **state,
        recipe=run.record.recipe.as_dict(),
        labels=asdict(run.record.labels),
        code=run.record.code,
        origin=run.record.origin,
        tag=run.tag,
        metrics=_without(given, figures(chosen)),
        strata={name: _without(given, figures(chosen, rows)) for name, rows in chosen.strata.items()},
        usage={} if given else usage_figures(run),
        replies=run.replies,
        given=given or None,
        cases=[{key: getattr(row, key) for key in _ROW_KEYS} for row in failed or ()] if cases else None,
        failures=failed,
    )


def plain_recipe(run: Run) -> dict[str, Any] | None:
    """The fields that dvc.lock gives a plain DVC run. None for any other run."""
    if not (pipeline := run.record.pipeline):
        return None
    recipe = run.record.recipe
    return {
        "track": recipe.track,
        "dataset": recipe.dataset,
        PARAMS: recipe.params,
        COMMAND: pipeline.commands,
    }


def _without(given: str | None, found: Mapping[str, Figure]) -> dict[str, Figure]:
    """That the cases which passed a metric pass it is no finding."""
    return {metric: figure for metric, figure in found.items() if metric != given}


def _lacking(results: Mapping[str, Result], given: str) -> list[str]:
    records = {name: result.run.record for name, result in results.items() if result.run}
    reported = {name: {} if record.is_reported else record.metrics for name, record in records.items()}
    scales = [metrics[given] for metrics in reported.values() if given in metrics]
    if reported and not scales:
        known = dict.fromkeys(metric for metrics in reported.values() for metric in metrics)
        raise InputError(
            worded(
                f"no track reports `{given}`. {suggestion(given, known)}",
                f"没有任何轨道报告 `{given}`。{suggestion(given, known)}",
            )
        )
    if scale := next((scale for scale in scales if not scale.has_passes), None):
        raise InputError(
            worded(
                f"{scale.why_no_passes(given)} Give another metric.",
                f"{scale.why_no_passes(given)}请另选一个指标。",
            )
        )
    lacking = [name for name, metrics in reported.items() if given not in metrics or len(metrics) == 1]
    if reported and len(lacking) == len(reported):
        raise InputError(
            worded(
                f"there is no other metric to show among the cases that passed `{given}`. Drop --given.",
                f"在通过了 `{given}` 的用例中，没有其他指标可显示。请去掉 --given。",
            )
        )
    return lacking


def failures(run: Run) -> list[Row]:
    metric = run.record.headline
    scale = run.record.metrics[metric]
    return [
        row
        for row in run.rows
        if row.error
        or failure.of_judges(row.failed)
        or (scale.has_passes and metric in row.scores and not scale.passes(row.scores[metric]))
    ]
