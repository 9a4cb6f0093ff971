"""What `diff` returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from evalcite.core.change import Change, Flips
from evalcite.core.fields import derive, derived, inline, internal, only_if, optional
from evalcite.core.figure import Figure
from evalcite.core.rule import Unshared
from evalcite.core.run import Run
from evalcite.features.diff.context import Context, Difference
from evalcite.features.diff.paired import Comparison
from evalcite.features.diff.remedy import Remedy
from evalcite.features.show.show import TrackFigures, track_figures
from evalcite.runs.sides import Side
from evalcite.runs.state import Result

if TYPE_CHECKING:
    from evalcite.features.cases.model import CaseReplies
    from evalcite.features.cases.word_diff import Span


@dataclass(frozen=True)
class Wording:
    """The two scored replies of one repeat, each cut into the parts that differ and those that do not."""

    repeat: int
    base: "Sequence[Span]"
    head: "Sequence[Span]"


@dataclass(frozen=True)
class CaseDiff:
    id: str
    change: str | None
    """`broke`, `fixed` or `still_failing`, if the track lists it so."""
    words: Sequence[Wording]
    base: "CaseReplies | None" = internal()
    head: "CaseReplies | None" = internal()


@dataclass(frozen=True)
class SharedCases:
    """What `--shared` compared, and what it left out."""

    n: int
    left_out: int
    added: Sequence[str]
    removed: Sequence[str]
    edited: Sequence[str]
    base: Mapping[str, Figure]
    head: Mapping[str, Figure]
    """Each side's figures on the shared cases."""


@dataclass(frozen=True, kw_only=True)
class TrackDiff:
    """A refused track has None for all that would compare its sides.

    The derived fields spell out `context`, `comparison` and `setup`.
    """

    comparable: bool = field(init=False)
    differs: Sequence[str] = ()
    base: TrackFigures | None
    head: TrackFigures | None
    """A side is None if the track is new or gone, which is no refusal."""
    environment: Sequence[Difference] = derived("_leads_with_context")
    artifacts: Sequence[Difference] = derived("_leads_with_context")
    upstream: Sequence[Difference] = derived("_leads_with_context")
    edited: Sequence[str] = derived("_leads_with_context")
    unedited_changes: Mapping[str, Change] | None = derived("_has_unedited")
    changes: Mapping[str, Change] | None = derived("comparable")
    strata: Mapping[str, Mapping[str, Change]] | None = derived("comparable")
    broke: list[str] | None = derived("comparable")
    fixed: list[str] | None = derived("comparable")
    still_failing: list[str] | None = derived("comparable")
    shared: SharedCases | None = derived("shared")
    """Only if cases were left out. `base` and `head` still hold the figures of the whole runs."""
    aligned: Sequence[str] | None = optional()
    """What aligning has overcome. `base` then holds the figures of the base's code under the head's setup."""
    setup_differs: list[str] | None = derived("setup")
    setup_base: TrackFigures | None = derived("setup")
    setup_changes: Mapping[str, Change] | None = derived("setup")
    setup_strata: Mapping[str, Mapping[str, Change]] | None = derived("setup")
    setup_broke: list[str] | None = derived("setup")
    setup_fixed: list[str] | None = derived("setup")
    setup_still_failing: list[str] | None = derived("setup")
    days_apart: int | None = optional()
    """Only if these are runs of a live track, and too far apart."""
    not_measured_again: bool = only_if("not_measured_again", default=False)
    """The same responses stand on both sides, though the system may differ. No change has an interval."""
    case: CaseDiff | None = optional()
    """The case that was asked for. `base.case` and `head.case` hold its replies."""
    _last_keys: Context | None = inline(init=False, default=None, repr=False)
    """The JSON of a plain DVC metrics file has the context at its end."""

    comparison: Comparison | None = internal(default=None)
    """Once aligned, the effect of the code: the base's code under the head's setup, against the head."""
    setup: Comparison | None = internal(default=None)
    """Once aligned, the effect of the setup, if it differs: the base's code under each side's setup."""
    recorded: Run | None = internal(default=None)
    """Once aligned, the run that the base itself holds."""
    unaligned: str = internal(default="")
    """Why aligning failed, if it was tried."""
    unshared: Unshared | None = internal(default=None)
    """Why no cases could be shared, if that was tried."""
    broken: Sequence[CaseDiff] = internal(default=())
    """The first few of `broke`, if a comment is to show their replies."""
    remedies: Sequence[Remedy] = internal(default=())
    context: Context = internal(default_factory=Context)

    def __post_init__(self) -> None:
        context = vars(self.context).copy()
        unedited = context.pop("unedited")
        derive(self, comparable=not self.differs, unedited_changes=unedited and unedited.changes, **context)
        if self.comparable:
            derive(self, **_spelled_out(self.comparison), _last_keys=self.context if self.is_plain else None)
        if self.comparison and (shared := self.comparison.shared):
            counts, left_out = (
                (len(shared.cases), shared.left_out),
                (shared.added, shared.removed, shared.edited),
            )
            base_figures, head_figures = self.comparison.figures()
            derive(self, shared=SharedCases(*counts, *left_out, base_figures, head_figures))
        if setup := self.setup:
            base = track_figures(Result(setup.base.record.labels.track, "fresh", setup.base))
            derive(self, setup_differs=setup.differing, setup_base=base, **_spelled_out(setup, "setup_"))

    @property
    def is_plain(self) -> bool:
        """Whether the track is a plain DVC metrics file."""
        return any(side and side.stage for side in (self.base, self.head))

    @property
    def runs(self) -> list[Run]:
        """Those that were compared, from the base's to the head's. The setup's effect makes them three."""
        if not self.comparison:
            return []
        return [*([self.setup.base] if self.setup else []), self.comparison.base, self.comparison.head]

    @property
    def background(self) -> tuple[TrackFigures | None, TrackFigures | None]:
        """The base and the head where no change is shown: each with the run that it holds itself."""
        if self.base and self.recorded:
            return track_figures(replace(self.base.result, run=self.recorded)), self.head
        return self.base, self.head

    @property
    def lags(self) -> bool:
        """Whether a stale run was compared, as that of a live track may be."""
        sides = (self.base, self.head) if self.comparison else ()
        return any(side and side.result.state == "stale" for side in sides)

    @property
    def is_one_run(self) -> bool:
        """Aligning found nothing that could differ, and ran nothing for the base."""
        return bool(self.aligned) and self.runs[0] is self.runs[-1]

    @property
    def unasked(self) -> Mapping[str, Any]:
        """The head's `origin.reused`, if its system may have changed unseen since those calls."""
        is_unseen = self.head and self.head.result.may_change_unseen
        return self.comparison.head.record.reused if self.comparison and is_unseen else {}

    @property
    def _leads_with_context(self) -> bool:
        return self.comparable and not self.is_plain

    @property
    def _has_unedited(self) -> bool:
        return self.unedited_changes is not None


@dataclass(frozen=True)
class Diff:
    tracks: Mapping[str, TrackDiff] = field(init=False)
    base: str = internal()
    head: str = internal()
    scored: Mapping[str, TrackDiff] = internal()
    """The tracks that have scores per case."""
    plain: Mapping[str, TrackDiff] = internal()
    """The plain DVC metrics files, by path."""
    vary: Sequence[str] = internal()
    named: tuple[str | None, str | None, str | None] = internal()
    """The tracks that were asked for: of the base, of the head, and of both."""
    base_commit: str | None = internal()
    sides: tuple[Side, Side] = internal()
    align: bool = internal(default=False)
    shared: bool = internal(default=False)

    def __post_init__(self) -> None:
        derive(self, tracks={**self.scored, **self.plain})

    @property
    def is_refused(self) -> bool:
        return any(track.differs for track in (*self.scored.values(), *self.plain.values()))

    def results_of(self, track: TrackDiff) -> list[tuple[str, Result]]:
        """The name and result of each side that has the track."""
        sides = (self.base, track.base), (self.head, track.head)
        return [(name, side.result) for name, side in sides if side]


def _spelled_out(compared: Comparison | None, prefix: str = "") -> dict[str, Any]:
    found = {"changes": {}, "strata": {}, **vars(Flips([], [], []))}
    if compared:
        found = {"changes": compared.changes, "strata": compared.strata, **vars(compared.flips)}
    return {prefix + key: value for key, value in found.items()}
