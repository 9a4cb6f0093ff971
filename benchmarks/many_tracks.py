"""How dvc.lock and the time of `evalcite run` grow with the number of tracks, beside a plain `dvc repro`.

    python benchmarks/many_tracks.py [--tracks 30] [--matrix] [--rounds 5]

Every track has a model of its own, and 20 cases on a system that does nothing.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import yaml
from harness import EVALCITE, Cost, at_most, measure, medians, run, show
from workload import PYTHON_TRACK, make_project

FEW, CASES = 3, 20
RUN, REPRO = [*EVALCITE, "run", "--json"], [sys.executable, "-m", "dvc", "repro"]


class Measured(NamedTuple):
    first: Cost
    idle: Cost
    repro: Cost
    lines: int
    others_touched: int


def write_tracks(folder: Path, count: int, is_matrix: bool, first_model: str = "m0") -> None:
    models = {f"t{number:03}": f"m{number}" for number in range(count)} | {"t000": first_model}
    tracks = {name: PYTHON_TRACK | {"model": model} for name, model in models.items()}
    if is_matrix:
        tracks = {"qa": {**PYTHON_TRACK, "matrix": {"model": models}}}
    params = {"model": "none", "prompt": "none", "seed": 1, "tracks": tracks, "live": {}}
    (folder / "params.yaml").write_text(yaml.safe_dump(params))


def measured(folder: Path, count: int, is_matrix: bool, rounds: int) -> Measured:
    write_tracks(make_project(folder, CASES, PYTHON_TRACK), count, is_matrix)
    measure([*EVALCITE, "init"], folder)
    first, lock = measure(RUN, folder), (folder / "dvc.lock").read_text()
    idle, repro = medians([RUN, REPRO], folder, rounds)
    states = [track["state"] for track in json.loads(idle.output)["tracks"].values()]
    if states != ["fresh"] * count or (folder / "dvc.lock").read_text() != lock:
        raise SystemExit("a run had something left to do")
    write_tracks(folder, count, is_matrix, "another")
    edited = measure(RUN, folder)
    before, after = (yaml.safe_load(text)["stages"] for text in (lock, (folder / "dvc.lock").read_text()))
    touched = [name for name in after if "@" in name and before[name] != after[name]]
    print(f"{count} tracks, {len(lock.splitlines()):,} lines in dvc.lock")
    show("the first run", first)
    show("a run after an edit to one track", edited)
    show("a run with nothing to do", idle)
    show("dvc repro with nothing to do", repro)
    return Measured(first, idle, repro, len(lock.splitlines()), sum("t000" not in name for name in touched))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tracks", type=int, default=30)
    parser.add_argument("--matrix", action="store_true", help="Make the tracks by one matrix.")
    parser.add_argument("--rounds", type=int, default=5)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        few, many = (
            measured(Path(name, size), count, asked.matrix, asked.rounds)
            for size, count in (("few", FEW), ("many", asked.tracks))
        )
    growth = asked.tracks / FEW
    at_most("nothing to do, times as long as dvc repro", many.idle.wall / many.repro.wall, 1, ".2f")
    at_most(f"nothing to do, times as long as with {FEW} tracks", many.idle.wall / few.idle.wall, 3)
    at_most(f"the first run, times the CPU of {FEW} tracks", many.first.cpu / few.first.cpu, growth)
    at_most(f"dvc.lock, times the lines of {FEW} tracks", many.lines / few.lines, growth)
    at_most("stages of other tracks that the edit touched", many.others_touched, 0, "d")


if __name__ == "__main__":
    run(main)
