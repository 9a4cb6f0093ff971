"""Why a case failed: as data, and as the text that a row stores in `failed`."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Kind(NamedTuple):
    """One way of failing. Stored runs hold these very words, so they cannot change."""

    stored: str
    """It serves as a pattern too, so it has no character that is special in one."""
    joiner: str = ", "
    """What stands between the `values`."""

    @property
    def assertion(self) -> str:
        """The field of the case that was not met. Empty for a judge's reason, or another tool's."""
        return self.stored.partition(": ")[0] if self not in (OTHER, *OF_JUDGES) else ""


KINDS = (
    WRONG_ACTION := Kind("expect: wanted {values}, got {found}"),
    MISSING_FACTS := Kind('key_facts: missing "{values}"', '", "'),
    SAID_FORBIDDEN := Kind('forbidden: said "{values}"', '", "'),
    WRONG_ANSWER := Kind('answer: wanted "{values}", read "{found}"', '" or "'),
    UNREADABLE_ANSWER := Kind('answer: wanted "{values}", could not read "{found}"', '" or "'),
    NO_ANSWER := Kind('answer: wanted "{values}", found no answer', '" or "'),
    ENDED_EARLY := Kind('answer: wanted "{values}", but the reply ended before it declared one', '" or "'),
    UNMATCHED_ANSWER := Kind('answer: wanted "{values}"', '" or "'),  # Rules 1 do not say what they read.
    NOT_CITED := Kind("must_cite: did not cite {values}"),
    NOT_CALLED := Kind("tool: wanted {values}"),
    MISSING_CALLS := Kind("tools: did not call {values}"),
    WRONG_ARGUMENT := Kind("tools: wanted {values}, found {found}"),
    WRONG_ORDER := Kind("tools: called {values} before {found}"),
    FORBIDDEN_CALLS := Kind("tools: must not call {values}"),
    EXTRA_CALLS := Kind("tools: also called {values}"),
    NO_STATE := Kind("state: none was reported, so {values} is unknown"),
    WRONG_STATE := Kind("state: wanted {values}, found {found}"),
    FAILED_CHECK := Kind("checks: {values} gave {found}"),
    OUT_OF_STEPS := Kind("max_steps: still calling {values} after {found} steps"),
    JUDGED_SHORT := Kind('judge: {values}, because "{found}"'),
    NO_VERDICT := Kind("judge: no verdict on {values}: {found}"),
    OTHER := Kind("{found}"),
)
OF_JUDGES = (JUDGED_SHORT, NO_VERDICT)
"""In the order in which a stored text is tried against them."""

_SEPARATOR = "; "
_LONGEST_QUOTE = 400
_OPENINGS = "|".join(kind.stored.partition("{")[0] for kind in KINDS if kind != OTHER)
# English: stored in runs.
_IN_TURN, _BROKEN = "turn {turn}: ", "turn {turn} broke what held in turn {held}: "
_TURN = r"turn ([1-9][0-9]{0,5})(?: broke what held in turn ([1-9][0-9]{0,5}))?: "
_BETWEEN = re.compile(f"{_SEPARATOR}(?=(?:{_TURN.replace('([', '(?:[')})?(?:{_OPENINGS}))")
_LONGEST_EXCERPT = 60


class Failure(NamedTuple):
    kind: Kind
    values: Sequence[str] = ()
    """Those of the case that the reply did not meet: the missing facts, say, or the acceptable answers."""
    found: str = ""
    """What the reply had instead."""
    turn: int = 0
    """In a conversation, counted from 1."""
    held: int = 0
    """The last turn in which the same requirement was met, or 0 if it never was."""

    def __str__(self) -> str:
        place = (_BROKEN if self.held else _IN_TURN).format(turn=self.turn, held=self.held)
        what = self.kind.stored.format(values=self.kind.joiner.join(self.values), found=self.found)
        return place + what if self.turn else what


def excerpt(text: str) -> str:
    """Short, printable, and without the `; ` that parts one stored failure from the next."""
    start = " ".join(text[: 9 * _LONGEST_EXCERPT].split()).replace("; ", ", ")
    start = "".join(filter(str.isprintable, start))
    return start if len(start) <= _LONGEST_EXCERPT else start[: _LONGEST_EXCERPT - 1] + "…"


def encode(failures: Iterable[Failure]) -> str:
    return _SEPARATOR.join(map(str, failures))


def added(failed: str, kind: Kind, value: str, said: str) -> str:
    """`failed` with one more, which quotes free text: on one line, and never to be read as two failures."""
    said = _BETWEEN.sub(", ", " ".join(said.split()))
    said = said if len(said) <= _LONGEST_QUOTE else f"{said[:_LONGEST_QUOTE]}…"
    return _SEPARATOR.join(filter(None, [failed, str(Failure(kind, [value], said))]))


def of_judges(failed: str) -> bool:
    """Whether it holds a judge's reason, or the want of a verdict."""
    return any(each.kind in OF_JUDGES for each in decode(failed))


def decode(failed: str) -> list[Failure]:
    """The failures that encode to this text. What no assertion wrote is of the kind `OTHER`."""
    return [_decoded(text) for text in _BETWEEN.split(failed)] if failed else []


def _decoded(text: str) -> Failure:
    if place := re.match(f"{_TURN}(?={_OPENINGS})", text):
        return _decoded(text[place.end() :])._replace(turn=int(place[1]), held=int(place[2] or 0))
    kind, fields = next((kind, found.groupdict()) for kind in KINDS if (found := _match(kind, text)))
    values = fields["values"].split(kind.joiner) if "values" in fields else ()
    return Failure(kind, values, fields.get("found", ""))


def _match(kind: Kind, text: str) -> re.Match[str] | None:
    return re.fullmatch(kind.stored.format(values="(?P<values>.*)", found="(?P<found>.*)"), text, re.DOTALL)
