"""What any kind of checks gives at one commit."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import Literal, Protocol

from evalcite.importers.batch import Batch
from evalcite.vcs.lineage import Commit

Outcome = Literal["passed", "failed", "error", "skipped", "missing", "cannot_run"]


@dataclass(frozen=True)
class CheckResult:
    outcome: Outcome
    message: str = ""
    stratum: str = ""
    group: str = ""
    content: str = ""
    """The hash of what the check asks, where that is known."""

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"

    @property
    def is_absent(self) -> bool:
        return self.outcome in ("missing", "cannot_run")


@dataclass(frozen=True)
class CheckRun:
    """One run of the checks at one commit."""

    results: Mapping[str, CheckResult] = field(default_factory=dict)
    problem: str = ""
    """Why some or all of the checks could not run."""
    output: str = ""
    """The last lines that were printed, if there is a problem."""
    inputs: Mapping[str, str] = field(default_factory=dict)
    """The identity of a track's code and of each setup field."""
    reused: Set[str] = frozenset()
    """The checks whose results rest on responses that were stored with the commit."""

    def result(self, check: str) -> CheckResult:
        return self.results.get(check) or CheckResult(
            "cannot_run" if self.problem else "missing", self.problem
        )


class Checks(Protocol):
    def run(self, commit: Commit, only: Set[str] | None = None, rerun: int = 0) -> CheckRun:
        """Run all checks, or at least the `only` ones. Those are never `reused`.

        Each `rerun`, counted from 1, makes them anew.
        """

    def provenance(self) -> Batch:
        """A batch without items, which says all that is known of how the head was checked."""
