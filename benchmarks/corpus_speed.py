"""A paired BLEU comparison beside sacreBLEU's paired bootstrap: python benchmarks/corpus_speed.py

Both are whole processes, which take turns. evalcite reads two runs from git. It counted their n-grams once,
on import, and that time is shown too. `translations.py` says which sentences are used.
"""

import csv
import json
import math
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import EVALCITE, at_least, measure, run, show
from translations import translations

ROUNDS = 15


def main() -> None:
    texts = translations()
    print(f"{len(texts.references):,} sentences of {texts.name}, the median of {ROUNDS} rounds")
    with TemporaryDirectory() as name:
        folder = Path(name)
        measure(["git", "init", "-q"], folder)
        for side in ("references", "base", "head"):
            (folder / f"{side}.txt").write_text("\n".join(getattr(texts, side)) + "\n", "utf-8")
        for side in ("base", "head"):
            with (folder / "scores.csv").open("w", encoding="utf-8", newline="") as file:
                rows = zip(range(len(texts.references)), getattr(texts, side), texts.references, strict=True)
                csv.writer(file).writerows([("case", "prediction", "answer"), *rows])
            flags = f"--track mt --metric bleu --model {side} --prompt none --dataset news --seed none"
            imported = measure([*EVALCITE, "import", "csv", "scores.csv", *flags.split()], folder)
            measure(["git", "add", "results"], folder)
            measure(["git", "commit", "-qm", side], folder)
        diff = [*EVALCITE, "diff", "HEAD~", "HEAD", "--vary", "model"]
        peer = [
            sys.executable,
            "-m",
            "sacrebleu",
            "references.txt",
            "-i",
            "base.txt",
            "head.txt",
            "--paired-bs",
        ]
        turns = [[measure(command, folder) for command in (diff, peer)] for _ in range(ROUNDS)]
        ours, theirs = (
            sorted(own, key=lambda cost: cost.cpu)[ROUNDS // 2] for own in zip(*turns, strict=True)
        )
        delta = json.loads(measure([*diff, "--json"], folder).output)["tracks"]["mt"]["changes"]["bleu"][
            "delta"
        ]
    before, after = (system["BLEU"]["score"] for system in json.loads(theirs.output))
    if not math.isclose(delta, after - before, abs_tol=1e-9):
        sys.exit(f"evalcite gives a change of {delta}, and sacreBLEU of {after - before}")
    show("evalcite import, once for each run", imported)
    show("evalcite diff", ours)
    show("sacrebleu --paired-bs, 1,000 resamples", theirs)
    at_least("times faster, by CPU time", theirs.cpu / ours.cpu, 3)


if __name__ == "__main__":
    run(main)
