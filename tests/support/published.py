"""Runs that are written straight into a project, as an importer would."""

from evalcite.core.identity import digest
from evalcite.core.recipe import Recipe
from evalcite.core.run import Labels, Record, Row, Run
from evalcite.core.scale import Scale
from evalcite.runs.publish import publish
from evalcite.store.tree import WorkTree


def imported(project, track, scores, *, scales=None, strata=None, origin=None, day="2026-03-01", **setup):
    """`scores` maps each case to its `pass`, or to a score for each of the metrics in `scales`."""
    scales, strata = scales or {"pass": Scale()}, strata or {}
    rows = [
        Row(case, its if isinstance(its, dict) else {"pass": float(its)}, stratum=strata.get(case, ""))
        for case, its in sorted(scores.items())
    ]
    setup = {"model": "m1", "prompt": "none", "seed": "none"} | setup
    recipe = Recipe(track, digest(sorted(scores)), {name: {"from": "test"} for name in scales}, **setup)
    labels = Labels(track, setup["prompt"], "public")
    record = Record(day.replace("-", ""), f"{day}T12:00:00Z", recipe, labels, "none", scales, origin or {})
    return publish(WorkTree(project.path), Run(record, rows))
