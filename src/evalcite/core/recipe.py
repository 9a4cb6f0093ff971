"""A recipe: everything besides the system's code that moves a number."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from evalcite.core.identity import canonical, json_ready
from evalcite.core.inputs import conflicts, disagree
from evalcite.core.judges import JUDGING, SERVED, judge_of

RULER = ("track", "dataset", "scoring")
SETUP = (
    *("model", "served_model", "prompt", "seed", "sampling", "repeats", "retries", "timeout", "params"),
    *("replicates", "price"),
)
NONE = "none"
FILES = "files"
"""In a metric's definition, the hash of each file that its scorer was seen to use."""
CHECKS = "checks"
"""Likewise, the hash of each of the user's checks that count towards it, and that some case names."""
COVERED = "cases"
"""Likewise, the hash of the ids that an imported metric covers, if those are not all."""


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
    """`sha256:` and the hash of a prompt file's text, or a label."""
    seed: int | str
    served_model: tuple[str, ...] = ()
    sampling: Mapping[str, Any] = field(default_factory=dict)
    repeats: int = 1
    retries: int = 0
    timeout: float | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    replicates: int = 1
    """Separately trained copies, each of which answers every case `repeats` times."""
    price: Mapping[str, float] = field(default_factory=dict)
    """Of a million `input` and `output` tokens."""
    prompt_files: Mapping[str, str] = field(default_factory=dict)
    """The hash of each other file in prompts/ that the system used. They are part of `prompt`."""
    others: Mapping[str, Any] = field(default_factory=dict)
    """Fields that this version does not know. They still count as differences."""

    @property
    def scorer_files(self) -> dict[str, Mapping[str, str]]:
        return {name: definition[FILES] for name, definition in self.scoring.items() if FILES in definition}

    @property
    def judges(self) -> dict[str, str]:
        """The model behind each metric that evalcite had judged."""
        return {name: model for name, definition in self.scoring.items() if (model := judge_of(definition))}

    @property
    def served_judges(self) -> dict[str, list[str]]:
        return {name: definition[SERVED] for name, definition in self.scoring.items() if SERVED in definition}

    @property
    def rows_per_case(self) -> int:
        return self.repeats * self.replicates

    @property
    def without_files(self) -> Self:
        """As a run that was not watched records it."""
        scoring = {
            name: {key: value for key, value in definition.items() if key != FILES}
            for name, definition in self.scoring.items()
        }
        return replace(self, scoring=scoring, prompt_files={})

    def as_dict(self) -> dict[str, Any]:
        served = self.served_model[0] if len(self.served_model) == 1 else self.served_model or None
        known = {name: getattr(self, name) for name in (*RULER, *SETUP)} | {"served_model": served}
        if self.replicates == 1:
            del known["replicates"]
        if not self.price:
            del known["price"]
        known |= {"prompt_files": self.prompt_files} if self.prompt_files else {}
        return dict(json_ready(known | dict(self.others)))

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
        if not (self.price and other.price):
            ours["price"] = theirs["price"] = None
        if disagree(ours.pop("prompt_files", {}), theirs.pop("prompt_files", {})):
            ours["prompt"] = None
        ours["scoring"], theirs["scoring"] = self.redefined_metrics(other), []
        return [name for name in ours | theirs if canonical(ours.get(name)) != canonical(theirs.get(name))]

    def redefined_metrics(self, other: "Recipe") -> list[str]:
        """The metrics that both report but define differently."""
        return [
            name
            for name, definition in self.scoring.items()
            if name in other.scoring and is_redefined(definition, other.scoring[name])
        ]


def is_redefined(one: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    """Which files a scorer uses may depend on the replies, so only those that both runs used are compared.

    Likewise a judge's served model counts only where both runs know it.
    """
    unknown = (FILES,) if SERVED in one and SERVED in other else (FILES, SERVED)
    rest = [canonical({**definition, **dict.fromkeys(unknown)}) for definition in (one, other)]
    # A judge is always watched, so one without files was not called.
    differ = conflicts if JUDGING in one else disagree
    return rest[0] != rest[1] or bool(differ(one.get(FILES, {}), other.get(FILES, {})))
