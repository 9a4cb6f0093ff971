"""The run and the metric behind a stored value."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from evalcite.core.errors import InputError
from evalcite.core.run import Run
from evalcite.documents.numbers.quantities import Quantity
from evalcite.features.cite.citation import cite_figure
from evalcite.features.cite.subject import Subject
from evalcite.features.trace.citing.words import UncitableError
from evalcite.features.trace.document import Traced
from evalcite.features.trace.matching.equals import agrees
from evalcite.features.trace.matching.verdict import Verdicts
from evalcite.features.trace.names import words
from evalcite.features.trace.reading.mentions import Mention
from evalcite.features.trace.sources.store import Address, Store
from evalcite.features.trace.words import PINNED
from evalcite.files.values.base import ALL, Key, is_worked_out
from evalcite.output.citation import Citation
from evalcite.project.layout import find_root, results_of
from evalcite.runs import stored
from evalcite.runs.plain import unstaged
from evalcite.runs.sides import resolve
from evalcite.runs.state import Result
from evalcite.vcs.tree import WORKSPACE, WorkTree, is_within

_LAST_DIGIT = 1e-9
_NO_CHANCE = 8
"""Bits of surprise at which equal digits need no word in common."""


class Citable(NamedTuple):
    project: Path
    """Where its run is to be kept."""
    path: str
    """Its file, from there."""
    subject: Subject
    value: float
    run: Run | None = None
    """None for a file that has no run, whose run is made of all that a document cites from it."""


class CitableFinder:
    def __init__(self, top: Path, store: Store) -> None:
        self._top, self._store = top, store
        self._root = cache(find_root)
        self._side = cache(lambda project: resolve(WorkTree(project), WORKSPACE))
        self._equal = cache(self._equal_in)
        self._names = cache(lambda path: unstaged.names(store.files[path]))

    def of(self, number: Traced, found: Verdicts) -> Citable:
        """Raises UncitableError if it has none."""
        figure = self._at(number.verdict.address)
        self._check_key(number, found)
        return figure

    def _check_key(self, number: Traced, found: Verdicts) -> None:
        """An equal copy shows a number to be current, but a footnote must name the very key.

        In a table, a tie goes to the key that another figure of the row or column leads to.
        """
        mention, verdict, own = number.mention, number.verdict, number.verdict.address
        near = words(mention.column) | words(mention.row)
        wider = words(f"{mention.section} {mention.sentence.text}")

        def fit(address: Address) -> tuple[int, int]:
            return len(self._store.words(address) & near), len(self._store.words(address) & wider)

        if not any(fit(own)) and verdict.bits < _NO_CHANCE and PINNED() not in verdict.evidence:
            raise UncitableError("weak")
        equal = self._equal(own[0], replace(mention.quantity, start=0, end=0), verdict.scale)
        # A mean of rows often repeats a summary that is stored beside them.
        rivals = (each for each in equal if each != own and (is_worked_out(own) or not is_worked_out(each)))
        for rival in rivals:
            if fit(rival) > fit(own) or (fit(rival) == fit(own) and not _is_led_to(mention, rival, found)):
                raise UncitableError("ambiguous")

    def _equal_in(self, path: str, number: Quantity, scale: float) -> list[Address]:
        numbers = self._store.files[path].numbers
        return [(path, *key) for key, value in numbers.items() if agrees(number, value, scale)]

    def _at(self, address: Address) -> Citable:
        file, key, values = self._top / address[0], address[1:], self._store.files[address[0]]
        project, value = self._root(file.parent), values.numbers[key]
        path = file.relative_to(project).as_posix()
        if result := self._result(project, path):
            if not (run := result.run) or result.state not in ("fresh", "unverified"):
                raise UncitableError("stale-run", result.track)
            inside = "" if path == result.track else f"{path.removeprefix(f'{result.track}/')}:"
            dotted = ".".join(values.steps(key))
            subject = (
                Subject(inside + (dotted or "value"))
                if run.record.pipeline
                else _subject(run, file.name, key)
            )
            with suppress(InputError):
                if subject and abs(subject.figure(run).value - value) <= _LAST_DIGIT * max(abs(value), 1):
                    return Citable(project, path, subject, value, run)
            if not run.record.pipeline:
                raise UncitableError("no-figure")
        if not (name := self._names(address[0]).get(key)) or not file.is_file():
            raise UncitableError("no-figure")
        return Citable(project, path, Subject(name), value)

    def _result(self, project: Path, path: str) -> Result | None:
        side = self._side(project)
        native = (result for track, result in side.results.items() if is_within(path, results_of(track)))
        plain = (result for track, result in side.plain.items() if is_within(path, track))
        return (path.rpartition("/")[2] in stored.FILES and next(native, None)) or next(plain, None)


def citations(figures: Sequence[Citable]) -> list[Citation]:
    taken: dict[tuple[Path, str], dict[str, float]] = defaultdict(dict)
    for figure in figures:
        if not figure.run:
            taken[figure.project, figure.path][figure.subject.metric] = figure.value
    runs = {(project, path): unstaged.run_of(path, numbers) for (project, path), numbers in taken.items()}
    return [
        cite_figure(
            each.run or runs[each.project, each.path], each.subject.metric, stratum=each.subject.stratum
        )
        for each in figures
    ]


def _is_led_to(mention: Mention, rival: Address, found: Verdicts) -> bool:
    """Whether another figure of its row or column comes from a key with a part that the rival lacks."""
    parts = set(found[mention].address) - set(rival)
    return bool(mention.cell) and any(
        parts.intersection(found[each].address)
        for line in mention.lines
        for each in line
        if each in found and each.quantity.value != mention.quantity.value
    )


def _subject(run: Run, file: str, key: Key) -> Subject | None:
    """What a value of one of a run's own files measures."""
    if len(key) != 2:
        return None
    row, column = key
    if file == stored.METRICS and column == "value":
        return Subject(row)
    if file == stored.STRATA and column == "value":
        return Subject(run.record.headline, row if run.strata else None)
    if file == stored.SCORES and (row == ALL or row.startswith(f"{ALL}stratum=")):
        return Subject(column, row.partition("=")[2] or None)
    return None
