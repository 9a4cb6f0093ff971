"""How many numbers `evalcite refresh` moves rightly in other people's documents.

    python benchmarks/refresh.py FOLDER...

Each Markdown, LaTeX and HTML file is copied. Each decimal and percentage in its source gets a citation of
a result file that holds that value. Those that the audit does not bind to their number, as in code, lose it
again. Then every value moves by up to a fifth, and the copy is refreshed. What each number should become is
worked out here from the source text, with none of evalcite's readers, and no other character may change.
"""

import json
import random
import re
import sys
import tempfile
from collections import Counter
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

import evalcite
from evalcite.core.errors import InputError
from evalcite.documents.find import find
from evalcite.features.audit.draft import DraftArchive
from evalcite.features.audit.prose.values import states
from evalcite.features.cite.citation import cite_figure
from evalcite.features.cite.keep import keep
from evalcite.features.cite.markup import format_for, written
from evalcite.runs.plain.unstaged import run_of
from evalcite.vcs.tree import WorkTree

NUMBER = re.compile(
    r"(?<![\w.,/@#+−-])(\d+\.\d+|\d+(?=\\?%))(?![\d.]*[\dA-Za-z])(\\?%)?(\*\*|\}\$?|\$)?", re.ASCII
)
MARKER = re.compile(
    r"\[\^values-json-[^\]]*\]|\\footnote\{values\.json.*?run=\S*?\]\}|<sup><a href=\"#values-json.*?</sup>"
)
NOTES, MOST = "\n\n<!-- notes -->\n\n", 150


def cited(text, numbers, name, values):
    run, notes = run_of("values.json", values), []
    for key, number in reversed(numbers.items()):
        each = written(cite_figure(run, key), format_for(name))
        text = text[: number.end()] + each.marker + text[number.end() :]
        notes.append(each.note)
    return text + (NOTES + "\n\n".join(notes) + "\n" if any(notes) else ""), run


def bound(folder, file, numbers, run):
    """The numbers that the audit takes for their citations'."""
    archive = DraftArchive(WorkTree(folder))
    archive.add([run], archive.nearest(file)[0])
    quotes = archive.page(file, find([file], None)[0].open()).quotes
    keys = {
        quote.sides[0].subject.metric
        for quote in quotes
        if quote.sides and quote.number and states(quote.number, quote.sides[0])
    }
    return {key: number for key, number in numbers.items() if key in keys}


def expected(number, value):
    """With more digits only where the author's would give 0, 1 or 100% for another value."""
    exact, digits = Decimal(repr(value)) * (100 if number[2] else 1), len(number[1].partition(".")[2])
    ends = (0, 100 if number[2] else 1) if value <= 1 else (0,)
    while (rounded := exact.quantize(Decimal(10) ** -digits, ROUND_HALF_UP)) in ends and exact not in ends:
        digits += 1
    return f"{rounded:f}"


def trial(source, folder, chance):
    text, file = source.read_text(encoding="utf-8"), folder / f"doc{source.suffix}"
    found = [each for each in NUMBER.finditer(text) if not (each[2] and float(each[1]) > 100)]
    numbers = {f"k{at}x": each for at, each in enumerate(found[:MOST])}
    old = {key: round(float(each[1]) / (100 if each[2] else 1), 9) for key, each in numbers.items()}
    for _ in range(2):
        draft, run = cited(text, numbers, file.name, old)
        file.write_text(draft, encoding="utf-8")
        numbers = bound(folder, file, numbers, run) if numbers else {}
    if not numbers:
        return Counter()
    file.write_text(cited(text, numbers, file.name, old)[0], encoding="utf-8")
    keep(WorkTree(folder), [run])
    new = {key: round(value * chance.uniform(0.8, 1 if value <= 1 else 1.2), 9) for key, value in old.items()}
    new = {key: max(value, 1.01) if old[key] > 1 else value for key, value in new.items()}
    (folder / "values.json").write_text(json.dumps(new))
    project = evalcite.Project(folder)
    result = project.refresh(file)
    counts = judge(source, text, numbers, new, file.read_text(encoding="utf-8"))
    counts.update(f"left: {each.reason}" for each in result.left)
    counts.update(f"review: {each.reason}" for each in result.review)
    return counts + Counter(documents=1, **{"changed by a second run": len(project.refresh(file).changes)})


def judge(source, text, numbers, values, refreshed):
    after, counts, at, done = MARKER.sub("", refreshed.partition(NOTES)[0]), Counter(), 0, 0
    for key, number in numbers.items():
        between = text[done : number.start()]
        if not after.startswith(between, at):
            break
        now, right = (
            re.compile(r"\d+(?:\.\d+)?").match(after, at + len(between)),
            expected(number, values[key]),
        )
        verdict = "right" if now[0] == right else "not rewritten" if now[0] == number[1] else "WRONG"
        counts["the same" if right == now[0] == number[1] else verdict] += 1
        if verdict != "right":
            print(
                f"{source}: {verdict}: {between[-40:]!r} {number[0]} → {now[0]}, not {right}", file=sys.stderr
            )
        at, done = now.end(), number.end(1)
    if after[at:] != text[done:]:
        print(f"{source}: other text changed near {text[done : done + 60]!r}", file=sys.stderr)
        counts["OTHER TEXT CHANGED"] += 1
    return counts


def main():
    files = [
        file
        for name in sys.argv[1:]
        for file in sorted(Path(name).rglob("*"))
        if file.suffix in (".md", ".tex", ".html")
    ]
    totals = {}
    for source in {file.read_bytes(): file for file in files}.values():
        with tempfile.TemporaryDirectory() as folder:
            try:
                counts = trial(source, Path(folder).resolve(), random.Random(source.name))
            except (InputError, UnicodeDecodeError) as error:
                print(f"{source}: {error}", file=sys.stderr)
                continue
        is_chinese = len(re.findall("[\u4e00-\u9fff]", source.read_text(encoding="utf-8"))) > 200
        totals.setdefault((source.suffix, "zh" if is_chinese else "en"), Counter()).update(counts)
    for kind, counts in totals.items():
        print(*kind, dict(sorted(counts.items())))


if __name__ == "__main__":
    main()
