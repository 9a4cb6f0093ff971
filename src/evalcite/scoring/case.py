"""A test case, in the one form that every file format is read into."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

ACTIONS = ("answer", "refuse", "deny", "tool")
AGENT_FIELDS = ("turns", "tools", "state", "checks")
"""On rules 1 these are no fields, and a suite may have columns of its own with such names."""
OF_LAST_TURN = ("expect", "gold", "key_facts", "answer", "must_cite", "tool", "state")
"""What a conversation asserts of its last turn. Its other assertions are about all of them."""


class Case(NamedTuple):
    id: str
    input: Any
    """In a conversation, the last turn's."""
    stratum: str = ""
    group: str = ""
    context: Mapping[str, Any] = {}
    expect: str = "answer"
    gold: Mapping[str, float] = {}
    """Chunk ids with their grades. A grade of 0 marks a chunk that was judged irrelevant."""
    key_facts: Sequence[str] = ()
    forbidden: Sequence[str] = ()
    answer: Sequence[str] = ()
    must_cite: bool = False
    tool: Mapping[str, Any] | None = None
    reference: Any = None
    counterexample: Any = None
    meta: Mapping[str, Any] = {}
    turns: Sequence[Mapping[str, Any]] = ()
    """Each has an `input`, and any of a case's assertions."""
    tools: Mapping[str, Any] = {}
    state: Mapping[str, Any] = {}
    checks: Sequence[str] = ()
    is_turn: bool = False
    """No field of a file: `by_turn` sets it."""

    @property
    def wanted_calls(self) -> list[Mapping[str, Any]]:
        return [*filter(None, [self.tool]), *self.tools.get("calls", ())]

    @property
    def every_check(self) -> list[str]:
        return [*self.checks, *(name for turn in self.turns for name in turn.get("checks", ()))]

    def by_turn(self) -> list["Case"]:
        """Each turn as a case of its own."""
        if not self.turns:
            return []
        blank = Case(self.id, "", self.stratum, self.group, self.context, meta=self.meta, is_turn=True)
        last = {name: value for name, value in self.content().items() if name in OF_LAST_TURN}
        turns = [*self.turns[:-1], {**last, **self.turns[-1]}]
        return [blank._replace(**turn) for turn in turns]

    @property
    def relevant(self) -> list[str]:
        return [chunk for chunk, grade in self.gold.items() if grade > 0]

    def content(self) -> dict[str, Any]:
        """What is hashed and frozen. Defaults are left out, so that a new field changes no identity."""
        found = {name: value for name in FIELDS if (value := getattr(self, name))}
        if self.expect == "answer":
            del found["expect"]
        return found

    def question(self) -> dict[str, Any]:
        """All that the system under test may see. It is given `turns` one at a time."""
        turns = {"turns": [turn["input"] for turn in self.turns]} if self.turns else {}
        return {"id": self.id, "input": self.input, "context": dict(self.context), **turns}


FIELDS = tuple(name for name in Case._fields if name != "is_turn")
