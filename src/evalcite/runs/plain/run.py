"""A metrics file with all that went into it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from evalcite.core.identity import digest, short
from evalcite.core.recipe import NONE, Recipe
from evalcite.core.run import Labels, Record

STAMP = "dvc"
COMMAND = "command"


@dataclass(frozen=True)
class PlainRun:
    """Everything here is of the stage that wrote the file and of all stages upstream."""

    track: str
    """The metrics file."""
    values: Mapping[str, float]
    params: Mapping[str, Any]
    """By dotted key, after `FILE:` unless that is params.yaml."""
    commands: Mapping[str, str]
    """By stage."""
    data: Mapping[str, str]
    code: Mapping[str, str]
    """Together with `data`, DVC's hash of each dependency that no stage produces."""
    partial: bool = False
    """A stage upstream has run again since, so the lock no longer tells how one input was made."""

    @cached_property
    def id(self) -> str:
        """The same whichever files count as code."""
        made = [self.params, sorted(self.commands.values()), {**self.data, **self.code}]
        return f"{STAMP}-{short(digest([self.track, self.values, *made]))}"

    @cached_property
    def record(self) -> Record:
        """The run as the comparison rule sees it. A stage's name is only a label."""
        commands = {COMMAND: sorted(self.commands.values())}
        recipe = Recipe(
            self.track, digest(self.data), {}, NONE, NONE, NONE, params=self.params, others=commands
        )
        return Record(STAMP, "", recipe, Labels(self.track, NONE, STAMP), digest(self.code), {})


@dataclass(frozen=True)
class PlainResult:
    track: str
    stage: str
    """The one that writes the file, as `dvc repro` takes it."""
    state: Literal["fresh", "stale", "altered"]
    run: PlainRun | None = None
    changed: tuple[str, ...] = ()
    """The files, params and commands that have changed since a stale run."""
    fault: str = ""
    unfetched: bool = False
    """The file is in neither git nor the local cache."""

    @property
    def exists(self) -> bool:
        return bool(self.run or self.fault or self.unfetched)
