"""The plan of a workspace's track, given what its last run was seen to use.

Suppose that a first run opens data/faq.json, which `code` does not cover. The plan is then another than the
one in plan.json, which DVC has already recorded, and a new plan.json would make it call the system again.
So the run remembers the plan that was *announced*, and plan.json keeps that for as long as the run holds.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from evalcite.core import pass_k, usage
from evalcite.core.identity import digest
from evalcite.core.inputs import Inputs
from evalcite.core.language import worded
from evalcite.execution.journal import journal_folder, written_so_far
from evalcite.execution.plan import Plan, make_plan
from evalcite.execution.responses import stored_header
from evalcite.project.layout import results_of
from evalcite.project.params.track import Track
from evalcite.project.suite.manifest import Manifest
from evalcite.runs import stored
from evalcite.runs.inputs import System, system_of
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.tree import WorkTree


class Planned(NamedTuple):
    system: System
    plan: Plan
    announced: Plan
    """What plan.json says."""


class _LastRun(NamedTuple):
    inputs: Inputs
    calls: str
    announced: Mapping[str, str]


def planned(tree: WorkTree, track: Track, manifest: Manifest, holdings: Holdings | None = None) -> Planned:
    """The plan of the last run if that still holds, and otherwise the best guess at the next one's."""
    _check_metrics(track, manifest)
    holdings, last_runs = holdings or Holdings(tree), list(_last_runs(tree, track.name))
    for last in last_runs:
        system = system_of(holdings, track, last.inputs)
        if (plan := make_plan(system, track, manifest)).calls == last.calls:
            return Planned(system, plan, replace(plan, **last.announced))
    seen = last_runs[0].inputs if last_runs else Inputs()
    written = {*seen.written, *written_so_far(journal_folder(tree.root, track.name))}
    system = system_of(holdings, track, replace(seen, written=tuple(sorted(written))))
    plan = make_plan(system, track, manifest)
    if any(last.announced.get("calls") == plan.calls for last in last_runs):
        # A file that the last run found has gone again, and DVC must see that plan.json has changed.
        return Planned(system, plan, replace(plan, calls=digest([plan.calls, last_runs[0].calls])))
    return Planned(system, plan, plan)


def _check_metrics(track: Track, manifest: Manifest) -> None:
    """Refuse a metric that the track cannot give, before any call is paid for."""
    elsewhere = worded(
        "or give the track other metrics under `track_metrics` in suite.yaml.",
        "或在 suite.yaml 的 `track_metrics` 下为该轨道指定其他指标。",
    )
    for name in manifest.metrics_of(track.name, track.kind):
        if (k := pass_k.tries(name)) > track.repeats:
            lack = worded(
                f"`{name}` needs {k} repeats of each case, and it has {track.repeats}.",
                f"`{name}` 要求每个用例重复 {k} 次，而现在是 {track.repeats} 次。",
            )
            raise track.error(
                worded(
                    f"{lack} Set `repeats: {k}` or more, {elsewhere}",
                    f"{lack}请设置 `repeats: {k}` 或更大的值，{elsewhere}",
                )
            )
        if name == usage.COST and manifest.scoring[name] == usage.DEFINITION and not track.price:
            raise track.error(
                worded(
                    f"`{name}` needs a price. Set {usage.PRICE_FORM.en} {elsewhere}",
                    f"`{name}` 需要价格。请设置 {usage.PRICE_FORM.zh}，{elsewhere}",
                )
            )


def _last_runs(tree: WorkTree, track: str) -> Iterator[_LastRun]:
    """After a checkout or in a clone, the responses at hand and the committed record may disagree."""
    if responses := stored_header(tree, track):
        yield _LastRun(responses.inputs, responses.plan.calls, responses.announced)
    if found := stored.read_unverified(tree, results_of(track)):
        origin = found[1].origin
        yield _LastRun(found[1].inputs, origin.get("calls", ""), origin.get("announced", {}))
