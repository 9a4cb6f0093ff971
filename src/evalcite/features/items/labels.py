"""Labels for items and models, such as scopes and families, taken from a column of a table."""

import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.core.names import listing, suggestion
from evalcite.features.items.matrix import Array
from evalcite.files.tables import FileTable, header_key, read_tables

log = logging.getLogger(__name__)

MODEL_COLUMNS = ("model", "model_name", "model_id", "system", "agent", "subject_id", "person", "模型")
ITEM_COLUMNS = ("item", "item_id", "case", "case_id", "question_id", "task_id", "instance_id", "题目", "用例")
NAME_COLUMNS = ("id", "name", "question", "task", "编号", "名称")
OTHER = "(other)"

_GUARD = re.compile(r"^'(?=[-=+@'])")


@dataclass(frozen=True)
class Partition:
    """A label for each item, or for each model."""

    column: str
    label: Mapping[str, str]

    def sizes(self, names: Sequence[str]) -> dict[str, int]:
        """How many of these names have each label, by label."""
        return dict(sorted(Counter(self.label[name] for name in names).items()))

    def numbered(self, names: Sequence[str]) -> Array:
        """Each name's label, as its position in `sizes`."""
        position = {label: n for n, label in enumerate(self.sizes(names))}
        return np.array([position[self.label[name]] for name in names])

    def pooled(self, fewest: int) -> "Partition":
        """With the labels that are rarer than this merged into one."""
        sizes = self.sizes(list(self.label))
        merged = {name: label if sizes[label] >= fewest else OTHER for name, label in self.label.items()}
        return Partition(self.column, merged)


@dataclass(frozen=True)
class Sheet:
    """A table in which one column names items or models, and others describe them."""

    table: FileTable
    names: int

    @property
    def columns(self) -> dict[str, int]:
        """The position of each describing column, by its key."""
        header = self.table.header
        return {header_key(cell): n for n, cell in enumerate(header) if cell and n != self.names}

    def partition(self, column: str, names: Sequence[str]) -> Partition:
        """The labels in a column, which must cover these names. An empty cell gives an empty label."""
        keys = [header_key(cell) for cell in self.table.header]
        if header_key(column) not in self.columns:
            raise InputError(
                worded(
                    f"there is no column `{column}`. {suggestion(column, self.columns)}",
                    f"没有 `{column}` 列。{suggestion(column, self.columns)}",
                ),
                self.table.place,
            )
        if keys.count(header_key(column)) > 1:
            raise InputError(
                worded(
                    f"two columns are named `{column}`. Rename one.",
                    f"有两列都叫 `{column}`。请为其中一列改名。",
                ),
                self.table.place,
            )
        position = self.columns[header_key(column)]
        found: dict[str, str] = {}
        for place, cells in self.table.rows:
            name, label = clean_name(cells[self.names]), clean_name(cells[position])
            if name and found.setdefault(name, label) != label:
                message = worded(
                    f"`{name}` has `{label}` as its {column} here, and `{found[name]}` above. Keep one.",
                    f"`{name}` 的 {column} 在这里是 `{label}`，在上文却是 `{found[name]}`。请只保留一个。",
                )
                raise InputError(message, place)
        if absent := [name for name in names if name not in found]:
            raise InputError(
                worded(
                    f"no row gives the {column} of {listing(absent)}. Add them, named as in the matrix.",
                    f"没有任何一行给出 {listing(absent)} 的 {column}。请添加，名称须与矩阵中一致。",
                ),
                self.table.place.file,
            )
        _warn_of_lookalikes({found[name] for name in names}, column)
        return Partition(header_key(column), {name: found[name] for name in names})


def read_sheet(path: Path, name_columns: Sequence[str], wanted: Collection[str]) -> Sheet:
    """The names stand in the first column, unless a heading says that another holds them."""
    keys = {header_key(column) for column in wanted}
    known = {*name_columns, *NAME_COLUMNS, *keys}
    tables = read_tables(
        files.read_bytes(path),
        files.shown(path),
        lambda cells: len(cells) > 1 and any(cells[1:]) and not known.isdisjoint(map(header_key, cells)),
        worded(
            f"the columns `{name_columns[0]}` and `{next(iter(wanted))}`",
            f"`{name_columns[0]}` 和 `{next(iter(wanted))}` 两列",
        ),
    )
    table = max(tables, key=lambda table: len(keys.intersection(map(header_key, table.header))))
    others = [key for key in (*name_columns, "id") if key not in keys]
    return Sheet(table, find_column(table, others) or 0)


def _warn_of_lookalikes(labels: Collection[str], column: str) -> None:
    spellings: dict[str, str] = {}
    for label in sorted(labels):
        if (other := spellings.setdefault(header_key(label).strip(".。"), label)) != label:
            log.warning(
                worded(
                    "`%s` has both `%s` and `%s`, which count as two labels.",
                    "`%s` 中同时有 `%s` 和 `%s`，它们算作两个不同的标签。",
                ),
                column,
                other,
                label,
            )


def find_column(table: FileTable, keys: Sequence[str]) -> int | None:
    """The position of the first of these headings that the table has."""
    header = [header_key(cell) for cell in table.header]
    return next((header.index(key) for key in keys if key in header), None)


def split_names(text: str | None) -> list[str]:
    return [name.strip() for name in re.split("[,，]", text)] if text else []


def clean_name(cell: str) -> str:
    """A name without padding, or the apostrophe that kept a spreadsheet from taking it for a formula."""
    return _GUARD.sub("", unicodedata.normalize("NFC", cell).strip())
