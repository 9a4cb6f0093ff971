"""A report's tables. Every value in them is a citation."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from evalcite.core.figure import Figure
from evalcite.core.language import ASIDE, COMMA, SEMICOLON, SPACE
from evalcite.core.rule import varied
from evalcite.core.run import Run
from evalcite.features.cite.citation import cite_change, cite_figure
from evalcite.features.diff import differences, plain_view
from evalcite.features.diff import remedy_view as remedy
from evalcite.features.diff.paired import Comparison
from evalcite.features.diff.result import TrackDiff
from evalcite.features.diff.words import (
    BARE_CHANGE,
    BASE,
    BRIDGE,
    CHANGE,
    ONE_RUN,
    ONE_SIDE_ONLY,
    SAME_CODE,
    SAME_RESPONSES,
    VERDICT,
)
from evalcite.features.report import words
from evalcite.features.report.report import Report, TrackReport
from evalcite.features.show import references
from evalcite.features.show import words as show
from evalcite.features.show.show import TrackFigures
from evalcite.features.show.view import columns
from evalcite.features.status import view as status
from evalcite.features.status.words import STATES
from evalcite.output import figures
from evalcite.output.blocks import Block, Caption, Cell, Command, FigureTable, Text, Tone, Widget
from evalcite.output.html.strips import Strips
from evalcite.output.lines import Line, Name, Numbers, fill, joined, names

_MOST_CASES = 20

_Row = list[Line | Cell]


def metrics(track: TrackReport, run: Run) -> FigureTable:
    found = track.figures.metrics
    shown = columns(run, found.values())
    rows = [[Name(metric), *_cells(run, metric, None, figure, shown)] for metric, figure in found.items()]
    header = [show.METRIC(), *shown.values()]
    if track.figures.claims:
        header.append(show.REFERENCE())
        rows = [[*row, _claimed(track, metric)] for row, metric in zip(rows, found, strict=True)]
    return FigureTable(header, rows)


def by_stratum(side: TrackFigures, metric: str) -> dict[str, Figure]:
    return {name: found[metric] for name, found in side.strata.items() if metric in found}


def strata(track: TrackReport, run: Run, metric: str, vary: Sequence[str]) -> list[Block]:
    """A metric by stratum. A page also plots each interval, and says how to read the plots."""
    found, compared = by_stratum(track.figures, metric), track.comparison
    shown = columns(run, found.values())
    header = [show.STRATUM(), *shown.values()]
    rows = {name: [Name(name), *_cells(run, metric, name, figure, shown)] for name, figure in found.items()}
    if compared and metric in compared.changes:
        header.append(_change_heading(run))
        for name, row in rows.items():
            change = compared.strata[name].get(metric)
            row.append(Cell(delta(compared, metric, vary, name), tone(change.verdict)) if change else "")
    base = by_stratum(track.diff.base, metric) if compared and track.diff and track.diff.base else {}
    strips = Strips.covering([*found.values(), *base.values()], run.record.metrics[metric])
    whole = track.figures.metrics.get(metric)
    plots = [strips.strip(figure, whole=whole, base=base.get(name)) for name, figure in found.items()]
    legend = SPACE().join([words.PLOT(), words.PLOT_WHOLE(), *[words.PLOT_BASE()] * bool(base)])
    table = FigureTable(header, list(rows.values()), [strips.ruler(), *plots])
    return [table, Widget(lambda html: html.markup(Caption(legend)))]


def against_base(track: TrackReport, diff: TrackDiff, report: Report) -> Iterator[Block]:
    if not diff.base or track.is_its_own_base:
        yield Text(nothing_compared(track) if diff.base else words.NEW())
        return
    both = {BASE(): diff.base, words.HEAD(): track.figures}
    if not (compared := diff.comparison):
        yield from _refusal(track, diff, both, report)
        return
    if diff.aligned and not report.vary:
        yield Text(words.ALIGNED())
    if diff.days_apart:
        yield Text(words.DAYS_APART(days=diff.days_apart), "warn")
    if track.base_outdated:
        yield Text(fill(words.BASE_OUTDATED_BY, fields=names(track.base_outdated)), "dim")
    rows = _side_by_side(both)
    for metric, row in rows.items():
        if change := compared.changes.get(metric):
            verdict = Cell(figures.VERDICTS[change.verdict](), tone(change.verdict))
            row += [delta(compared, metric, report.vary), verdict]
        else:
            row += ["", Cell(ONE_SIDE_ONLY(), "dim")]
    yield FigureTable([show.METRIC(), *both, _change_heading(compared.head), VERDICT()], list(rows.values()))
    if compared.head.record.is_reported:
        yield Text(words.NOT_PAIRED(), "warn")
    for phrase, cases in ((words.BROKE, compared.flips.broke), (words.FIXED, compared.flips.fixed)):
        listed = [names(cases[:_MOST_CASES]), " …" * (len(cases) > _MOST_CASES)]
        if cases:
            yield Text(fill(phrase, count=str(len(cases)), cases=listed))


def nothing_compared(track: TrackReport) -> str:
    """Why one run stands for both sides."""
    if track.diff and track.diff.aligned and track.diff.not_measured_again:
        return SAME_RESPONSES()
    return (SAME_CODE if track.setup else ONE_RUN if track.diff and track.diff.aligned else words.SAME_RUN)()


def of_setup(setup: Comparison) -> Iterator[Block]:
    """Aligning gives the effect of the setup apart from that of the code."""
    vary, sides = varied(setup.base.record, setup.head.record), (setup.base, setup.head)
    yield Text(fill(words.OF_SETUP, fields=names(vary)))
    rows: list[_Row] = [
        [
            Name(metric),
            *(_cited(run, metric, found[metric]) for run, found in zip(sides, setup.figures(), strict=True)),
            delta(setup, metric, vary),
            Cell(figures.VERDICTS[change.verdict](), tone(change.verdict)),
        ]
        for metric, change in setup.changes.items()
    ]
    yield FigureTable([show.METRIC(), BASE(), BRIDGE(), CHANGE(), VERDICT()], rows)


def delta(compared: Comparison, metric: str, vary: Sequence[str], stratum: str | None = None) -> Line:
    """The cited change, then its interval or else its count."""
    change = (compared.strata[stratum] if stratum else compared.changes)[metric]
    cited = cite_change(compared.base, compared.head, metric, stratum=stratum, vary=vary)
    if bounds := figures.delta(change, compared.head.record.metrics[metric]).partition(" ")[2]:
        return [cited, " ", Numbers(bounds.replace(" ", "\N{NO-BREAK SPACE}"))]
    return [cited, ASIDE(text=f"n = {change.n}") if change.n else ""]


def series(track: TrackReport) -> FigureTable:
    """A row for each stretch of runs that share a recipe, newest first."""
    rows: list[_Row] = []
    for number, members in groupby(track.history, key=lambda entry: entry.series):
        entries = list(members)
        first, dates = entries[0], sorted(entry.date for entry in entries if entry.date)
        changed: list[Line] = [
            [Name(field), " ", Name(how)]
            for field, how in _differences(first.differs, first.previous, first.verified)
        ]
        began = joined(changed, COMMA()) or Cell(words.FIRST(), "dim")
        span = " – ".join(dict.fromkeys(dates[:1] + dates[-1:]))
        rows.append([f"{words.SERIES()} {number}", str(len(entries)), span, began])
    return FigureTable([words.SERIES(), words.RUNS(), words.DATES(), words.BEGAN()], rows[::-1])


def tone(verdict: str) -> Tone:
    return "good" if verdict == "improved" else "bad" if verdict == "regressed" else "plain"


def evidence_tone(figure: Figure) -> Tone:
    return "warn" if figure.evidence == "insufficient" else "plain"


def _refusal(
    track: TrackReport, diff: TrackDiff, both: Mapping[str, TrackFigures], report: Report
) -> Iterator[Block]:
    yield Text(words.REFUSED(), "warn")
    rows: list[_Row] = [
        [label, Name(status.reason(side.result))] for label, side in both.items() if not side.result.is_usable
    ]
    fields = [field for field in diff.differs if field not in STATES]
    rows += [[Name(field), Name(how)] for field, how in _differences(fields, track.base, track.run)]
    yield FigureTable([words.FIELD(), words.HOW()], rows)
    yield FigureTable([show.METRIC(), *both], list(_side_by_side(both).values()))
    way_forward = plain_view.way_forward if diff.is_plain else remedy.blocks
    for block in way_forward(track.name, diff, report.diff) if report.diff else ():
        if isinstance(block, Command | Text):
            yield Text(block.text) if isinstance(block, Text) else block


def _differences(fields: Sequence[str], base: Run | None, head: Run | None) -> list[tuple[str, str]]:
    """Each field, with how it differs."""
    if not (base and head):
        return []
    lines = {field: [how for _, how in differences.rows([field], base, head)] for field in fields}
    return [(field, SEMICOLON().join(hows)) for field, hows in lines.items() if hows]


def _change_heading(run: Run) -> str:
    return (BARE_CHANGE if run.record.is_reported else CHANGE)()


def _side_by_side(both: Mapping[str, TrackFigures]) -> dict[str, _Row]:
    reported = dict.fromkeys(metric for side in reversed(list(both.values())) for metric in side.metrics)
    return {metric: [Name(metric), *(_brief(side, metric) for side in both.values())] for metric in reported}


def _brief(side: TrackFigures, metric: str) -> Line:
    if not (run := side.result.run) or metric not in side.metrics:
        return ""
    return _cited(run, metric, side.metrics[metric])


def _cited(run: Run, metric: str, figure: Figure) -> Line:
    count = figures.count(figure)
    return [cite_figure(run, metric), ASIDE(text=count) if count else ""]


def _cells(run: Run, metric: str, stratum: str | None, figure: Figure, shown: Iterable[str]) -> _Row:
    cells: dict[str, Line | Cell] = {
        "value": cite_figure(run, metric, stratum=stratum),
        "interval": Numbers(figures.interval(figure, run.record.metrics[metric])),
        "count": figures.count(figure),
        "errors": Cell(str(figure.errors), "warn" if figure.errors else "plain"),
        "evidence": Cell(figures.EVIDENCE[figure.evidence](), evidence_tone(figure)),
    }
    return [cells[column] for column in shown]


def _claimed(track: TrackReport, metric: str) -> Cell:
    return references.cited([claim for claim in track.figures.claims if claim.metric == metric])
