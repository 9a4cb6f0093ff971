"""A report as a document, which any writer can write."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from evalcite.core.run import Run
from evalcite.features.report import (
    cards,
    case_page,
    cases,
    choice_view,
    history,
    silences,
    styles,
    summary,
    tables,
    words,
)
from evalcite.features.report.report import Report, TrackReport
from evalcite.features.show.view import usage
from evalcite.features.show.words import METRIC_BY_STRATUM
from evalcite.output.blocks import Block, Caption, Document, Fold, Heading, Section, Text, Widget
from evalcite.output.lines import Name, fill

_TEMPLATES = Path(__file__).with_name("templates")


def document(report: Report, title: str | None = None) -> Document:
    tracks = [
        Section(
            fill(words.TRACK, track=Name(track.name)),
            [*summary.cautions(track), *(_track(track, track.run, report) if track.run else ())],
            f"track-{track.name}",
            "track",
        )
        for track in report.tracks
    ]
    reading = Section(words.READING(), summary.reading(report), "reading")
    return Document(
        title or summary.title(report),
        [
            Section(words.SUMMARY(), list(_summary(report)), "summary"),
            *map(choice_view.section, report.choices),
            *tracks,
            *[Widget(case_page.style)] * any(track.books for track in report.tracks),
            reading,
        ],
        subtitle=summary.origin(report),
        notes_title=words.NOTES(),
        style=styles.REPORT,
        script=_TEMPLATES / "cases.js",
        silences=silences.homonyms(report),
        silences_for=silences.stated(report),
    )


def _summary(report: Report) -> Iterator[Block]:
    if len(report.tracks) > 1:
        yield Text(words.APART(), "dim")
    yield Widget(partial(cards.draw, report), instead=list(cards.as_lists(report)))
    yield from summary.absentees(report)


def _track(track: TrackReport, run: Run, report: Report) -> Iterator[Block]:
    yield tables.metrics(track, run)
    yield Caption(
        fill(words.RUN if run.record.date else words.UNDATED_RUN, run=Name(run.id), date=run.record.date)
    )
    yield Widget(lambda html: html.markup(map(Caption, usage(run))))
    if track.diff:
        yield Heading(words.AGAINST())
        yield from tables.against_base(track, track.diff, report)
        yield from tables.of_setup(track.setup) if track.setup else ()
    for metric in run.record.metrics:
        if tables.by_stratum(track.figures, metric):
            title = Heading(fill(METRIC_BY_STRATUM, metric=Name(metric)))
            yield Fold(title, tables.strata(track, run, metric, report.vary), metric == run.record.headline)
    if len(track.history) > 1:
        yield Heading(words.HISTORY())
        yield Widget(lambda _: history.chart(track))
        yield tables.series(track)
    if not run.record.is_reported:
        yield Widget(partial(cases.draw, track, run))
