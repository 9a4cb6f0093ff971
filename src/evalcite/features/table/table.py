"""Put tracks side by side: by stratum if they are of one kind, and else a column for each kind."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from evalcite.core import ranking
from evalcite.core.cases import Cases
from evalcite.core.errors import InputError, Problems
from evalcite.core.figure import measure
from evalcite.core.language import worded
from evalcite.core.pipeline import UNRECORDED
from evalcite.core.recipe import NONE
from evalcite.core.rule import check_varied
from evalcite.features.cite.subject import Subject
from evalcite.features.gate.direction import declared
from evalcite.features.show.references import current_claims, terms
from evalcite.features.status.status import no_results
from evalcite.features.table.entries import Entry, TrackOnSide, entries_by_kind, found_on
from evalcite.features.table.field import split
from evalcite.features.table.result import Apart, Table, TableFigure, TableRow
from evalcite.project.params.gates import read_gates
from evalcite.runs.sides import command_for, resolve
from evalcite.stats.intervals import ALPHA
from evalcite.vcs.tree import WORKSPACE, WorkTree

if TYPE_CHECKING:
    from evalcite.features.claims.model import Claim

_Column = dict[Entry, TableFigure]


def table(
    workspace: WorkTree, sides: Sequence[str], metrics: Sequence[str], vary: Sequence[str] = ()
) -> Table:
    """Without `metrics`, each kind is ranked on the headline metric of its first track."""
    every = found_on(resolve(workspace, side) for side in sides or [WORKSPACE])
    if not any(found.result.exists for found in every):
        where = worded(" or ", " 或 ").join(sides or [WORKSPACE])
        if not every:
            raise no_results(where)
        command = command_for(every[0].result)
        raise InputError(
            worded(
                f"no track has a result in {where}. Start with `{command}`.",
                f"{where} 中还没有任何轨道有结果。请先运行 `{command}`。",
            )
        )
    check_varied(vary, [run.record for found in every if (run := found.result.run) and run.record.pipeline])
    return table_of(workspace, every, list(dict.fromkeys(metrics or _headlines(every))), vary, sides)


def _headlines(every: Sequence[TrackOnSide]) -> list[str]:
    """One for each kind that reports none of those before it."""
    found: list[str] = []
    for record in (run.record for each in every if (run := each.result.run)):
        found += [record.headline] if record.metrics.keys().isdisjoint(found) else []
    return found


def table_of(
    workspace: WorkTree,
    every: Sequence[TrackOnSide],
    metrics: Sequence[str],
    vary: Sequence[str],
    sides: Sequence[str],
) -> Table:
    """The same for tracks that have been found already, on these sides."""
    apart = {
        found.name: Apart([found.result.state], None, found)
        for found in every
        if found.result.exists and not found.result.is_usable
    }
    columns, directions = dict[str, _Column](), dict[str, str | None]()
    for kind, entries in entries_by_kind(every, metrics).items():
        if not (column := figures_of({entry: entry.cases for entry in entries})):
            continue
        ranked, refusals = split([entry for entry in column if entry.name not in apart], vary)
        apart |= {
            each.entry.name: Apart(each.differs, each.rival.name, each.entry.found, each) for each in refusals
        }
        directions[kind] = _direction(workspace, ranked or entries)
        columns[kind] = _in_order(_with_ranks(column, ranked), directions[kind], apart)
    entered = [entry for column in columns.values() for entry in column]
    claims = _claims(workspace, entered)
    options = [*(("--metric", name) for name in metrics), *(("--vary", name) for name in vary)]
    names = {entry.name for entry in entered}
    return Table(
        "kind" if len(columns) > 1 else "stratum",
        {kind: next(iter(column)).metric for kind, column in columns.items()},
        _by_kind(columns) if len(columns) > 1 else _by_stratum(next(iter(columns.values()), {}), apart),
        {name: each for name, each in apart.items() if name in names or not each.found.result.run},
        [found.name for found in every if found.result.run and found.name not in names],
        [found.name for found in every if not found.result.exists],
        {name: list(map(terms, linked)) for name, linked in claims.items()},
        claims,
        directions,
        ["evalcite", "table", *sides, *(word for option in options for word in option)],
    )


def figures_of(cases: Mapping[Entry, Cases], stratum: str | None = None, macro: bool = False) -> _Column:
    """The figure of each entry that has one."""
    column = {}
    for entry, own in cases.items():
        if figure := measure(own, entry.metric, entry.scale, macro=macro):
            subject, track = Subject(entry.metric, stratum, macro=macro), entry.run.record.labels.track
            column[entry] = TableFigure(
                **vars(figure), track=track, run=entry.run.id, entry=entry, subject=subject
            )
    return column


def _with_ranks(column: _Column, ranked: Sequence[Entry]) -> _Column:
    ranks = ranked and ranking.rank([entry.cases for entry in ranked], ranked[0].metric, ranked[0].scale)
    placed = zip(ranked, ranks or (), strict=False)
    return column | {entry: replace(column[entry], rank=rank, leads=rank == (1, 1)) for entry, rank in placed}


def _with_lead(
    cases: Mapping[Entry, Cases],
    ranked: Sequence[Entry],
    alpha: float,
    stratum: str | None = None,
    macro: bool = False,
) -> _Column:
    """A column with its leader marked. There is none if a ranked entry has no figure in it."""
    column = figures_of(cases, stratum, macro)
    if not ranked or not all(entry in column for entry in ranked):
        return column
    scale = ranked[0].scale
    order = sorted(ranked, key=lambda entry: -scale.sign * column[entry].value)
    best = order[0]
    leads = ranking.leads([cases[entry] for entry in order], best.metric, scale, alpha, macro=macro)
    return column | {best: replace(column[best], leads=leads)}


def _by_stratum(whole: _Column, apart: Mapping[str, Apart]) -> dict[str, TableRow]:
    """The strata and their mean share one alpha, so that a table of many does not find a leader by chance."""
    ranked = [entry for entry in whole if entry.name not in apart]
    names = sorted({name for entry in whole for name in entry.cases.strata})
    alpha = ALPHA / (len(names) + 1)
    strata = {
        name: _with_lead(
            {entry: entry.cases.strata[name] for entry in whole if name in entry.cases.strata},
            ranked,
            alpha,
            name,
        )
        for name in names
    }
    scored = {entry: _stratified(entry) for entry in whole if not entry.run.record.is_reported}
    macro = _with_lead(scored, ranked, alpha, macro=True)
    return {
        entry.name: TableRow(
            entry.model,
            figure.rank,
            figure,
            macro.get(entry),
            {name: column[entry] for name, column in strata.items() if entry in column},
        )
        for entry, figure in whole.items()
    }


def _stratified(entry: Entry) -> Cases:
    rows = Subject(entry.metric, macro=True).rows(entry.run)
    return entry.cases if len(rows) == len(entry.run.rows) else Cases(rows)


def _by_kind(columns: Mapping[str, _Column]) -> dict[str, TableRow]:
    """In the order of their names: any other would be a verdict over all kinds."""
    names = _row_names([entry for column in columns.values() for entry in column])
    cells: dict[str, dict[str, TableFigure]] = {}
    for kind, column in columns.items():
        for entry, figure in column.items():
            cells.setdefault(names[entry], {})[kind] = figure
    return {
        name: TableRow(next(iter(own.values())).entry.model, columns=own)
        for name, own in sorted(cells.items())
    }


def _row_names(entries: Sequence[Entry]) -> dict[Entry, str]:
    """The model. Where a kind has it twice, the model with its prompt or, failing that, the track."""
    names = {entry: entry.name if entry.model in (NONE, UNRECORDED) else entry.model for entry in entries}
    counts = Counter((entry.kind, names[entry]) for entry in entries)
    twice = {name for (_, name), count in counts.items() if count > 1}
    prompted = {entry: f"{name} ({entry.prompt})" if name in twice else name for entry, name in names.items()}
    counts = Counter((entry.kind, prompted[entry]) for entry in entries)
    return {
        entry: f"{names[entry]} ({entry.name})" if counts[entry.kind, name] > 1 else name
        for entry, name in prompted.items()
    }


def _in_order(column: _Column, direction: str | None, apart: Mapping[str, Apart]) -> _Column:
    """The best first, if either direction is the better, and those that stand apart last."""
    sign = {"higher": -1, "lower": 1}.get(direction or "", 0)
    return dict(
        sorted(
            column.items(),
            key=lambda item: (True, 0) if item[0].name in apart else (False, sign * item[1].value),
        )
    )


def _direction(workspace: WorkTree, entries: Sequence[Entry]) -> str | None:
    """A reported metric has the one that its gates declare."""
    if (scale := entries[0].scale).better:
        return scale.better
    own = {(entry.run.record.labels.track, entry.metric) for entry in entries}
    gates = read_gates(workspace, Problems())
    return declared([gate for gate in gates if (gate.track, gate.metric) in own], scale)


def _claims(workspace: WorkTree, entries: Sequence[Entry]) -> "dict[str, list[Claim]]":
    claims = current_claims(workspace)
    linked = {
        entry.name: [
            claim
            for claim in claims
            if (claim.track, claim.metric) == (entry.run.record.labels.track, entry.metric)
        ]
        for entry in entries
    }
    return {name: own for name, own in linked.items() if own}
