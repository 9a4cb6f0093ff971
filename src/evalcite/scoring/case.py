"""A test case, in the one form that every file format is read into."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

ACTIONS = ("answer", "refuse", "deny", "tool")


@dataclass(frozen=True, slots=True)
class Case:
    id: str
    input: Any
    stratum: str = ""
    group: str = ""
    context: Mapping[str, Any] = field(default_factory=dict)
    expect: str = "answer"
    gold: Mapping[str, float] = field(default_factory=dict)
    """Chunk ids with their grades. A grade of 0 marks a chunk that was judged irrelevant."""
    key_facts: Sequence[str] = ()
    forbidden: Sequence[str] = ()
    answer: Sequence[str] = ()
    must_cite: bool = False
    tool: Mapping[str, Any] | None = None
    reference: Any = None
    counterexample: Any = None
    meta: Mapping[str, Any] = field(default_factory=dict)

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
        """All that the system under test may see."""
        return {"id": self.id, "input": self.input, "context": dict(self.context)}


FIELDS = tuple(item.name for item in fields(Case))
