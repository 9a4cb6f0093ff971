"""Models that are imported as tracks of one kind, and `evalcite table` on them."""

from dataclasses import replace

from evalcite.core.identity import digest
from evalcite.core.recipe import Recipe
from evalcite.core.run import Labels, Record, Row, Run
from evalcite.core.scale import Scale
from evalcite.runs.publish import publish
from evalcite.vcs.tree import WorkTree


def entered(
    repo, track, scores, *, kind="qa", model=None, scale=None, metric="pass", strata=("easy", "hard"), **setup
):
    """`scores` has each case's score, or all of its row's. The cases are dealt to the strata in turn."""
    rows = [
        Row(f"c{n:04}", own if isinstance(own, dict) else {metric: float(own)})
        for n, own in enumerate(scores)
    ]
    rows = [replace(row, stratum=strata[n % len(strata)]) for n, row in enumerate(rows)] if strata else rows
    scales = scale if isinstance(scale, dict) else {metric: scale or Scale()}
    setup = {"model": model or track, "prompt": "none", "seed": "none"} | setup
    definitions = {name: own.definition() for name, own in scales.items()}
    recipe = Recipe(kind, digest([row.case for row in rows]), definitions, **setup)
    labels = Labels(track, setup["prompt"], "public")
    record = Record("20260301", "2026-03-01T12:00:00Z", recipe, labels, "none", scales)
    return publish(WorkTree(repo.path), Run(record, rows))


def passing(count, size=100):
    return [n < count for n in range(size)]


def tabled(repo, *options, metric="pass", code=0):
    return repo.cli("table", "--metric", metric, "--json", *options, code=code).json


def ranks(repo, *options, **keywords):
    return {name: row["rank"] for name, row in tabled(repo, *options, **keywords)["rows"].items()}


def audited(repo, *options, name="table.md", metric="pass", lang="en", code=0):
    """Write the table, and hold it to `audit --strict`. Gives the audit's JSON."""
    repo.cli("table", "--metric", metric, "-o", name, "--lang", lang, *options, code=code)
    found = repo.cli("audit", name, "--strict", "--json", code=None).json
    assert not found["findings"], found["findings"]
    assert not found["unread"]
    return found
