"""What the harness itself costs, on a system that does nothing, beside Inspect AI on its mock model.

    python benchmarks/overhead.py [--cases 5000]

Both are timed as whole processes on the same cases, start-up included, after a warm-up. For evalcite that is
freeze, run and score, with the target's own process. Inspect is installed into a temporary environment,
unless EVALCITE_INSPECT_PYTHON names a Python that has it.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from runner_support import EVALCITE, PYTHON_TRACK, STAGES, make_project, measure, met

PEER, TARGET, WARM_UP = "inspect-ai==0.3.298", 30, 10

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


def ours(folder: Path, cases: int) -> float:
    make_project(folder, cases, PYTHON_TRACK)
    seconds = sum(measure([*EVALCITE, *words], folder).cpu for words in STAGES)
    figure = json.loads((folder / "results/bench/metrics.json").read_text())["pass"]
    if (figure["value"], figure["n"]) != (1, cases):
        raise SystemExit("evalcite did not pass every case")
    return seconds


def theirs(folder: Path, cases: int, python: Path) -> float:
    folder.mkdir()
    return measure([python, "-c", INSPECT, str(cases)], folder).cpu


def peer_python(folder: Path) -> Path:
    if named := os.environ.get("EVALCITE_INSPECT_PYTHON"):
        return Path(named).absolute()
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    measure([folder / "bin/python", "-m", "pip", "install", PEER], folder)
    return folder / "bin/python"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=5000)
    cases = parser.parse_args().cases
    with tempfile.TemporaryDirectory() as name:
        python = peer_python(Path(name, "venv"))
        ours(Path(name, "ours-warm"), WARM_UP)
        theirs(Path(name, "peer-warm"), WARM_UP, python)
        own, peer = ours(Path(name, "ours"), cases), theirs(Path(name, "peer"), cases, python)
        version = Path(name, "peer/version").read_text()
    print(f"{f'{cases:,} cases':18}{'CPU s':>8}{'CPU ms a case':>16}")
    for tool, seconds in (("evalcite", own), (f"Inspect {version}", peer)):
        print(f"{tool:18}{seconds:8.1f}{seconds / cases * 1000:16.2f}")
    print(f"Inspect takes {peer / own:.0f} times the CPU. Target {TARGET}: {met(peer / own >= TARGET)}")


if __name__ == "__main__":
    main()
