"""Gather a matrix with its scopes and groups, and record what a result was made from."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from evalcite.core.errors import InputError
from evalcite.core.identity import digest
from evalcite.core.language import worded
from evalcite.core.names import listing, suggestion
from evalcite.features.items.labels import ITEM_COLUMNS, MODEL_COLUMNS, Partition, Sheet, read_sheet
from evalcite.features.items.matrix import Matrix, MatrixSummary
from evalcite.features.items.reading import MatrixFile, read_matrix
from evalcite.files.tables import header_key

log = logging.getLogger(__name__)

FORMAT = 1
FEWEST_IN_SCOPE = 2
NO_SCOPE = "none"
UNLABELLED = "(none)"

_DEFAULT_SCOPES, _DEFAULT_GROUPS = ("stratum", "scope"), ("group", "family")


@dataclass(frozen=True)
class Sources:
    matrix: Path
    items: Path | None = None
    models: Path | None = None
    scopes: Sequence[str] = ()
    group: str | None = None
    """The column that groups the models. Empty asks for the usual one, and None for no groups."""
    pool_below: int = 0
    ignore: Sequence[str] = ()


@dataclass(frozen=True)
class Provenance:
    """The keys with which each result's JSON starts."""

    format: int
    matrix: MatrixSummary
    labels: Mapping[str, Mapping[str, str]]
    """The hash of each column of scopes and of groups, which moves a result as much as the matrix does."""
    settings: Mapping[str, object]
    seed: int | None


@dataclass(frozen=True)
class LabelledMatrix:
    matrix: Matrix
    scopes: Sequence[Partition] = ()
    groups: Partition | None = None

    def provenance(self, seed: int | None = None, **settings: object) -> Provenance:
        kinds = {"scopes": self.scopes, "groups": [self.groups] if self.groups else []}
        labels = {kind: {one.column: digest(dict(one.label)) for one in kinds[kind]} for kind in kinds}
        return Provenance(FORMAT, self.matrix.summary(), labels, settings, seed)

    def two_groups(self, chosen: Sequence[str], fewest: int) -> dict[str, Matrix]:
        """The results of each of two groups of models: the chosen ones, or the only two."""
        assert self.groups
        column, label = self.groups.column, self.groups.label
        sizes = self.groups.sizes(self.matrix.models)
        if sizes.pop("", 0):
            blank = [model for model in self.matrix.models if not label[model]]
            log.warning(
                worded("models with no %s are left out: %s.", "没有 %s 的模型未计入：%s。"),
                column,
                listing(blank),
            )
        for name in (names := _two_of(list(sizes), chosen, column)):
            if sizes[name] < fewest:
                raise InputError(
                    worded(
                        f"group `{name}` of `{column}` has too few models: {sizes[name]}, and at least "
                        f"{fewest} are needed. Add models to it, or merge it with another group.",
                        f"`{column}` 的 `{name}` 组模型太少：只有 {sizes[name]} 个，至少需要 {fewest} 个。"
                        "请为它添加模型，或与其他组合并。",
                    )
                )
        labels = np.array([label[model] for model in self.matrix.models])
        groups = {name: self.matrix.with_models(labels == name) for name in names}
        for name, group in groups.items():
            group.require_distinct(fewest, worded(f"in group `{name}`, the", f"`{name}` 组的"))
        return groups


def load(sources: Sources) -> LabelledMatrix:
    file = read_matrix(sources.matrix, [*sources.ignore, *filter(None, [sources.group])])
    groups = None if sources.group is None else _groups(sources, file)
    return LabelledMatrix(file.matrix, _scopes(sources, file), groups)


def beside(matrix: Path, kind: str) -> Path:
    """Where the table of a matrix's `items` or `models` is looked for, when none is named."""
    return matrix.with_name(f"{matrix.stem}.{kind}.csv")


def check_scopes(scopes: Partition, whole: Matrix, informative: Matrix, among: str = "") -> None:
    """Every scope needs enough items that tell models apart to measure an ability of its own."""
    sizes, useful = scopes.sizes(whole.items), scopes.sizes(informative.items)
    if small := [name for name in sizes if useful.get(name, 0) < FEWEST_IN_SCOPE]:
        counts = listing(
            worded(
                f"`{name}` has {useful.get(name, 0)} of {sizes[name]}",
                f"`{name}` 的 {sizes[name]} 道中只有 {useful.get(name, 0)} 道",
            )
            for name in small
        )
        raise InputError(
            worded(
                f"a scope needs at least {FEWEST_IN_SCOPE} items that are both passed and failed{among}, "
                f"but in `{scopes.column}`, {counts}. Merge the small scopes with --pool-below "
                f"{max(20, *(sizes[name] + 1 for name in small))}, relabel them, or give --scope {NO_SCOPE}.",
                f"每个范围至少需要 {FEWEST_IN_SCOPE} 道既有通过又有未通过的题目{among}，但在 "
                f"`{scopes.column}` 中，{counts}。请用 --pool-below "
                f"{max(20, *(sizes[name] + 1 for name in small))} 合并较小的范围，或重新划分，或给出 "
                f"--scope {NO_SCOPE}。",
            )
        )


def _scopes(sources: Sources, file: MatrixFile) -> list[Partition]:
    wanted = list({header_key(column): column for column in sources.scopes}.values())
    if wanted == [NO_SCOPE]:
        return []
    path = sources.items or _existing(beside(sources.matrix, "items"))
    sheet = read_sheet(path, ITEM_COLUMNS, wanted or _DEFAULT_SCOPES) if path else file.about_items
    if not sheet:
        if wanted:
            raise InputError(
                worded(
                    f"--scope {wanted[0]} names a column of a table of items. Give it as --items FILE.",
                    f"--scope {wanted[0]} 指的是题目表中的一列。请用 --items FILE 给出该表。",
                )
            )
        return []
    found = []
    for column in wanted or _usual(sheet, _DEFAULT_SCOPES, "--scope", insist=bool(sources.items)):
        labels = sheet.partition(column, file.matrix.items).label
        scopes = Partition(header_key(column), {item: label or UNLABELLED for item, label in labels.items()})
        scopes = scopes.pooled(sources.pool_below)
        if len(scopes.sizes(file.matrix.items)) > 1:
            found.append(scopes)
        elif wanted or sources.pool_below:
            remedy = (
                worded("Lower --pool-below", "请调低 --pool-below")
                if sources.pool_below
                else worded("Choose a column that divides them", "请选择能划分题目的列")
            )
            raise InputError(
                worded(
                    f"`{column}` puts every item in one scope. {remedy}.",
                    f"`{column}` 把所有题目都归入了同一个范围。{remedy}。",
                ),
                sheet.table.place.file,
            )
    return found


def _groups(sources: Sources, file: MatrixFile) -> Partition:
    wanted = [sources.group] if sources.group else []
    inline = header_key(sources.group or "group") in file.about_models.columns
    path = sources.models or (None if inline else _existing(beside(sources.matrix, "models")))
    if not path and not inline:
        raise InputError(
            worded(
                "the models have no groups. Give --models FILE, a table with a row per model, and name its "
                "column that holds the group.",
                "模型没有分组。请用 --models FILE 给出每个模型一行的表，并指定表示组别的列。",
            )
        )
    sheet = read_sheet(path, MODEL_COLUMNS, wanted or _DEFAULT_GROUPS) if path else file.about_models
    [column] = wanted or _usual(sheet, _DEFAULT_GROUPS, "--group", insist=True)
    return sheet.partition(column, file.matrix.models)


def _usual(sheet: Sheet, usual: Sequence[str], option: str, insist: bool) -> list[str]:
    """The column to use when none is named: one with a usual name, or the only one."""
    found = [column for column in usual if column in sheet.columns][:1]
    if found or not insist:
        return found
    if len(sheet.columns) != 1:
        message = worded(
            f"say which column to use with {option}. Choose from: {listing(sheet.columns, 20)}.",
            f"请用 {option} 指定要使用的列。可选：{listing(sheet.columns, 20)}。",
        )
        raise InputError(message, sheet.table.place)
    return list(sheet.columns)


def _two_of(names: Sequence[str], chosen: Sequence[str], column: str) -> Sequence[str]:
    for name in chosen:
        if name not in names:
            raise InputError(
                worded(
                    f"`{column}` has no group `{name}`. {suggestion(name, names)}",
                    f"`{column}` 中没有 `{name}` 组。{suggestion(name, names)}",
                )
            )
    if len(names) < 2:
        raise InputError(
            worded(
                f"`{column}` does not divide the models. Choose a column that has two groups.",
                f"`{column}` 不能划分模型。请选择含有两个组的列。",
            )
        )
    if len(set(chosen or names)) != 2 or len(chosen) > 2:
        raise InputError(
            worded(
                f"pick two groups of `{column}` with --groups A,B. Choose from: {listing(names, 20)}.",
                f"请用 --groups A,B 从 `{column}` 中选出两个组。可选：{listing(names, 20)}。",
            )
        )
    return chosen or names


def _existing(path: Path) -> Path | None:
    return path if path.is_file() else None
