"""A blame as an ordinary run, with a case for each check."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from evalcite.core import naming
from evalcite.core.errors import InputError
from evalcite.core.identity import digest
from evalcite.core.language import worded
from evalcite.core.run import PASS, Run
from evalcite.features.blame.history import History
from evalcite.features.blame.walk import Blame
from evalcite.importers.batch import Batch, Item, Measure
from evalcite.importers.build import build_run
from evalcite.importers.provenance import Provenance
from evalcite.importers.publishing import current
from evalcite.project.params.read import read_params
from evalcite.vcs.tree import WorkTree

ON_BASE, EVER, REQUESTED = "passed_on_base", "ever_passed", "requested"
_FORMAT = "blame"


@dataclass(frozen=True)
class Saving:
    track: str
    flags: Mapping[str, str | None]
    """The model, prompt, dataset and seed, as far as the user gave them."""


def check_track(workspace: WorkTree, name: str) -> None:
    """Refuse a name before the checks are run, and not after."""
    earlier = current(workspace, naming.track_name(name))
    is_native = name.casefold() in map(str.casefold, read_params(workspace).tracks)
    if is_native or (earlier and earlier.record.origin.get("format") != _FORMAT):
        raise InputError(
            worded(
                f"track `{name}` holds other results, which would be lost. Give --save another name.",
                f"轨道 `{name}` 中已有其他结果，继续会使其丢失。请为 --save 另取一个名称。",
            )
        )


def as_run(blame: Blame, known: Batch, provenance: Provenance, track: str) -> Run:
    span, request = blame.span, blame.requested
    source = {"from": _FORMAT}
    metrics = {
        PASS: Measure({**source, **known.conditions}),
        ON_BASE: Measure(source | {"base": span.base.id}),
        EVER: Measure(source | {"base": span.base.id}),
    }
    wanted = set(request.checks) - set(request.prove_nothing) if request else None
    if request:
        metrics[REQUESTED] = Measure(source | {"checks": digest(request.checks)})
    items = [_item(check, history, wanted) for check, history in blame.checks.items()]
    conditions = {**known.conditions, "commits": f"{span.base.short}..{span.head.short}"}
    if flaky := blame.counts["flaky"]:
        conditions["flaky"] = flaky
    if unknown := blame.unknown_on_base:
        conditions["not_run_on_base"] = unknown
    batch = replace(known, items=items, metrics=metrics, conditions=conditions)
    return build_run(
        batch, provenance, track, {"format": _FORMAT, "base": span.base.id, "head": span.head.id}
    )


def _item(check: str, history: History, wanted: set[str] | None) -> Item:
    """Scores are those of the first try: only failures are rerun, so counting reruns would flatter."""
    results = [step.result for step in history.steps if not step.result.is_absent]
    is_wanted = wanted is not None and check in wanted
    if not is_wanted and all(result.outcome == "skipped" for result in results):
        return Item(check, {})
    passes = history.head == "passed"
    scores = {PASS: passes, ON_BASE: history.base == "passed", EVER: any(r.passed for r in results)}
    scores |= {} if wanted is None else {REQUESTED: is_wanted}
    # English: stored in runs.
    why = " by ".join(
        [history.status, *(step.commit.short for step in history.flips if step.commit.id == history.commit)]
    )
    return Item(
        check,
        {name: float(score) for name, score in scores.items()},
        stratum=results[-1].stratum,
        group=results[-1].group,
        failed="" if passes else f"{why}: {history.head}",
        content=results[-1].content,
    )
