"""What decides a single call. A plan hashes a run's calls together, and so cannot say which of them moved.

Two calls are the same if they have one `Basis.shared`, one `Key` and one `asked`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from evalcite.core.identity import digest
from evalcite.core.run import Record
from evalcite.project.layout import PARAMS
from evalcite.project.params.track import Track
from evalcite.runs.inputs import System
from evalcite.scoring.case import Case

if TYPE_CHECKING:
    from evalcite.project.suite.frozen import Suite

_NOT_GIVEN = ("repeats", "retries", "timeout", "replicates")
"""The setup that no target is told of. It learns these only by reading params.yaml."""


@dataclass(frozen=True)
class Basis:
    shared: str
    """The hash of all that a run's calls have in common: the system, its setup and its data."""
    timeout: float | None

    @classmethod
    def of(cls, system: System, track: Track, suite: "Suite") -> Self:
        data = {
            "corpus": suite.manifest.hashes.corpus,
            "world": suite.world,
            "sessions": suite.has_turns,
            "prompt_files": system.prompt_files,
            "params.yaml": track.setup() if PARAMS in system.inputs.files else None,
        }
        return cls(_shared(system.code, track.setup(), data), track.timeout)

    @classmethod
    def of_unwatched(cls, record: Record) -> Self:
        """For a run of 0.1.0, which knew of no data but the corpus."""
        recipe = record.recipe
        setup = {name: getattr(recipe, name) for name in ("model", "prompt", "seed", "sampling", "params")}
        return cls(_shared(record.code, setup, {"corpus": record.origin.get("corpus")}), recipe.timeout)


def asked(case: Case, track: Track, repeat: int) -> str:
    """The hash of what a call is given besides its basis and its key."""
    return digest([case.question(), track.replicate_of(repeat) if track.sets_replicates else None])[:16]


def _shared(code: str, setup: Mapping[str, Any], data: Mapping[str, Any]) -> str:
    given = {name: value for name, value in setup.items() if name not in _NOT_GIVEN}
    return digest([code, given, {name: value for name, value in data.items() if value}])
