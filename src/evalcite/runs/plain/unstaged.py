"""A plain run of any result file, for which no pipeline vouches. It holds only the figures that are cited."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress

from evalcite.core.errors import InputError
from evalcite.core.identity import digest
from evalcite.core.pipeline import COMMAND, Pipeline
from evalcite.core.recipe import NONE, Recipe
from evalcite.core.run import Labels, Record, Row, Run
from evalcite.core.scale import REPORTED
from evalcite.files.values import read_values
from evalcite.files.values.base import Key, Values, name_of
from evalcite.vcs.tree import Tree, is_inside

STAMP = "file"
"""In place of a time, in the id of such a run."""


def is_of_a_file(record: Record) -> bool:
    return bool(record.pipeline) and record.stamp == STAMP


def names(values: Values) -> dict[Key, str]:
    """Each number's name as a metric, which outlasts a new order of rows or lines. Twins have none."""
    found = {key: _name(values, key) for key in values.numbers}
    alike = Counter(found.values())
    return {key: name for key, name in found.items() if alike[name] == 1}


def figures_in(tree: Tree, path: str) -> dict[str, float] | None:
    """By name. None if there is no such file."""
    if not is_inside(path) or tree.files(path) != [path]:
        return None
    values = read_values(tree.read(path) or b"", path)
    return {name: values.numbers[key] for key, name in names(values).items()}


def run_of(path: str, figures: Mapping[str, float]) -> Run:
    numbers, none = dict(sorted(figures.items())), digest({})
    recipe = Recipe(path, none, {}, NONE, NONE, NONE, others={COMMAND: []})
    metrics, pipeline = dict.fromkeys(numbers, REPORTED), Pipeline({}, {}, {}, undeclared=digest(numbers))
    record = Record(STAMP, "", recipe, Labels(path, NONE, STAMP), none, metrics, pipeline=pipeline)
    return Run(record, [Row("", numbers)])


def run_now(tree: Tree, path: str, metrics: Iterable[str]) -> Run:
    """What the file says of these now. One that is gone, or cannot be read, no longer says anything."""
    figures: Mapping[str, float] = {}
    with suppress(InputError):
        figures = figures_in(tree, path) or {}
    return run_of(path, {name: figures[name] for name in metrics if name in figures})


def _name(values: Values, key: Key) -> str:
    if (place := values.places.get(key, "")).startswith(("mean(", "rate(")):
        return place
    return " ".join(".".join(filter(None, map(_spelled, key))).split()) or "value"


def _spelled(part: object) -> str:
    """The second of three parts that are called `acc` is `acc#2of3`. An item of a list has its position."""
    name = name_of(text := str(part))
    position, _, count = text[len(name) + 1 :].partition("/")
    return f"{name}#{position}of{count}" if name and position else name or position
