"""The view of `table`, for a document and for a terminal."""

from collections.abc import Iterator, Mapping, Sequence

from evalcite.core.escape import shell
from evalcite.core.language import COMMA
from evalcite.features.cite.keep import home_of
from evalcite.features.cite.words import KEPT
from evalcite.features.table import apart, grid, remarks, words
from evalcite.features.table.grid import Column
from evalcite.features.table.result import Table
from evalcite.output.blocks import Block, Command, Heading, Text
from evalcite.output.lines import Name
from evalcite.output.terminal import Terminal


def title(table: Table) -> str:
    return words.TITLE(metrics=COMMA().join(dict.fromkeys(table.metrics.values())))


def cited(table: Table, outdated: Mapping[str, Sequence[str]]) -> list[Block]:
    """Every figure is a citation. `outdated` is as for `remarks.cautions`."""
    return [*ranked(table, grid.strata(table, grid.cited), outdated), *apart.blocks(table, grid.cited)]


def ranked(table: Table, more: Sequence[Column], outdated: Mapping[str, Sequence[str]]) -> list[Block]:
    """All but what stands apart. Tracks of one kind get `more` after their summary."""
    if table.by == "kind":
        columns, listed = grid.kinds(table, grid.cited), []
    else:
        columns = [*grid.summary(table, grid.cited), *more]
        listed = [figure.entry.name for figure in table.standing]
        columns += [grid.claims(table, listed)] if table.claims.keys() & listed else []
    others = [name for name in table.claims if name not in listed]
    return [grid.as_table(columns), *_under(table, others, outdated)]


def as_blocks(table: Table, width: int = 80) -> list[Block]:
    """Footnote markers would not fit in a terminal, so each run's tag stands under the table."""
    if table.file:
        kept = [Text(KEPT(folder=home_of(table.kept)))] if table.kept else []
        return [*remarks.verdicts(table), *apart.reasons(table), Text(words.WRITTEN(file=table.file)), *kept]
    if table.by == "kind":
        names, *kinds = grid.kinds(table, grid.bare)
        parts = _fitting(names, kinds, width)
    else:
        names, *summary = grid.summary(table, grid.bare)
        parts = [*_fitting(names, summary, width), *_fitting(names, grid.strata(table, grid.bare), width)]
    tags = [[figure.entry.name, figure.entry.run.tag] for figure in table.wholes]
    return [
        Heading(title(table)),
        *(block for part in parts for block in (grid.as_narrow_table(part), Text(""))),
        *_under(table, list(table.claims), {}),
        *apart.blocks(table, grid.bare),
        Text(""),
        *(Command(f"{name}:", tag) for name, tag in tags),
        Command(words.TO_CITE(), shell([*table.command, "-o", "table.md"])),
    ]


def _under(table: Table, claimed: Sequence[str], outdated: Mapping[str, Sequence[str]]) -> Iterator[Block]:
    yield from remarks.verdicts(table)
    yield from remarks.legend(table)
    if claimed:
        yield grid.as_table([Column(words.TRACK(), list(map(Name, claimed))), grid.claims(table, claimed)])
    yield from remarks.cautions(table, outdated)


def _fitting(names: Column, columns: Sequence[Column], width: int) -> list[list[Column]]:
    """The columns in as many tables as the width needs, each of which repeats the names."""
    parts: list[list[Column]] = []
    for column in columns if names.cells else ():
        wider = grid.as_narrow_table([*parts[-1], column]) if parts else None
        if wider and Terminal(width).render([wider]).count("\n") == len(wider.rows):
            parts[-1].append(column)
        else:
            parts.append([names, column])
    return parts
