"""Write a report to a file, and say what was written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.core.fields import internal
from evalcite.core.language import COMMA
from evalcite.features.cite.keep import home_of, keep
from evalcite.features.report import summary, words
from evalcite.features.report.document import document
from evalcite.features.report.report import Report
from evalcite.features.status.status import TrackState, track_state
from evalcite.output import markdown
from evalcite.output.blocks import Block, Cell, Table, Text
from evalcite.output.formats import WRITERS
from evalcite.output.lines import as_text
from evalcite.vcs.tree import WorkTree


@dataclass(frozen=True, kw_only=True)
class WrittenTrack(TrackState):
    baseline: bool
    differs: Sequence[str]
    outdated: Sequence[str]


@dataclass(frozen=True)
class Written:
    file: str
    tracks: Mapping[str, WrittenTrack]
    kept: Sequence[str]
    """The folders into which cited runs were copied."""
    report: Report = internal()


def check_name(file: Path) -> None:
    if file.suffix.lower() not in WRITERS:
        raise InputError("the ending chooses the format. End the name in .md or .html.", str(file))


def write(report: Report, workspace: WorkTree, file: Path, title: str | None = None) -> Written:
    """The runs of a Markdown report are kept, since the audit will look for them."""
    writer = WRITERS[file.suffix.lower()]
    files.write(file, writer(document(report, title)))
    tracks = {
        track.name: WrittenTrack(
            **vars(track_state(track.figures.result)),
            baseline=track.has_baseline,
            differs=track.diff.differs if track.diff else [],
            outdated=track.outdated,
        )
        for track in report.tracks
    }
    kept = keep(workspace, report.runs) if writer is markdown.write else []
    return Written(str(file), tracks, kept, report)


def as_blocks(written: Written) -> list[Block]:
    rows: list[list[str | Cell]] = []
    for track in written.report.tracks:
        if warnings := [as_text(badge.text) for badge in summary.badges(track) if badge.tone != "plain"]:
            rows.append([track.name, Cell(COMMA().join(warnings), "warn")])
    kept = [Text(words.KEPT(folder=home_of(written.kept)))] if written.kept else []
    return [Text(words.WRITTEN(file=written.file)), Table([], rows), *kept]
