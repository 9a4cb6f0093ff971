"""Builders for pull requests against a gated project, and for runs made by another tool."""

import yaml

from evalcite.core.recipe import Recipe
from evalcite.core.run import Labels, Record, Row, Run
from evalcite.core.scale import Scale
from evalcite.runs import stored
from support.project import Project
from support.repo import Repo

MARGIN = {"metric": "pass", "margin": 0.02}


def wrong(count, prefix="", start=0):
    """Replies that fail this many cases."""
    return {f"{prefix}c{number:02}": "no" for number in range(start, start + count)}


def pull_request(path, *gates, cases=40, prepare=None, run=True):
    """A project whose main branch has these gates on `offline`, now on a branch."""
    project = Project.create(path / "project", cases)
    project.set_params(gates={"offline": list(gates)})
    if prepare:
        prepare(project)
    if run:
        project.stages()
    branch(project)
    return project


def branch(repo):
    repo.commit()
    repo.git("checkout", "-q", "-b", "feature")


def make_run(scores, *, scale=None, usage=None, code="c", strata=None, failed=""):
    """`scores` gives each case's score on `pass`, or a list of its repeats."""
    scores = dict(scores) if isinstance(scores, dict) else {f"c{n:04}": each for n, each in enumerate(scores)}
    rows = [
        Row(case, {"pass": score}, repeat, (strata or {}).get(case, ""), failed="" if score else failed)
        for case, its in sorted(scores.items())
        for repeat, score in enumerate(its if isinstance(its, list) else [its])
    ]
    recipe = Recipe("ext", "d" * 64, {"pass": {"version": 1}}, "m", "none", "none")
    labels, metrics = Labels("ext", "none", "set"), {"pass": scale or Scale()}
    return Run(Record("s", "2026-01-01T00:00:00Z", recipe, labels, code, metrics, usage=usage or {}), rows)


def put_run(repo, scores, **options):
    """Store a run as the track `ext`, which needs no suite."""
    for name, data in stored.encode(make_run(scores, **options)).items():
        repo.write(f"results/ext/{name}", data)


def put_gates(repo, *gates):
    repo.write("params.yaml", yaml.safe_dump({"gates": {"ext": list(gates)}}))


def imported_project(repo, folder):
    """One that gates an imported run, and so has no suite and no pipeline."""
    project = Repo(repo.path / folder)
    put_gates(project, {"metric": "pass", "min": 0.5})
    put_run(project, [1] * 30)
    return project


def loosening_change(repo, service):
    """Such a project with CI, and a branch that fails every case and deletes the gate."""
    project = imported_project(repo, "my evals")
    project.cli("init", "--ci", service)
    branch(project)
    put_gates(project)
    put_run(project, [0] * 30)
    project.commit()


def verdicts(result):
    return [check["verdict"] for check in result.json["checks"]]
