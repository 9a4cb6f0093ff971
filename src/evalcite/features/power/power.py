"""What a track's suite can see: the cases or repeats that a change needs, and the smallest change."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, variance
from typing import Literal

from evalcite.core.errors import InputError, Problems, RefusedError
from evalcite.core.fields import inline, internal
from evalcite.core.figure import CaseScore, Figure, case_scores, measure
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.core.recipe import RULER
from evalcite.core.rule import obstacles
from evalcite.core.run import Row, Run
from evalcite.core.scale import Scale
from evalcite.project.params.gates import interval_checks, read_gates
from evalcite.runs.sides import Side
from evalcite.stats.intervals import ALPHA, clustered
from evalcite.stats.power import MOST_CASES, Design, one_way_variance

Basis = Literal["assumed", "measured", "given"]


@dataclass(frozen=True)
class Question:
    track: str
    metric: str
    delta: float | None = None
    """In the metric's own units. None asks only for the smallest change."""
    stratum: str | None = None
    power: float = 0.8
    checks: int | None = None
    """None stands for the track's gates."""
    variance: float | None = None


@dataclass(frozen=True)
class Answer:
    smallest_change: float | None
    """None if not even the metric's whole range would be seen."""
    variance: float | None = None
    cases: int | None = None
    repeats: int | None = None
    """On the present cases. None if repeats are not enough, or if the run cannot tell."""


@dataclass(frozen=True, kw_only=True)
class Power:
    question: Question = inline()
    """In the JSON, its `checks` and `variance` give way to those that were used."""
    run: str
    base: str | None
    n: int
    checks: int
    basis: Basis
    """Where the variance of the per-case differences comes from."""
    answer: Answer = inline()
    bounds: tuple[Answer, Answer] | None
    """For an assumed variance: the answers if cases move one way only, and if the runs are unrelated."""
    planned_from: Run = internal()
    figure: Figure = internal()
    knows_noise: bool = internal()
    """Whether the run has repeats, without which their effect cannot be estimated."""


def power(side: Side, question: Question, base: Side | None = None) -> Power:
    run = side.run(question.track)
    run.require_cases("`power`")
    scale = _scale(run, question)
    low, high = scale.range or (0, 1)
    rows, width = _rows(run, question), high - low
    if not (figure := measure(rows, question.metric, scale)):
        raise InputError(
            worded(
                f"`{question.metric}` applies to none of these cases. Choose another stratum.",
                f"`{question.metric}` 不适用于其中任何用例。请另选一个分层。",
            )
        )
    _check(question, width)
    earlier = _base_run(base, run, question) if base else None
    checks = question.checks or _gated_checks(side, run, question.track)
    design = _design(rows, earlier.rows if earlier else None, question.metric, width)
    design = replace(design, alpha=ALPHA / checks, power=question.power)
    if question.variance is not None:
        design = replace(design, fixed_variance=question.variance / width**2)
    basis: Basis = "given" if question.variance is not None else "measured" if earlier else "assumed"
    knows_noise = basis != "given" and len(rows) > len({row.case for row in rows})

    def answer(churn: float) -> Answer:
        return _answer(replace(design, churn=churn), question.delta, figure.cases, width, knows_noise)

    bounds = (answer(0), answer(2 * design.churn)) if basis == "assumed" and design.churn else None
    return Power(
        question=question,
        run=run.id,
        base=earlier.id if earlier else None,
        n=figure.cases,
        checks=checks,
        basis=basis,
        answer=answer(design.churn),
        bounds=bounds,
        planned_from=run,
        figure=figure,
        knows_noise=knows_noise,
    )


def _answer(design: Design, delta: float | None, n: int, width: float, knows_noise: bool) -> Answer:
    smallest = design.smallest_change(n)
    smallest = smallest and smallest * width
    if delta is None:
        return Answer(smallest)
    share = abs(delta) / width
    if (cases := design.cases_needed(share)) >= MOST_CASES:
        raise InputError(
            worded(
                f"no suite could see a change as small as {delta:g}. Give a larger --delta.",
                f"任何测试集都无法检出 {delta:g} 这样小的变化。请增大 --delta。",
            )
        )
    repeats = design.repeats_needed(share, n) if knows_noise or cases <= n else None
    return Answer(smallest, design.variance(share) * width**2, cases, repeats)


def _design(rows: Sequence[Row], base: Sequence[Row] | None, metric: str, width: float) -> Design:
    scores = case_scores(rows, metric)
    sizes = [cluster.size for cluster in clustered((score.cluster, 0) for score in scores.values())]
    cluster = sum(size**2 for size in sizes) / len(scores)
    noise, repeats = _noise(rows, metric, width)
    if base is None:
        # Two runs that correlate at 0.5 differ with the variance that either has by itself.
        return Design(max(_spread(scores, width) - noise / repeats, 0), noise, repeats, cluster)
    before = case_scores(base, metric)
    moves = {
        case: CaseScore(new.value - before[case].value, new.cluster)
        for case, new in scores.items()
        if case in before
    }
    if not moves:
        raise InputError(
            worded(
                f"the two runs have no case in common for `{metric}`. Give another --base.",
                f"两次运行在 `{metric}` 上没有共同的用例。请改用其他 --base。",
            )
        )
    base_noise, base_repeats = _noise(base, metric, width)
    delta = fmean(move.value for move in moves.values()) / width
    explained = one_way_variance(delta, cluster) + noise / repeats
    explained += (base_noise if base_repeats > 1 else noise) / base_repeats
    return Design(max(_spread(moves, width) - explained, 0), noise, repeats, cluster)


def _spread(scores: Mapping[str, CaseScore], width: float) -> float:
    """The variance per case, with that of a cluster's cases moving together."""
    mean = fmean(score.value for score in scores.values())
    clusters = clustered((score.cluster, (score.value - mean) / width) for score in scores.values())
    return math.fsum(cluster.total**2 for cluster in clusters) / len(scores)


def _noise(rows: Sequence[Row], metric: str, width: float) -> tuple[float, int]:
    """The variance between repeats of a case, and their number."""
    by_case: dict[str, list[float]] = {}
    for row in rows:
        if metric in row.scores:
            by_case.setdefault(row.case, []).append(row.scores[metric] / width)
    repeated = [scores for scores in by_case.values() if len(scores) > 1]
    return (fmean(map(variance, repeated)), max(map(len, repeated))) if repeated else (0.0, 1)


def _scale(run: Run, question: Question) -> Scale:
    metrics, name = run.record.metrics, question.metric
    if name not in metrics and name not in run.record.usage:
        raise InputError(
            worded(
                f"track `{question.track}` does not report `{name}`. {suggestion(name, metrics)}",
                f"轨道 `{question.track}` 没有报告 `{name}`。{suggestion(name, metrics)}",
            )
        )
    if name in metrics and metrics[name].is_corpus:
        raise InputError(
            worded(
                f"`{name}` is no mean of the cases' scores, which `power` plans for. Go by the interval of a "
                "change in `evalcite diff`: four times the cases make it about half as wide.",
                f"`{name}` 不是各用例得分的平均值，而 `power` 只为平均值作规划。"
                "请参考 `evalcite diff` 中变化的区间：用例增至四倍，区间宽度约减半。",
            )
        )
    if name not in metrics or not metrics[name].range:
        raise InputError(
            worded(
                f"`{name}` has no range and so no interval that can be planned for. "
                "Choose a metric that has a range, or declare its `range` in suite.yaml.",
                f"`{name}` 没有取值范围，因此没有可供规划的区间。请选择有取值范围的指标，或在 suite.yaml "
                "中声明它的 `range`。",
            )
        )
    return metrics[name]


def _rows(run: Run, question: Question) -> Sequence[Row]:
    if (name := question.stratum) is None:
        return run.rows
    if name not in run.strata:
        raise InputError(
            worded(
                f"track `{question.track}` has no stratum `{name}`. {suggestion(name, run.strata)}",
                f"轨道 `{question.track}` 没有分层 `{name}`。{suggestion(name, run.strata)}",
            )
        )
    return run.strata[name]


def _check(question: Question, width: float) -> None:
    if question.delta is not None and not 0 < abs(question.delta) <= width:
        raise InputError(
            worded(
                f"--delta must be above 0 and at most {width:g}, in the metric's own units. "
                "Two points of a rate are 0.02.",
                f"--delta 必须大于 0 且不超过 {width:g}，以指标自身的单位计。比率的两个百分点是 0.02。",
            )
        )
    if not 0.5 <= question.power < 1:
        raise InputError(
            worded(
                "--power must be at least 0.5 and below 1, such as 0.8.",
                "--power 必须不小于 0.5 且小于 1，如 0.8。",
            )
        )
    if question.checks is not None and not 1 <= question.checks <= 10**6:
        raise InputError(
            worded("--checks must be a count from 1 to a million.", "--checks 必须是 1 到一百万之间的整数。")
        )
    if question.variance is not None and not 0 <= question.variance < math.inf:
        raise InputError(
            worded("--variance must be a number, 0 or more.", "--variance 必须是不小于 0 的数字。")
        )


def _base_run(base: Side, run: Run, question: Question) -> Run:
    """The run to measure against. It needs the same cases and scoring, but may have any setup."""
    earlier = base.run(base.track or question.track)
    earlier.require_cases("`power`")
    if differs := [name for name in obstacles(earlier.record, run.record) if name in RULER]:
        raise RefusedError(
            worded(
                f"the run in {base.name} differs in {', '.join(differs)}, so its cases cannot be paired with "
                "these. Give a --base from the same series of `evalcite log`, or leave it out.",
                f"{base.name} 中的运行在 {', '.join(differs)} 上有所不同，其用例无法与这些用例配对。"
                "请从 `evalcite log` 的同一序列中选择 --base，或省略它。",
            )
        )
    return earlier


def _gated_checks(side: Side, run: Run, track: str) -> int:
    gates = read_gates(side.tree, Problems()) if side.tree else []
    return interval_checks([gate for gate in gates if gate.track == track], run.record.metrics)
