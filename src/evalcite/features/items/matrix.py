"""A models × items matrix of passes and fails, and the ways to divide its rows and columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from evalcite.core.errors import InputError
from evalcite.core.identity import digest_lines
from evalcite.core.language import worded

Array: TypeAlias = NDArray[Any]

MISSING = -1
SETTLED_MODELS = 30
"""With fewer, a result is exploratory."""

# On fewer items than this, unrelated models often give the same answers.
_ITEMS_TO_TELL_A_COPY = 20


class MatrixSummary(NamedTuple):
    hash: str
    models: int
    items: int
    missing: int
    copies: int


@dataclass(frozen=True)
class Matrix:
    """Rows and columns are sorted by name, so that no result depends on the order of a file."""

    name: str
    """What messages call it."""
    models: Sequence[str]
    items: Sequence[str]
    cells: Array
    """1, 0 or MISSING."""

    @classmethod
    def sorted(cls, name: str, models: Sequence[str], items: Sequence[str], cells: Array) -> Self:
        rows, columns = (sorted(range(len(names)), key=names.__getitem__) for names in (models, items))
        return cls(name, sorted(models), sorted(items), cells[np.ix_(rows, columns)].astype(np.int8))

    @cached_property
    def seen(self) -> Array:
        return np.asarray(self.cells != MISSING)

    @cached_property
    def passed(self) -> Array:
        return np.asarray(self.cells == 1)

    @cached_property
    def hash(self) -> str:
        """The identity of the content, whatever the file's form."""
        marks = np.frombuffer(b".01", np.uint8)[self.cells + 1]
        rows = ([model, row.tobytes().decode()] for model, row in zip(self.models, marks, strict=True))
        return digest_lines([list(self.items), *rows])

    @cached_property
    def copies(self) -> int:
        """How many rows repeat another cell for cell, as runs of one system do. They are no new evidence."""
        if len(self.items) < _ITEMS_TO_TELL_A_COPY:
            return 0
        return len(self.models) - len({row.tobytes() for row in self.cells})

    @property
    def distinct_models(self) -> int:
        return len(self.models) - self.copies

    @property
    def is_exploratory(self) -> bool:
        return self.distinct_models < SETTLED_MODELS

    def summary(self) -> MatrixSummary:
        return MatrixSummary(
            self.hash, len(self.models), len(self.items), int((~self.seen).sum()), self.copies
        )

    def rows(self) -> dict[str, list[int | None]]:
        """Each model's cells, with None for a missing one."""
        rows = zip(self.models, self.cells.tolist(), strict=True)
        return {model: [None if cell == MISSING else cell for cell in cells] for model, cells in rows}

    def items_not_in(self, part: "Matrix") -> list[str]:
        return sorted(set(self.items) - set(part.items))

    def with_models(self, kept: Array) -> "Matrix":
        return Matrix(self.name, list(compress(self.models, kept)), self.items, self.cells[kept])

    def with_items(self, kept: Array) -> "Matrix":
        return Matrix(self.name, self.models, list(compress(self.items, kept)), self.cells[:, kept])

    def without_absent_models(self) -> "Matrix":
        return self.with_models(np.asarray(self.seen.any(1)))

    def informative(self) -> "Matrix":
        """Only the items that some model passes and some model fails. The others tell no models apart."""
        varying = self.with_items(self.passed.any(0) & (self.cells == 0).any(0))
        if len(varying.items) < 3:
            raise InputError(
                worded(
                    f"only {len(varying.items)} of the {len(self.items)} items are both passed and failed, "
                    "and at least 3 must be. Add models that differ more, or harder items.",
                    f"{len(self.items)} 道题目中只有 {len(varying.items)} 道既有通过又有未通过，而至少需要 "
                    "3 道。请添加差异更大的模型，或更难的题目。",
                ),
                self.name,
            )
        return varying.without_absent_models()

    def require_models(self, fewest: int, purpose: str) -> None:
        if len(self.models) < fewest:
            raise InputError(
                worded(
                    f"too few models: {purpose} needs at least {fewest}, and there are {len(self.models)}. "
                    "Add the results of more models, a row for each.",
                    f"模型太少：{purpose}至少需要 {fewest} 个，现在只有 {len(self.models)} 个。"
                    "请添加更多模型的结果，每个模型一行。",
                ),
                self.name,
            )

    def require_distinct(self, fewest: int, whose: str = "") -> None:
        whose = whose or worded("the", "这")
        if self.distinct_models < fewest:
            raise InputError(
                worded(
                    f"{whose} {len(self.models)} models give only {self.distinct_models} different rows of "
                    f"results, and at least {fewest} are needed. Add models that differ.",
                    f"{whose} {len(self.models)} 个模型只给出了 {self.distinct_models} 种不同的结果，"
                    f"至少需要 {fewest} 种。请添加互有差异的模型。",
                ),
                self.name,
            )


def totals(passed: Array, seen: Array, rates: Array) -> Array:
    """Each model's total score. With gaps it is scaled up, allowing for how hard the missing items are.

    `passed` may be a stack of matrices. `rates` is each item's pass rate.
    """
    stretch = seen.shape[1] / np.maximum(seen.sum(1), 1)
    return np.asarray(passed.sum(-1) * stretch + np.round(rates.sum() - seen @ rates * stretch, 6))


def smoothed_rates(passed: Array, seen: Array) -> Array:
    """Each item's pass rate in the cells that are `seen`, kept clear of 0 and 1."""
    return np.asarray(((passed & seen).sum(0) + 0.5) / (seen.sum(0) + 1))


def pass_rates(passed: Array, seen: Array) -> Array:
    return np.asarray(passed.sum(0) / np.maximum(seen.sum(0), 1))
