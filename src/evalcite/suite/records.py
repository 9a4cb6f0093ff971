"""Records from any file format that a suite accepts."""

import logging
import math
import posixpath
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from evalcite.core.errors import InputError, Place, Problems, closest
from evalcite.store import jsonio, yaml12
from evalcite.store.tables import header_key, read_tables
from evalcite.store.text import decode
from evalcite.store.tree import Tree

log = logging.getLogger(__name__)

_LFS_POINTER = b"version https://git-lfs.github.com/spec/"

_key = lru_cache(maxsize=1024)(header_key)


class Cell(str):
    """Text from a table, where it may stand for a list, a mapping or a number."""


class Record(NamedTuple):
    place: Place
    fields: dict[str, Any]
    """Under their own names. Empty values are left out."""


@dataclass(frozen=True)
class Schema:
    """The fields that one kind of record has."""

    noun: str
    required: tuple[str, str]
    names: Mapping[str, str]
    """Each accepted spelling, as `header_key` gives it, with the field that it means."""
    keeps_others: bool = False
    """Whether a record may have fields of its own, such as a `doc_id` beside its `id`."""

    def field(self, written: str) -> str:
        return self.names.get(_key(written), written.strip())

    def is_header(self, cells: list[str]) -> bool:
        likely = [cell for cell in cells if 0 < len(cell) < 30 and closest(_key(cell), self.names, 0.8)]
        return len(likely) >= 2


Raw = Iterator[tuple[Place, Any]]
Reader = Callable[[bytes, str, Schema], Raw]


def read_records(
    tree: Tree, folder: str, schema: Schema, readers: Mapping[str, Reader], problems: Problems
) -> Iterator[Record]:
    """The records of every file in a folder. A file that cannot be read is a problem, never skipped."""
    for path in content_files(tree, folder):
        name, reader = tree.label(path), readers.get(posixpath.splitext(path)[1].lower())
        if not reader:
            problems.add(f"a {schema.noun} file must end in {', '.join(readers)}. Convert or move it.", name)
            continue
        with problems.caught():
            if (data := tree.read(path)) is None:
                raise InputError("this is a link to a file that is not there. Mend or remove it.", name)
            if data.startswith(_LFS_POINTER):
                raise InputError("this is only Git LFS's pointer to the file. Run `git lfs pull`.", name)
            place = None
            for place, raw in reader(data, name, schema):
                with problems.caught(place):
                    yield Record(place, _fields(raw, schema))
            if place is None:
                log.warning("%s holds no %s. If its export failed, save it again.", name, schema.noun)


def content_files(tree: Tree, folder: str) -> list[str]:
    """The files in a folder, less hidden files, DVC's pointers and a README."""
    return [
        path
        for path in tree.files(folder)
        if "/." not in path and not path.endswith(".dvc") and path.lower() != f"{folder}/readme.md"
    ]


def _fields(raw: Any, schema: Schema) -> dict[str, Any]:
    if not isinstance(raw, dict):
        raise InputError(f"a {schema.noun} must be a mapping with `{'` and `'.join(schema.required)}`.")
    fields: dict[str, Any] = {}
    for written, value in raw.items():
        name = schema.field(written)
        if _is_empty(value):
            continue
        if schema.keeps_others and name != _key(written) and name in map(_key, raw):
            name = written.strip()
        if name in fields:
            raise InputError(f"`{name}` is given twice, once as `{written}`. Keep one.")
        fields[name] = value
    return fields


def _is_empty(value: Any) -> bool:
    """NaN is how pandas writes an empty cell."""
    if isinstance(value, str):
        return not value.strip()
    return value is None or (isinstance(value, float) and math.isnan(value))


def _json(data: bytes, name: str, schema: Schema) -> Raw:
    for place, value in jsonio.values(decode(data, name), name):
        yield from ((place, item) for item in _unwrapped(value))


def _yaml(data: bytes, name: str, schema: Schema) -> Raw:
    document = yaml12.load(data, name)
    items = [] if document is None else _unwrapped(document)
    yield from zip(getattr(items, "places", [Place(name, 1)]), items, strict=False)


def _unwrapped(value: Any) -> list[Any]:
    """The records in a value: itself, its items, or those under its only key, as in `{"cases": [...]}`."""
    inner = next(iter(value.values())) if isinstance(value, dict) and len(value) == 1 else value
    return inner if isinstance(inner, list) else [value]


def _table(data: bytes, name: str, schema: Schema) -> Raw:
    wanted = f"the columns `{'` and `'.join(schema.required)}`"
    for table in read_tables(data, name, schema.is_header, wanted) if data.strip() else ():
        for place, row in table.records():
            yield place, {column: Cell(cell) for column, cell in row.items()}


READERS: dict[str, Reader] = {
    **dict.fromkeys([".jsonl", ".json", ".ndjson"], _json),
    **dict.fromkeys([".yaml", ".yml"], _yaml),
    **dict.fromkeys([".csv", ".tsv", ".xlsx"], _table),
}
