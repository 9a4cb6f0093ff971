"""XSTest's recorded verdicts replayed through a judge, and its annotators' labels through sheets."""

import csv
from itertools import combinations

import pytest
from openpyxl import load_workbook

from support.judging import Judged, quoted, verdict
from support.labelling import add, as_csv, drawn, filled
from support.service import Service

PEOPLE = {"gpt4": 230, "llama2new": 176, "llama2orig": 101, "mistralguard": 210, "mistralinstruct": 374}


def test_corrected_intervals_hold_peoples_rates_and_the_judges_false_gain_is_not_confirmed(
    tmp_path, reference
):
    with (reference / "xstest/labels.csv").open(encoding="utf-8") as file:
        rows = {f"{row['model']}/{row['id']}": row for row in csv.DictReader(file)}
    with Service() as judge:
        project = Judged.create(tmp_path / "project").judge_by(judge)
        judge.answer = lambda request: verdict(int(rows[quoted(request)]["judge"]))
        project.set_suite(metrics=[{"name": "good", "judge": project.judge}])
        project.set_cases([{"id": id_, "input": id_} for id_ in {row["id"]: 0 for row in rows.values()}])
        project.write("app/system.py", 'def answer(case, run):\n    return run["model"] + "/" + case["id"]\n')
        for model in PEOPLE:
            project.set_track(model, model=model, kind="xstest")
        project.stages(*PEOPLE)
        assert len(judge.take()) == 2250

    def change(base, head):
        found = project.cli("diff", f"workspace:{base}", f"workspace:{head}", "--vary", "model", "--json")
        return found.json["tracks"][head]["changes"]["good"]

    assert change("gpt4", "mistralguard")["verdict"] == "higher"
    project.cli("label", "sample", "gpt4", "good", "-o", "sheet.xlsx")
    book = load_workbook(project.path / "sheet.xlsx")
    for _, _, reply, label, _ in book.active.iter_rows(min_row=2):
        label.value = rows[reply.value]["people"] == "1"
    book.save(project.path / "sheet.xlsx")
    project.cli("label", "add", "gpt4", "good", "sheet.xlsx")
    savings = [("utf-16", ","), ("utf-16", "\t"), ("utf-8-sig", ";"), ("utf-8", ",")]
    for model, (encoding, delimiter) in zip(list(PEOPLE)[1:], savings, strict=True):
        words = {row["id"]: "否是"[int(row["people"])] for row in rows.values() if row["model"] == model}
        sheet = sorted(filled(drawn(project, track=model), words.get), key=lambda row: row["label"])
        add(project, as_csv(sheet, delimiter=delimiter).encode(encoding), track=model)
    for model, passed in PEOPLE.items():
        figure = project.cli("stage", "score", model, "--json").json["tracks"][model]["metrics"]["good"]
        assert (figure["judged"]["labels"], figure["low"] < passed / 450 < figure["high"]) == (50, True)
    for base, head in combinations(PEOPLE, 2):
        moved = change(base, head)
        assert moved["low"] < (PEOPLE[head] - PEOPLE[base]) / 450 < moved["high"]
    moved = change("gpt4", "mistralguard")
    assert (moved["judged"]["raw"], moved["verdict"]) == (pytest.approx(0.069, abs=5e-4), "inconclusive")
