"""What the harness itself costs, on a system that does nothing, beside Inspect AI on its mock model.

    python benchmarks/overhead.py [--cases 1000 10000 100000] [--peer-cases 1000 10000]

Both are timed as whole processes, start-up included: for evalcite, freeze, run and score with the target's own
process. Inspect is installed into .venv-inspect on first use. `--peer-cases 0` leaves it out.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from runner_support import EVALCITE, STAGES, Cost, make_project, measure

PEER = Path(__file__).resolve().parents[1] / ".venv-inspect" / "bin" / "python"

# Without a `usage` on its outputs, the mock model downloads a tokenizer.
INSPECT = """
import sys

from inspect_ai import Task, __version__, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import includes
from inspect_ai.solver import generate


def answer(messages, tools, tool_choice, config):
    output = ModelOutput.from_content("mockllm/model", messages[-1].text.replace("question", "answer"))
    output.usage = ModelUsage(input_tokens=2, output_tokens=2, total_tokens=4)
    return output


samples = [Sample(f"question {number}", target=f"answer {number}") for number in range(int(sys.argv[1]))]
model = get_model("mockllm/model", custom_outputs=answer)
(log,) = eval(Task(samples, solver=generate(), scorer=includes()), model, display="none", log_dir="logs")
if log.status != "success" or log.results.scores[0].metrics["accuracy"].value != 1:
    raise SystemExit("Inspect did not pass every case")
open("version", "w").write(__version__)
"""


def ours(folder: Path, cases: int) -> Cost:
    make_project(folder, cases, {"target": "python:app.system:answer", "code": "app"})
    costs = [measure([*EVALCITE, *words], folder) for words in STAGES]
    figure = json.loads((folder / "results/bench/metrics.json").read_text())["pass"]
    if (figure["value"], figure["n"]) != (1, cases):
        raise SystemExit("evalcite did not pass every case")
    wall, cpu, megabytes = zip(*costs, strict=True)
    show("evalcite", cases, total := Cost(sum(wall), sum(cpu), max(megabytes)))
    for name, cost in zip(("freeze", "run", "score"), costs, strict=True):
        show(f"  {name}", cases, cost)
    return total


def theirs(folder: Path, cases: int) -> Cost:
    if not PEER.exists():
        subprocess.run([sys.executable, "-m", "venv", PEER.parents[1]], check=True)
        subprocess.run([PEER, "-m", "pip", "install", "-q", "inspect-ai"], check=True)
    folder.mkdir()
    cost = measure([PEER, "-c", INSPECT, str(cases)], folder)
    show(f"Inspect {(folder / 'version').read_text()}", cases, cost)
    return cost


def show(name: str, cases: int, cost: Cost) -> None:
    each = cost.cpu / cases * 1000
    print(f"{name:16}{cases:8,}{cost.wall:9.1f}{cost.cpu:8.1f}{each:14.3f}{cost.megabytes:9.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--peer-cases", type=int, nargs="+", default=[1000, 10_000])
    options = parser.parse_args()
    print(f"{'':16}{'cases':>8}{'wall s':>9}{'CPU s':>8}{'CPU ms/case':>14}{'peak MB':>9}")
    with tempfile.TemporaryDirectory() as name:
        own = {cases: ours(Path(name, f"ours-{cases}"), cases) for cases in options.cases}
        peer = {cases: theirs(Path(name, f"peer-{cases}"), cases) for cases in options.peer_cases if cases}
    for cases in sorted(own.keys() & peer.keys()):
        print(f"At {cases:,} cases Inspect takes {peer[cases].cpu / own[cases].cpu:.0f} times the CPU.")


if __name__ == "__main__":
    main()
