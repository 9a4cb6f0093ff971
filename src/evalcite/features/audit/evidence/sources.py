"""What a citation can rest on: a figure, a difference or a claim."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeAlias

from evalcite.core import usage
from evalcite.core.change import Change
from evalcite.core.figure import Figure
from evalcite.core.rule import obstacles, sharing
from evalcite.core.run import Run
from evalcite.core.scale import Scale
from evalcite.features.cite.subject import Subject
from evalcite.features.claims.model import Claim
from evalcite.project.params.gates import Direction
from evalcite.runs.plain.unstaged import is_of_a_file


@dataclass(frozen=True, eq=False)
class Measured:
    run: Run
    subject: Subject
    figure: Figure
    better: Direction | None = None
    """Which way a reported figure should move, if the project's gates declare it."""

    @classmethod
    def of(cls, run: Run, subject: Subject) -> Self:
        run = usage.reporting(run, [subject.metric])
        return cls(run, subject, subject.figure(run))

    @property
    def track(self) -> str:
        return self.run.record.labels.track

    @property
    def time(self) -> str:
        """What orders the versions of a system. An aligned run is of earlier code, whenever it was made."""
        return "" if self.run.record.aligned is not None else self.run.record.time

    @property
    def model(self) -> str:
        return self.run.record.tag_fields["m"]

    @property
    def scale(self) -> Scale:
        scale = self.run.record.metrics[self.subject.metric]
        return replace(scale, better=self.better) if self.better else scale

    def is_of(self, run: Run) -> bool:
        """Whether it is that run's. A run that is timed again keeps its digest, but not its speed."""
        is_retimed = (
            self.subject.metric in self.run.record.metered and self.run.record.spent != run.record.spent
        )
        return run.digest == self.run.digest and not is_retimed

    def counts(self, number: float) -> bool:
        """Whether a whole number may be its denominator or numerator. Any may, if there is no count."""
        figure = self.figure
        if figure.n is None:
            return True
        is_share = self.scale.is_reported and self.scale.may_be_rate(figure.value)
        return number in (figure.n, round(figure.value * figure.n) if is_share else figure.passed)

    def intervals(self) -> Iterator[tuple[float, float]]:
        """The bounds that a document may give: one pair, or none if the metric has no range."""
        return _bounds(self.figure)

    @cached_property
    def cases(self) -> frozenset[str]:
        """The cases in its denominator."""
        return frozenset(row.case for row in self.subject.rows(self.run) if self.subject.metric in row.scores)


@dataclass(frozen=True, eq=False)
class MeasuredChange:
    base: Measured
    head: Measured
    vary: Sequence[str] = ()

    @cached_property
    def obstacles(self) -> list[str]:
        """Two figures are on one dataset if each is over the cases that its run shares with the other's."""
        base, head = self.base.run, self.head.run
        scopes = self.base.subject.shared, self.head.subject.shared
        if all(shared and shared.is_between(base, head) for shared in scopes):
            return sharing(base, head, self.vary)[1]
        return [] if self._is_within_a_file else obstacles(base.record, head.record, self.vary)

    @property
    def _is_within_a_file(self) -> bool:
        """Two keys of one result file that were cited one at a time, so that each has a run of its own."""
        base, head = self.base.run, self.head.run
        if (
            not (is_of_a_file(base.record) and is_of_a_file(head.record))
            or self.base.track != self.head.track
        ):
            return False
        before, after = base.rows[0].scores, head.rows[0].scores
        return all(before[name] == after[name] for name in before.keys() & after.keys())

    @cached_property
    def paired(self) -> Change | None:
        """None unless both sides measure the same thing and may be compared."""
        subject = self.head.subject
        if self.obstacles or subject != self.base.subject or self.base.cases.isdisjoint(self.head.cases):
            return None
        return subject.change(self.base.run, self.head.run, varied=bool(self.vary))

    @cached_property
    def without_continuity(self) -> Change | None:
        """The change as release 0.1.0 printed it, whose interval had no continuity correction."""
        base, head = self.base.run, self.head.run
        return self.paired and self.head.subject.change(base, head, varied=bool(self.vary), continuity=0)

    def intervals(self) -> Iterator[tuple[float, float]]:
        """The bounds that a document may give, today's first. Documents in git cannot be migrated."""
        yield from _bounds(self.paired)
        yield from _bounds(self.without_continuity)

    @property
    def digests(self) -> frozenset[str]:
        return frozenset((self.base.run.digest, self.head.run.digest))

    @property
    def may_be_rate(self) -> bool:
        return self.head.scale.may_be_rate(self.base.figure.value, self.head.figure.value)

    @property
    def delta(self) -> float:
        return self.head.figure.value - self.base.figure.value

    @property
    def deltas(self) -> list[float]:
        """A judged change is corrected by itself, so it may not be the gap between the two figures."""
        return [self.delta, *([self.paired.delta] if self.paired and self.paired.judged else [])]

    @property
    def is_half_corrected(self) -> bool:
        """Whether labels correct either figure, but not the change between them."""
        sides = [side.figure.judged for side in (self.base, self.head)]
        is_raw = bool(self.paired and self.paired.judged and not self.paired.judged.corrected)
        return is_raw and any(judged and judged.corrected for judged in sides)


@dataclass(frozen=True, eq=False)
class Claimed:
    cited: Claim
    """As it stood when it was cited."""
    current: Claim


Source: TypeAlias = Measured | MeasuredChange | Claimed


def head_of(source: Measured | MeasuredChange) -> Measured:
    """The figure itself, or the one at which a difference ends."""
    return source.head if isinstance(source, MeasuredChange) else source


def sides_of(source: Source | None) -> list[Measured]:
    """The figure, or a difference's base and head."""
    if isinstance(source, MeasuredChange):
        return [source.base, source.head]
    return [source] if isinstance(source, Measured) else []


def _bounds(figure: Figure | Change | None) -> Iterator[tuple[float, float]]:
    if figure and figure.low is not None and figure.high is not None:
        yield figure.low, figure.high
