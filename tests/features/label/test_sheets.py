"""Drawing a sheet, and reading it back however it was treated."""

import openpyxl
import pytest

from evalcite.features.label.filled import rows_of
from support.imports import import_text
from support.labelling import add, as_csv, drawn, figure, filled, import_judged, label, truth


@pytest.fixture
def judged(repo):
    import_judged(repo)
    return repo


def cases(rows):
    return [row["case"] for row in rows]


def test_a_sheet_hides_the_verdict_and_has_the_same_cases_for_another_run(judged):
    rows = drawn(judged)
    assert (list(rows[0]), len(rows)) == (["case", "input", "reply", "label", "reply_id"], 50)
    assert {(row["label"], row["reply"] == f"{row['case']}的回复") for row in rows} == {("", True)}
    assert cases(rows) != sorted(cases(rows))
    import_judged(judged, judge=lambda _: 0)
    assert drawn(judged) == rows
    import_judged(judged, track="other", reply=str.upper, model="m2")
    assert cases(drawn(judged, 80, track="other"))[:50] == cases(rows)


def test_groups_are_drawn_whole_and_repeats_that_say_the_same_are_read_once(repo):
    rows = [
        {"id": f"c{n:03}", "repeat": at, "group": f"g{n // 3}", "output": f"reply {min(at, 1)}", "good": 1}
        for n in range(90)
        for at in range(3)
    ]
    import_text(repo, "csv", as_csv(rows), name="source.csv")
    assert "-n 60" in repo.cli("label", "sample", "t", "good", "-n", 10, "-o", "few.csv").text
    sheet = drawn(repo, 58)
    assert (len(sheet), len({int(case[1:]) // 3 for case in cases(sheet)})) == (120, 20)
    add(repo, [row | {"label": row["reply"][-1]} for row in sheet])
    assert (figure(repo)["value"], figure(repo)["judged"]["labels"]) == (pytest.approx(2 / 3), 60)


def without(name):
    return lambda rows: as_csv([{key: cell for key, cell in row.items() if key != name} for row in rows])


SAVED = {
    "sorted again": lambda rows: as_csv(sorted(rows, key=lambda row: row["label"])),
    "GBK": lambda rows: as_csv(rows).encode("gbk"),
    "UTF-16 with tabs": lambda rows: as_csv(rows, delimiter="\t").encode("utf-16"),
    "a code page that lacks the replies' letters": lambda rows: as_csv(rows).encode("cp1252", "replace"),
    "decimal commas": lambda rows: as_csv(
        [row | {"label": f"{row['label']},0"} for row in rows], delimiter=";"
    ),
    "words": lambda rows: as_csv([row | {"label": ["ＦＡＬＳＥ", "是"][row["label"]]} for row in rows]),
    "right and wrong": lambda rows: as_csv([row | {"label": "错对"[row["label"]]} for row in rows]),
    "ids made numbers": lambda rows: as_csv([row | {"case": int(row["case"][1:])} for row in rows]),
    "no ids of replies": without("reply_id"),
    "only cases and labels": lambda rows: as_csv(
        [{"Label": row["label"], "Case": row["case"]} for row in rows]
    ),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_sheet_gives_the_same_labels_however_it_was_saved(judged, how):
    rows = filled(drawn(judged))
    first = add(judged, SAVED[how](rows), "--json").json
    again = add(judged, rows, "--json").json
    assert (first["added"], first["figure"]["judged"]["labels"]) == (50, 50)
    assert (again["added"], again["run"]) == (0, first["run"])


def test_a_workbook_keeps_replies_as_text_and_is_read_back(repo):
    odd = {"c000": "=1+1", "c001": "a\x07b\nc _x000D_", "c002": "长" * 40_000}
    import_judged(repo, count=20, reply=lambda case: odd.get(case, "fine"))
    repo.cli("label", "sample", "t", "good", "-o", "sheet.xlsx")
    book = openpyxl.load_workbook(repo.path / "sheet.xlsx")
    shown = {row[0].value: row for row in book.active.iter_rows(min_row=2)}
    assert (shown["c000"][2].value, shown["c000"][2].data_type) == ("=1+1", "s")
    assert "cut here" in shown["c002"][2].value
    for case, row in shown.items():
        row[3].value = truth(case)
    book.save(repo.path / "sheet.xlsx")
    assert (
        "may hold somebody's work"
        in repo.cli("label", "sample", "t", "good", "-o", "sheet.xlsx", code=2).text
    )
    assert repo.cli("label", "add", "t", "good", "sheet.xlsx", "--json").json["figure"][
        "value"
    ] == pytest.approx(0.6)


def test_a_half_filled_sheet_counts_up_to_its_first_gap_and_loses_nothing(judged):
    rows = filled(drawn(judged))
    half = [row | {"label": ""} if at in (25, 40) or at > 44 else row for at, row in enumerate(rows)]
    added = add(judged, half, "--json").json
    assert (added["added"], added["blank"], added["gaps"]) == (43, 7, cases([rows[25], rows[40]]))
    assert (figure(judged)["judged"]["labels"], figure(judged)["judged"]["picked"]) == (25, 18)
    assert len(rest := drawn(judged)) == 7
    assert add(judged, filled(rest), "--json").json["figure"]["judged"]["labels"] == 50
    assert "no sheet was written" in judged.cli("label", "sample", "t", "good", "-o", "none.csv").text


def test_labelling_only_the_good_replies_of_a_sample_corrects_nothing(judged):
    add(judged, [row for row in filled(drawn(judged, 100)) if row["label"]])
    assert (figure(judged)["value"], figure(judged)["judged"]["corrected"]) == (0.8, False)


def test_chosen_cases_are_shown_and_correct_nothing(judged):
    before = label(judged)["figure"]
    chosen = cases(drawn(judged, 200))
    add(judged, [{"case": case, "label": 0} for case in [*chosen[:3], *chosen[-27:]]])
    after = figure(judged)
    assert [after[key] for key in ("value", "low", "high")] == [
        before[key] for key in ("value", "low", "high")
    ]
    assert "30 labelled cases of good are outside the random sample" in judged.cli("show").text


def test_a_label_lapses_with_its_reply_and_returns_with_it(judged):
    rows = filled(drawn(judged))
    changed = rows[30]["case"]
    import_judged(judged, reply=lambda case: "new" if case == changed else f"{case}的回复")
    added = add(judged, rows, "--json").json
    assert (added["added"], added["lapsed"], added["figure"]["judged"]["labels"]) == (50, [changed], 30)
    assert [(row["case"], row["reply"]) for row in drawn(judged)] == [(changed, "new")]
    import_judged(judged)
    assert figure(judged)["judged"]["labels"] == 50
    assert "have lapsed" in import_judged(judged, reply=str.upper).err
    assert (figure(judged)["value"], figure(judged)["judged"]["labels"]) == (0.8, 0)


def test_raters_are_averaged_and_held_against_each_other_and_the_judge(judged):
    add(judged, rows := filled(drawn(judged)), "--rater", "甲")
    second = [row | {"label": 1 - row["label"]} if at < 5 else row for at, row in enumerate(rows)]
    assert cases(drawn(judged, 50, "--again")) == cases(rows)
    added = add(judged, [row | {"rater": "../B"} for row in second], "--json").json
    pairs = {(each["rater"], each["other"]): each["agreement"] for each in added["agreements"]}
    assert (list(pairs), pairs["../B", "甲"]) == ([("../B", "甲"), ("../B", None), ("甲", None)], 0.9)
    assert added["figure"]["judged"]["rater_agreement"] == 0.9
    assert added["figure"]["judged"]["agreement"] == pytest.approx(
        (pairs["../B", None] + pairs["甲", None]) / 2
    )
    assert add(judged, second, "--rater", "甲", "--json").json["replaced"] == 5
    assert len(judged.read("labels/t/good/甲.labels.jsonl").splitlines()) == 55


def test_every_faulty_row_is_named_and_nothing_is_added(judged):
    rows = filled(drawn(judged))
    rows[0]["label"], rows[1]["label"], rows[2]["reply_id"] = "maybe", 5, rows[3]["reply_id"]
    rows += [rows[4] | {"label": 0.5}, rows[5] | {"case": "c0005", "reply_id": ""}]
    said = add(judged, rows, code=2).text
    for words in (
        "5 problems",
        ":2: `maybe` is no label",
        ":3: `5`",
        "only some columns",
        ":52: case",
        "`c005`?",
    ):
        assert words in said
    assert not (judged.path / "labels").exists()
    assert "no row has a label" in add(judged, drawn(judged), code=2).text
    assert "Did you mean `good`?" in add(judged, rows, metric="god", code=2).text


def test_without_replies_the_labels_hold_for_that_source(repo):
    rows = [{"id": f"c{n:03}", "good": 1} for n in range(40)]
    import_text(repo, "csv", as_csv(rows), name="source.csv")
    run = label(repo, 30)["run"]
    assert import_text(repo, "csv", as_csv(rows), name="source.csv").json["tracks"]["t"]["run"] == run
    import_text(repo, "csv", as_csv([*rows[:-1], rows[-1] | {"good": 0}]), name="source.csv")
    assert figure(repo)["judged"]["labels"] == 0


@pytest.mark.parametrize("encoding", ["gbk", "big5", "utf-8", "utf-16"])
@pytest.mark.parametrize("words", [("是", "否"), ("合格", "不合格"), ("是",), ("否",)])
def test_a_sheet_whose_only_chinese_is_its_labels(encoding, words):
    rows = [{"case": f"c{n}", "reply": "It is soy.", "label": words[n % len(words)]} for n in range(4)]
    assert [cells for _, cells in rows_of(as_csv(rows).encode(encoding), "s.csv")] == rows
