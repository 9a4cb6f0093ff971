"""Which tracks have a case, and where its replies are read."""

from collections.abc import Collection
from dataclasses import replace

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.core.run import Run
from evalcite.features.cases.casebook import Casebook
from evalcite.features.cases.near import unknown_case
from evalcite.features.show.show import Shown, TrackFigures
from evalcite.runs.sides import Side


def on_case(shown: Shown, side: Side, id_: str) -> Shown:
    """Only the tracks that have the case, each with it."""
    require_case(id_, shown.tracks.values())
    tracks = {
        name: replace(track, case=book.case(id_)) if (book := casebook(track, side)) else track
        for name, track in shown.tracks.items()
        if may_hold(track, id_)
    }
    return replace(shown, tracks=tracks, not_run=[])


def casebook(track: TrackFigures, *sides: Side) -> Casebook | None:
    run, workspace = _scored_run(track), sides[0].workspace
    return Casebook.of(run, workspace, *(side.tree for side in sides)) if run and workspace else None


def may_hold(track: TrackFigures, id_: str) -> bool:
    """Of an altered track nothing is known, and that is to be said."""
    run = _scored_run(track)
    return any(row.case == id_ for row in run.rows) if run else track.is_scored and track.state == "altered"


def require_case(id_: str, tracks: Collection[TrackFigures]) -> None:
    if any(may_hold(track, id_) for track in tracks):
        return
    if runs := list(filter(None, map(_scored_run, tracks))):
        raise unknown_case(id_, (row.case for run in runs for row in run.rows))
    for run in filter(None, (track.result.run for track in tracks)):
        run.require_cases("--case")
    raise InputError(
        worded(
            "no track has been run, so there are no replies. Run `evalcite run`.",
            "还没有轨道运行过，因此没有回复。请运行 `evalcite run`。",
        )
    )


def _scored_run(track: TrackFigures) -> Run | None:
    return run if (run := track.result.run) and not run.record.is_reported else None
