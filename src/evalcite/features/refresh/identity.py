"""Whether a key of a result file still stands for what it did when it was cited.

A run keeps a file's numbers and not its texts, so the answer comes from the file's history.
"""

from collections.abc import Mapping
from functools import cache
from math import isclose
from typing import NamedTuple

from evalcite.core.language import COMMA
from evalcite.features.audit.evidence.project import AuditedProject
from evalcite.features.audit.evidence.sources import Measured
from evalcite.features.refresh.words import LeftError
from evalcite.features.trace.names import telling, words
from evalcite.features.trace.sources.files import read_sources
from evalcite.features.trace.sources.history import FileHistory
from evalcite.files.values.base import Key, Values, is_numbered
from evalcite.runs.plain import unstaged
from evalcite.vcs.tree import WorkTree


class _Place(NamedTuple):
    values: Values
    key: Key

    @property
    def labels(self) -> list[str]:
        """The texts that stand beside it, or beside a record around it."""
        return [text for end in range(len(self.key)) for text in self.values.labels.get(self.key[:end], ())]

    @property
    def record(self) -> Mapping[str, float]:
        return {key[-1]: value for key, value in self.values.numbers.items() if key[:-1] == self.key[:-1]}


class Identities:
    def __init__(self) -> None:
        self._file = cache(_file)

    def check(self, old: Measured, project: AuditedProject, around: str) -> None:
        """Raises LeftError if the figure's place is another's now. `around` is the text beside it."""
        record, metric = old.run.record, old.subject.metric
        is_unstaged = unstaged.is_of_a_file(record)
        is_folder = not is_unstaged and project.workspace.files(old.track) != [old.track] and ":" in metric
        inside, _, name = metric.partition(":") if is_folder else ("", "", metric)
        present, *past = self._file(project, f"{old.track}/{inside}".rstrip("/"), is_unstaged)
        if not (now := present.get(name)):
            return
        earlier = (version[name] for version in past if name in version)
        then = next((at for at in earlier if isclose(at.values.numbers[at.key], old.figure.value)), None)
        by_position = is_numbered(now.key) or (not is_unstaged and now.values.steps(now.key) != [*now.key])
        if by_position and not (then and _is_same_row(then, now)):
            raise LeftError("row", metric=metric)
        said = telling(words(around)) - words(" ".join(now.labels))
        if then and (named := [text for text in then.labels if words(text) & said]):
            new = [text for text in now.labels if text not in then.labels]
            if new and not words(" ".join(named)) <= words(" ".join(now.labels)):
                raise LeftError("model", old=COMMA().join(named), new=COMMA().join(new))


def _file(project: AuditedProject, path: str, is_unstaged: bool) -> list[Mapping[str, _Place]]:
    """Each version's numbers by their names as metrics: the present one, and then the newest first."""
    top = project.workspace.whole()
    path = (project.workspace.root / path).relative_to(top.root).as_posix()
    sources = read_sources(top, WorkTree(top.root), [path], ())
    past = (values for _, values in FileHistory(sources).of(path) if values)
    return [_places(values, is_unstaged) for values in (sources.files.get(path, Values()), *past)]


def _places(values: Values, is_unstaged: bool) -> dict[str, _Place]:
    names = unstaged.names(values) if is_unstaged else {k: ".".join(values.steps(k)) for k in values.numbers}
    return {name: _Place(values, key) for key, name in names.items()}


def _is_same_row(then: _Place, now: _Place) -> bool:
    """A row that has no name has moved if another now has more of its values."""
    if then.key != now.key:
        return then.key not in now.values.numbers and then.labels == now.labels and not is_numbered(now.key)
    was, rows = then.record, dict[Key, int]()
    for key, value in now.values.numbers.items() if is_numbered(now.key) else ():
        if key[:-2] == now.key[:-2] and was.get(key[-1]) == value:
            rows[key[:-1]] = rows.get(key[:-1], 0) + 1
    return max(rows.values(), default=0) <= rows.get(now.key[:-1], 0)
