"""Whatever is edited, a run that would score otherwise is stale, and an edit that cannot matter is free."""

import itertools
import json
import random
import shutil

import pytest
import yaml

from support.gates import MARGIN
from support.inputs import state, with_scorer
from support.project import Project
from support.repo import THOROUGH

SYSTEM = """\
import os
from pathlib import Path

import yaml
from lib import helper


def answer(case, run):
    with open({log!r}, "a") as log:
        log.write('["call"]\\n')
    with open("app/requests.log", "a") as log:
        log.write(case["id"])
    files = ["app/table.txt", "config/rag.txt", "ignored.txt", "data/index.txt", "models/weights.txt"]
    files += ["prompts/rules.txt", "override.txt", *(f"kb/{{name}}" for name in sorted(os.listdir("kb")))]
    parts = [Path(file).read_text() for file in files if os.path.exists(file)]
    params = yaml.safe_load(Path("params.yaml").read_text())
    return repr([case["id"], parts, helper.VALUE, params["rag"], run["prompt"], run["model"], run["seed"]])
"""
TRAIN = """\
import pathlib, yaml
pathlib.Path("models").mkdir(exist_ok=True)
params, data = yaml.safe_load(open("params.yaml"))["train"], open("data/train.txt").read()
pathlib.Path("models/weights.txt").write_text(repr([params, data, {number}]))
"""
SCORE = "zlib.crc32((open('rubrics/judge.txt').read() + response['text']).encode()) / 2**32"


def writing(path):
    return lambda project, number: project.write(path, f"VALUE = {number}\n")


def setting(key, make=lambda number: number):
    return lambda project, number: project.set_params(**{key: make(number)})


FILES = ["app/table.txt", "config/rag.txt", "lib/helper.py", "ignored.txt", "kb/a.txt", "data/index.txt"]
FILES += ["data/train.txt", "prompts/v1.txt", "prompts/rules.txt", "rubrics/judge.txt"]
MATTERING = {
    **{path: writing(path) for path in FILES},
    "a file that was looked for": writing("override.txt"),
    "a new file in a listed folder": lambda project, number: project.write(f"kb/{number}.txt", "new"),
    "the training code": lambda project, number: project.write("train.py", TRAIN.format(number=number)),
    **{key: setting(key) for key in ("train", "rag", "seed")},
    "model": setting("model", "m{}".format),
}
HARMLESS = {
    **{path: writing(path) for path in ("README.md", "config/unused.txt", "lib/unused.py", ".env")},
    **{path: writing(path) for path in ("prompts/unused.txt", "app/requests.log", "app/table.txt~")},
    "gates": setting("gates", lambda number: {"offline": [MARGIN | {"margin": number / 1000}]}),
    "runner": setting("runner", lambda number: {"concurrency": number % 4 + 1}),
    "a comment": lambda project, number: project.write("params.yaml", f"{project.read('params.yaml')}# x\n"),
    "a commit": lambda project, number: project.commit(),
}
SAMPLE = ["data/train.txt", "a new file in a listed folder", "rubrics/judge.txt", None]


def build(path):
    project = Project.create(path, 3)
    project.write("app/system.py", SYSTEM.format(log=str(project.log)))
    for name in (*FILES, "the training code", "train", "rag"):
        MATTERING[name](project, 0)
    project.write(".gitignore", "ignored.txt\n.env\n")
    with_scorer(project, SCORE, "import zlib")
    train = {"cmd": "python train.py", "deps": ["train.py", "data/train.txt"], "params": ["train"]}
    project.write("dvc.yaml", yaml.safe_dump({"stages": {"train": train | {"outs": ["models/weights.txt"]}}}))
    project.with_dvc().dvc("add", "data/index.txt")
    project.dvc("repro", "train")
    project.cli("run")
    project.commit()
    return project


def scores(project):
    return project.read("results/offline/scores.csv")


@pytest.mark.sampled
def test_random_edits(tmp_path):
    """Every edit that matters is found. A sample of them is also run, by plain DVC and evalcite in turn."""
    project, chance, history = build(tmp_path / "project"), random.Random(0), []
    for number, (name, edit) in enumerate(MATTERING.items()):
        copy = Project(shutil.copytree(project.path, tmp_path / str(number)))
        assert state(copy) == "fresh"
        edit(copy, 2)
        assert state(copy) == "stale", name
    rounds = [*MATTERING, None, None, None] if THOROUGH else SAMPLE
    harmless = itertools.cycle(chance.sample(sorted(HARMLESS), len(HARMLESS)))
    for number, name in enumerate(chance.sample(rounds, len(rounds)), 2):
        before = scores(project)
        project.take_calls()
        for each in itertools.islice(harmless, 3):
            history.append(each)
            HARMLESS[each](project, number)
        assert state(project) == "fresh", history
        if name:
            history.append(name)
            MATTERING[name](project, number)
            assert state(project) == "stale", history
        if number % 2 == 0:
            project.dvc("repro")
        else:
            project.cli("run")
        calls, updated = project.take_calls(), scores(project)
        assert len(calls) == (0 if name in (None, "rubrics/judge.txt") else 3), history
        assert (state(project), updated != before) == ("fresh", bool(name)), history
        project.stages()
        assert project.take_calls()
        assert scores(project) == updated, f"a forced run scores otherwise: {json.dumps(history)}"
