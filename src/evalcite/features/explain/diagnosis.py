"""Where the gap between two runs comes from: scoring semantics, then drift, and only then capability."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple

from evalcite.core import pass_k
from evalcite.core.correction import unlabelled
from evalcite.core.errors import InputError
from evalcite.core.fields import inline, internal
from evalcite.core.figure import Figure, case_scores, figures
from evalcite.core.language import worded
from evalcite.core.names import listing
from evalcite.core.rule import CODE, obstacles
from evalcite.core.run import FIRST_ATTEMPT, PASS, Run
from evalcite.core.scale import Scale
from evalcite.features.explain import words
from evalcite.features.explain.evidence import Evidence, Outcomes
from evalcite.features.explain.pairing import Pair, token_shifts
from evalcite.features.explain.split import CAUSES, Part, split
from evalcite.features.status.status import TrackState, no_results, track_state
from evalcite.runs.sides import Side
from evalcite.scoring.metrics import is_ranking
from evalcite.stats.intervals import clustered, paired_interval


class Cause(NamedTuple):
    part: Part
    share: float
    cases: Sequence[str]
    """Those that weigh most come first."""


@dataclass(frozen=True, kw_only=True)
class Gap:
    """B minus A on one metric."""

    gap: float
    parts: Mapping[Part, float] = inline()
    unverified: float
    """The share of `semantics` that was put there for want of responses to rescore."""
    capability_low: float | None
    capability_high: float | None
    a: Figure
    b: Figure
    causes: Mapping[str, Cause]
    scale: Scale = internal()


class Doubt(NamedTuple):
    """Something that could not be determined."""

    code: str
    message: str


@dataclass(frozen=True, kw_only=True)
class Subject:
    """One of the two runs."""

    state: TrackState = inline()
    side: str
    track: str
    tag: str
    responses: bool
    """Whether its responses are at hand."""
    computed: Sequence[str]
    """Metrics that the run does not report, scored here from its responses."""
    run: Run = internal()


@dataclass(frozen=True)
class Explanation:
    a: Subject
    b: Subject
    differs: Sequence[str]
    metrics: Mapping[str, Gap]
    token_shifts: Mapping[str, float]
    mirrored: bool
    """A's responses were not at hand, so B's were rescored by A's rules."""
    undetermined: Sequence[Doubt]


def explain(a: Side, b: Side, *, track: str | None = None) -> Explanation:
    """It never refuses on the recipe, whose differences are what it explains. No model is called."""
    with ExitStack() as scratch:
        first, second = (
            Evidence(side, _track(side, other, track), scratch) for side, other in ((a, b), (b, a))
        )
        old, new = _Scores.of(first, second), _Scores.of(second, first)
        names = [name for name in new.figures if name in old.figures]
        names = [name for name in names if not _is_corpus(name, old.run, new.run) and not pass_k.tries(name)]
        mirrored = not first.responses and bool(second.responses and first.suite)
        pair = Pair(second, first, names) if mirrored else Pair(first, second, names)
        gaps = {name: _gap(name, pair, old, new, mirrored) for name in names}
        subjects = old.subject(), new.subject()
    before, after = first.run.record, second.run.record
    differs = obstacles(before, after) + [CODE] * (before.code != after.code)
    doubts = [Doubt(code, words.DOUBTS[code](subject=about)) for code, about in _doubts(*subjects, gaps)]
    return Explanation(*subjects, differs, gaps, token_shifts(first.run, second.run), mirrored, doubts)


def _track(side: Side, other: Side, asked: str | None) -> str:
    if name := side.track or asked:
        return name
    if not side.results and side.plain:
        return next((name for name, result in side.plain.items() if result.run), next(iter(side.plain)))
    if not side.results:
        raise no_results(side.name)
    names = [name for name, result in side.results.items() if result.exists] or list(side.results)
    shared = [name for name in names if name in other.results and other.results[name].exists]
    if len(candidates := shared or names) > 1:
        raise InputError(
            worded(
                f"{side.name} has several tracks: {listing(candidates, 20)}. "
                f"Name one, as in `{side.name}:{candidates[0]}`, or give --track.",
                f"{side.name} 有多条轨道：{listing(candidates, 20)}。请指定一条，如 "
                f"`{side.name}:{candidates[0]}`，或给出 --track。",
            )
        )
    return candidates[0]


@dataclass(frozen=True)
class _Scores:
    """A side by its own rules, with the other side's metrics where its responses can supply them."""

    evidence: Evidence
    outcomes: Outcomes
    run: Run
    figures: Mapping[str, Figure]

    @classmethod
    def of(cls, evidence: Evidence, other: Evidence) -> "_Scores":
        run, outcomes = evidence.run, evidence.stored
        scales = _computable(evidence, other)
        if scales and (extra := evidence.rescored(evidence, scales, run.record.recipe.retries)):
            outcomes = {
                case: [
                    replace(own, scores={**own.scores, **more.scores})
                    for own, more in zip(repeats, extra[case], strict=True)
                ]
                for case, repeats in outcomes.items()
            }
            rows = [replace(row, scores=outcomes[row.case][row.repeat].scores) for row in run.rows]
            run = Run(replace(run.record, metrics={**run.record.metrics, **scales}), rows)
        # The gap is split case by case, and so by the judge's verdicts.
        return cls(evidence, outcomes, run, figures(Run(run.record, unlabelled(run).rows)))

    def subject(self) -> Subject:
        side, track, run = self.evidence.side, self.evidence.track, self.evidence.run
        return Subject(
            state=track_state(side.result(track)),
            side=side.name,
            track=track,
            tag=run.tag,
            responses=bool(self.evidence.responses),
            computed=[name for name in self.figures if name not in run.record.metrics],
            run=run,
        )


def _computable(evidence: Evidence, other: Evidence) -> dict[str, Scale]:
    """The other run's metrics that this one's responses can be scored on.

    A probe that only retrieves is not given a pass rate of 0 for saying nothing, nor the reverse.
    """
    wanted = other.run.record.metrics.keys() - evidence.run.record.metrics.keys() - {FIRST_ATTEMPT}
    if not (wanted and evidence.responses and evidence.suite):
        return {}
    replies = [attempt.response for attempt in evidence.responses.attempts.values() if attempt.response]
    retrieves = any(reply.retrieved for reply in replies)
    answers = any(reply.text or reply.tool_calls for reply in replies)
    return {
        name: metric.scale
        for name, metric in evidence.suite.examiner.metrics.items()
        if name in wanted and (retrieves if is_ranking(name) else answers)
    }


def _is_corpus(metric: str, *runs: Run) -> bool:
    return any(run.record.metrics.get(metric, Scale()).is_corpus for run in runs)


def _gap(name: str, pair: Pair, a: _Scores, b: _Scores, mirrored: bool) -> Gap:
    source, ruler = (b, a) if mirrored else (a, b)
    scale, sign = ruler.run.record.metrics[name], -1 if mirrored else 1
    shares, paired = split(pair.pairing(name, scale, source.outcomes, ruler.outcomes))
    weights = {cause: {case: sign * share for case, share in shares[cause].items()} for cause in shares}
    causes = {
        cause: Cause(part, float(sum(cases.values())), sorted(cases, key=lambda id_: (-abs(cases[id_]), id_)))
        for part, names in CAUSES.items()
        for cause in names
        if (cases := weights.get(cause, {}))
    }
    exact = {
        part: sum((amount for cause in names for amount in weights.get(cause, {}).values()), Fraction(0))
        for part, names in CAUSES.items()
    }
    low, high = _interval(weights.get("answers", {}), paired, ruler.run, name) or (None, None)
    parts = _floats(exact)
    return Gap(
        gap=parts["semantics"] + parts["drift"] + parts["capability"],
        parts=parts,
        unverified=causes["unverified"].share if "unverified" in causes else 0.0,
        capability_low=low,
        capability_high=high,
        a=a.figures[name],
        b=b.figures[name],
        causes=causes,
        scale=scale,
    )


def _floats(exact: Mapping[Part, Fraction]) -> dict[Part, float]:
    """The last part that is not zero absorbs the rounding, so that parts that cancel give exactly 0."""
    parts = {part: float(value) for part, value in exact.items()}
    if moved := [part for part in exact if exact[part]]:
        parts[moved[-1]] = float(sum(exact.values())) - sum(parts[part] for part in moved[:-1])
    return parts


def _interval(
    weights: Mapping[str, Fraction], paired: Sequence[str], run: Run, metric: str
) -> tuple[float, float] | None:
    if not weights or not (bounds := run.record.metrics[metric].range):
        return None
    width, scores = bounds[1] - bounds[0], case_scores(run.rows, metric)
    moves = ((scores[case].cluster, float(weights.get(case, 0) * len(paired)) / width) for case in paired)
    low, high = paired_interval(clustered(moves))
    return low * width, high * width


def _doubts(a: Subject, b: Subject, gaps: Mapping[str, Gap]) -> Iterator[tuple[str, str]]:
    """The code of each doubt, and the side or the metrics that it is about."""
    named, reported = {"A": a, "B": b}, {**a.run.record.metrics, **b.run.record.metrics}
    if unsplit := [name for name in reported if _is_corpus(name, a.run, b.run)]:
        yield "corpus_metrics", ", ".join(unsplit)
    if any(subject.run.record.recipe.replicates > 1 for subject in named.values()):
        yield "replicates", ""
    if of_repeats := list(filter(pass_k.tries, reported)):
        yield "of_repeats", ", ".join(of_repeats)
    for name, subject in named.items():
        if subject.run.record.is_imported:
            yield "imported", name
        elif not subject.responses:
            yield "no_responses", name
            if "citation" in gaps and PASS not in subject.run.record.metrics:
                yield "no_assertions", name
        named_elsewhere = (*gaps, *unsplit, *of_repeats, FIRST_ATTEMPT)
        if alone := [metric for metric in subject.run.record.metrics if metric not in named_elsewhere]:
            yield "only_in_a" if subject is a else "only_in_b", ", ".join(alone)
    if unverified := [name for name, gap in gaps.items() if "unverified" in gap.causes]:
        yield "unverified", ", ".join(unverified)
    if not {row.case for row in a.run.rows} & {row.case for row in b.run.rows}:
        yield "no_common_cases", ""
    corpora = [subject.run.record.origin.get("corpus") for subject in (a, b)]
    if all(corpora) and corpora[0] != corpora[1]:
        yield "corpus", ""
    if any("served_model" in gap.causes for gap in gaps.values()) and a.run.record.code != b.run.record.code:
        yield "served_or_code", ""
    if token_shifts(a.run, b.run) and any("answers" in gap.causes for gap in gaps.values()):
        yield "tokens", ""
