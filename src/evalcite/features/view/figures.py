"""The tracks of a side, and the figures of one."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from evalcite.core.run import Run
from evalcite.features.cite.citation import cite_measured
from evalcite.features.cite.subject import Subject
from evalcite.features.report import summary, tables
from evalcite.features.report.report import TrackReport
from evalcite.features.report.words import APART, EVIDENCE, RUN, UNDATED_RUN
from evalcite.features.show import remarks
from evalcite.features.show.references import with_references
from evalcite.features.show.show import TrackFigures, show
from evalcite.features.show.view import usage
from evalcite.features.show.words import METRIC_BY_STRATUM
from evalcite.features.status import view as status
from evalcite.features.view import words
from evalcite.features.view.address import Address
from evalcite.features.view.page import Page
from evalcite.features.view.reader import Reader
from evalcite.output import figures, replicates
from evalcite.output.blocks import Block, Caption, Caution, Fold, Heading, Text
from evalcite.output.html.strips import Strips
from evalcite.output.lines import Name, fill
from evalcite.runs.state import Result
from evalcite.vcs.tree import WORKSPACE


def tracks_page(reader: Reader, at: Address) -> Page:
    shown = show(side := reader.side(at.side))
    reader.watch(shown.tracks.keys() - side.results.keys())
    cards = [_card(_alone(name, track), at) for name, track in shown.tracks.items()]
    apart = APART() if len(cards) > 1 else ""
    return Page(words.TRACKS(), "tracks", {"cards": cards, "not_run": shown.not_run, "apart": apart})


def figures_page(reader: Reader, at: Address) -> Page:
    side, result = head = reader.head(at)
    name = result.track
    shown = with_references(show(replace(side, results={name: result}, track=name)), reader.tree)
    if name not in shown.tracks:
        blocks: list[Block] = [Caution(status.reason(result), "warn"), *_refresh(result, at)]
        return Page(name, "figures", {"blocks": blocks, "recipe": {}}, head)
    track, run = _alone(name, shown.tracks[name]), result.run
    blocks = [*summary.cautions(track), *_refresh(result, at), *(_tables(track, run) if run else ())]
    blocks += [
        Text(warning, "warn") for warning in remarks.unrecorded([run] if run else [], shown.provenance)
    ]
    return Page(name, "figures", {"blocks": blocks, "recipe": summary.recipe(run) if run else {}}, head)


def _alone(name: str, found: TrackFigures) -> TrackReport:
    return TrackReport(name, found, diff=None, history=(), outdated=(), base_outdated=())


def _refresh(result: Result, at: Address) -> list[Block]:
    return status.refresh([result] if at.side == WORKSPACE and not result.is_current else [])


def _card(track: TrackReport, at: Address) -> dict[str, Any]:
    result = track.figures.result
    card = {
        "name": track.name,
        "at": at.alone("figures", track=track.name),
        "badges": summary.own_badges(track),
        "remarks": [] if result.is_current else [Text(status.reason(result), "dim"), *_refresh(result, at)],
    }
    if not (lead := summary.headline(track)):
        return card
    run, metric, figure = lead
    scale = run.record.metrics[metric]
    evidence = Text(EVIDENCE(evidence=figures.EVIDENCE[figure.evidence]()), tables.evidence_tone(figure))
    return card | {
        "metric": metric,
        "value": cite_measured(run, Subject(metric), figure),
        "strip": Strips.covering([figure], scale).strip(figure) if scale.range else "",
        "details": summary.details(figure, scale),
        "badges": [*[evidence] * bool(figure.n), *summary.own_badges(track)],
        "doubts": [Text(phrase(**fields), tone) for phrase, fields, tone in remarks.about_making(run)],
        "record": run.record,
    }


def _tables(track: TrackReport, run: Run) -> Iterator[Block]:
    yield tables.metrics(track, run)
    yield Caption(fill(RUN if run.record.date else UNDATED_RUN, run=Name(run.id), date=run.record.date))
    yield from map(Caption, [*usage(run), *replicates.spreads(track.figures.metrics)])
    yield from remarks.no_intervals(track.figures.metrics.items())
    for metric in run.record.metrics:
        if found := tables.by_stratum(track.figures, metric):
            blocks = [*tables.strata(track, run, metric, ()), *remarks.no_intervals(found.items())]
            yield Fold(
                Heading(fill(METRIC_BY_STRATUM, metric=Name(metric))), blocks, metric == run.record.headline
            )
