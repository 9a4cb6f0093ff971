"""Time `diff`, `cite` and `gate` against `dvc metrics diff`, and `log` against `dvc metrics show -A`.

    python benchmarks/history.py [--plain 300] [--native 1000] [--keep FOLDER]

There are two histories, and in both every commit holds a new result, which is the most work for `log`:

- plain: a four-stage DVC project that knows nothing of evalcite;
- native: this repository's example (220 cases, four metrics), with ten cases scored anew in each commit.

The first commit of each is made by the real tools. The rest are written by `git fast-import`.
Both tools are timed as whole processes, and run from compiled bytecode, as they do once installed.
`cite` and `gate` race on the plain history only, whose params.yaml has a floor and two margins.
Plain `log` shows and verifies the newest 20 runs, and `log --json` all of them.
"""

import argparse
import hashlib
import json
import random
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import yaml
from harness import EVALCITE, ROOT, at_least, fast_import, measure, medians, run, show

from evalcite.core.run import Run
from evalcite.project.params.read import read_params
from evalcite.runs import stored
from evalcite.runs.inputs import system_of
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.tree import WorkTree

EXAMPLE = [".gitattributes", ".gitignore", ".dvcignore", "dvc.yaml", "params.yaml", "results/.gitignore"]
EXAMPLE_FOLDERS = ["examples/helpdesk", "prompts", "suite"]
STAGES = ["prepare", "featurize", "train", "evaluate"]
RECIPE_CHANGES_EVERY = 50
# The values are random, and these pass whatever they are.
GATES = [{"metric": "accuracy", "min": 0, "margin": 1}, {"metric": "f1", "margin": 1, "better": "higher"}]
# How many times faster each race is to be won: at the least, and as the aim.
DIFF = {"diff HEAD~1 HEAD": (3, 5)}
QUICK = {"plain": DIFF | {"cite metrics.json accuracy": (3,), "gate HEAD~1": (3,)}, "native": DIFF}
LOG = {"plain": (10,), "native": (10, 50)}


def call(folder, *commands):
    for command in commands:
        measure(command.split(), folder)


def start(folder):
    folder.mkdir(parents=True)
    call(folder, "git init -q -b main", "dvc init -q", "dvc config core.check_update false")


def commit_all(folder, versions):
    """Commit the folder as it is, and then each set of changed files."""
    call(folder, "git add -A", "git commit -q -m Start")
    fast_import(folder, list(versions), parent="refs/heads/main^0")
    call(folder, "git gc -q")


def relocked(lock, files):
    """The lock as DVC would write it after producing or depending on these files."""
    for stage in lock["stages"].values():
        for entry in [*stage["deps"], *stage["outs"]]:
            if data := files.get(entry["path"]):
                entry.update(md5=hashlib.md5(data).hexdigest(), size=len(data))
    return files | {"dvc.lock": yaml.dump(lock, Dumper=yaml.CSafeDumper, sort_keys=False).encode()}


def build_plain(folder, commits):
    start(folder)
    stages, source = {}, "data.csv"
    (folder / source).write_text('{"accuracy": 0.5, "f1": 0.5}\n')
    for name in STAGES:
        made = "metrics.json" if name == "evaluate" else f"{name}.out"
        (folder / f"{name}.py").write_text(f"import shutil\nshutil.copy({source!r}, {made!r})\n")
        outs = {"metrics": [{made: {"cache": False}}]} if name == "evaluate" else {"outs": [made]}
        stages[name] = {"cmd": f"python {name}.py", "deps": [f"{name}.py", source], "params": [name], **outs}
        source = made
    params = {name: {"seed": 1, "size": 100} for name in STAGES} | {"gates": {"metrics.json": GATES}}
    (folder / "dvc.yaml").write_text(yaml.safe_dump({"stages": stages}))
    (folder / "params.yaml").write_text(yaml.safe_dump(params))
    call(folder, "dvc repro -q")
    lock, chance = yaml.safe_load((folder / "dvc.lock").read_text()), random.Random(1)

    def version(number):
        params["train"]["size"] = 100 + number // RECIPE_CHANGES_EVERY
        lock["stages"]["train"]["params"]["params.yaml"]["train"] = dict(params["train"])
        files = {
            "train.py": f"# version {number}\n",
            "params.yaml": yaml.safe_dump(params),
            "metrics.json": json.dumps({"accuracy": chance.random(), "f1": chance.random()}),
        }
        return relocked(lock, {name: text.encode() for name, text in files.items()})

    commit_all(folder, map(version, range(1, commits)))


def build_native(folder, commits):
    start(folder)
    for name in EXAMPLE_FOLDERS:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "results").mkdir()
    for name in EXAMPLE:
        shutil.copy(ROOT / name, folder / name)
    params = yaml.safe_load((folder / "params.yaml").read_text()) | {"live": {}}
    (folder / "params.yaml").write_text(yaml.safe_dump(params))
    measure([*EVALCITE, "run", "offline"], folder)
    tree, chance = WorkTree(folder), random.Random(1)
    first, track = stored.read(tree, "results/offline").run, read_params(tree).track("offline")
    lock = yaml.safe_load((folder / "dvc.lock").read_text())
    rows, note = list(first.rows), f"{track.code[0]}/version.py"
    alike = {}
    for row in rows:
        alike.setdefault(tuple(row.scores), []).append(row)

    def version(number):
        for index in chance.sample(range(len(rows)), 10):
            donor = chance.choice(alike[tuple(rows[index].scores)])
            rows[index] = replace(rows[index], scores=donor.scores, failed=donor.failed)
        params["seed"] = number // RECIPE_CHANGES_EVERY
        (folder / note).write_text(f"VERSION = {number}\n")
        recipe = replace(first.record.recipe, seed=params["seed"])
        made = Run(replace(first.record, recipe=recipe, code=system_of(Holdings(tree), track).code), rows)
        files = {f"results/offline/{name}": data for name, data in stored.encode(made).items()}
        files |= {note: (folder / note).read_bytes(), "params.yaml": yaml.safe_dump(params).encode()}
        return relocked(lock, files)

    commit_all(folder, map(version, range(1, commits)))


def judge(command, ours, theirs, targets):
    show(f"evalcite {command}", ours, f"{theirs.cpu / ours.cpu:.1f} times less CPU")
    for target in targets:
        at_least(f"{command}, times faster", theirs.wall / ours.wall, target)


def race(folder, quick_targets, log_targets):
    commands = [[*EVALCITE, *command.split()] for command in quick_targets]
    commands.append(["dvc", "metrics", "diff", "HEAD~1", "HEAD"])
    medians(commands, folder, 1)  # A warm-up.
    *ours, theirs = medians(commands, folder, 9)
    show("dvc metrics diff", theirs)
    for cost, (command, targets) in zip(ours, quick_targets.items(), strict=True):
        judge(command.split()[0], cost, theirs, targets)

    newest, every = medians([[*EVALCITE, "log"], [*EVALCITE, "log", "--json"]], folder, 5)
    [entries] = json.loads(every.output)["tracks"].values()
    theirs = measure(["dvc", "metrics", "show", "-A"], folder)
    show("dvc metrics show -A", theirs, f"{sum(bool(entry['metrics']) for entry in entries):,} sound runs")
    judge("log", newest, theirs, log_targets)
    judge("log --json", every, theirs, log_targets)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--plain", type=int, default=300, help="commits; 0 skips it")
    parser.add_argument("--native", type=int, default=1000, help="commits; 0 skips it")
    parser.add_argument("--keep", type=Path, help="build the histories here, or reuse those that are here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for name, build in (("plain", build_plain), ("native", build_native)):
            if commits := getattr(options, name):
                print(f"{name}: {commits:,} commits")
                folder = (options.keep or Path(scratch)).resolve() / f"{name}-{commits}"
                if not folder.exists():
                    build(folder, commits)
                race(folder, QUICK[name], LOG[name])


if __name__ == "__main__":
    run(main)
