"""Time `diff` and `log` against `dvc metrics diff` and `dvc metrics show -A`, as whole processes.

    python benchmarks/history.py [--plain 300] [--native 1000] [--keep FOLDER]

There are two histories, and in both every commit holds a new result, which is the most work for `log`:

- plain: a four-stage DVC project that knows nothing of evalcite;
- native: this repository's example (220 cases, four metrics), with ten cases scored anew in each commit.

The first commit of each is made by the real tools. The rest are written by `git fast-import`.
Both tools run from compiled bytecode, as they do once installed. It exits with 1 if a target is missed.
"""

import argparse
import hashlib
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import yaml

from evalcite.core.run import Run
from evalcite.params.read import read_params
from evalcite.runs import stored
from evalcite.runs.inputs import code_hash
from evalcite.store.tree import WorkTree

REPOSITORY = Path(__file__).resolve().parent.parent
EXAMPLE = [".gitattributes", ".gitignore", ".dvcignore", "dvc.yaml", "params.yaml", "results/.gitignore"]
EXAMPLE_FOLDERS = ["examples/helpdesk", "prompts", "suite"]
STAGES = ["prepare", "featurize", "train", "evaluate"]
RECIPE_CHANGES_EVERY = 50
# How many times faster each race must be won, and by how much we aim to win it.
DIFF = {"target": 2, "aim": 3}
LOG = {"plain": {"target": 10}, "native": {"target": 10, "aim": 50}}
ENVIRONMENT = os.environ | {
    "PYTHONDONTWRITEBYTECODE": "",
    "DVC_NO_ANALYTICS": "1",
    "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
    **{f"GIT_{who}_{what}": "bench" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")},
}


def call(folder, command, **options):
    return subprocess.run(
        command.split(), cwd=folder, env=ENVIRONMENT, check=True, stdout=subprocess.PIPE, **options
    ).stdout


def start(folder):
    folder.mkdir(parents=True)
    for command in ("git init -q -b main", "dvc init -q", "dvc config core.check_update false"):
        call(folder, command)


def commit_all(folder, versions):
    """Commit the folder as it is, and then each set of changed files."""
    call(folder, "git add -A")
    call(folder, "git commit -q -m Start")
    stream = []
    for number, files in enumerate(versions, 1):
        stream.append(b"commit refs/heads/main\ncommitter bench <bench> %d +0000\n" % (1.8e9 + number * 3600))
        stream.append(b"data <<END\nChange %d\nEND\n" % number + b"from refs/heads/main^0\n" * (number == 1))
        for name, data in files.items():
            stream.append(b"M 644 inline %s\ndata %d\n%s\n" % (name.encode(), len(data), data))
    call(folder, "git fast-import --quiet", input=b"".join(stream))
    call(folder, "git reset -q --hard")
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
    params = {name: {"seed": 1, "size": 100} for name in STAGES}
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
        shutil.copytree(REPOSITORY / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "results").mkdir()
    for name in EXAMPLE:
        shutil.copy(REPOSITORY / name, folder / name)
    params = yaml.safe_load((folder / "params.yaml").read_text()) | {"live": {}}
    (folder / "params.yaml").write_text(yaml.safe_dump(params))
    call(folder, "evalcite run offline", stderr=subprocess.DEVNULL)
    tree, chance = WorkTree(folder), random.Random(1)
    first, track = stored.read(tree, "results/offline").run, read_params(tree).track("offline")
    lock = yaml.safe_load((folder / "dvc.lock").read_text())
    rows, note = list(first.rows), f"{track.code}/version.py"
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
        run = Run(replace(first.record, recipe=recipe, code=code_hash(tree, track)), rows)
        files = {f"results/offline/{name}": data for name, data in stored.encode(run).items()}
        files |= {note: (folder / note).read_bytes(), "params.yaml": yaml.safe_dump(params).encode()}
        return relocked(lock, files)

    commit_all(folder, map(version, range(1, commits)))


def timed(folder, command):
    """Wall and CPU seconds, the latter with those of child processes."""
    before, started = os.times(), time.perf_counter()
    call(folder, command)
    wall, after = time.perf_counter() - started, os.times()
    return wall, sum(after[2:4]) - sum(before[2:4])


def race(folder, ours, theirs, rounds, targets):
    """Whether the target is met, going by the medians of the wall times."""
    times = [[timed(folder, command) for command in (ours, theirs)] for _ in range(rounds)]
    medians = [[statistics.median(pair[side][kind] for pair in times) for kind in (0, 1)] for side in (0, 1)]
    for command, (wall, cpu) in zip((ours, theirs), medians, strict=True):
        print(f"  {command:30} {wall:7.2f} s wall {cpu:7.2f} s CPU")
    wall, cpu = (medians[1][kind] / medians[0][kind] for kind in (0, 1))
    marks = ", ".join(f"{name} {bar}: {'met' if wall >= bar else 'missed'}" for name, bar in targets.items())
    print(f"  {'times faster':30} {wall:7.1f}        {cpu:7.1f}        {marks}", flush=True)
    return wall >= targets["target"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--plain", type=int, default=300, help="commits; 0 skips it")
    parser.add_argument("--native", type=int, default=1000, help="commits; 0 skips it")
    parser.add_argument("--keep", type=Path, help="build the histories here, or reuse those that are here")
    options = parser.parse_args()
    met = []
    with tempfile.TemporaryDirectory() as scratch:
        ENVIRONMENT["PYTHONPYCACHEPREFIX"] = str(Path(scratch, "bytecode"))
        for name, build in (("plain", build_plain), ("native", build_native)):
            if not (commits := getattr(options, name)):
                continue
            folder = (options.keep or Path(scratch)).resolve() / f"{name}-{commits}"
            if not folder.exists():
                build(folder, commits)
            [entries] = json.loads(call(folder, "evalcite log --json"))["tracks"].values()
            print(f"{name}: {commits} commits, {sum(bool(entry['metrics']) for entry in entries)} sound runs")
            diffs = "evalcite diff HEAD~1 HEAD", "dvc metrics diff HEAD~1 HEAD"
            for command in diffs:
                call(folder, command)
            met.append(race(folder, *diffs, 9, DIFF))
            met.append(race(folder, "evalcite log --all", "dvc metrics show -A", 1, LOG[name]))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
