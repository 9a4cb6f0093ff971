"""Checks that cases, corpus and settings agree, and that each case can tell right from wrong."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from evalcite.core import failure
from evalcite.core.errors import InputError, Problems
from evalcite.core.names import closest, listing
from evalcite.core.run import PASS
from evalcite.project.suite.cases import PlacedCase
from evalcite.project.suite.corpus import Chunk
from evalcite.project.suite.draft import Draft
from evalcite.scoring.case import Case
from evalcite.scoring.custom import SCORERS
from evalcite.scoring.examiner import Examiner
from evalcite.scoring.matching import contains, normalise
from evalcite.scoring.metrics.passing import KEPT
from evalcite.scoring.response import Response

_MOST_HINTS = 50
"""A hint searches the whole corpus, so only the first problems get one."""


def check_suite(draft: Draft, examiner: Examiner, problems: Problems) -> None:
    whole = [placed for placed in draft.cases if placed.whole]
    _check_gold([*whole, *(turn for placed in whole for turn in _turns(placed))], draft.corpus, problems)
    _check_strata(draft, problems)
    for placed in whole if examiner.metrics or not draft.settings.judged else ():  # Freezing asks no judge.
        with problems.caught():
            faults = [*_unknown_checks(placed.case, draft, examiner), *_contradictions(placed.case)]
            for fault in faults or _admission_faults(placed.case, examiner):
                problems.add(fault, str(placed))


def check_denominators(draft: Draft, examiner: Examiner, problems: Problems) -> None:
    tests = {name: metric.applies for name, metric in examiner.metrics.items()}
    tests |= {name: metric.rubric.applies for name, metric in draft.settings.judged.items()}
    for name, applies in tests.items():
        if not any(applies(placed.case) for placed in draft.cases):
            needed = "`turns`" if name == KEPT else "`gold` or `answer`"
            advice = f"Give the cases the {needed} that it needs, or remove it."
            problems.add(f"`{name}` applies to no case. {advice}", draft.settings.declared[name].place)


def _turns(placed: PlacedCase) -> Iterator[PlacedCase]:
    for number, turn in enumerate(placed.case.by_turn(), 1):
        yield placed._replace(case=replace(turn, id=f"{turn.id}, turn {number}"))


def _unknown_checks(case: Case, draft: Draft, examiner: Examiner) -> Iterator[str]:
    names = draft.scorers.names if draft.scorers else []
    for name in dict.fromkeys(name for name in case.every_check if name not in examiner.checks):
        advice = f"Write `def {name}(case, response)` there."
        if (meant := closest(name, names)) and meant != name:
            advice = f"Did you mean `{meant}`?"
        yield f"the check `{name}` is not a function in {SCORERS}. {advice}"


def _contradictions(case: Case) -> Iterator[str]:
    for each in (case, *case.by_turn()):
        forbidden = {*case.tools.get("forbidden", ()), *each.tools.get("forbidden", ())}
        for name in sorted(forbidden.intersection(call["name"] for call in each.wanted_calls)):
            yield f"the tool `{name}` is both wanted and forbidden, so nothing can pass. Drop one of them."


def _check_gold(cases: Sequence[PlacedCase], corpus: Mapping[str, Chunk], problems: Problems) -> None:
    """Without a corpus the gold ids belong to an outside index, and cannot be checked."""
    texts = {key: normalise(f"{chunk.get('title', '')}\n{chunk['text']}") for key, chunk in corpus.items()}
    for placed in cases:
        if placed.case.must_cite and not placed.case.relevant and not placed.case.turns:
            problems.add("`must_cite` needs `gold`. Name the chunks to cite.", str(placed))
        if placed.case.tool and placed.case.expect != "tool":
            problems.add(
                f"it has a `tool` but expects `{placed.case.expect}`. Drop one of them.", str(placed)
            )
        for fault in _gold_faults(placed.case, texts, hints=len(problems) < _MOST_HINTS) if texts else ():
            problems.add(fault, str(placed))


def _check_strata(draft: Draft, problems: Problems) -> None:
    declared, counts = draft.settings.strata, Counter(placed.case.stratum for placed in draft.cases)
    for name, count in declared.items():
        if count != counts[name]:
            message = f"stratum `{name}` is declared with {count} cases but has {counts[name]}."
            problems.add(f"{message} Fix the count or the cases.", declared.place(name))
    for placed in draft.cases if declared else ():
        if not (name := placed.case.stratum):
            problems.add("it has no `stratum`, but suite.yaml declares `strata`. Give it one.", str(placed))
        elif name not in declared:
            advice = f"Did you mean `{meant}`?" if (meant := closest(name, declared)) else "Add it there."
            problems.add(f"stratum `{name}` is not among suite.yaml's `strata`. {advice}", str(placed))


def _gold_faults(case: Case, texts: Mapping[str, str], hints: bool) -> Iterator[str]:
    unknown = [chunk for chunk in case.gold if chunk not in texts]
    for chunk in unknown:
        meant = closest(chunk, texts) if hints else None
        advice = f"Did you mean `{meant}`?" if meant else "Fix `gold`, or add the chunk."
        yield f"gold chunk `{chunk}` is not in the corpus. {advice}"
    for fact in case.key_facts if case.relevant and not unknown else ():
        if not any(contains(texts[chunk], fact) for chunk in case.relevant):
            homes = [chunk for chunk, text in texts.items() if contains(text, fact)] if hints else []
            hint = f" It is in {listing(homes, 3)}." if homes else ""
            fault = f'key fact "{fact}" is not in gold chunk {listing(case.relevant)}.'
            yield f"{fault}{hint} Fix `gold` or the fact."


def _admission_faults(case: Case, examiner: Examiner) -> Iterator[str]:
    if case.reference and (why := _why_it_fails(case, Response.parse(case.reference), examiner)):
        yield f"the reference fails ({why}). Fix the reference or the assertion."
    first = next(iter(examiner.metrics.values()), None)
    can_fail = PASS in examiner.metrics or not (
        first and first.scale.is_corpus and not first.scale.has_passes
    )
    if (
        case.counterexample
        and can_fail
        and not _why_it_fails(case, Response.parse(case.counterexample), examiner)
    ):
        yield "the counterexample passes. Add an assertion that tells it from a right answer."
    if PASS in examiner.metrics and _passes_empty(case, examiner):
        yield "an empty answer passes. Add `answer`, `key_facts` or another assertion that it would fail."


def _passes_empty(case: Case, examiner: Examiner) -> bool:
    with suppress(InputError):  # A check need not cope with a response that has no state.
        return examiner.passes(case, Response())
    return False


def _why_it_fails(case: Case, response: Response, examiner: Examiner) -> str:
    """Empty if it passes. A suite that does not report `pass` is judged by its first metric."""
    if PASS in examiner.metrics or not examiner.metrics:
        return failure.encode(examiner.failures(case, response))
    name, metric = next(iter(examiner.metrics.items()))
    if metric.scale.is_corpus and not metric.scale.has_passes:
        return ""
    score = examiner.score(case, response).scores.get(name)
    return "" if score is None or metric.scale.passes(score) else f"{name} = {score:g}"
