"""The numbers of a result file, under keys that stay the same from one version of it to the next."""

from dataclasses import dataclass, field

Key = tuple[str, ...]
"""A row is keyed by its name, and not by its position, so it keeps its key when rows are sorted anew."""

ALL = "*"
"""Stands for all the rows of a list, in the key of a mean or a rate."""

_UNNAMED = "\0"


@dataclass
class Values:
    numbers: dict[Key, float] = field(default_factory=dict)
    sizes: dict[Key, int] = field(default_factory=dict)
    """How many numbers lie under each start of a key."""
    labels: dict[Key, tuple[str, ...]] = field(default_factory=dict)
    """The short texts that stand beside those numbers, such as a model's name."""
    positions: dict[Key, int] = field(default_factory=dict)
    """Where each row stands in its list."""
    places: dict[Key, str] = field(default_factory=dict)
    """The line or the formula of a number to which no pointer leads."""

    def steps(self, key: Key) -> list[str]:
        """The way to a number, with each row given by its position."""
        return [str(self.positions.get(key[:end], key[end - 1])) for end in range(1, len(key) + 1)]

    def pointer(self, key: Key) -> str:
        """Where a person finds the number: `/runs/0/acc`, `L12#2` or `mean(/runs/*/acc)`."""
        if key in self.places:
            return self.places[key]
        return "".join(f"/{step.replace('~', '~0').replace('/', '~1')}" for step in self.steps(key))


def numbered(name: str, position: int, count: int) -> str:
    """One of several with the same name. If their count changes, nothing says which is which any more."""
    return name if count == 1 else f"{name}{_UNNAMED}{position}/{count}"


def name_of(part: str) -> str:
    return part.partition(_UNNAMED)[0]


def is_worked_out(key: Key) -> bool:
    """Whether it is a mean or a rate that the file does not store."""
    return any(part.startswith(ALL) for part in key)


def is_numbered(key: Key) -> bool:
    return any(_UNNAMED in part for part in key)
