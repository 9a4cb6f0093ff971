"""What a table shows, said in words, and what a reader must know before trusting it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from evalcite.core.language import COMMA, LABELLED, SPACE
from evalcite.core.rule import varied
from evalcite.core.run import CLIENT
from evalcite.features.show.remarks import about_run
from evalcite.features.status import view as status
from evalcite.features.table import words
from evalcite.features.table.field import CHOSEN
from evalcite.features.table.result import Table, TableFigure
from evalcite.output.blocks import Block, Bullets, Caption, Text
from evalcite.output.lines import Line, Name, as_text, fill, joined, names


def verdicts(table: Table) -> list[Block]:
    """For each kind: who leads, who ties, or why there are no ranks."""
    said = {
        kind: joined(_verdict(column, table.directions[kind]), SPACE())
        for kind in table.metrics
        if (column := [figure for figure in table.standing if figure.entry.kind == kind])
    }
    if table.by == "stratum":
        return [Text(line) for line in said.values()]
    return [Bullets([fill(LABELLED, label=Name(kind), text=line) for kind, line in said.items()])]


def legend(table: Table) -> list[Block]:
    rows = table.rows.values()
    phrases = {
        words.ON_RANKS: any(figure.rank for figure in table.wholes),
        words.ON_KINDS: table.by == "kind",
        words.ON_MEANS: any(row.macro for row in rows),
        words.UNSTRATIFIED: any(row.macro and row.overall and row.macro.n != row.overall.n for row in rows),
        words.ON_CLAIMS: table.claims,
    }
    said = [phrase() for phrase, applies in phrases.items() if applies]
    return [Caption(SPACE().join(said))] if said else []


def cautions(table: Table, outdated: Mapping[str, Sequence[str]]) -> Iterator[Block]:
    """`outdated` gives, by a run's id, the recipe fields that the project has changed since."""
    said: dict[str, tuple[Line, list[str]]] = {}
    for figure in table.wholes:
        for line in _about(figure, outdated.get(figure.run, ())):
            said.setdefault(as_text(line), (line, []))[1].append(figure.entry.name)
    yield Bullets(
        [
            fill(LABELLED, label=joined(map(Name, tracks), COMMA()), text=line)
            for line, tracks in said.values()
        ]
    )
    yield from status.cautions(figure.entry.found.result for figure in table.wholes)
    by_cases: dict[str, dict[str, None]] = {}
    for entry in (figure.entry for figure in table.wholes if not figure.entry.run.record.is_reported):
        by_cases.setdefault(entry.run.record.recipe.dataset, {})[entry.kind] = None
    ranked = {figure.entry.kind for figure in table.wholes if figure.rank}
    for kinds in (kinds for kinds in by_cases.values() if len(kinds) > 1 and ranked.isdisjoint(kinds)):
        yield Text(
            fill(words.SAME_CASES, kinds=names(kinds), kind=Name("kind"), option=Name("--kind")), "warn"
        )
    for phrase, tracks in ((words.LEFT_OUT, table.left_out), (words.NOT_RUN, table.not_run)):
        yield from [Text(fill(phrase, tracks=names(tracks)), "dim")] if tracks else []


def _verdict(column: Sequence[TableFigure], direction: str | None) -> Iterator[Line]:
    entry = column[0].entry
    metric = Name(entry.metric)
    first = [figure.entry.name for figure in column if figure.rank and figure.rank[0] == 1]
    if len(column) == 1:
        yield fill(words.ALONE, name=Name(entry.name))
    elif not column[0].rank:
        unpaired = words.NO_INTERVAL if direction else words.NO_DIRECTION
        yield fill(words.NOT_PAIRED if entry.scale.is_reported else unpaired, metric=metric)
    elif any(figure.leads for figure in column):
        yield fill(words.LEADS, name=names(first))
    else:
        yield fill(words.TIED, names=names(first)) if len(first) > 1 else words.UNSETTLED()
    unlabelled = [each.entry.name for each in column if not (each.judged and each.judged.corrected)]
    if column[0].rank and 0 < len(unlabelled) < len(column):
        yield fill(words.PARTLY_CORRECTED, names=names(unlabelled))
    if direction == "lower":
        yield fill(words.LOWER, metric=metric)
    if any(figure.rank and figure.approximate for figure in column):
        yield words.APPROXIMATE()
    records = [figure.entry.run.record for figure in column]
    fields = {
        field: None for pair in combinations(records, 2) for field in varied(*pair) if field not in CHOSEN
    }
    if fields:
        yield fill(words.VARIED, fields=names(fields))
    if len({record.origin["target"] for record in records if CLIENT in record.origin}) > 1:
        yield words.ADDRESSES()


def _about(figure: TableFigure, outdated: Sequence[str]) -> Iterator[Line]:
    result = figure.entry.found.result
    if result.is_usable and not result.is_current:
        yield Name(status.reason(result))
    if outdated:
        yield fill(words.OUTDATED, fields=names(outdated))
    if figure.errors:
        yield words.ERRORS(count=figure.errors)
    for phrase, fields, tone in about_run(figure.entry.run):
        if tone in ("warn", "bad"):
            yield fill(phrase, **{name: Name(text) for name, text in fields.items()})
