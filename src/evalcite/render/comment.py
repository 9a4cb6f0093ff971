"""The pull request comment: the verdict, then figures with footnotes, with strata and cases folded."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from evalcite.compare.diff import Comparison, Diff, TrackDiff
from evalcite.compare.gate import Gated
from evalcite.core.change import Change
from evalcite.core.errors import listing
from evalcite.core.figure import figures as figures_of
from evalcite.core.run import Row, Run
from evalcite.core.scale import Scale
from evalcite.render import diff as diff_view
from evalcite.render import gate as gate_view
from evalcite.render.blocks import Block, Cell, Command, Fold, Footnote, Heading, Table, Text
from evalcite.render.comment_size import fitted
from evalcite.wording import comment as words
from evalcite.wording import diff as diff_words
from evalcite.wording import figures
from evalcite.wording.show import BY_STRATUM, ERROR, METRIC, STRATUM


def of_diff(diff: Diff) -> str:
    return _comment([Heading(words.TITLE(verdict=_summary(diff))), *_tracks(diff)])


def of_gate(gated: Gated) -> str:
    evidence = gate_view.evidence(gated, _tracks)
    return _comment([*gate_view.verdict(gated), *gate_view.judgement(gated), *evidence])


def _comment(blocks: Iterable[Block]) -> str:
    """Markdown that GitHub accepts as one comment, with each footnote once, at the end."""
    every = list(blocks)
    notes = {block.label: block for block in every if isinstance(block, Footnote)}
    return fitted([*(block for block in every if not isinstance(block, Footnote)), *notes.values()])


def _tracks(diff: Diff) -> Iterator[Block]:
    for name, track in diff.tracks.items():
        plain = diff_view.as_blocks(replace(diff, tracks={name: track}))
        if track.comparison:
            yield plain[0]
            yield from _effects(track, track.comparison, diff.vary)
        else:
            yield from _uncompared(track, plain)


def _summary(diff: Diff) -> str:
    outcomes = {name: _outcome(track) for name, track in diff.tracks.items()}
    parts = [
        phrase(tracks=listing(names))
        for outcome, phrase in words.SUMMARIES.items()
        if (names := [name for name in outcomes if outcomes[name] == outcome])
    ]
    return words.SEMICOLON().join(parts) or words.NO_RESULTS()


def _outcome(track: TrackDiff) -> str:
    """One regression, in any stratum, is the track's news."""
    if track.differs:
        return "refused"
    effects = [effect for effect in (track.comparison, track.setup) if effect]
    verdicts = {change.verdict for effect in effects for change in effect.changes.values()}
    if "regressed" in verdicts or any(map(_regressed_strata, effects)):
        return "regressed"
    if verdicts & {"higher", "lower"}:
        return "differs"
    return next((each for each in ("improved", "inconclusive", "unchanged") if each in verdicts), "alone")


def _uncompared(track: TrackDiff, plain: Sequence[Block]) -> Iterator[Block]:
    """What `diff` says, with footnotes in place of bare tags."""
    runs = {
        label(): side.result.run
        for label, side in ((diff_words.BASE, track.base), (diff_words.HEAD, track.head))
        if side and side.result.run
    }
    tags, table_header = {run.tag for run in runs.values()}, [METRIC(), diff_words.BASE(), diff_words.HEAD()]
    for block in plain:
        if runs and isinstance(block, Table) and list(block.header) == table_header:
            yield from _figures(runs)
        elif not (isinstance(block, Command) and block.command in tags):
            yield block


def _effects(track: TrackDiff, code: Comparison, vary: Sequence[str]) -> Iterator[Block]:
    base, head = diff_words.BASE(), diff_words.HEAD()
    if setup := track.setup:
        fields = ", ".join(setup.base.record.recipe.differences(setup.head.record.recipe))
        yield Text(words.OF_SETUP(fields=fields))
        yield from _comparison(setup, base, words.BRIDGE())
        yield Text(words.OF_CODE())
        base = words.BRIDGE()
    elif vary:
        yield Text(words.OF_VARIED(fields=", ".join(vary)))
    yield from _comparison(code, base, head, varied=bool(vary))


def _comparison(compared: Comparison, base: str, head: str, varied: bool = False) -> Iterator[Block]:
    yield from _figures({base: compared.base, head: compared.head}, compared)
    if places := _regressed_strata(compared):
        yield Text(words.STRATA_DOWN(places=listing(places, 10)), "bad")
    if rows := list(_strata(compared)):
        header = [STRATUM(), METRIC(), base, head, diff_words.CHANGE(), diff_words.VERDICT()]
        yield Fold(BY_STRATUM(), [Table(header, rows)])
    flips = compared.flips
    for title, cases, run in (
        (words.ONLY_BASE if varied else words.BROKE, flips.broke, compared.head),
        (words.ONLY_HEAD if varied else words.FIXED, flips.fixed, compared.base),
        (words.STILL_FAILING, flips.still_failing, compared.head),
    ):
        if cases:
            yield Fold(title(count=len(cases)), [_cases(cases, run.rows)])


def _cases(cases: Sequence[str], rows: Sequence[Row]) -> Table:
    """The cases, each with what failed in these rows."""
    strata = {row.case: row.stratum for row in rows}
    why = {row.case: row.failed or ERROR(kind=row.error) for row in rows if row.failed or row.error}
    lines = [[case, strata.get(case, ""), why.get(case, "")] for case in cases]
    return Table([words.CASE(), STRATUM(), words.WHY()], lines)


def _figures(runs: dict[str, Run], compared: Comparison | None = None) -> Iterator[Block]:
    columns = [_column(run) for run in runs.values()]
    rows = []
    for metric in dict.fromkeys(metric for column in reversed(columns) for metric in column):
        row = [Cell(metric), *(column[metric][0] if metric in column else Cell("") for column in columns)]
        if compared and (change := compared.changes.get(metric)):
            row += _change(change, compared.head.record.metrics[metric])
        elif compared:
            row += [Cell(diff_words.ONE_SIDE_ONLY()), Cell("")]
        rows.append(row)
    yield Table([METRIC(), *runs, *([diff_words.CHANGE(), diff_words.VERDICT()] if compared else [])], rows)
    yield from (note for column in columns for _, note in column.values())


def _column(run: Run) -> dict[str, tuple[Cell, Footnote]]:
    column = {}
    for metric, figure in figures_of(run).items():
        scale, text = run.record.metrics[metric], figures.footnote_text(run, metric, figure)
        note = Footnote(figures.footnote_label(run, metric), text, run.tag)
        column[metric] = Cell(gate_view.with_interval(figure, scale), note=note.label), note
    return column


def _strata(compared: Comparison) -> Iterator[list[Cell]]:
    """The strata that regressed come first, so that they outlast any shortening."""
    scales, runs = compared.head.record.metrics, (compared.base, compared.head)
    for name, changes in sorted(
        compared.strata.items(), key=lambda item: all(c.verdict != "regressed" for c in item[1].values())
    ):
        sides = [figures_of(run, run.strata.get(name, ())) for run in runs]
        for metric, change in changes.items():
            briefs = [Cell(figures.brief(side[metric], scales[metric])) for side in sides]
            yield [Cell(name), Cell(metric), *briefs, *_change(change, scales[metric])]


def _change(change: Change, scale: Scale) -> list[Cell]:
    verdict = Cell(figures.VERDICTS[change.verdict](), "bad" if change.verdict == "regressed" else "plain")
    return [Cell(figures.delta(change, scale)), verdict]


def _regressed_strata(compared: Comparison) -> list[str]:
    return [
        f"{name} ({metric})"
        for name, changes in compared.strata.items()
        for metric, change in changes.items()
        if change.verdict == "regressed"
    ]
