"""The view of `show`."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from evalcite.compare.show import Shown, TrackFigures
from evalcite.core.figure import Figure
from evalcite.core.run import Row, Run
from evalcite.core.scale import Scale
from evalcite.render import status
from evalcite.render.blocks import Block, Cell, Fold, Footnote, Heading, Table, Text
from evalcite.store.tree import WORKSPACE
from evalcite.wording import figures
from evalcite.wording import show as words


def as_json(shown: Shown) -> dict[str, Any]:
    return {
        "tracks": {name: track_json(track) for name, track in shown.tracks.items()},
        "not_run": shown.not_run,
    }


def track_json(track: TrackFigures) -> dict[str, Any]:
    run = track.result.run
    found = status.result_json(track.result) | {
        "recipe": run and run.record.recipe.as_dict(),
        "labels": run and asdict(run.record.labels),
        "code": run and run.record.code,
        "origin": run and run.record.origin,
        "tag": run and run.tag,
        "metrics": figures_json(track.metrics),
        "strata": {name: figures_json(its) for name, its in track.strata.items()},
        "usage": figures_json(track.usage),
    }
    if track.given:
        found["given"] = track.given
    if track.failures is not None:
        keys = ("case", "repeat", "stratum", "error", "failed", "scores")
        found["cases"] = [{key: getattr(row, key) for key in keys} for row in track.failures]
    return found


def as_blocks(shown: Shown) -> list[Block]:
    blocks = [block for track in shown.tracks.values() for block in _track(track, shown.side == WORKSPACE)]
    for phrase, names in ((words.LACKING_GIVEN, shown.lacking_given), (words.TRACKS_NOT_RUN, shown.not_run)):
        blocks += [Text(""), Text(phrase(tracks=", ".join(names)), "dim")] if names else []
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


def figures_json(found: Mapping[str, Figure]) -> dict[str, Any]:
    keys = ("value", "low", "high", "n", "errors", "evidence")
    return {name: {key: getattr(figure, key) for key in keys} for name, figure in found.items()}


def _track(track: TrackFigures, in_workspace: bool) -> Iterator[Block]:
    result, run = track.result, track.result.run
    heading = words.HEADING if run else words.HEADING_WITHOUT_RUN
    yield Heading(heading(track=result.track, run=run and run.id, state=words.STATES[result.state]()))
    if result.state != "fresh":
        yield Text(status.reason(result), status.TONES[result.state])
        yield from status.refresh([result] if in_workspace and not result.is_usable else [])
    if not run:
        return
    if len(served := run.record.recipe.served_model) > 1:
        yield Text(words.SEVERAL_SERVED(models=", ".join(served)), "warn")
    if track.given:
        yield Text((words.GIVEN if track.metrics else words.NONE_GIVEN)(metric=track.given), "warn")
    if track.metrics:
        yield from _tables(track, run)
    yield from _usage(track.usage)
    if track.failures is not None:
        rows = [[_case_name(row, run), _why(row, run)] for row in track.failures]
        yield Fold(words.FAILED_CASES(count=len({row.case for row in track.failures})), [Table([], rows)])
    yield Text("")
    yield from footnotes(track)


def _tables(track: TrackFigures, run: Run) -> Iterator[Block]:
    scales = run.record.metrics
    columns = [
        phrase() for phrase in (words.VALUE, words.INTERVAL, words.CASES, words.ERRORS, words.EVIDENCE)
    ]
    rows = [
        [Cell(metric), *_cells(figure, scales[metric], note.label)]
        for (metric, figure), note in zip(track.metrics.items(), footnotes(track), strict=True)
    ]
    yield Table([words.METRIC(), *columns], rows)
    by_stratum = [
        [Cell(metric), Cell(name), *_cells(its[metric], scale)]
        for metric, scale in scales.items()
        for name, its in track.strata.items()
        if metric in its
    ]
    if by_stratum:
        yield Fold(words.BY_STRATUM(), [Table([words.METRIC(), words.STRATUM(), *columns], by_stratum)])


def _cells(figure: Figure, scale: Scale, note: str = "") -> list[Cell]:
    return [
        Cell(figures.value(figure, scale), note=note),
        Cell(figures.interval(figure, scale)),
        Cell(figures.count(figure)),
        Cell(str(figure.errors), "warn" if figure.errors else "plain"),
        Cell(figures.EVIDENCE[figure.evidence](), "warn" if figure.evidence == "insufficient" else "plain"),
    ]


def _usage(usage: Mapping[str, Figure]) -> Iterator[Block]:
    if {"latency", "latency_p95"} <= usage.keys():
        mean, p95 = (_duration(usage[name].value) for name in ("latency", "latency_p95"))
        yield Text(words.LATENCY(mean=mean, p95=p95, n=usage["latency"].n))
    counts = [
        words.TOKENS[name](mean=usage[name].value, n=usage[name].n) for name in words.TOKENS if name in usage
    ]
    if counts:
        yield Text(words.TOKEN_USE(counts=figures.COMMA().join(counts)))


def _duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def _case_name(row: Row, run: Run) -> str:
    return words.REPEAT(case=row.case, repeat=row.repeat) if run.record.recipe.repeats > 1 else row.case


def _why(row: Row, run: Run) -> str:
    metric = run.record.headline
    if row.error:
        return words.ERROR(kind=row.error)
    return row.failed or f"{metric} = {figures.number(row.scores[metric], run.record.metrics[metric])}"
