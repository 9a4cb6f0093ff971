"""Put two runs on the same terms, as far as the responses at hand allow."""

from collections.abc import Collection, Mapping
from functools import cache, cached_property
from typing import Any

from evalcite.core.identity import canonical
from evalcite.core.inputs import disagree
from evalcite.core.recipe import FILES
from evalcite.core.rule import moved_scorers, obstacles, rescored_cases
from evalcite.core.run import FIRST_ATTEMPT, PASS, Run
from evalcite.core.scale import Scale
from evalcite.features.explain.evidence import Evidence, Outcome, Outcomes
from evalcite.features.explain.split import TOKEN_SHIFT, Pairing
from evalcite.scoring.response import TOKENS
from evalcite.scoring.rules import ASSERTION_OF, DENOMINATOR_OPTIONS

_SENT = ("dataset", "model", "prompt", "sampling", "params", "retries")


class Pair:
    """A's responses are rescored by B's rules."""

    def __init__(self, a: Evidence, b: Evidence, metrics: Collection[str]) -> None:
        self.a, self.b = a, b
        self._moved = moved_scorers(a.run.record, b.run.record)
        self._rescored = cache(lambda side, retries: side.rescored(b, metrics, retries))

    @cached_property
    def edited(self) -> set[str]:
        if self.a.run.record.recipe.dataset == self.b.run.record.recipe.dataset:
            return set()
        before, after = ({row.case: row.case_hash for row in side.run.rows} for side in (self.a, self.b))
        return {
            case for case in before.keys() & after.keys() if not before[case] or before[case] != after[case]
        }

    @cached_property
    def reworded(self) -> set[str]:
        if not (self.edited and self.a.suite and self.b.suite):
            return set()
        return {case for case in self.edited if self.a.questions[case] != self.b.questions[case]}

    def pairing(self, name: str, scale: Scale, a: Outcomes, b: Outcomes) -> Pairing:
        """`a` and `b` are each side's scores by its own rules."""
        recipes = [side.run.record.recipe for side in (self.a, self.b)]
        retries = 0 if name == FIRST_ATTEMPT else min(recipe.retries for recipe in recipes)
        options = _differing_options(*(_definition(side, name) for side in (self.a, self.b)))
        redefined = bool(options - DENOMINATOR_OPTIONS)
        own = [_at_retries(side.run, outcomes, retries) for side, outcomes in ((self.a, a), (self.b, b))]
        unaffected = {} if redefined else {case: own[0][case] for case in own[0] if case not in self.edited}
        metric = PASS if name == FIRST_ATTEMPT else name
        doubted = {ASSERTION_OF[each] for each in options} if _only_touch(metric, options) else None
        if name == FIRST_ATTEMPT:
            a, b = (_first_attempts(side) for side in (a, b))
        is_judged = any(name in recipe.judges for recipe in recipes)  # Rescoring it would take calls.
        rescored: list[Outcomes] = [
            {} if is_judged else self._rescored(side, retries) for side in (self.a, self.b)
        ]
        return Pairing(
            metric,
            scale,
            a,
            b,
            a_level={**unaffected, **rescored[0]},
            b_level={**own[1], **rescored[1]},
            redefined=redefined,
            doubted_assertions=doubted,
            edited=self.edited,
            reworded=self.reworded,
            scored_anew=set(rescored_cases(self.a.run, self.b.run, name)) if name in self._moved else (),
            retries_differ=name != FIRST_ATTEMPT and recipes[0].retries != recipes[1].retries,
            served_unannounced=served_unannounced(self.a.run, self.b.run),
            token_shifts={} if _announced(self.a.run, self.b.run) else token_shifts(self.a.run, self.b.run),
        )


def token_shifts(a: Run, b: Run) -> dict[str, float]:
    """B's mean count over A's, where it is a quarter more on either side."""
    means = {name: [run.record.usage.get(name, {}).get("value") for run in (a, b)] for name in TOKENS}
    ratios = {name: after / before for name, (before, after) in means.items() if before and after}
    return {name: ratio for name, ratio in ratios.items() if max(ratio, 1 / ratio) >= TOKEN_SHIFT}


def served_unannounced(a: Run, b: Run) -> bool:
    """Another model answered under the same name."""
    differs = obstacles(a.record, b.record)
    return "served_model" in differs and "model" not in differs


def _announced(a: Run, b: Run) -> bool:
    """Whether something changed that is expected to move token counts."""
    return a.record.code != b.record.code or bool(set(_SENT) & set(obstacles(a.record, b.record)))


def _definition(side: Evidence, metric: str) -> Mapping[str, Any]:
    scoring = side.run.record.recipe.scoring
    return scoring[metric] if metric in scoring or not side.suite else side.suite.manifest.scoring[metric]


def _differing_options(one: Mapping[str, Any], other: Mapping[str, Any]) -> set[str]:
    found = {key for key in {*one, *other} if canonical(one.get(key)) != canonical(other.get(key))}
    return found if disagree(one.get(FILES, {}), other.get(FILES, {})) else found - {FILES}


def _only_touch(metric: str, options: Collection[str]) -> bool:
    return metric == PASS and bool(options) and set(options) <= ASSERTION_OF.keys()


def _at_retries(run: Run, stored: Outcomes, retries: int) -> Outcomes:
    """What the stored scores tell of a run with fewer retries."""
    if run.record.recipe.retries == retries:
        return stored
    if FIRST_ATTEMPT not in run.record.metrics:
        return {}
    passed = (case for case in stored if all(each.scores.get(FIRST_ATTEMPT) for each in stored[case]))
    settled = {case: stored[case] for case in passed}
    return {**_first_attempts(stored), **settled} if retries == 0 else settled


def _first_attempts(stored: Outcomes) -> Outcomes:
    """Of a first attempt that failed, only its verdict is stored."""
    return {
        case: [
            each if each.scores.get(FIRST_ATTEMPT) else Outcome({PASS: 0.0}, served=each.served)
            for each in outcomes
        ]
        for case, outcomes in stored.items()
    }
