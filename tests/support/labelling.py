"""An imported judged metric whose judge is too kind, and a rater who fills in sheets."""

import csv
import io

from support.imports import import_text

CASES = 200


def truth(case):
    """People pass six in ten."""
    return int(int(case[1:]) % 10 < 6)


def verdict(case):
    """The judge passes eight."""
    return int(int(case[1:]) % 10 < 8)


def import_judged(repo, *options, track="t", judge=verdict, reply="{}的回复".format, count=CASES, **declared):
    cases = [f"c{number:03}" for number in range(count)]
    rows = [
        {"id": case, "input": f"question {case}", "output": reply(case), "good": judge(case)}
        for case in cases
    ]
    return import_text(
        repo, "csv", as_csv(rows), *options, name=f"../{track}.csv", track=track, judge="j1", **declared
    )


def as_csv(rows, **options):
    writer = csv.DictWriter(text := io.StringIO(), list(rows[0]), **options)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def drawn(repo, n=50, *options, track="t", metric="good"):
    """The rows of a new sheet."""
    repo.cli("label", "sample", track, metric, "-n", n, "-o", "../blank.csv", *options)
    with (repo.path / "../blank.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def filled(rows, label=truth):
    return [row | {"label": label(row["case"])} for row in rows]


def add(repo, sheet, *options, track="t", metric="good", code=0):
    repo.write("../filled.csv", as_csv(sheet) if isinstance(sheet, list) else sheet)
    return repo.cli("label", "add", track, metric, "../filled.csv", *options, code=code)


def label(repo, n=50, people=truth, **names):
    return add(repo, filled(drawn(repo, n, **names), people), "--json", **names).json


def figure(repo, track="t", metric="good"):
    return repo.cli("show", "--json").json["tracks"][track]["metrics"][metric]
