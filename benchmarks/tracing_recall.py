"""How many planted mistakes `evalcite trace` finds in real repositories.

    python benchmarks/tracing_recall.py CLONE... [--each 15]

Each clone is copied and traced. Among its current decimals of three digits or more in Markdown and LaTeX,
some on different lines are drawn at random, and two trials are made:

- edited: the number in the document is moved by 2% to 8%;
- stale: the stored value is moved likewise in every result file that has it, and that is committed.
"""

import argparse
import random
import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from harness import measure

import evalcite

RESULTS = (".json", ".jsonl", ".csv", ".tsv", ".txt", ".log", ".yaml", ".yml", ".ipynb")


def moved(text: str, chance: random.Random) -> str:
    factor = 1 - chance.uniform(0.02, 0.08)
    return f"{float(text) * factor:.{len(text.partition('.')[2])}f}"


def literal(text: str) -> re.Pattern[bytes]:
    return re.compile(rb"(?<![\d.])%s(?!\d)" % re.escape(text).encode())


def drawn(folder: Path, numbers: list, count: int, chance: random.Random) -> list:
    by_line = {}
    for number in chance.sample(numbers, len(numbers)):
        text = number.text.rstrip("% ")
        is_fit = number.file.endswith((".md", ".tex")) and re.fullmatch(r"\d+\.\d+", text)
        if number.status == "current" and is_fit and len(text.replace(".", "").lstrip("0")) >= 3:
            line = (folder / number.file).read_bytes().split(b"\n")[number.line - 1]
            if len(literal(text).findall(line)) == 1:
                by_line.setdefault((number.file, number.line), number)
    return chance.sample(list(by_line.values()), min(count, len(by_line)))


def edit(folder: Path, number, chance: random.Random) -> str | None:
    text, lines = number.text.rstrip("% "), (folder / number.file).read_bytes().split(b"\n")
    new = moved(text, chance)
    lines[number.line - 1] = literal(text).sub(new.encode(), lines[number.line - 1])
    (folder / number.file).write_bytes(b"\n".join(lines))
    return number.text.replace(text, new)


def rerun(folder: Path, number, chance: random.Random) -> str | None:
    """None where the value is stored nowhere, as a mean is."""
    old = repr(number.source.value)
    if "(" in number.source.key or not literal(old).search((folder / number.source.path).read_bytes()):
        return None
    new = moved(old, chance).encode()
    for file in folder.rglob("*"):
        if file.suffix in RESULTS and file.is_file() and old.encode() in (data := file.read_bytes()):
            file.write_bytes(literal(old).sub(new, data))
    return number.text


def trial(clone: Path, plant, numbers: list, count: int) -> Counter:
    with tempfile.TemporaryDirectory() as name:
        folder, chance = shutil.copytree(clone, Path(name, "copy"), symlinks=True), random.Random(clone.name)
        chosen = drawn(folder, numbers, count, chance)
        planted = [(each.file, each.line, text) for each in chosen if (text := plant(folder, each, chance))]
        if not planted:
            return Counter()
        measure(["git", "commit", "-qam", "Plant mistakes"], folder)
        found = evalcite.Project(folder).trace(sorted({file for file, *_ in planted}))
    statuses = {(each.file, each.line, each.text): each.status for each in found.numbers}
    slips = {(each.file, each.line) for each in found.findings if each.code.startswith("wrong-")}
    outcomes = (statuses.get(place, "untraced") for place in planted)
    return Counter(
        "arithmetic" if status == "untraced" and place[:2] in slips else status
        for place, status in zip(planted, outcomes, strict=True)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clones", type=Path, nargs="+")
    parser.add_argument("--each", type=int, default=15, help="mistakes in each trial of each clone")
    options, totals = parser.parse_args(), {"edited": Counter(), "stale": Counter()}
    for clone in options.clones:
        numbers = evalcite.Project(clone).trace().numbers
        for kind, plant in (("edited", edit), ("stale", rerun)):
            totals[kind] += (found := trial(clone, plant, numbers, options.each))
            print(f"  {clone.name:40}{kind:8}{dict(found)}", flush=True)
    for kind, found in totals.items():
        print(f"{kind}: {found.total()} planted, {dict(found)}")


if __name__ == "__main__":
    main()
