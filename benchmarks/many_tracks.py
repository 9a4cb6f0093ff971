"""How dvc.lock and the time of `evalcite run` grow with the number of tracks, beside a plain `dvc repro`.

    python benchmarks/many_tracks.py [--tracks 30] [--matrix] [--rounds 5]

Every track has a model of its own, and 20 cases on a system that does nothing.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import yaml
from harness import EVALCITE, Cost, at_most, measure, run, show
from workload import PYTHON_TRACK, make_project

FEW, CASES = 3, 20
RUN, REPRO = [*EVALCITE, "run", "--json"], [sys.executable, "-m", "dvc", "repro"]


def write_tracks(folder: Path, count: int, is_matrix: bool, first_model: str = "m0") -> None:
    models = {f"t{number:03}": f"m{number}" for number in range(count)} | {"t000": first_model}
    tracks = {name: PYTHON_TRACK | {"model": model} for name, model in models.items()}
    if is_matrix:
        tracks = {"qa": {**PYTHON_TRACK, "matrix": {"model": models}}}
    params = {"model": "none", "prompt": "none", "seed": 1, "tracks": tracks, "live": {}}
    (folder / "params.yaml").write_text(yaml.safe_dump(params))


def first_run(folder: Path, count: int, is_matrix: bool) -> Cost:
    write_tracks(make_project(folder, CASES, PYTHON_TRACK), count, is_matrix)
    measure([*EVALCITE, "init"], folder)
    return measure(RUN, folder)


def in_turns(folders: list[Path], rounds: int) -> list[Cost]:
    """The median `run` in each folder, then the median `dvc repro`. They take turns."""
    pairs = [(command, folder) for command in (RUN, REPRO) for folder in folders]
    turns = [[measure(*pair) for pair in pairs] for _ in range(rounds)]
    return [sorted(costs)[rounds // 2] for costs in zip(*turns, strict=True)]


def lock_of(folder: Path) -> str:
    return (folder / "dvc.lock").read_text()


def others_touched(folder: Path, count: int, is_matrix: bool) -> int:
    """How many stages of other tracks change in dvc.lock when the first track is given another model."""
    before = yaml.safe_load(lock_of(folder))["stages"]
    write_tracks(folder, count, is_matrix, "another")
    show(f"{count} tracks, after an edit to one", measure(RUN, folder))
    after = yaml.safe_load(lock_of(folder))["stages"]
    return sum(before[name] != after[name] for name in after if "@" in name and "t000" not in name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tracks", type=int, default=30)
    parser.add_argument("--matrix", action="store_true", help="Make the tracks by one matrix.")
    parser.add_argument("--rounds", type=int, default=5)
    asked = parser.parse_args()
    counts, growth = (FEW, asked.tracks), asked.tracks / FEW
    with tempfile.TemporaryDirectory() as name:
        folders = [Path(name, "few"), Path(name, "many")]
        first = [
            first_run(folder, count, asked.matrix) for folder, count in zip(folders, counts, strict=True)
        ]
        locks = list(map(lock_of, folders))
        idle_few, idle, repro_few, repro = in_turns(folders, asked.rounds)
        states = [track["state"] for track in json.loads(idle.output)["tracks"].values()]
        if states != ["fresh"] * asked.tracks or list(map(lock_of, folders)) != locks:
            raise SystemExit("a run had something left to do")
        lines = [len(lock.splitlines()) for lock in locks]
        for at, count in enumerate(counts):
            show(f"{count} tracks, the first run", first[at], f"{lines[at]:,} lines in dvc.lock")
            show(f"{count} tracks, nothing to do", (idle_few, idle)[at])
            show(f"{count} tracks, dvc repro with nothing to do", (repro_few, repro)[at])
        touched = others_touched(folders[1], asked.tracks, asked.matrix)
    at_most("nothing to do, times as long as dvc repro", idle.wall / repro.wall, 1, ".2f")
    at_most(f"nothing to do, times as long as with {FEW} tracks", idle.wall / idle_few.wall, 3)
    at_most(f"the first run, times the CPU of {FEW} tracks", first[1].cpu / first[0].cpu, growth)
    at_most(f"dvc.lock, times the lines of {FEW} tracks", lines[1] / lines[0], growth)
    at_most("stages of other tracks that the edit touched", touched, 0, "d")


if __name__ == "__main__":
    run(main)
