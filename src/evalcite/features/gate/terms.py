"""The terms that a change is held to: the base's gates as well as its own, and how it would weaken them."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from evalcite.core.errors import Problems
from evalcite.core.judges import judge_of
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.features.gate.direction import directed
from evalcite.features.gate.shape import Shape, result_on, shape_of
from evalcite.project.params.gates import NO_CLAIMS, Gate, interval_checks, read_gates
from evalcite.runs.sides import Side
from evalcite.stats.intervals import ALPHA

log = logging.getLogger(__name__)

Loss = Literal["track_gone", "metric_gone", "stratum_gone", "rescaled"]
How = (
    Literal[
        "deleted", "loosened", "redirected", "monitored", "made_live", "redefined", "cases_left", "regrouped"
    ]
    | Loss
)


@dataclass(frozen=True)
class Term:
    """A gate as it is to be applied."""

    gate: Gate
    alpha: float
    inherited: bool = False
    """The base has this check, so the change has no say in its level, its cases or their groups."""
    lost: Loss | None = None
    """The change took away what the gate reads."""


@dataclass(frozen=True)
class Loosening:
    track: str
    how: How
    gate: Gate | None = None
    """As the base has it."""
    now: float | None = None
    """The looser threshold."""
    cases: Sequence[str] = ()


class Terms:
    """One track's, from the base's gates (`old`) and the workspace's (`new`)."""

    def __init__(
        self, track: str, base: Side, head: Side, old: list[Gate], new: list[Gate], accept: bool
    ) -> None:
        self.track, self.base, self.head = track, base, head
        self.written, self.accept = new, accept
        self.before, self.after = shape_of(base, track), shape_of(head, track)
        was, now = (shape.scales if shape else {} for shape in (self.before, self.after))
        self.new = directed(new, {**was, **now})
        # A gate that was already wrong in the base never held anything, and mending it loosens nothing.
        sound = [gate for gate in old if not (self.before and self.before.fault(gate))]
        self.old = directed(sound, {**now, **was})
        known = self.before or self.after
        self.old_checks = interval_checks(self.old, known.scales if known else {})
        self.new_checks = interval_checks(new, now)
        self.applied = list(self._applied())
        self.loosened = list(dict.fromkeys(self._loosened()))

    def check(self, problems: Problems) -> None:
        for gate in self.written:
            is_lost = self.before and self._is_inherited(gate) and self._loss(gate)
            if (self.accept or not is_lost) and (fault := self._fault(gate)):
                problems.add(fault, gate.place)

    def needs_labels(self, term: Term) -> bool:
        """Whether a judge's word alone leaves the gate unread. Handing a metric to a judge lifts no gate."""
        shapes = [self.after, self.before] if term.inherited and self.before else [self.after]
        metric = term.gate.metric
        is_judged = all(shape and judge_of(shape.scoring.get(metric, {})) for shape in shapes)
        return is_judged and not term.gate.uncorrected

    def _applied(self) -> Iterator[Term]:
        if self.accept:
            yield from (Term(gate, ALPHA / self.new_checks) for gate in self.new)
            return
        restored = self._weakened()
        kept = [gate for gate in self.new if not any(strict.covers(gate) for strict in restored)]
        for gate in [*restored, *kept]:
            if self._is_inherited(gate):
                yield Term(gate, ALPHA / self.old_checks, True, self._loss(gate))
            else:
                yield Term(gate, ALPHA / self.new_checks)

    def _loosened(self) -> Iterator[Loosening]:
        if not self.old:
            return
        for gate in self._weakened():
            if looser := next((other for other in self.new if other.is_like(gate)), None):
                if looser.better not in (None, gate.better):
                    yield Loosening(self.track, "redirected", gate)
                if gate.uncorrected and not looser.uncorrected:
                    yield Loosening(self.track, "monitored", gate)
                if not replace(looser, better=gate.better, uncorrected=gate.uncorrected).covers(gate):
                    yield Loosening(self.track, "loosened", gate, looser.threshold)
            else:
                yield Loosening(self.track, "deleted", gate)
        for gate in self.old:
            if loss := self._loss(gate):
                yield Loosening(self.track, loss, None if loss == "track_gone" else gate)
            elif self.before and self.after:
                yield from self._suite_edits(gate, self.before, self.after)
        was, now = (side.results.get(self.track) for side in (self.base, self.head))
        if was and now and now.live and not was.live:
            yield Loosening(self.track, "made_live")

    def _suite_edits(self, gate: Gate, before: Shape, after: Shape) -> Iterator[Loosening]:
        if before.redefines(gate.metric, after):
            yield Loosening(self.track, "redefined", gate)
        members = set() if before.is_reported else before.members(gate.stratum)
        if left := members - after.members(gate.stratum):
            yield Loosening(self.track, "cases_left", gate, cases=tuple(sorted(left)))
        moved = [case for case in members - left if before.cases[case].group != after.cases[case].group]
        if moved and gate.kind == "margin":
            yield Loosening(self.track, "regrouped", gate, cases=tuple(sorted(moved)))

    def _weakened(self) -> list[Gate]:
        return [gate for gate in self.old if not any(other.covers(gate) for other in self.new)]

    def _is_inherited(self, gate: Gate) -> bool:
        return any(gate.is_like(other) for other in self.old)

    def _loss(self, gate: Gate) -> Loss | None:
        if not result_on(self.head, self.track):
            return "track_gone"
        if not (after := self.after):
            return None
        if gate.metric not in after.scales and gate.metric not in after.usage:
            return "metric_gone"
        was, now = self.before and self.before.scales.get(gate.metric), after.scales.get(gate.metric)
        if was and (not now or was.definition() != now.definition()):
            return "rescaled"
        if gate.stratum and not after.members(gate.stratum):
            return "stratum_gone"
        return "metric_gone" if gate in self.old and after.fault(gate) else None

    def _fault(self, gate: Gate) -> str | None:
        if not result_on(self.head, self.track):
            advice = suggestion(self.track, [*self.head.results, *self.head.plain])
            return worded(
                f"there is no track `{self.track}` to gate, in params.yaml or among the results. {advice}",
                f"params.yaml 和结果中都没有可设门禁的轨道 `{self.track}`。{advice}",
            )
        fault = self.after.fault(gate) if self.after else None
        return worded(*NO_CLAIMS) if fault and self._is_claim(gate.metric) else fault

    def _is_claim(self, name: str) -> bool:
        paths = self.head.tree.files("claims") if self.head.tree else []
        return any(path.split("/")[1:2] == [name] for path in paths)


def terms_by_track(base: Side, head: Side, accept: bool) -> dict[str, Terms]:
    """With `accept`, the workspace's gates alone apply. A fault in one of them raises."""
    problems, at_base = Problems(), Problems()
    ours = read_gates(head.tree, problems) if head.tree else []
    theirs = read_gates(base.tree, at_base) if base.tree else []
    if at_base:
        log.warning(
            worded("%s has gates that cannot be read. Those are left out.", "%s 中有门禁无法读取，已略过。"),
            base.name,
        )
    found = {}
    for track in dict.fromkeys(gate.track for gate in [*ours, *theirs]):
        old, new = ([gate for gate in gates if gate.track == track] for gates in (theirs, ours))
        found[track] = Terms(track, base, head, old, new, accept)
        found[track].check(problems)
    problems.raise_any()
    return found
