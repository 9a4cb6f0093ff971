"""What the harness itself costs, on a system that does nothing, beside Inspect AI on its mock model.

    python benchmarks/overhead.py [--cases 5000]

Both are timed as whole processes on the same cases, start-up included, after a warm-up. For evalcite that is
freeze, run and score, with the target's own process. The first run installs Inspect in .venv-inspect.
"""

import argparse
import json
import tempfile
from pathlib import Path

from harness import EVALCITE, Cost, at_least, measure, peer_python, run, show
from workload import PYTHON_TRACK, STAGES, make_project

PEER, WARM_UP = "inspect-ai==0.3.298", 10
# How many times less CPU a case is to take: at the least, and as the aim.
TARGETS = (30, 100)

# Without a `usage` on its outputs, the mock model downloads a tokenizer.
INSPECT = """
import sys

from inspect_ai import Task, eval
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
"""


def ours(folder: Path, cases: int) -> Cost:
    make_project(folder, cases, PYTHON_TRACK)
    costs = [measure([*EVALCITE, *words], folder) for words in STAGES]
    figure = json.loads((folder / "results/bench/metrics.json").read_text())["pass"]
    if (figure["value"], figure["n"]) != (1, cases):
        raise SystemExit("evalcite did not pass every case")
    return Cost(sum(cost.wall for cost in costs), sum(cost.cpu for cost in costs))


def theirs(folder: Path, cases: int, python: Path) -> Cost:
    folder.mkdir()
    return measure([python, "-c", INSPECT, str(cases)], folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=5000)
    cases, python = parser.parse_args().cases, peer_python("inspect", PEER)
    print(f"{cases:,} cases")
    with tempfile.TemporaryDirectory() as name:
        ours(Path(name, "ours-warm"), WARM_UP)
        theirs(Path(name, "peer-warm"), WARM_UP, python)
        own, peer = ours(Path(name, "ours"), cases), theirs(Path(name, "peer"), cases, python)
    for tool, cost in (("evalcite", own), (PEER, peer)):
        show(tool, cost, f"{cost.cpu / cases * 1000:.2f} ms of CPU a case")
    for target in TARGETS:
        at_least("times less CPU", peer.cpu / own.cpu, target)


if __name__ == "__main__":
    run(main)
