"""The projects in which the manual's examples run. A page names one with `<!-- tested in: NAME -->`."""

import json
import re
import shutil

from support import inputs
from support.project import Project
from support.repo import ROOT, Repo

ADDED_CASES = """\
id,stratum,question,gold,key facts
carry,lookup,Can unused days carry over?,hr_001,5 unused days
repair,lookup,When are laptops replaced?,it_002,4 years
receipt,lookup,报销要附上什么？,fin_001,发票
"""


def a_stale_readme(path):
    repo = Repo.create(path)
    repo.write(
        "README.md", "# Detector\n\n| System | Recall | FPR |\n|---|---|---|\n| BM25 | 0.873 | 0.456 |\n"
    )
    for rate in (0.456, 0.16):
        repo.write("results/bm25.json", json.dumps({"recall": 0.873, "false_positive_rate": rate}))
        repo.commit()
    return repo


def the_tutorial_before_its_run(path):
    """The starter is committed, and the workspace has three more cases."""
    project = _starter(path)
    project.stages()
    project.commit()
    project.write("suite/cases/mine.csv", ADDED_CASES)
    project.edit("suite/suite.yaml", "\nversion: 0.1.0", "\nversion: 0.2.0")
    return project


def the_tutorial(path):
    project = the_tutorial_before_its_run(path)
    project.edit("starter/bot.py", ".lower()", '.lower().replace("computer", "laptops")')
    project.stages()
    return project


def a_broken_starter(path):
    project = _starter(path)
    project.cli("run")  # DVC's cache keeps the replies of the base.
    project.commit()
    project.edit("starter/bot.py", "text.strip()", 'text.strip().replace("25", "5")')
    project.cli("run")
    return project


def a_model_to_retrain(path):
    project = inputs.with_training(Project.create(path))
    project.cli("run")
    project.set_params(train={"good": False})
    return project


def the_example(path):
    """This repository's own project, with its committed results."""
    project = Project(Repo.create(path).path)
    copy_example(project)
    shutil.copytree(ROOT / "results", path / "results", ignore=shutil.ignore_patterns("*.jsonl", "plan.json"))
    project.commit()
    return project


def the_example_with_other_code(path):
    project = _offline_example(path)
    passed, recall = (
        project.cli("cite", "offline", metric, "--json").json for metric in ("pass", "recall@5")
    )
    project.write(
        "README.md",
        f"# Helpdesk\n\nIt passes 41.8%{passed['marker']} of the cases (92/220), our best so far.\n\n"
        f"Recall@5 is 0.812{recall['marker']}.\n\n{passed['footnote']}\n\n{recall['footnote']}\n",
    )
    _quote_one_sentence(project)
    project.stages()
    return project


def the_example_with_other_params(path):
    project = _offline_example(path)
    project.git("switch", "-q", "-c", "stricter")
    _refuse_more(project)
    project.stages()
    project.commit()
    return project


def the_example_with_all_changed(path):
    project = _offline_example(path)
    _quote_one_sentence(project)
    _refuse_more(project)
    project.write("suite/cases/lookup.jsonl", project.read("suite/cases/lookup.jsonl").partition("\n")[2])
    project.edit("suite/suite.yaml", "lookup: 70", "lookup: 69")
    project.edit("suite/suite.yaml", "\nversion: 1.0.0", "\nversion: 1.1.0")
    project.stages()
    return project


def the_example_scored_otherwise(path):
    project = _offline_example(path)
    project.edit("suite/suite.yaml", "denied_cases: skip", "denied_cases: count")
    project.edit("suite/suite.yaml", "\nversion: 1.0.0", "\nversion: 1.1.0")
    project.edit("examples/helpdesk/rag.py", " [{chunk['id']}]", "")
    project.stages()
    return project


def copy_example(repo):
    for name in ("suite", "prompts", "examples/helpdesk"):
        shutil.copytree(ROOT / name, repo.path / name)
    shutil.copy(ROOT / "params.yaml", repo.path)


def _offline_example(path):
    project = the_example(path)
    project.write(
        "params.yaml", re.sub(r"(?ms)^live:.*?(?=^gates:)", "live: {}\n", project.read("params.yaml"))
    )
    project.git("rm", "-rq", "results/probe", "results/runtime")
    project.commit()
    return project


def _starter(path):
    project = Project(Repo.create(path).path)
    project.cli("init")
    return project


def _quote_one_sentence(project):
    project.edit("examples/helpdesk/rag.py", "[:2]", "[:1]")


def _refuse_more(project):
    project.edit("params.yaml", "min_coverage: 0.33", "min_coverage: 0.45")
