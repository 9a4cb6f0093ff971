"""Put the replies of both sides into a diff: those to one case, or to a few that broke."""

from dataclasses import replace

from evalcite.core.errors import Problems
from evalcite.features.cases.near import unknown_case
from evalcite.features.cases.word_diff import word_diff
from evalcite.features.diff.result import CaseDiff, Diff, TrackDiff, Wording
from evalcite.features.show.cases import casebook, may_hold, require_case
from evalcite.features.show.show import TrackFigures
from evalcite.project.suite.draft import read_draft
from evalcite.runs.sides import Side

_MOST_BROKEN = 3
"""Of each track."""


def check_before_aligning(base: Side, head: Side, id_: str) -> None:
    """Aligning may be paid for, so a mistyped id is found first. The head's suite may be ahead of its run."""
    runs = (result.run for side in (base, head) for result in side.results.values() if result.run)
    known = {row.case for run in runs for row in run.rows}
    if id_ in known or not head.tree:
        return
    problems = Problems()  # If the suite has any, aligning says so.
    with problems.caught():
        known |= {placed.case.id for placed in read_draft(head.tree, problems).cases}
    if known and id_ not in known and not problems:
        raise unknown_case(id_, sorted(known))


def on_case(found: Diff, id_: str) -> Diff:
    """Only the tracks that have the case. A refused one keeps its replies, and gets no word of change."""
    require_case(id_, [side for track in found.tracks.values() for side in _sides(track)])
    tracks = {
        name: _with_case(track, found, id_)
        for name, track in found.scored.items()
        if any(may_hold(side, id_) for side in _sides(track))
    }
    return replace(found, scored=tracks, plain={})


def with_broken(found: Diff) -> Diff:
    tracks = {
        name: replace(track, broken=_cases(track, found, (track.broke or [])[:_MOST_BROKEN]))
        for name, track in found.scored.items()
    }
    return replace(found, scored=tracks)


def _sides(track: TrackDiff) -> list[TrackFigures]:
    return [side for side in (track.base, track.head) if side]


def _with_case(track: TrackDiff, found: Diff, id_: str) -> TrackDiff:
    (case,) = _cases(track, found, [id_])
    base, head = (
        track.base and replace(track.base, case=case.base),
        track.head and replace(track.head, case=case.head),
    )
    return replace(track, base=base, head=head, case=case)


def _cases(track: TrackDiff, found: Diff, ids: list[str]) -> list[CaseDiff]:
    """An aligned base answered the head's cases, so its questions are found there."""
    old, new = found.sides
    books = [
        casebook(track.base, *([new, old] if track.aligned else [old])) if track.base else None,
        casebook(track.head, new) if track.head else None,
    ]
    flips = vars(track.comparison.flips) if track.comparison else {}
    cases = []
    for id_ in ids:
        base, head = (book.case(id_) if book and id_ in book else None for book in books)
        pairs = zip(base.scored, head.scored, strict=False) if base and head else ()
        words = [
            Wording(after.repeat, *word_diff(before.text, after.text))
            for before, after in pairs
            if before.text is not None and after.text is not None
        ]
        change = next((kind for kind, cases in flips.items() if id_ in cases), None)
        cases.append(CaseDiff(id_, change, words, base, head))
    return cases
