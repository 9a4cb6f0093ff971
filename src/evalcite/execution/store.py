"""Where responses are kept, so that no call is paid for twice.

Stored responses answer a system if its setup, its code and every file that their run used are unchanged.
A store finds them by the key of their calls, and holds the journals of runs that have not finished.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.execution.journal import Journal, journal_folder
from evalcite.execution.plan import Plan
from evalcite.execution.responses import Responses, header_in
from evalcite.execution.system import Calls


class CallStore:
    """This one keeps nothing, so every call is made anew."""

    def find(self, calls: Calls) -> Iterator[Responses]:
        """Responses to these calls, the best first. They may lack attempts."""
        return iter(())

    def journal(self, plan: Plan) -> Journal | None:
        """Where attempts are written as they arrive."""
        return None

    def keep(self, calls: Calls, responses: Responses) -> None:
        """Take a finished run's responses. Its journal is removed afterwards."""


class MemoryStore(CallStore):
    """It lasts for one command, and finds responses whichever commit gave them."""

    def __init__(self) -> None:
        self._kept: dict[str, Responses] = {}

    def find(self, calls: Calls) -> Iterator[Responses]:
        return (kept for key, kept in self._kept.items() if calls.key_given(kept.inputs) == key)

    def keep(self, calls: Calls, responses: Responses) -> None:
        self._kept[calls.key_given(responses.inputs)] = responses


@dataclass(frozen=True)
class DiskStore(CallStore):
    """A file for each key in .evalcite/. Any number of tracks and commits may share it."""

    root: Path
    journals: str
    """The name of its folder among the journals."""
    file: str
    """The path of finished responses, such as `aligned/{key}.jsonl`."""
    offered: Responses | None = None
    """Responses from elsewhere that are known to answer, and are found first."""

    def find(self, calls: Calls) -> Iterator[Responses]:
        if self.offered:
            yield self.offered
        kept = self.read(calls)
        if kept and kept.plan.calls == calls.key_given(calls.system.with_own_hashes(kept.inputs)):
            yield kept

    def journal(self, plan: Plan) -> Journal:
        return Journal(journal_folder(self.root, self.journals), plan)

    def keep(self, calls: Calls, responses: Responses) -> None:
        files.write(self.path(calls), responses.encode())

    def read(self, calls: Calls) -> Responses | None:
        """What is filed under their key. Damaged responses are as good as none."""
        return _read(self.path(calls))

    def latest_first(self, others: Iterable[Responses]) -> Iterator[Responses]:
        """These and all that it holds, whatever they answer. Each is read only when its turn comes.

        Within one second its own come first, since they may have been made from the others.
        """
        paths = (self.root / files.WORK).glob(self.file.format(key="*"))
        held = [(header.time, path) for path in paths if (header := header_in(path))]
        timed: list[tuple[str, Responses | Path]] = [*held, *((each.time, each) for each in others)]
        for _, each in sorted(timed, key=lambda pair: pair[0], reverse=True):
            if responses := _read(each) if isinstance(each, Path) else each:
                yield responses

    def path(self, calls: Calls) -> Path:
        return self.root / files.WORK / self.file.format(key=calls.key)


class VerdictStore(NamedTuple):
    """All that each judge has said on this machine, for any track or commit. Without a root it keeps none."""

    root: Path | None = None

    def find(self, judge: Plan) -> Responses | None:
        return _read(self._path(self.root, judge)) if self.root else None

    def journal(self, judge: Plan, track: str) -> Journal | None:
        return Journal(journal_folder(self.root, "_judges") / track, judge) if self.root else None

    def keep(self, verdicts: Responses) -> None:
        if self.root:
            files.write(self._path(self.root, verdicts.plan), verdicts.encode())

    @staticmethod
    def _path(root: Path, judge: Plan) -> Path:
        return files.work_folder(root, "verdicts") / f"{judge.calls}.jsonl"


def _read(path: Path) -> Responses | None:
    with suppress(InputError):
        return Responses.decode(files.read_bytes(path), path.name)
    return None
