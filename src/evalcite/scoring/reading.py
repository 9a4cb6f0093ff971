"""How a suite reads a response: the action that it took, and the chunks that it cited."""

import re
import unicodedata
from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from evalcite.scoring.matching import contains, normalise
from evalcite.scoring.response import Response

_BRACKETS = re.compile(r"[\[［【]\^?([^\[\]［］【】\n]{1,200})[\]］】]")


@dataclass(frozen=True)
class Rules:
    """The `scoring` section of suite.yaml."""

    denied_cases: Literal["skip", "count"] = "skip"
    answer_match: Literal["contains", "exact"] = "contains"
    refusal_markers: tuple[str, ...] = ()
    denial_markers: tuple[str, ...] = ()

    def changed(self, *names: str) -> dict[str, Any]:
        """Those of the named options that are not at their default."""
        return {name: getattr(self, name) for name in names if getattr(self, name) != getattr(Rules, name)}


@dataclass(frozen=True, slots=True)
class Reading:
    response: Response
    action: str
    cited: Sequence[str]
    prose: str
    """The text without its citations, so that `[hr_012]` is never taken for the answer 12."""
    latency: float = 0.0


def read(response: Response, rules: Rules, chunks: Container[str], latency: float = 0.0) -> Reading:
    """`chunks` are the ids that a citation may name."""
    cited: list[str] = []

    def is_chunk(name: str) -> bool:
        """Without a corpus the suite knows only the gold ids, and the response names the others."""
        return name in chunks or name in response.retrieved or name in (response.cited or ())

    def take(bracket: re.Match[str]) -> str:
        inside = unicodedata.normalize("NFKC", bracket[1]).strip()
        whole = [name for name in (bracket[1], inside) if is_chunk(name)][:1]
        names = whole or [name.strip() for name in re.split("[,;、]", inside)]
        cited.extend(name for name in names if is_chunk(name) or (name and " " not in name))
        return " " if any(map(is_chunk, names)) else bracket[0]

    prose = _BRACKETS.sub(take, response.text)
    action = response.action or _action(response, rules)
    return Reading(response, action, cited if response.cited is None else response.cited, prose, latency)


def _action(response: Response, rules: Rules) -> str:
    if response.tool_calls:
        return "tool"
    for action, markers in (("deny", rules.denial_markers), ("refuse", rules.refusal_markers)):
        if markers and any(contains(normalise(response.text), marker) for marker in markers):
            return action
    return "answer"
