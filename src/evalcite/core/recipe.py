"""A recipe: everything besides the system's code that moves a number."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from evalcite.core.identity import canonical, plain

RULER = ("track", "dataset", "scoring")
SETUP = ("model", "served_model", "prompt", "seed", "sampling", "repeats", "retries", "timeout", "params")
NONE = "none"


@dataclass(frozen=True)
class Recipe:
    """The ruler and the setup, each field as content and never as a label."""

    track: str
    """The track's kind."""
    dataset: str
    """The hash of corpus and cases."""
    scoring: Mapping[str, Mapping[str, Any]]
    """Each metric's definition."""
    model: str
    prompt: str
    """`sha256:` and the hash of a prompt file's text, or a plain label."""
    seed: int | str
    served_model: tuple[str, ...] = ()
    sampling: Mapping[str, Any] = field(default_factory=dict)
    repeats: int = 1
    retries: int = 0
    timeout: float | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    others: Mapping[str, Any] = field(default_factory=dict)
    """Fields that this version does not know. They still count as differences."""

    def as_dict(self) -> dict[str, Any]:
        served = self.served_model[0] if len(self.served_model) == 1 else self.served_model or None
        known = {name: getattr(self, name) for name in (*RULER, *SETUP)} | {"served_model": served}
        return dict(plain(known | dict(self.others)))

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        names = {item.name for item in fields(cls)} - {"others"}
        known = {name: value for name, value in stored.items() if name in names}
        served = known.get("served_model") or ()
        known["served_model"] = (served,) if isinstance(served, str) else tuple(served)
        return cls(**known, others={name: value for name, value in stored.items() if name not in names})

    def differences(self, other: "Recipe") -> list[str]:
        """The fields that differ, ruler first."""
        ours, theirs = self.as_dict(), other.as_dict()
        if not (self.served_model and other.served_model):
            del ours["served_model"], theirs["served_model"]
        ours["scoring"], theirs["scoring"] = self.redefined_metrics(other), []
        return [name for name in ours | theirs if canonical(ours.get(name)) != canonical(theirs.get(name))]

    def redefined_metrics(self, other: "Recipe") -> list[str]:
        """The metrics that both report but define differently."""
        return [
            name
            for name, definition in self.scoring.items()
            if name in other.scoring and canonical(definition) != canonical(other.scoring[name])
        ]
