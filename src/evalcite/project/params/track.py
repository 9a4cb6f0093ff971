"""A track with its settings resolved."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.project.layout import PARAMS
from evalcite.project.params.runner import RunnerSettings
from evalcite.project.targets.kinds import Kind, kind_of

SETTINGS = ("model", "prompt", "seed", "sampling", "repeats", "retries", "timeout", "params")
"""Of the setup: those that a track may take from the top of params.yaml, and that a matrix may vary."""


@dataclass(frozen=True)
class Prompt:
    label: str
    text: str
    identity: str
    """`sha256:` and the hash of a file's text, or a label."""
    path: str = ""

    @property
    def file_hash(self) -> str:
        """Empty for a label, which only names a prompt that lives elsewhere."""
        return self.identity.removeprefix("sha256:") if self.identity.startswith("sha256:") else ""


@dataclass(frozen=True)
class Track:
    name: str
    kind: str
    live: bool
    target: str
    code: tuple[str, ...]
    """Paths from the project's folder, anywhere in its repository."""
    model: str
    prompt: Prompt
    seed: int | str
    sampling: Mapping[str, Any] = field(default_factory=dict)
    repeats: int = 1
    retries: int = 0
    timeout: float | None = 60
    params: Mapping[str, Any] = field(default_factory=dict)
    replicates: int = 1
    sets_replicates: bool = False
    """Whether params.yaml gives it `replicates`. Only then is its system told which one a call is for."""
    price: Mapping[str, float] = field(default_factory=dict)
    options: Mapping[str, Any] = field(default_factory=dict)
    """Settings that only its kind of target takes. They are part of the code."""
    aliases: tuple[str, ...] = ()
    runner: RunnerSettings = field(default_factory=RunnerSettings)
    matrix: str = ""
    """The entry of params.yaml whose matrix makes it, if one does."""

    @property
    def entry(self) -> str:
        """The key under which params.yaml has it."""
        return self.matrix or self.name

    @property
    def target_kind(self) -> Kind:
        return kind_of(self.target)

    @property
    def address(self) -> str:
        """What follows the target's scheme: a function, a command or a URL."""
        return self.target.partition(":")[2]

    @property
    def environment(self) -> str:
        """The `python:MODULE:FACTORY` on which the model's tool calls are made, if there is one."""
        return str(self.options.get("environment", ""))

    @property
    def max_steps(self) -> int:
        """How often the model may be asked in one turn."""
        return int(self.options.get("max_steps", 20))

    @property
    def rows_per_case(self) -> int:
        return self.repeats * self.replicates

    def replicate_of(self, repeat: int) -> int:
        """A case's repeats are numbered through all the replicates, those of the first coming first."""
        return repeat // self.repeats

    def error(self, problem: str) -> InputError:
        """For a setting that its target finds wrong."""
        return InputError(worded(f"track `{self.name}`: {problem}", f"轨道 `{self.name}`：{problem}"), PARAMS)

    @property
    def title(self) -> str:
        """What a run's messages call it."""
        return self.name

    @property
    def file(self) -> str:
        """Where its settings are written."""
        return PARAMS

    def as_response(self, reply: Any) -> Any:
        """Its target's reply, in the form that `Response.parse` reads."""
        return reply

    def setup(self) -> dict[str, Any]:
        """The recipe's setup fields, short of the served model and the price, which decide no call."""
        copies = {"replicates": self.replicates} if self.replicates > 1 else {}
        return {name: getattr(self, name) for name in SETTINGS} | {"prompt": self.prompt.identity} | copies
