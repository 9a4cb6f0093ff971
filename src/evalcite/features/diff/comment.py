"""The pull request comment: the verdict, then figures with footnotes, with strata and cases folded."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from evalcite.core.figure import figures as figures_of
from evalcite.core.identity import short
from evalcite.core.language import SEMICOLON
from evalcite.core.names import listing
from evalcite.core.recipe import RULER
from evalcite.core.rule import varied as varied_between
from evalcite.core.run import Run
from evalcite.core.shared import Shared
from evalcite.features.diff import context_view as context
from evalcite.features.diff import differences, words
from evalcite.features.diff import view as diff_view
from evalcite.features.diff.comparison_view import change_cells, flipped, reasons
from evalcite.features.diff.paired import Comparison
from evalcite.features.diff.result import Diff, TrackDiff
from evalcite.features.show.remarks import no_intervals
from evalcite.features.show.words import METRIC, STRATUM
from evalcite.features.status import view as status
from evalcite.output import correction, figures, markdown
from evalcite.output.blocks import Block, Cell, Fold, Footnote, Heading, Table, Text, as_cell
from evalcite.output.citation import About
from evalcite.output.comment_size import fitted

_MOST_CITED = 60
"""Values of plain metrics files, of both sides together."""


def of_diff(diff: Diff) -> str:
    if any(track.case for track in diff.scored.values()):
        return markdown.render(diff_view.as_blocks(diff))
    return comment([Heading(words.COMMENT_TITLE(verdict=_summary(diff))), *track_blocks(diff)])


def comment(blocks: Iterable[Block]) -> str:
    """Markdown that GitHub accepts as one comment, with each footnote once, at the end."""
    notes: dict[str, Footnote] = {}

    def without_notes(some: Iterable[Block]) -> Iterator[Block]:
        for block in some:
            if isinstance(block, Footnote):
                notes[block.label] = block
            elif isinstance(block, Fold):
                yield replace(block, blocks=list(without_notes(block.blocks)))
            else:
                yield block

    body = list(without_notes(blocks))
    return fitted([*body, *notes.values()])


def track_blocks(diff: Diff) -> Iterator[Block]:
    for name, track in diff.scored.items():
        heading, *rest = diff_view.track_blocks(name, track, diff)
        yield heading
        if track.comparison and not track.not_measured_again:
            yield from context.as_blocks(track)
            yield from _cautions(track, track.comparison, diff)
            yield from _effects(track, track.comparison, diff)
            yield from _replies(track)
            yield from diff_view.to_read(name, track, diff)
        else:
            yield from _uncompared(track, rest)
    yield from _plain(diff)


def _replies(track: TrackDiff) -> Iterator[Block]:
    if track.broken:
        from evalcite.features.diff.case_view import excerpts

        yield from excerpts(track.broken, len(track.broke or ()))


def _summary(diff: Diff) -> str:
    outcomes = {name: _outcome(track) for name, track in diff.tracks.items()}
    parts = [
        phrase(tracks=listing(names))
        for outcome, phrase in words.SUMMARIES.items()
        if (names := [name for name in outcomes if outcomes[name] == outcome])
    ]
    compared = {name: track for name, track in diff.scored.items() if not track.not_measured_again}
    if lagging := [name for name, track in compared.items() if track.lags]:
        parts.append(words.LAGGING(tracks=listing(lagging)))
    summary = SEMICOLON().join(parts) or words.NO_RESULTS()
    return context.headline(summary, *diff.scored.values())


def _outcome(track: TrackDiff) -> str:
    """One regression, in any stratum, is the track's news."""
    if track.differs:
        return "refused"
    if track.not_measured_again:
        return "unmeasured"
    if track.is_plain and track.runs:
        return "unchanged" if track.runs[0].id == track.runs[1].id else "inconclusive"
    effects = [effect for effect in (track.comparison, track.setup) if effect]
    verdicts = {change.verdict for effect in effects for change in effect.changes.values()}
    if "regressed" in verdicts or any(effect.regressed_strata for effect in effects):
        return "regressed"
    if verdicts & {"higher", "lower"}:
        return "differs"
    return next((each for each in ("improved", "inconclusive", "unchanged") if each in verdicts), "alone")


def _uncompared(track: TrackDiff, blocks: Sequence[Block]) -> Iterator[Block]:
    """What `diff` says, with intervals and footnotes on its figures."""
    sides = dict(zip((words.BASE(), words.HEAD()), track.background, strict=True))
    runs = {label: side.result.run for label, side in sides.items() if side and side.result.run}
    for block in blocks:
        if runs and isinstance(block, Table) and list(block.header) == [METRIC(), *sides]:
            yield from _figures(runs)
        else:
            yield block


def _cautions(track: TrackDiff, compared: Comparison, diff: Diff) -> Iterator[Block]:
    if track.aligned:
        yield Text(words.ON_ONE_RULER(head=diff.head))
    if track.is_one_run:
        yield Text(words.ONE_RUN())
    if track.recorded:
        differing = track.recorded.record.recipe.differences(compared.head.record.recipe)
        fields = [field for field in differing if field in RULER]
        yield Table([], differences.rows(fields, track.recorded, compared.head))
    for side, result in diff.results_of(track):
        if result.state == "stale":
            yield Text(words.IN_SIDE(side=side, reason=status.reason(result)), "bad")
    if track.days_apart:
        yield Text(words.FAR_APART(days=track.days_apart), "bad")


def _effects(track: TrackDiff, code: Comparison, diff: Diff) -> Iterator[Block]:
    base, head = words.BASE(), words.HEAD()
    if setup := track.setup:
        fields = setup.differing
        yield Heading(words.OF_SETUP(fields=", ".join(fields), base=diff.base))
        yield Table([], differences.rows(fields, setup.base, setup.head))
        yield from _comparison(setup, base, words.BRIDGE())
        if code.base is code.head:
            yield Text(words.SAME_CODE())
            return
        yield Heading(words.OF_CODE_UNDER(head=diff.head))
        base = words.BRIDGE()
    yield Table([], differences.rows(code.differing, code.base, code.head))
    yield from _comparison(code, base, head, varied=bool(diff.vary) and not code.is_all_alike)


def _comparison(compared: Comparison, base: str, head: str, varied: bool = False) -> Iterator[Block]:
    yield from _figures({base: compared.base, head: compared.head}, compared)
    yield from no_intervals(compared.changes.items())
    yield from correction.of_changes(compared.changes, compared.head.record.metrics)
    if places := [f"{stratum} ({metric})" for stratum, metric in compared.regressed_strata]:
        yield Text(words.STRATA_DOWN(places=listing(places, 10)), "bad")
    if rows := list(_strata(compared)):
        table = Table([STRATUM(), METRIC(), base, head, words.CHANGE(), words.VERDICT()], rows)
        moved = (
            (f"{name} ({metric})", own[metric]) for name, own in compared.strata.items() for metric in own
        )
        blocks: list[Block] = [table, *no_intervals(moved)]
        # An experiment is never a bare ranking.
        yield from blocks if varied else [Fold(words.BY_STRATUM(), blocks)]
    for kind, title, cases in flipped(compared, varied):
        failing = compared.base if kind == "fixed" else compared.head
        rows_of_cases = reasons(cases, failing, private=True)
        yield Fold(title, [Table([words.CASE(), STRATUM(), words.WHY()], rows_of_cases)])


def _figures(runs: dict[str, Run], compared: Comparison | None = None) -> Iterator[Block]:
    columns = [_column(run, compared.shared if compared else None) for run in runs.values()]
    scales = {metric: scale for run in runs.values() for metric, scale in run.record.metrics.items()}
    rows, notes = [], [note for column in columns for _, note in column.values()]
    for metric in dict.fromkeys(metric for column in reversed(columns) for metric in column):
        row = [Cell(metric), *(column[metric][0] if metric in column else Cell("") for column in columns)]
        if compared:
            change, verdict = change_cells(compared.changes.get(metric), scales[metric])
            if metric in compared.changes:
                notes.append(_effect(compared, metric))
                change = Cell(change.text, note=notes[-1].label)
            row += [change, verdict]
        rows.append(row)
    yield Table([METRIC(), *runs, *([words.CHANGE(), words.VERDICT()] if compared else [])], rows)
    yield from notes


def _plain(diff: Diff) -> Iterator[Block]:
    """The metrics files, with a footnote on each value unless those would crowd out the rest."""
    blocks, tracks = list(diff_view.plain_blocks(diff)), diff.plain.values()
    if sum(len(side.metrics) for track in tracks for side in (track.base, track.head) if side) > _MOST_CITED:
        yield from blocks
        return
    notes: dict[About, Footnote] = {}
    for track in tracks:
        for run in filter(None, (result.run for _, result in diff.results_of(track))):
            notes |= {About((run.id,), metric): note for metric, (_, note) in _column(run, None).items()}
        if compared := track.comparison:
            ids = compared.base.id, compared.head.id
            notes |= {About(ids, metric): _effect(compared, metric) for metric in compared.changes}
    used = []

    def cited(cell: Cell) -> Cell:
        if not (cell.about and (note := notes.get(cell.about))):
            return cell
        used.append(note)
        return Cell(cell.text, note=note.label)

    for block in blocks:
        if isinstance(block, Table):
            yield Table(block.header, [[cited(as_cell(cell)) for cell in row] for row in block.rows])
        else:
            yield block
    yield from used


def _effect(compared: Comparison, metric: str) -> Footnote:
    """It says what was aligned and what was varied, without which the audit would not take the change."""
    base, head = compared.base, compared.head
    fields, replies = (
        varied_between(base.record, head.record),
        figures.moved_replies(*(side[metric] for side in compared.figures())),
    )
    change, shared = compared.changes[metric], compared.shared
    text = figures.change_text(
        base, head, metric, change, stratum=None, varied=fields, replies=replies, shared=shared
    )
    scope = [*["shared"] * bool(shared), "since", short(base.digest)]
    return Footnote(figures.footnote_label(head, metric, *scope), text, head.tag)


def _column(run: Run, shared: Shared | None) -> dict[str, tuple[Cell, Footnote]]:
    column, scope = {}, figures.shared_scope(run, shared)
    for metric, figure in figures_of(shared.part_of(run) if shared else run).items():
        scale, text = run.record.metrics[metric], figures.footnote_text(run, metric, figure, shared=shared)
        note = Footnote(figures.footnote_label(run, metric, *scope), text, run.tag)
        column[metric] = Cell(figures.with_interval(figure, scale), note=note.label), note
    return column


def _strata(compared: Comparison) -> Iterator[list[Cell]]:
    """The strata that regressed come first, so that they outlast any shortening."""
    scales, regressed = compared.head.record.metrics, dict(compared.regressed_strata)
    for name, changes in sorted(compared.strata.items(), key=lambda item: item[0] not in regressed):
        sides = compared.figures(name)
        for metric, change in changes.items():
            briefs = [Cell(figures.brief(side[metric], scales[metric])) for side in sides]
            yield [Cell(name), Cell(metric), *briefs, *change_cells(change, scales[metric])]
