"""The view of `show`."""

from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING

from evalcite.core.escape import shell
from evalcite.core.figure import Figure, usage_figures
from evalcite.core.language import COMMA, LABELLED
from evalcite.core.names import listing
from evalcite.core.run import Row, Run
from evalcite.core.scale import Scale
from evalcite.features.show import remarks, words
from evalcite.features.show.show import Shown, TrackFigures
from evalcite.features.status import view as status
from evalcite.features.status.words import STATES
from evalcite.output import figures, replicates
from evalcite.output.blocks import Block, Cell, Command, Fold, Footnote, Heading, Table, Text
from evalcite.output.failures import why_failed
from evalcite.output.lines import Strong
from evalcite.output.terminal import Terminal
from evalcite.vcs.tree import WORKSPACE

if TYPE_CHECKING:
    from evalcite.features.claims.model import Claim


def as_blocks(shown: Shown) -> list[Block]:
    blocks = [block for track in shown.tracks.values() for block in _track(track, shown)]
    for phrase, names in ((words.LACKING_GIVEN, shown.lacking_given), (words.TRACKS_NOT_RUN, shown.not_run)):
        blocks += [Text(""), Text(phrase(tracks=", ".join(names)), "dim")] if names else []
    blocks += status.cautions(track.result for track in shown.tracks.values())
    runs = [track.result.run for track in shown.tracks.values() if track.result.run]
    for warning in remarks.unrecorded(runs, shown.provenance):
        blocks += [Text(""), Text(warning, "warn")]
    return blocks


def footnotes(track: TrackFigures) -> list[Footnote]:
    if not (run := track.result.run):
        return []
    scope = ["given", track.given] if track.given else []
    return [
        Footnote(
            figures.footnote_label(run, metric, *scope),
            figures.footnote_text(run, metric, figure, given=track.given),
            run.tag,
        )
        for metric, figure in track.metrics.items()
    ]


def _track(track: TrackFigures, shown: Shown) -> Iterator[Block]:
    result, run = track.result, track.result.run
    is_import = run and run.record.is_imported and not run.record.pipeline and result.state == "fresh"
    state = words.IMPORTED() if is_import else STATES[result.state]()
    if run:
        yield Heading(words.HEADING(track=result.track, run=run.id, state=state))
    else:
        yield Heading(LABELLED(label=result.track, text=state))
    if not result.is_current:
        yield Text(status.reason(result), status.TONES[result.state])
        yield from status.refresh([result] if shown.side == WORKSPACE and not result.is_usable else [])
    if not run:
        return
    if track.case:
        from evalcite.features.cases.view import case_blocks, title

        yield from (Text(Strong(words.CASE(case=title(track.case)))), *case_blocks(track.case))
        if not track.given and track.failures is None:
            return
        yield Text("")
    yield from (Text(phrase(**fields), tone) for phrase, fields, tone in remarks.about_run(run))
    if track.given:
        yield Text((words.GIVEN if track.metrics else words.NONE_GIVEN)(metric=track.given), "warn")
    if track.metrics:
        yield from _metrics(track, run)
        yield from map(Text, replicates.spreads(track.metrics))
        yield from remarks.no_intervals(track.metrics.items())
        yield from _strata(track, run)
    corpus = [
        name
        for name, scale in run.record.metrics.items()
        if (scale.is_corpus or scale.is_amount) and name not in (track.given, *run.unmetered)
    ]
    if undefined := [name for name in corpus if name not in track.metrics]:
        yield Text(words.UNDEFINED(names=listing(undefined)), "warn")
    yield from map(Text, usage(run) if track.usage else ())
    if track.failures is not None:
        rows = [[_case_name(row, run), _why(row, run)] for row in track.failures]
        yield Fold(words.FAILED_CASES(count=len({row.case for row in track.failures})), [Table([], rows)])
        if track.failures and run.record.has_replies:
            side = f"{shown.side}:{result.track}"
            yield Command(
                words.TO_READ(), shell(["evalcite", "show", side, "--case", track.failures[0].case])
            )
    yield Text("")
    yield from footnotes(track)
    yield from map(_claim_note, track.claims)


def _metrics(track: TrackFigures, run: Run) -> list[Table]:
    """Claims are a further column, or a table of their own where that would squeeze our figures."""
    shown = columns(run, track.metrics.values(), always_errors=True)
    header = [words.METRIC(), *shown.values()]
    ours = {
        metric: [Cell(metric), *_cells(figure, run.record.metrics[metric], shown, note.label)]
        for (metric, figure), note in zip(track.metrics.items(), footnotes(track), strict=True)
    }
    if not track.claims:
        return [Table(header, list(ours.values()))]
    rows = []
    for metric, row in ours.items():
        first, *more = [_claimed(claim) for claim in track.claims if claim.metric == metric] or [Cell("")]
        rows += [[*row, first], *([*[Cell("")] * len(row), cell] for cell in more)]
    if _fits(whole := Table([*header, words.REFERENCE()], rows)):
        return [whole]
    theirs = [[Cell(claim.metric or ""), _claimed(claim)] for claim in track.claims]
    return [Table(header, list(ours.values())), Table([words.METRIC(), words.REFERENCE()], theirs)]


def _fits(table: Table) -> bool:
    return Terminal(width=80).render([table]).count("\n") == len(table.rows)


def _strata(track: TrackFigures, run: Run) -> Iterator[Block]:
    """A table to each metric, and errors only where there are some, leaves room for long names."""
    for metric, scale in run.record.metrics.items():
        found = {name: stratum[metric] for name, stratum in track.strata.items() if metric in stratum}
        shown = columns(run, found.values())
        rows = [[Cell(name), *_cells(figure, scale, shown)] for name, figure in found.items()]
        if rows:
            table = Table([words.STRATUM(), *shown.values()], rows)
            notes = remarks.no_intervals(found.items())
            if scale.is_corpus and (
                undefined := [name for name in _having(metric, track, run) if name not in found]
            ):
                notes.append(Text(words.UNDEFINED(names=listing(undefined)), "warn"))
            yield Fold(words.METRIC_BY_STRATUM(metric=metric), [table, *notes])


def _having(metric: str, track: TrackFigures, run: Run) -> list[str]:
    """The strata with a case to which the metric applies."""
    return [name for name in track.strata if any(metric in row.scores for row in run.strata[name])]


def columns(run: Run, found: Collection[Figure], *, always_errors: bool = False) -> dict[str, str]:
    """The headings of a table of these figures, by column. Reported ones get only those that they fill."""
    is_scored = not run.record.is_reported
    has_interval = is_scored or any(figure.low is not None for figure in found)
    has_count = is_scored or any(figure.n for figure in found)
    wanted = {
        "value": words.VALUE,
        "interval": has_interval and (words.INTERVAL if is_scored else words.SOURCE_INTERVAL),
        "count": has_count and words.CASES,
        "errors": is_scored and (always_errors or any(figure.errors for figure in found)) and words.ERRORS,
        "evidence": has_count and words.EVIDENCE,
    }
    return {column: phrase() for column, phrase in wanted.items() if callable(phrase)}


def _cells(figure: Figure, scale: Scale, shown: Iterable[str], note: str = "") -> list[Cell]:
    is_thin = figure.evidence == "insufficient"
    cells = {
        "value": Cell(figures.value(figure, scale), note=note),
        "interval": Cell(figures.interval(figure, scale)),
        "count": Cell(figures.count(figure)),
        "errors": Cell(str(figure.errors), "warn" if figure.errors else "plain"),
        "evidence": Cell(figures.EVIDENCE[figure.evidence](), "warn" if is_thin else "plain"),
    }
    return [cells[column] for column in shown]


def _claimed(claim: "Claim") -> Cell:
    doubts = remarks.about_claim(claim)
    aside = COMMA().join([*claim.essential, *doubts])
    text = f"{claim.value} ({aside})" if aside else claim.value
    return Cell(text, "warn" if doubts else "plain", _claim_note(claim).label)


def _claim_note(claim: "Claim") -> Footnote:
    from evalcite.features.claims.citation import cite_claim

    cited = cite_claim(claim)
    return Footnote(cited.label, cited.text, cited.tag)


def usage(run: Run) -> Iterator[str]:
    """What is not among its figures already."""
    spent = {name: figure for name, figure in usage_figures(run).items() if name not in run.record.metered}
    if "latency_p95" in spent and "latency" in run.record.usage:
        mean, p95 = (_duration(run.record.usage[name]["value"]) for name in ("latency", "latency_p95"))
        yield words.LATENCY(mean=mean, p95=p95, n=spent["latency_p95"].n)
    counts = [
        words.TOKENS[name](mean=spent[name].value, n=spent[name].n) for name in words.TOKENS if name in spent
    ]
    if counts:
        yield words.TOKEN_USE(counts=COMMA().join(counts))
    if resends := run.record.usage.get("resends"):
        yield words.RESENDS(total=int(resends["total"]))


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def _case_name(row: Row, run: Run) -> str:
    return words.REPEAT(case=row.case, repeat=row.repeat) if run.record.recipe.rows_per_case > 1 else row.case


def _why(row: Row, run: Run) -> str:
    metric = run.record.headline
    return why_failed(row) or f"{metric} = {figures.number(row.scores[metric], run.record.metrics[metric])}"
