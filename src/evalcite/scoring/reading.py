"""How a suite reads a response: what it said, the action that it took, and the chunks that it cited."""

from collections.abc import Callable, Container, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from evalcite.core.failure import Failure
from evalcite.scoring.case import Case
from evalcite.scoring.citations import Citations
from evalcite.scoring.declared import Declared, declarations, extracted
from evalcite.scoring.matching import contains, normalise
from evalcite.scoring.patterns import lazy
from evalcite.scoring.reasoning import without_reasoning
from evalcite.scoring.response import TURNS, Response, Unfinished, unfinished
from evalcite.scoring.rules import Rules
from evalcite.scoring.transcript import with_own_work

_LAST_NUMBER = lazy(r"[\d.,]{1,40}\Z")

Check = Callable[[Case, "Reading"], Failure | None]


class Reading(Struct, frozen=True, dict=True):
    response: Response
    """From rules 2 on, its text is without the reasoning."""
    action: str
    cited: Sequence[str]
    prose: str
    """The text without its citations."""
    latency: float = 0.0
    unfinished: Unfinished = ""
    citations: Citations = Citations(Response())
    extract: str = ""
    turns: Sequence["Reading"] = ()
    checks: Mapping[str, Check] = {}
    """The user's, by name."""

    @cached_property
    def checked(self) -> dict[str, Failure | None]:
        """What the checks have said of it, so that each is called once however many metrics ask."""
        return {}

    @cached_property
    def declared(self) -> list[Declared]:
        """The answers that the reply declares, the one that counts most first."""
        text, is_whole = self.response.text, not self.unfinished
        return extracted(text, self.extract, is_whole) if self.extract else declarations(text, is_whole)

    @cached_property
    def normalised(self) -> str:
        return normalise(self.prose)


EMPTY = Reading(Response(), "answer", (), "")


def read(
    case: Case,
    response: Response,
    rules: Rules,
    chunks: Container[str],
    latency: float = 0,
    checks: Mapping[str, Check] | None = None,
) -> Reading:
    """`chunks` are the ids that a citation may name."""
    replies = (response.extra.get(TURNS) or [{}] * len(case.turns)) if case.turns else ()
    turns = [
        read(turn, Response.parse(reply), rules, chunks, checks=checks)
        for turn, reply in zip(case.by_turn(), replies, strict=False)
    ]
    ending = unfinished(response.finish_reason)
    if is_latest := rules.version > 1:
        response = response if case.turns else with_own_work(response, case.input)
        text, is_still_thinking, _ = without_reasoning(response.text)
        ending = "cut_off" if is_still_thinking and not response.finish_reason else ending
        # Arguments that were cut short stay text, and such a call could not have been made.
        calls = [call for call in response.tool_calls if not (ending and isinstance(call["args"], str))]
        if (text, calls) != (response.text, response.tool_calls):
            response = response._replace(text=text, tool_calls=calls)
    citations = Citations(response, chunks, numbered=is_latest)
    prose = citations.removed_from(response.text)
    if is_latest and ending and (number := _LAST_NUMBER.search(prose, max(len(prose) - 40, 0))):
        prose = prose[: number.start()]  # The 5 may have been the start of 50.
    cited = citations.cited() if response.cited is None else response.cited
    action = response.action or _action(case, response, rules)
    return Reading(
        response, action, cited, prose, latency, ending, citations, rules.extract, turns, checks or {}
    )


def _action(case: Case, response: Response, rules: Rules) -> str:
    """One of `ACTIONS`. For a reply with both tool calls and text, the case's `expect` decides."""
    if response.tool_calls and (rules.version == 1 or case.expect == "tool" or not response.text.strip()):
        return "tool"
    text = normalise(response.text) if rules.denial_markers or rules.refusal_markers else ""
    for action, markers in (("deny", rules.denial_markers), ("refuse", rules.refusal_markers)):
        if any(contains(text, marker) for marker in markers):
            return action
    return "answer"
