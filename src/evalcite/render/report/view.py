"""The view of `report`, which says what was written."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from evalcite.render.blocks import Block, Cell, Table, Text
from evalcite.render.report import summary
from evalcite.render.report.parts import plain
from evalcite.render.status import result_json
from evalcite.reports.keep import CITED
from evalcite.reports.report import Report
from evalcite.wording import report as words
from evalcite.wording.figures import COMMA


@dataclass(frozen=True)
class Written:
    report: Report
    file: str
    kept: Sequence[str] = ()
    """The folders into which cited runs were copied."""


def as_json(written: Written) -> dict[str, Any]:
    tracks = {
        track.name: result_json(track.figures.result)
        | {
            "baseline": track.has_baseline,
            "differs": track.diff.differs if track.diff else [],
            "outdated": track.outdated,
        }
        for track in written.report.tracks
    }
    return {"file": written.file, "tracks": tracks, "kept": written.kept}


def as_blocks(written: Written) -> list[Block]:
    marks = {
        track.name: [plain(badge.line) for badge in summary.badges(track) if badge.tone != "plain"]
        for track in written.report.tracks
    }
    return [
        Text(words.WRITTEN(file=written.file)),
        Table([], [[name, Cell(COMMA().join(its), "warn")] for name, its in marks.items() if its]),
        *([Text(words.KEPT(folder=CITED))] if written.kept else []),
    ]
