"""Time and peak memory of each command as the suite grows, with a Python target that does nothing.

    python benchmarks/scale.py [--cases 1000 10000 100000]

Each is a whole process. `diff` compares two runs in which one case in ten has changed its verdict. Growth is
the cost at the largest size over that at the one before, per case: above 1 it is faster than the input.
"""

import argparse
import tempfile
from pathlib import Path

from runner_support import EVALCITE, PYTHON_TRACK, STAGES, Cost, make_project, measure, met

MOST_MEGABYTES = 500
MOST_GROWTH = 1.25
"""Sorting and the processor's caches account for a little."""
COMMIT = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "commit", "-qm", "base"]


def costs(folder: Path, cases: int) -> dict[str, Cost]:
    def evalcite(*words: str) -> Cost:
        return measure([*EVALCITE, *words], folder)

    make_project(folder, cases, PYTHON_TRACK)
    found = {name: evalcite(*words) for name, words in zip(("freeze", "run", "score"), STAGES, strict=True)}
    found["show"] = evalcite("show")
    (folder / ".gitignore").write_text("__pycache__/\n/results/*/*.jsonl\n")
    measure(["git", "add", "-A"], folder)
    measure(COMMIT, folder)
    system = folder / "app/system.py"
    system.write_text(system.read_text().replace("return", 'return "no" if case["id"][-1] == "0" else'))
    for words in STAGES[1:]:
        evalcite(*words)
    return found | {"diff": evalcite("diff")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, nargs="+", default=[1000, 10_000, 100_000])
    sizes = sorted(parser.parse_args().cases)
    with tempfile.TemporaryDirectory() as folder:
        costs(Path(folder, "warm-up"), 10)
        found = {cases: costs(Path(folder, str(cases)), cases) for cases in sizes}
    print(f"{'':8}{'cases':>8}{'wall s':>9}{'CPU s':>8}{'peak MB':>9}")
    for name in found[sizes[0]]:
        for cases in sizes:
            wall, cpu, megabytes = found[cases][name]
            print(f"{name:8}{cases:8,}{wall:9.2f}{cpu:8.2f}{megabytes:9.0f}")
    peak = max(cost.megabytes for cost in found[sizes[-1]].values())
    print(
        f"Peak at {sizes[-1]:,} cases: {peak:.0f} MB. Target {MOST_MEGABYTES}: {met(peak < MOST_MEGABYTES)}"
    )
    if len(sizes) > 1:
        small, large = sizes[-2:]
        growth = {name: it.cpu / found[small][name].cpu * small / large for name, it in found[large].items()}
        listed = ", ".join(f"{name} {value:.2f}" for name, value in growth.items())
        print(f"Growth of CPU: {listed}. Target {MOST_GROWTH}: {met(max(growth.values()) <= MOST_GROWTH)}")


if __name__ == "__main__":
    main()
