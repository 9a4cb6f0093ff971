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
from evalcite.output import formats
from evalcite.output.blocks import Block, Cell, Table, Text
from evalcite.output.lines import as_text
from evalcite.vcs.tree import WorkTree

_ENDINGS = (".md", ".markdown", ".html", ".htm", ".tex", ".docx")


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


def check_name(file: Path, fragment: bool = False, replies: bool = False) -> None:
    formats.check_name(file, fragment=fragment, endings=_ENDINGS)
    if replies and file.suffix.lower() not in (".html", ".htm"):
        raise InputError(words.REPLIES_NEED_HTML(), str(file))


def write(
    report: Report, workspace: WorkTree, file: Path, title: str | None = None, fragment: bool = False
) -> Written:
    """The runs are kept if the audit will look for them."""
    files.write(file, formats.render(document(report, title), file, fragment=fragment))
    tracks = {
        track.name: WrittenTrack(
            **vars(track_state(track.figures.result)),
            baseline=track.has_baseline,
            differs=track.diff.differs if track.diff else [],
            outdated=track.outdated,
        )
        for track in report.tracks
    }
    kept = keep(workspace, report.runs) if file.suffix.lower() in formats.AUDITED else []
    return Written(str(file), tracks, kept, report)


def as_blocks(written: Written) -> list[Block]:
    rows: list[list[str | Cell]] = []
    for track in written.report.tracks:
        if warnings := [as_text(badge.text) for badge in summary.badges(track) if badge.tone != "plain"]:
            rows.append([track.name, Cell(COMMA().join(warnings), "warn")])
    kept = [Text(words.KEPT(folder=home_of(written.kept)))] if written.kept else []
    private = [Text(words.HOLDS_REPLIES(), "warn")] * any(track.books for track in written.report.tracks)
    return [Text(words.WRITTEN(file=written.file)), Table([], rows), *kept, *private]
