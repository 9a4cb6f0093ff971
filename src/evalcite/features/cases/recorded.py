"""The responses that belong to a run, read a case at a time."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.core.run import Run
from evalcite.execution.responses import (
    Attempt,
    Key,
    Responses,
    cached_output,
    calls_behind,
    locked_responses,
    responses_path,
)
from evalcite.features.cases.lines import Record, SortedLines
from evalcite.project.layout import EARLIER_IMPORTS
from evalcite.vcs import dvc_meta
from evalcite.vcs.dvc_lock import Hashed
from evalcite.vcs.tree import Tree


@dataclass(frozen=True)
class RecordedResponses:
    lines: SortedLines
    is_proved: bool = False
    """Whether a hash ties the file to the run. If not, each case is held to what its rows recorded."""

    @cached_property
    def header(self) -> Responses:
        """Without any attempts."""
        return Responses.decode(self.lines.header, "")

    def attempts(self, case: str, judged: str = "") -> dict[Key, Attempt]:
        """The system's at a case, or those of a metric's judge at a question."""
        sections = ["", *self.header.verdicts]

        def key(record: Record) -> tuple[int, Any]:
            return sections.index(record.get("judged", "")), record["case"]

        return dict(self.lines.find((sections.index(judged), case), key, Attempt.of))

    def replies(self, sought: str) -> Iterator[tuple[str, Any]]:
        """Those of the system that may hold a text, each with its case, as it is stored."""
        records = self.lines.that_may_hold(sought)
        return ((each.get("case", ""), each.get("response", "")) for each in records if "judged" not in each)

    @classmethod
    def of(cls, responses: Responses) -> "RecordedResponses":
        return cls(SortedLines(b"".join(responses.encode())).headed(), is_proved=True)


def find_recorded(run: Run, tree: Tree) -> RecordedResponses | None:
    """In DVC's cache, in the workspace, in git, or where aligning or a later import put them."""
    locked = locked_responses(tree, run)
    imported = calls_behind(run) if run.record.is_imported else None
    for lines, is_locked in _candidates(run, tree, locked):
        with suppress(InputError):
            header = (found := RecordedResponses(lines.headed())).header
            # A run that scores as the published one did leaves that one's record in place, time and all.
            if imported:
                if header.plan.calls == imported:
                    return RecordedResponses(found.lines, is_proved=True)
            elif is_locked or (locked and lines.hash("md5") == locked.md5):
                return RecordedResponses(found.lines, is_proved=True)
            elif (header.plan.calls, header.time) == (run.record.origin.get("calls"), run.record.time):
                return found
    return None


def _candidates(run: Run, tree: Tree, locked: Hashed | None) -> Iterator[tuple[SortedLines, bool]]:
    path = responses_path(run.record.labels.track)
    if locked and (cached := dvc_meta.cached_file(tree.root, locked.md5)):
        yield SortedLines(cached), True
    if cached := cached_output(tree, path):
        yield SortedLines(cached), False  # Aligning may have scored them again.
    yield SortedLines(tree.root / path), False
    if tree.commit and (data := tree.read(path)):
        yield SortedLines(data), False
    aside = tree.root / files.WORK / (EARLIER_IMPORTS if run.record.is_imported else "aligned")
    yield from ((SortedLines(file), False) for file in sorted(aside.glob("*.jsonl")))
