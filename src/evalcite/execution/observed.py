"""Sort what a system or a scorer was seen to do into inputs and outputs. docs/inputs.md gives the rules."""

import posixpath
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from evalcite.core.errors import InputError
from evalcite.core.inputs import ABSENT
from evalcite.core.language import worded
from evalcite.core.names import listing
from evalcite.execution.responses import RESPONSES
from evalcite.processes.watch import hook
from evalcite.processes.watch.watching import Event
from evalcite.project.layout import FROZEN, RESULTS, SUITE
from evalcite.project.params.track import Track
from evalcite.project.suite.scorers import Scorers
from evalcite.runs import stored
from evalcite.runs.inputs import hashes_now
from evalcite.runs.named import variable_hash
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.tree import is_litter, is_within

CASES = f"{SUITE}/cases"

_IN_THE_DATASET = (f"{SUITE}/corpus", f"{SUITE}/world", FROZEN)


class Activity:
    """What a process did to each file, judged by its first event there and by how the file is now."""

    def __init__(self, events: Sequence[Event], root: Path) -> None:
        self.opened, self.listed, self.unwatched = (
            list(dict.fromkeys(event.name for event in events if event.kind == kind))
            for kind in ("read", "list", "unwatched")
        )
        self.used: list[str] = []
        """Inputs: the files and variables that it read or looked for, and that are still as they were."""
        self.written: list[str] = []
        self.edited: list[str] = []
        """What it read, and somebody else then changed. So is source, whoever changed it."""
        self._sort(events, root)

    def is_output(self, path: str) -> bool:
        return any(is_within(path, written) for written in self.written)

    def input_keys(self, holdings: Holdings, paths: Iterable[str]) -> list[str]:
        """The keys in `Inputs.files` for these paths and for the folders that it listed.

        A file in a submodule or in a DVC output counts as that whole. The dataset's hash covers the corpus
        and the recorded world, and a run's own files are no input.
        """
        keys = [path if path.startswith("$") else holdings.holder(path) for path in paths]
        written_to = {posixpath.dirname(path) or "." for path in self.written}
        for folder in filterfalse(self.is_output, self.listed):
            whole = holdings.holder(folder)
            if holdings.outputs(holdings.name_of(folder)) and holdings.at([folder]).keys() == {whole}:
                keys.append(whole)
            else:  # A run does not record which ignored files it wrote, so they would pass for inputs.
                keys += [f"{folder}/"] if folder in written_to else [f"{folder}/", f"{folder}/*"]
        own = (
            key for key in dict.fromkeys(keys) if not any(is_within(key, part) for part in _IN_THE_DATASET)
        )
        return [key for key in own if not is_generated(key, holdings.tree.root)]

    def _sort(self, events: Sequence[Event], root: Path) -> None:
        opened, writes = set(self.opened), {event.name for event in events if event.kind == "write"}
        first: dict[str, Event] = {}
        for event in events:
            if event.kind in ("read", "check", "write", "variable") and not is_litter(event.name):
                first.setdefault(event.name, event)
        built: dict[str, list[str]] = {}  # By folder, what it looked for, did not find, and then made.
        for kind, name, was in first.values():
            now = (variable_hash(name[1:]) or "") if kind == "variable" else hook.mark(str(root / name))
            was_read = bool(was) and name in opened
            if kind == "write" or (not was and name in writes):
                if kind != "write" and (root / name).exists() and not self.is_output(name):
                    built.setdefault(posixpath.dirname(name), []).append(name)
                self.written.append(name)
            elif now == was and (was_read or name not in writes):
                self.used.append(name)
            elif kind == "variable" or (was_read and (name not in writes or name.endswith(".py"))):
                self.edited.append(name)
            else:
                self.written.append(name)
                self.unwatched += [f"rewritten: {name}"] if was_read else []
        # What it built will be read next time. A cache may have thousands in a folder, which is named once.
        for folder, names in built.items():
            self.unwatched += [f"rewritten: {name}" for name in ([folder] if folder and names[1:] else names)]
        self.used = list(filterfalse(self.is_output, self.used))


class ScorerInputs(NamedTuple):
    files: dict[str, dict[str, str]]
    """For each metric of the user's own."""
    unwatched: list[str]


def scorer_inputs(scorers: Scorers, metrics: Iterable[str], track: Track) -> ScorerInputs:
    """What the scorers of these metrics have used so far."""
    found, holdings = ScorerInputs({}, []), cache(lambda: Holdings(scorers.tree))
    for metric in metrics:
        if (events := scorers.events(metric)) is None:
            continue
        activity = Activity(events, scorers.tree.root)
        if edited := activity.edited:
            raise InputError(
                worded(
                    f"{listing(edited)} changed while `{metric}` was scoring. Run it again.",
                    f"{listing(edited)} 在 `{metric}` 评分期间发生了变化。请重新运行。",
                )
            )
        keys = activity.input_keys(holdings(), activity.used) if activity.used or activity.listed else []
        unhashed = {key: ABSENT for key in sorted(keys) if not is_within(key, CASES)}
        found.files[metric] = hashes_now(holdings(), unhashed, track) if unhashed else {}
        found.unwatched.extend([f"scorer: {metric}"] if activity.unwatched else [])
    return found


def is_generated(path: str, root: Path) -> bool:
    """True of a run's files and of the listing of results/, but not of what users keep there themselves."""
    folder, name = posixpath.split(path)
    is_in_run = name in (*stored.FILES, "", "*") and (root / folder / stored.RECORD).exists()
    return is_within(path, RESULTS) and (
        is_in_run or name == RESPONSES or path in (f"{RESULTS}/", f"{RESULTS}/*")
    )
