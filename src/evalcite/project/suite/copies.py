"""Warn of cases that ask one question: they narrow intervals falsely, and may contradict each other."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from evalcite.core.identity import canonical
from evalcite.core.language import worded
from evalcite.core.names import listing
from evalcite.project.suite.cases import PlacedCase
from evalcite.scoring.case import Case
from evalcite.scoring.examiner import Examiner
from evalcite.scoring.matching import normalise
from evalcite.scoring.response import Response

log = logging.getLogger(__name__)

_SPACE_BY_MARK = re.compile(r"(?<!\w) | (?!\w)")
_MOST_REPLIES = 5
"""How many of a question's answers are tried against every copy, which keeps the work linear."""


def warn_of_copies(cases: Iterable[PlacedCase], examiner: Examiner) -> None:
    """One warning for each kind of fault. It names the first question, and counts the others."""
    repeated = _repeated(cases)
    if ungrouped := [copies for copies in repeated if not _share_a_group(copies)]:
        log.warning(
            worded(
                "cases %s ask the same question but count as independent, so intervals are too narrow. "
                "Give them one `group`, or keep one.%s",
                "用例 %s 的问题相同，却被当作相互独立，区间会因此偏窄。"
                "请把它们归入同一个 `group`，或只保留一个。%s",
            ),
            _places(ungrouped[0]),
            _others(ungrouped),
        )
    if conflicts := [found for copies in repeated if (found := _conflict(copies, examiner))]:
        log.warning(
            worded(
                "cases %s ask the same question but expect different answers. "
                "Make them agree, or put what tells them apart in `input` or `context`.%s",
                "用例 %s 的问题相同，期望的答案却不同。请统一答案，或把区别写进 `input` 或 `context`。%s",
            ),
            _places(conflicts[0]),
            _others(conflicts),
        )


def _repeated(cases: Iterable[PlacedCase]) -> list[list[PlacedCase]]:
    """The cases of each question that is asked more than once."""
    questions: dict[bytes, list[PlacedCase]] = {}
    for placed in cases:
        questions.setdefault(canonical(_folded(placed.case.question() | {"id": ""})), []).append(placed)
    return [copies for copies in questions.values() if len(copies) > 1]


def _folded(value: Any) -> Any:
    """The same data, whatever the case, spacing and width of its texts."""
    if isinstance(value, str):
        return _SPACE_BY_MARK.sub("", normalise(value))
    if isinstance(value, Mapping):
        return {key: _folded(inner) for key, inner in value.items()}
    return [_folded(inner) for inner in value] if isinstance(value, list) else value


def _share_a_group(copies: Sequence[PlacedCase]) -> bool:
    groups = {placed.case.group for placed in copies}
    return len(groups) == 1 and all(groups)


def _conflict(copies: Sequence[PlacedCase], examiner: Examiner) -> list[PlacedCase]:
    """A case for each of the things that the copies expect, or none if those agree."""
    calls = [(placed.case.tool, placed) for placed in copies if placed.case.tool]
    for expected in (
        {placed.case.expect: placed for placed in copies},
        {tool["name"]: placed for tool, placed in calls},
        {canonical(tool["args"]): placed for tool, placed in calls if "args" in tool},
    ):
        if len(expected) > 1:
            return list(expected.values())
    answered = {frozenset(placed.case.answer): placed for placed in copies if placed.case.answer}
    cases = [placed.case for placed in answered.values()]
    return [] if len(cases) < 2 or _one_reply_suits(cases, examiner) else list(answered.values())


def _one_reply_suits(cases: Sequence[Case], examiner: Examiner) -> bool:
    """Whether one of the cases' answers would be right for all, as `18.0` is for the answer `18`."""
    answers = Counter(answer for case in cases for answer in case.answer)
    replies = [max(answers, key=len), *(answer for answer, _ in answers.most_common(_MOST_REPLIES))]
    return any(
        all(
            fault.kind.assertion != "answer"
            for case in cases
            for fault in examiner.failures(Case(case.id, case.input, answer=case.answer), Response(reply))
        )
        for reply in replies
    )


def _places(copies: Sequence[PlacedCase]) -> str:
    return listing((f"{placed.case.id} ({placed.place})" for placed in copies), 3)


def _others(questions: Sequence[Sequence[PlacedCase]]) -> str:
    firsts = [copies[0].case.id for copies in questions[1:]]
    return (
        worded(
            f" The same goes for {listing(firsts, 3)}, each with its copies.",
            f"{listing(firsts, 3)} 及各自的副本也是如此。",
        )
        if firsts
        else ""
    )
