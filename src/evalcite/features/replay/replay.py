"""Say whether a run reproduces from its own inputs."""

import logging
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, NamedTuple

from evalcite.core.aggregators.classes import PREDICTED
from evalcite.core.cases import Cases
from evalcite.core.change import Change, change
from evalcite.core.correction import unlabelled
from evalcite.core.errors import EvalciteError, InputError
from evalcite.core.fields import internal, only_if
from evalcite.core.figure import Figure, figures
from evalcite.core.language import worded
from evalcite.core.names import listing
from evalcite.core.pipeline import changed_keys
from evalcite.core.rule import obstacles
from evalcite.core.run import Row, Run, stored_score
from evalcite.core.statistics import column
from evalcite.execution.evaluate import Trial, evaluate
from evalcite.execution.judging import Judging
from evalcite.execution.responses import Responses
from evalcite.execution.scratch.checkout import frozen_at
from evalcite.features.replay import plain
from evalcite.features.replay.sources import Sources, find_sources
from evalcite.features.replay.words import REPLAYING, REPLAYING_AGAIN
from evalcite.project.params.track import Track
from evalcite.runs.history import RunIndex
from evalcite.runs.sides import Side, resolve
from evalcite.stats.intervals import ALPHA
from evalcite.vcs.tree import CommitTree, WorkTree

log = logging.getLogger(__name__)

Verdict = Literal["identical", "consistent", "different"]

_MARKER = re.compile(r"\[\^\S*-([0-9a-f]{8})\]")


class Move(NamedTuple):
    """A case's score then and now. None where it had no score."""

    case: str
    metric: str
    recorded: float | None
    replayed: float | None


class Version(NamedTuple):
    """The version of Python or of a package, then and now. None where it was not in use."""

    name: str
    recorded: str | None
    replayed: str | None


@dataclass(frozen=True)
class Replay:
    verdict: Verdict
    run: str
    track: str
    commit: str
    suite_commit: str
    recorded: Mapping[str, Figure]
    replayed: Mapping[str, Figure]
    versions: Sequence[Version]
    """Those that have changed."""
    differs: Sequence[str]
    """Recipe fields that came out differently, such as the served model. The runs are then not subtracted."""
    errors: Mapping[str, str]
    """The message for each case that ends in an error now and did not then, as when its data is missing."""
    changes: Mapping[str, Change] = only_if("is_comparable")
    moved: Sequence[str] = only_if("is_comparable")
    scores: Sequence[Move] = only_if("is_comparable")
    then: Run = internal()
    now: Run = internal()
    is_steady: bool = internal()
    """Two replays agreed exactly, so noise does not explain what moved."""

    @property
    def is_comparable(self) -> bool:
        return not self.differs

    @property
    def reproduces(self) -> bool:
        return self.verdict != "different"


def replay(tree: WorkTree, run_id: str) -> Replay:
    """`run_id` may be a tag, a marker, or a SIDE with one run. Without a verdict, an error says why."""
    marker = _MARKER.fullmatch(run_id.strip())
    run = _only_run(side := resolve(tree, marker[1] if marker else run_id))
    if run.record.pipeline:
        return _by_value(run, *plain.remake(tree, run, side.tree.commit if side.tree else None))
    if run.record.is_reported:
        raise InputError(
            worded(
                f"run {run.id} is an imported summary: another tool made it, and this repository holds only "
                "its totals. Run that tool again, import the result, and compare the two with `evalcite "
                "diff`.",
                f"运行 {run.id} 是导入的汇总：它由其他工具生成，本仓库只有其汇总值。"
                "请重新运行该工具，导入结果，再用 `evalcite diff` 比较两者。",
            )
        )
    if run.record.is_imported:
        raise InputError(
            worded(
                f"run {run.id} was imported: another tool made it, and this repository holds only its "
                "scores. Run that tool again, import the result, and compare the two with `evalcite diff`.",
                f"运行 {run.id} 是导入的：它由其他工具生成，本仓库只有其得分。"
                "请重新运行该工具，导入结果，再用 `evalcite diff` 比较两者。",
            )
        )
    git = tree.require_git()
    seen_at = [location.commit for location in RunIndex(tree).locations(run.id)]
    sources = find_sources(git, run, filter(None, [*reversed(seen_at), git.commit("HEAD")]))
    log.info(REPLAYING(run=run.id, commit=sources.commit[:8]))
    try:
        with frozen_at(CommitTree(git, sources.suite_commit)) as suite:
            judging = Judging(needs_judge=True)
            return _by_cases(
                run, sources, partial(evaluate, sources.system, sources.track, suite, judging=judging)
            )
    except EvalciteError as error:
        raise InputError(_failure(run, sources, error)) from error


def _only_run(side: Side) -> Run:
    tracks = [name for name, result in {**side.results, **side.plain}.items() if result.exists]
    if len(tracks) != 1:
        choice = (
            worded(
                f"Name one as {side.name}:TRACK, from: {listing(tracks)}.",
                f"请以 {side.name}:TRACK 的形式指定一个，可选：{listing(tracks)}。",
            )
            if tracks
            else worded("Give a run id.", "请给出运行 id。")
        )
        raise InputError(
            worded(
                f"{side.name} has {len(tracks) or 'no'} runs. {choice}",
                f"{side.name} 有 {len(tracks)} 次运行。{choice}",
            )
        )
    return side.run(tracks[0])


def _by_cases(then: Run, sources: Sources, make_every_call: Callable[[], Trial]) -> Replay:
    trial = make_every_call()
    # No replay takes the same time, or makes people label again.
    then, now, responses = unlabelled(then).bare, trial.run.bare, trial.responses
    # A judge that is asked afresh may answer otherwise. That is noise like the system's, and weighed as such.
    scored = {name: each for name, each in now.record.scored.items() if name not in now.record.recipe.judges}
    is_known = then.record.inputs.watched or then.record.recipe.scorer_files  # 0.1.0 recorded no files.
    recipe = now.record.recipe if is_known else now.record.recipe.without_files
    differs, is_steady = obstacles(then.record, replace(now.record, scored=scored, recipe=recipe)), False
    changes, moves = ({}, []) if differs else (_changes(then, now), _moves(then, now))
    telling = [moved for name, moved in changes.items() if not then.record.metrics[name].is_amount]
    verdict: Verdict = "different"
    if not differs and _scored_alike(then, now):
        verdict = "identical"
    elif not differs and not any(moved.verdict in ("higher", "lower") for moved in telling):
        if not _is_known_noisy(sources.track):
            log.info(REPLAYING_AGAIN(run=then.id))
            is_steady = _scored_alike(make_every_call().run.bare, now)
        verdict = "different" if is_steady else "consistent"
    return Replay(
        verdict,
        then.id,
        then.record.labels.track,
        sources.commit,
        sources.suite_commit,
        recorded=figures(then),
        replayed=figures(now),
        versions=_changed_versions(then.record.versions, now.record.versions),
        differs=differs,
        errors=_new_errors(then, now, responses),
        changes=changes,
        moved=list(dict.fromkeys(move.case for move in moves)),
        scores=moves,
        then=then,
        now=now,
        is_steady=is_steady,
    )


def _by_value(then: Run, commit: str, now: Run) -> Replay:
    """Without cases nothing says what noise is, so any move makes the replay `different`."""
    differs, recorded, replayed = obstacles(then.record, now.record), figures(then), figures(now)
    before, after = (
        {name: stored_score(figure.value) for name, figure in side.items()} for side in (recorded, replayed)
    )
    moves = [Move("", name, before.get(name), after.get(name)) for name in changed_keys(before, after)]
    return Replay(
        "different" if differs or moves else "identical",
        then.id,
        then.record.labels.track,
        commit,
        commit,
        recorded=recorded,
        replayed=replayed,
        versions=[],
        differs=differs,
        errors={},
        changes={} if differs else _changes(then, now),
        moved=[],
        scores=[] if differs else moves,
        then=then,
        now=now,
        is_steady=False,
    )


def _changed_versions(then: Mapping[str, str], now: Mapping[str, str]) -> list[Version]:
    versions = (Version(name, then.get(name), now.get(name)) for name in {**then, **now})
    return [version for version in versions if version.recorded != version.replayed]


def _scored_alike(one: Run, other: Run) -> bool:
    """The ids may differ even so, as when a service is now reached at another address."""
    return list(map(Row.line, one.rows)) == list(map(Row.line, other.rows))


def _new_errors(recorded: Run, replayed: Run, responses: Responses) -> dict[str, str]:
    then, now = ({row.case for row in run.rows if row.error} for run in (recorded, replayed))
    return {
        key.case: attempt.message.strip().rpartition("\n")[2] or attempt.error
        for key, attempt in sorted(responses.attempts.items())
        if attempt.error and key.case in now and key.case not in then
    }


def _is_known_noisy(track: Track) -> bool:
    return track.live or not track.target_kind.is_local


def _changes(recorded: Run, replayed: Run) -> dict[str, Change]:
    """The metrics share the error rate, so that reporting many does not make an honest replay fail."""
    scales = recorded.record.metrics
    alpha = ALPHA / max(sum(scale.has_interval for scale in scales.values()), 1)
    found = {
        name: change(recorded.rows, replayed.rows, name, scale, alpha=alpha, varied=True)
        for name, scale in scales.items()
    }
    return {name: moved for name, moved in found.items() if moved}


def _moves(recorded: Run, replayed: Run) -> list[Move]:
    moves = []
    metrics = recorded.record.metrics
    predictions = [
        column(name, PREDICTED) for name, scale in metrics.items() if scale.aggregator in ("auc", "macro_f1")
    ]
    for metric in (*metrics, *predictions):
        then, now = (Cases(run.rows).values(metric) for run in (recorded, replayed))
        scores = (Move(case, metric, then.get(case), now.get(case)) for case in {**then, **now})
        moves += [move for move in scores if move.recorded != move.replayed]
    return sorted(moves, key=lambda move: move.case)


def _failure(run: Run, sources: Sources, error: EvalciteError) -> str:
    lines = [
        worded(
            f"run {run.id} could not be replayed at commit {sources.commit[:8]}.",
            f"无法在提交 {sources.commit[:8]} 上重放运行 {run.id}。",
        ),
        str(error),
    ]
    if _is_known_noisy(sources.track):
        lines.append(
            worded(
                f"It needs the service behind {sources.track.target}. See that it is up.",
                f"它需要 {sources.track.target} 背后的服务。请确认该服务正在运行。",
            )
        )
    if versions := run.record.versions:
        lines.append(
            worded(
                f"It was made with {listing(map(' '.join, versions.items()), 20)}.",
                f"它当时使用的是 {listing(map(' '.join, versions.items()), 20)}。",
            )
        )
    return "\n".join(lines)
