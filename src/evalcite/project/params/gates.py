"""The `gates` section of params.yaml. It needs no suite, so imported runs can be gated too."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from evalcite.core import usage
from evalcite.core.errors import InputError, Place, Problems
from evalcite.core.fields import internal, only_if, optional
from evalcite.core.language import Phrase, worded
from evalcite.core.numbers import as_written, is_number
from evalcite.core.scale import Scale
from evalcite.files.yaml12 import Map
from evalcite.project.layout import PARAMS
from evalcite.project.params import matrix, params_document
from evalcite.vcs.tree import Tree

Kind = Literal["margin", "min", "max", "no_new_failures"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Direction = Literal["higher", "lower"]

NO_CLAIMS = Phrase(
    "a gate cannot read a claim, which is somebody else's number and may move. "
    "Gate one of the track's own metrics on a number, and use `evalcite reconcile` for the claim.",
    "门禁不能读取声明：那是他人的数字，随时可能变化。请为轨道自己的指标设置数值门禁，声明则交给 `evalcite "
    "reconcile`。",
)
_EXAMPLE = "`- {metric: pass, margin: 0.02}`"


@dataclass(frozen=True)
class Gate:
    """One check on one metric. An entry that gives both `min` and `margin` is two gates."""

    track: str
    metric: str
    stratum: str | None
    kind: Kind
    threshold: float | None
    """None for `no_new_failures`."""
    better: Direction | None = optional()
    """Which way a reported figure should move. Without it, a margin on one holds both ways."""
    uncorrected: bool = only_if("uncorrected", default=False)
    """It holds a judged metric to the judge's word alone, where no labels correct that."""
    place: Place = internal(default=Place(PARAMS))

    @property
    def is_paired(self) -> bool:
        return self.kind in ("margin", "no_new_failures")

    def is_like(self, other: "Gate") -> bool:
        """The same check, whatever its threshold, its direction and its trust in a judge."""
        return (
            replace(self, threshold=other.threshold, better=other.better, uncorrected=other.uncorrected)
            == other
        )

    def covers(self, other: "Gate") -> bool:
        """Whether this fails all that the other does."""
        ours, theirs = self.threshold or 0, other.threshold or 0
        is_as_tight = ours >= theirs if self.kind == "min" else ours <= theirs
        is_as_tight &= self.uncorrected or not other.uncorrected
        return self.is_like(other) and is_as_tight and self.better in (None, other.better)


def read_gates(tree: Tree, problems: Problems) -> list[Gate]:
    """The tree's well-formed gates, each once. The faults of the others are added to `problems`.

    Those under the name of a matrix hold for each of its tracks.
    """
    gates: list[Gate] = []
    with problems.caught():
        document = params_document(tree)
        section = document.section("gates", problems)
        made = matrix.members(document)
        for name in section:
            for entry, place in section.entries(name) if section[name] != {} else ():
                with problems.caught(place):
                    own = _gates(name, entry, problems)
                    each = [replace(gate, track=track) for track in made.get(name, [name]) for gate in own]
                    gates += _agreeing(each, gates)
    return list(dict.fromkeys(gates))


def interval_checks(gates: Iterable[Gate], scales: Mapping[str, Scale]) -> int:
    """K: how many of a track's gates read an interval, and so share its 5%. At least 1."""
    ranged = {name for name, scale in scales.items() if scale.has_interval}
    readers = (gate for gate in gates if gate.kind != "no_new_failures")
    unlisted = usage.SCALES.keys() - scales.keys()  # A floor or a ceiling holds these by value.
    return sum(gate.metric in ranged or (gate.is_paired and gate.metric in unlisted) for gate in readers) or 1


def _gates(track: str, entry: Any, problems: Problems) -> list[Gate]:
    if not isinstance(entry, Map):
        raise InputError(
            worded(f"a gate must be a mapping, such as {_EXAMPLE}.", f"门禁必须是映射，如 {_EXAMPLE}。")
        )
    if "claim" in entry or any(str(value).startswith(("claim:", "{'claim'")) for value in entry.values()):
        raise InputError(worded(*NO_CLAIMS))
    known = ("metric", "stratum", "better", "uncorrected", *KINDS)
    entry.check_keys(known, problems)
    if not entry.keys() <= set(known):
        return []
    metric = _name(entry, "metric")
    stratum = None if entry.get("stratum") is None else _name(entry, "stratum")
    if not (kinds := [kind for kind in KINDS if kind in entry]):
        raise InputError(
            worded(
                f"the gate on `{metric}` checks nothing. Give it one of: {', '.join(KINDS)}.",
                f"`{metric}` 的门禁没有检查任何内容。请给出以下之一：{', '.join(KINDS)}。",
            )
        )
    if (better := entry.get("better")) not in (None, *get_args(Direction)):
        raise InputError(
            worded("`better` must be `higher` or `lower`.", "`better` 必须是 `higher` 或 `lower`。")
        )
    if not isinstance(uncorrected := entry.get("uncorrected", False), bool):
        raise InputError(
            worded("`uncorrected` must be `true` or `false`.", "`uncorrected` 必须是 `true` 或 `false`。")
        )
    return [
        Gate(track, metric, stratum, kind, _threshold(kind, entry[kind]), better, uncorrected, entry.start)
        for kind in kinds
        if not (kind == "no_new_failures" and entry[kind] is False)
    ]


def _agreeing(new: list[Gate], earlier: list[Gate]) -> list[Gate]:
    for gate in new:
        said = {other.better for other in earlier if (other.track, other.metric) == (gate.track, gate.metric)}
        if gate.better and said - {None, gate.better}:
            raise InputError(
                worded(
                    f"another gate on `{gate.metric}` has the opposite `better`. Correct one.",
                    f"`{gate.metric}` 的另一个门禁的 `better` 与此相反。请改正其中一个。",
                )
            )
    return new


def _name(entry: Map, key: str) -> str:
    if not (name := (as_written(entry.get(key)) or "").strip()):
        raise InputError(
            worded(
                f"a gate's `{key}` must be one name, as in {_EXAMPLE}.",
                f"门禁的 `{key}` 必须是单个名称，如 {_EXAMPLE}。",
            )
        )
    return name


def _threshold(kind: Kind, value: Any) -> float | None:
    if kind == "no_new_failures":
        if value is not True:
            raise InputError(
                worded(
                    "`no_new_failures` must be `true` or `false`.",
                    "`no_new_failures` 必须是 `true` 或 `false`。",
                )
            )
        return None
    if not is_number(value) or not math.isfinite(value):
        raise InputError(
            worded(
                f'`{kind}` must be a number in the metric\'s own units: 0.02, not 2% or "0.02".',
                f'`{kind}` 必须是以指标自身单位计的数字：应写 0.02，而不是 2% 或 "0.02"。',
            )
        )
    if kind == "margin" and value < 0:
        raise InputError(
            worded(
                "`margin` is how much worse the metric may get, so it cannot be below 0.",
                "`margin` 是指标允许变差的幅度，不能小于 0。",
            )
        )
    return float(value)
