"""The audit's findings that a report need not raise, so that it passes `audit --strict` as written."""

from collections.abc import Callable

from evalcite.features.audit import silencing
from evalcite.features.diff.words import BASE, BRIDGE, CHANGE
from evalcite.features.report import words
from evalcite.features.report.report import Report
from evalcite.features.show.words import METRIC, STRATUM, VALUE
from evalcite.features.table.document import labels
from evalcite.output.blocks import Silence
from evalcite.output.citation import Citation
from evalcite.output.figures import VERDICTS


def stated(report: Report) -> Callable[[Citation], list[Silence]]:
    outdated = {
        run.id
        for track in report.tracks
        for run, fields in ((track.run, track.outdated), (track.base, track.base_outdated))
        if run and fields
    } | {track.setup.base.id for track in report.tracks if track.setup}
    return silencing.stated([claim for track in report.tracks for claim in track.figures.claims], outdated)


def homonyms(report: Report) -> list[Silence]:
    phrases = [METRIC, STRATUM, VALUE, BASE, words.HEAD, CHANGE, *VERDICTS.values()]
    ours = [*(phrase() for phrase in phrases), *report.vary, BRIDGE()]
    with_metrics = [*ours, *(metric for run in report.runs for metric in run.record.metrics)]
    headings = {
        "wrong-track": with_metrics,
        "wrong-model": with_metrics,
        "wrong-metric": [*ours, *(text for each in report.choices for text in labels(each.table))],
        "wrong-scope": ours,
    }
    return silencing.homonyms(report.runs, report.aliases, headings)
