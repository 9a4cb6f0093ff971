"""Build a matrix from the runs of a project, a row for each, provided that they share a ruler."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from evalcite.core.change import passing_cases
from evalcite.core.errors import InputError, RefusedError
from evalcite.core.fields import internal
from evalcite.core.language import worded
from evalcite.core.names import listing, suggestion
from evalcite.core.recipe import RULER
from evalcite.core.run import Run
from evalcite.features.items.inputs import FORMAT
from evalcite.features.items.matrix import MISSING, Matrix, MatrixSummary
from evalcite.features.items.words import OTHER_RULERS
from evalcite.output.correction import BY_VERDICTS
from evalcite.project.layout import RESULTS
from evalcite.runs import history, stored
from evalcite.runs.history import RunLocation
from evalcite.runs.plain.find import plain_results
from evalcite.runs.plain.roles import Roles
from evalcite.vcs.tree import WorkTree

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ModelRow:
    run: str
    track: str
    cells: Sequence[int | None]
    source: Run = internal()


@dataclass(frozen=True)
class Collected:
    format: int
    matrix: MatrixSummary
    settings: Mapping[str, str]
    items: Mapping[str, Mapping[str, str | None]]
    """Each item's `stratum`."""
    models: Mapping[str, ModelRow]
    whole: Matrix = internal()


def collect(
    tree: WorkTree, tracks: Sequence[str] = (), metric: str | None = None, ruler: str | None = None
) -> Collected:
    """`ruler` names a run, and leaves out those that were measured otherwise."""
    runs = _on_one_ruler(_runs(tree, _locations(tree, tracks)), ruler)
    metric = metric or runs[0].record.headline
    runs = _reporting(runs, metric)
    named = _named(runs)
    results = [passing_cases(run.rows, metric, run.record.metrics[metric]) for run in named.values()]
    strata = {row.case: row.stratum for run in reversed(runs) for row in run.rows if metric in row.scores}
    cells = np.array([[passes.get(case, MISSING) for case in strata] for passes in results])
    matrix = Matrix.sorted(metric, list(named), list(strata), cells)
    items = {item: {"stratum": strata[item] or None} for item in matrix.items}
    models = {
        name: ModelRow(named[name].id, named[name].record.labels.track, row, named[name])
        for name, row in matrix.rows().items()
    }
    return Collected(FORMAT, matrix.summary(), {"metric": metric}, items, models, matrix)


def _locations(tree: WorkTree, tracks: Sequence[str]) -> list[RunLocation]:
    """Where the runs of these tracks stand, in the workspace and in the history of HEAD."""
    folders = [path.rpartition("/")[0] for path in tree.files(RESULTS) if stored.is_current_record(path)]
    locations = [RunLocation(None, folder) for folder in folders]
    wanted = tracks or [location.track for location in locations]
    if tree.git and (head := tree.git.commit("HEAD")):
        locations += history.published(tree.git, head)
        if tree.git.is_shallow():
            log.warning(
                worded(
                    "this clone is shallow, so older runs are missing. Fetch them: git fetch --unshallow",
                    "这是浅克隆，缺少较早的运行。请取回它们：git fetch --unshallow",
                )
            )
    known = sorted({location.track for location in locations})
    if not known or not set(wanted) <= set(known):
        for name, result in plain_results(tree, Roles(tree), as_recorded=True).items():
            if result.run and (name in wanted or not wanted):
                result.run.require_cases("`items`")
    for track in wanted:
        if track not in known:
            raise InputError(
                worded(
                    f"there is no run of a track `{track}`. {suggestion(track, known)}",
                    f"轨道 `{track}` 没有任何运行。{suggestion(track, known)}",
                )
            )
    return [location for location in locations if location.track in wanted]


def _runs(tree: WorkTree, locations: Sequence[RunLocation]) -> list[Run]:
    """Each distinct run that verifies and has cases, newest first."""
    runs: dict[str, Run] = {}
    for at, found in zip(locations, history.load(tree, locations), strict=True):
        if found.run:
            runs.setdefault(found.run.digest, found.run)
        else:
            where = at.commit[:8] if at.commit else tree.name
            log.warning(
                worded(
                    "the run of `%s` in %s is altered, and is left out: %s.",
                    "`%s` 在 %s 中的运行已被改动，未计入：%s。",
                ),
                at.track,
                where,
                found.fault,
            )
    if not runs:
        raise InputError(
            worded(
                "there are no runs to build a matrix from. Make some with `evalcite run` or `evalcite "
                "import`.",
                "没有可用于构建矩阵的运行。请先用 `evalcite run` 或 `evalcite import` 生成。",
            )
        )
    if not (scored := [run for run in runs.values() if not run.record.is_reported]):
        next(iter(runs.values())).require_cases("`items`")
    if left_out := {run.record.labels.track for run in runs.values() if run.record.is_reported}:
        log.warning(
            worded("runs with only reported values are left out: %s.", "只有报告值的运行未计入：%s。"),
            ", ".join(sorted(left_out)),
        )
    return sorted(scored, key=lambda run: run.record.time, reverse=True)


def _on_one_ruler(runs: Sequence[Run], chosen: str | None) -> list[Run]:
    groups: list[list[Run]] = []
    for run in runs:
        matching = (group for group in groups if not any(_differences(one, run) for one in group))
        if group := next(matching, None):
            group.append(run)
        else:
            groups.append([run])
    if chosen:
        for group in groups:
            if any(run.id[-8:] == chosen[-8:] for run in group):
                if len(groups) > 1:
                    log.info(OTHER_RULERS(count=len(runs) - len(group)))
                return group
        raise InputError(
            worded(
                f"`{chosen}` is none of these runs. {suggestion(chosen, [run.id for run in runs])}",
                f"`{chosen}` 不在这些运行之中。{suggestion(chosen, [run.id for run in runs])}",
            )
        )
    if len(groups) > 1:
        raise RefusedError(_refusal(groups))
    return groups[0]


def _differences(one: Run, other: Run) -> list[str]:
    return [field for field in one.record.recipe.differences(other.record.recipe) if field in RULER]


def _refusal(groups: Sequence[Sequence[Run]]) -> str:
    largest = max(groups, key=len)
    lines = [
        worded(
            "these runs were measured with different rulers, so they cannot share a matrix.",
            "这些运行所用的尺子不同，不能放进同一个矩阵。",
        )
    ]
    for group in groups:
        tracks = listing(sorted({run.record.labels.track for run in group}))
        fields = sorted({field for one in largest for field in _differences(one, group[0])})
        differs = (
            worded(f", which differ in {' and '.join(fields)}", f"，不同之处：{'、'.join(fields)}")
            if fields
            else ""
        )
        lines.append(
            worded(
                f"  {tracks}: {len(group)} of the runs, up to {group[0].id}{differs}",
                f"  {tracks}：{len(group)} 次运行，最近一次为 {group[0].id}{differs}",
            )
        )
    if len({group[0].record.recipe.track for group in groups}) > 1:
        lines.append(
            worded(
                "If the tracks measure alike, give them one `kind` in params.yaml, or import with one "
                "--kind.",
                "如果这些轨道的测量方式相同，请在 params.yaml 中为它们设置同一个 `kind`，或用同一个 --kind "
                "导入。",
            )
        )
    return "\n".join(
        [
            *lines,
            worded(
                f"To keep the largest set, add: --ruler {largest[0].id}",
                f"若要保留最大的一组，请加上：--ruler {largest[0].id}",
            ),
        ]
    )


def _reporting(runs: Sequence[Run], metric: str) -> list[Run]:
    """The runs that scored any case on the metric."""
    kept = [run for run in runs if metric in _scored_metrics(run)]
    if not kept:
        scored = sorted({name for run in runs for name in _scored_metrics(run)})
        raise InputError(
            worded(
                f"no run has per-case scores for `{metric}`. {suggestion(metric, scored)}",
                f"没有任何运行有 `{metric}` 的逐用例得分。{suggestion(metric, scored)}",
            )
        )
    if len(kept) < len(runs):
        others = sorted({run.id for run in runs} - {run.id for run in kept})
        log.warning(
            worded("runs that do not report `%s` are left out: %s.", "没有报告 `%s` 的运行未计入：%s。"),
            metric,
            listing(others),
        )
    scale = kept[0].record.metrics[metric]
    if not (scale.range and scale.has_passes):
        raise InputError(
            worded(
                f"{scale.why_no_passes(metric)} Choose another with --metric.",
                f"{scale.why_no_passes(metric)}请用 --metric 另选一个指标。",
            )
        )
    if any(row.scores.get(metric) not in (None, *scale.range) for run in kept for row in run.rows):
        log.warning(
            worded(
                "`%s` has partial scores. Only %g counts as a pass.", "`%s` 有部分得分。只有 %g 才算通过。"
            ),
            metric,
            scale.best,
        )
    if any(run.record.metrics[metric].judged for run in kept):
        log.warning(BY_VERDICTS(metric=metric))
    return kept


def _scored_metrics(run: Run) -> set[str]:
    """Rows also hold the statistics of a corpus metric, which are no metrics themselves."""
    return {name for name in run.record.metrics if any(name in row.scores for row in run.rows)}


def _named(runs: Sequence[Run]) -> dict[str, Run]:
    """The runs by the name of their row: `MODEL`, or `MODEL@RUN` where a model has several."""
    models = [run.record.recipe.model for run in runs]
    counts = Counter(models)
    return {
        model if counts[model] == 1 else f"{model}@{run.id}": run
        for model, run in zip(models, runs, strict=True)
    }
