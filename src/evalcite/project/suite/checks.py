"""Checks that cases, corpus and settings agree, and that each case can tell right from wrong."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from evalcite.core import failure
from evalcite.core.errors import InputError, Problems
from evalcite.core.language import worded
from evalcite.core.names import listing, suggestion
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
            needed = "`turns`" if name == KEPT else worded("`gold` or `answer`", "`gold` 或 `answer`")
            advice = worded(
                f"Give the cases the {needed} that it needs, or remove it.",
                f"请为用例加上它所需的 {needed}，或删去它。",
            )
            problems.add(
                worded(f"`{name}` applies to no case. {advice}", f"`{name}` 不适用于任何用例。{advice}"),
                draft.settings.declared[name].place,
            )


def _turns(placed: PlacedCase) -> Iterator[PlacedCase]:
    for number, turn in enumerate(placed.case.by_turn(), 1):
        yield placed._replace(
            case=turn._replace(id=worded(f"{turn.id}, turn {number}", f"{turn.id} 第 {number} 轮"))
        )


def _unknown_checks(case: Case, draft: Draft, examiner: Examiner) -> Iterator[str]:
    names = draft.scorers.names if draft.scorers else []
    for name in dict.fromkeys(name for name in case.every_check if name not in examiner.checks):
        advice = worded(
            f"Write `def {name}(case, response)` there.", f"请在其中写上 `def {name}(case, response)`。"
        )
        if name not in names:
            advice = suggestion(name, names, advice)
        yield worded(
            f"the check `{name}` is not a function in {SCORERS}. {advice}",
            f"检查 `{name}` 不是 {SCORERS} 中的函数。{advice}",
        )


def _contradictions(case: Case) -> Iterator[str]:
    for each in (case, *case.by_turn()):
        forbidden = {*case.tools.get("forbidden", ()), *each.tools.get("forbidden", ())}
        for name in sorted(forbidden.intersection(call["name"] for call in each.wanted_calls)):
            yield worded(
                f"the tool `{name}` is both wanted and forbidden, so nothing can pass. Drop one of them.",
                f"工具 `{name}` 既被要求又被禁止，任何回复都无法通过。请去掉其中一项。",
            )


def _check_gold(cases: Sequence[PlacedCase], corpus: Mapping[str, Chunk], problems: Problems) -> None:
    """Without a corpus the gold ids belong to an outside index, and cannot be checked."""
    texts = {key: normalise(f"{chunk.get('title', '')}\n{chunk['text']}") for key, chunk in corpus.items()}
    for placed in cases:
        if placed.case.must_cite and not placed.case.relevant and not placed.case.turns:
            problems.add(
                worded(
                    "`must_cite` needs `gold`. Name the chunks to cite.",
                    "`must_cite` 需要 `gold`。请写明应引用的片段。",
                ),
                str(placed),
            )
        if placed.case.tool and placed.case.expect != "tool":
            problems.add(
                worded(
                    f"it has a `tool` but expects `{placed.case.expect}`. Drop one of them.",
                    f"它有 `tool`，期望的却是 `{placed.case.expect}`。请去掉其中一项。",
                ),
                str(placed),
            )
        for fault in _gold_faults(placed.case, texts, hints=len(problems) < _MOST_HINTS) if texts else ():
            problems.add(fault, str(placed))


def _check_strata(draft: Draft, problems: Problems) -> None:
    declared, counts = draft.settings.strata, Counter(placed.case.stratum for placed in draft.cases)
    for name, count in declared.items():
        if count != counts[name]:
            message = worded(
                f"stratum `{name}` is declared with {count} cases but has {counts[name]}.",
                f"分层 `{name}` 声明有 {count} 个用例，实际有 {counts[name]} 个。",
            )
            problems.add(
                worded(f"{message} Fix the count or the cases.", f"{message}请修正数量或用例。"),
                declared.place(name),
            )
    for placed in draft.cases if declared else ():
        if not (name := placed.case.stratum):
            problems.add(
                worded(
                    "it has no `stratum`, but suite.yaml declares `strata`. Give it one.",
                    "它没有 `stratum`，但 suite.yaml 声明了 `strata`。请为它指定分层。",
                ),
                str(placed),
            )
        elif name not in declared:
            advice = suggestion(name, declared, worded("Add it there.", "请把它加进去。"))
            problems.add(
                worded(
                    f"stratum `{name}` is not among suite.yaml's `strata`. {advice}",
                    f"分层 `{name}` 不在 suite.yaml 的 `strata` 中。{advice}",
                ),
                str(placed),
            )


def _gold_faults(case: Case, texts: Mapping[str, str], hints: bool) -> Iterator[str]:
    unknown = [chunk for chunk in case.gold if chunk not in texts]
    for chunk in unknown:
        remedy = worded("Fix `gold`, or add the chunk.", "请修正 `gold`，或添加该片段。")
        advice = suggestion(chunk, texts, remedy) if hints else remedy
        yield worded(
            f"gold chunk `{chunk}` is not in the corpus. {advice}",
            f"gold 片段 `{chunk}` 不在语料库中。{advice}",
        )
    for fact in case.key_facts if case.relevant and not unknown else ():
        if not any(contains(texts[chunk], fact) for chunk in case.relevant):
            homes = [chunk for chunk, text in texts.items() if contains(text, fact)] if hints else []
            hint = (
                worded(f" It is in {listing(homes, 3)}.", f"它出现在 {listing(homes, 3)} 中。")
                if homes
                else ""
            )
            fault = worded(
                f'key fact "{fact}" is not in gold chunk {listing(case.relevant)}.',
                f'关键事实 "{fact}" 不在 gold 片段 {listing(case.relevant)} 中。',
            )
            yield worded(f"{fault}{hint} Fix `gold` or the fact.", f"{fault}{hint}请修正 `gold` 或该事实。")


def _admission_faults(case: Case, examiner: Examiner) -> Iterator[str]:
    if case.reference and (why := _why_it_fails(case, Response.parse(case.reference), examiner)):
        yield worded(
            f"the reference fails ({why}). Fix the reference or the assertion.",
            f"参考回复未通过（{why}）。请修正参考回复或断言。",
        )
    first = next(iter(examiner.metrics.values()), None)
    can_fail = PASS in examiner.metrics or not (
        first and first.scale.is_corpus and not first.scale.has_passes
    )
    if (
        case.counterexample
        and can_fail
        and not _why_it_fails(case, Response.parse(case.counterexample), examiner)
    ):
        yield worded(
            "the counterexample passes. Add an assertion that tells it from a right answer.",
            "反例通过了检查。请添加一条能把它与正确答案区分开的断言。",
        )
    if PASS in examiner.metrics and _passes_empty(case, examiner):
        yield worded(
            "an empty answer passes. Add `answer`, `key_facts` or another assertion that it would fail.",
            "空答案也能通过。请添加 `answer`、`key_facts` 或其他能让它不通过的断言。",
        )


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
