"""A team's own sheet, as it is."""

import csv
import io
import json
from datetime import date, time

import openpyxl
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

HEAD = "name: demo\nversion: 1.0.0\n"
OWN_HEADINGS = "序号,用户问题,参考答案\n1,年假有几天？,15\n"
JAPANESE, KOREAN = "有給休暇は何日ありますか？", "연차 휴가는 며칠입니까?"


@pytest.fixture(autouse=True)
def no_other_cases(project):
    (project.path / "suite/cases/all.jsonl").unlink()


def freeze(project, content, settings="", name="a.csv", code=0):
    project.write(f"suite/cases/{name}", content)
    project.write("suite/suite.yaml", HEAD + settings)
    return project.cli("freeze", code=code).err


def frozen(project, name="cases"):
    return [json.loads(line) for line in project.read(f"results/_suite/{name}.jsonl").splitlines()]


def with_cell(field, cell):
    output = io.StringIO()
    csv.writer(output).writerows([["id", "input", "expect", field], ["1", "q", "refuse", cell]])
    return output.getvalue()


def saved(book):
    book.save(output := io.BytesIO())
    return output.getvalue()


def workbook(*cells, header=("id", "input", "answer")):
    """A row for each value and format, in the last column. A format may be the number of a built-in one."""
    book = openpyxl.Workbook()
    book.active.append(header)
    for row, (value, number_format) in enumerate(cells, 2):
        book.active.append([row, *[f"q{row}"] * (len(header) - 2), value])
        cell = book.active.cell(row, len(header))
        cell.number_format = number_format if isinstance(number_format, str) else "0"
        if isinstance(number_format, int):
            cell._style.numFmtId = number_format
    return book


def test_columns_map_the_teams_headings(project):
    assert freeze(project, OWN_HEADINGS, "columns: {用户问题: input, 参考答案: answer}") == ""
    assert frozen(project) == [{"id": "1", "input": "年假有几天？", "answer": ["15"]}]


def test_columns_reach_mappings_the_corpus_and_json_and_outrank_built_in_names(project):
    project.write("suite/corpus/kb.csv", "编号,标题,段落\nhr,年假,十五天\n")
    project.write_lines("suite/cases/b.jsonl", [{"id": "b", "user ask": "病假呢？", "Wanted": 5}])
    columns = "User Ask: input, wanted: answer, 问题: meta.issue, 角色: context.role, 结果: ignore"
    sheet = "序号,编号,USER ASK,Wanted,问题,角色,结果\n1,a,年假呢？,15,#7,hr,通过\n,,,,,,50%\n"
    assert freeze(project, sheet, f"columns: {{{columns}, 段落: text, 标题: title}}").count("warning") == 1
    assert frozen(project) == [
        {
            "id": "a",
            "input": "年假呢？",
            "answer": ["15"],
            "context": {"role": "hr"},
            "meta": {"issue": "#7", "序号": 1},
        },
        {"id": "b", "input": "病假呢？", "answer": ["5"]},
    ]
    assert frozen(project, "corpus") == [{"id": "hr", "title": "年假", "text": "十五天"}]


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (
            "序号,提问内容,回复\n1,q,a\n",
            "map your own headings in suite/suite.yaml: `columns: {HEADING: input}`",
        ),
        (
            "编号,提问内容,答案\n1,q,a\n2,r,b\n",
            "a.csv:1: `input` is missing from the columns `编号`, `提问内容`",
        ),
        ("编号,问题,答案,禁用词\n1,q,a,x\n", "`columns: {禁用词: forbidden}`"),
    ],
)
def test_an_unknown_heading_is_one_error_that_points_to_columns(project, sheet, message):
    error = freeze(project, sheet, code=2)
    assert message in error
    assert error.count("\n") == 1


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("columns: [a]", "3: `columns` must be a mapping"),
        ("columns:\n  提问: input\n  回答: anwser", "5: `anwser` is no field. Did you mean `answer`?"),
        ("columns:\n  input: 提问", "4: the column's heading comes first. Write `提问: input`."),
        ("columns:\n  提问:", "4: `提问` needs the name of one field"),
        ("columns:\n  Ask: input\n  ASK: answer", "5: `ASK` is mapped twice"),
        ("encoding: klingon", "3: `encoding` cannot be `klingon`"),
        ("encoding: hex", "3: `encoding` cannot be `hex`"),
    ],
)
def test_a_faulty_setting_is_named_once_with_its_line(project, settings, message):
    error = freeze(project, "id,input,answer\n1,q,2\n", settings, code=2)
    assert error.startswith(f"error: suite/suite.yaml:{message}")
    assert error.count("\n") == 1


def test_a_sheet_that_is_passed_over_is_named_unless_it_is_notes(project):
    book = workbook((1, "General"))
    book.create_sheet("Notes").append(["Written in March"])
    other = book.create_sheet("第二批")
    for row in (["序号", "提问内容"], [9, "q"]):
        other.append(row)
    warnings = freeze(project, saved(book), name="a.xlsx")
    assert warnings.startswith("warning: suite/cases/a.xlsx[第二批] was not read.")
    assert warnings.count("\n") == 1


@pytest.mark.parametrize("field", ["forbidden", "key_facts", "gold"])
@pytest.mark.parametrize(
    ("cell", "items"),
    [
        ("工资\r\n奖金\n\n", ["奖金", "工资"]),
        ("a|b\nc", ["a", "b", "c"]),
        ("1. 工资\n2、奖金", ["奖金", "工资"]),
        ("- a\n- b", ["a", "b"]),
        ("1.5 days\n-2 days", ["-2 days", "1.5 days"]),
    ],
)
def test_a_line_break_separates_the_items_of_a_cell(project, field, cell, items):
    assert freeze(project, with_cell(field, cell)) == ""
    assert list(frozen(project)[0][field]) == items


def test_a_reply_with_one_line_of_a_forbidden_cell_fails(project):
    project.write("suite/cases/a.csv", 'id,input,answer,forbidden\n1,q,ok,"工资\n奖金"\n')
    project.set_replies({"1": "ok 奖金"})
    assert project.stages()["metrics"]["pass"]["value"] == 0


@pytest.mark.parametrize(
    "cell", ["工资、奖金", "工资；奖金", "工资，奖金", "pay, bonus", "pay;bonus", "100，200元,3"]
)
def test_other_separators_draw_a_warning_that_a_list_settles(project, cell):
    assert f"a.csv:2: case 1: forbidden `{cell}` is read as one phrase" in freeze(
        project, with_cell("forbidden", cell)
    )
    assert frozen(project)[0]["forbidden"] == [cell]
    assert freeze(project, with_cell("forbidden", json.dumps([cell]))) == ""


def test_every_case_with_a_joined_phrase_is_counted_and_a_number_is_none(project):
    cells = {"a": "x、y", "b": "1,000 元", "c": "x|y", "d": ["x、y"]}
    records = [{"id": key, "input": key, "answer": 1, "forbidden": cell} for key, cell in cells.items()]
    project.write_lines("suite/cases/a.jsonl", records)
    assert project.cli("freeze").err.endswith("Likewise in c.\n")


def test_the_lines_of_an_answer_are_one_answer(project):
    assert "lines of `answer` are read as one" in freeze(project, 'id,input,answer\n1,q,"Steps:\nask"\n')
    assert frozen(project)[0]["answer"] == ["Steps:\nask"]


@pytest.mark.parametrize("cell", ["P(A|B)", "|x|", "y=|x|+1", "$\\{x | x>1\\}$"])
def test_a_formula_that_its_bar_splits_draws_a_warning(project, cell):
    assert "`key_facts` is split at `|`" in freeze(project, with_cell("key_facts", cell))
    assert freeze(project, with_cell("key_facts", json.dumps([cell]))) == ""
    assert freeze(project, with_cell("key_facts", "f(x)|$5|g(x)")) == ""


def test_sheets_that_each_number_their_rows_are_one_problem_with_a_remedy(project):
    sheet = "序号,问题,答案\n" + "".join(f"{n},{{0}}{n}?,7\n" for n in range(1, 9))
    project.write("suite/cases/b.csv", sheet.format("b"))
    error = freeze(project, sheet.format("a"), code=2)
    assert (error.count("duplicate id"), "7 more" in error, "{HEADING: ignore}" in error) == (1, True, True)
    freeze(project, sheet.format("a"), "columns: {序号: ignore}")
    assert len(frozen(project)) == 16


SHOWN = [(time(9, 30), "h:mm"), (3.14159, "0.00"), (date(2026, 3, 4), "mmmm d, yyyy"), (46085, 31)]


def test_a_workbook_is_read_as_it_is_shown(project):
    assert freeze(project, saved(workbook(*SHOWN)), name="a.xlsx") == ""
    assert [case["answer"] for case in frozen(project)] == [
        ["9:30"],
        ["3.14"],
        ["March 4, 2026"],
        ["2026年3月4日"],
    ]


def test_dates_that_count_from_1904(project):
    book = workbook((date(2026, 3, 4), "d mmm yyyy"))
    book.epoch = CALENDAR_MAC_1904
    freeze(project, saved(book), name="a.xlsx")
    assert frozen(project)[0]["answer"] == ["4 Mar 2026"]


@pytest.mark.parametrize(
    ("cell", "stored"),
    [((date(2026, 3, 4), 14), "2026-03-04"), ((-5, "0;[Red]0"), "-5"), (("7", '"No. "@'), "7")],
)
def test_a_column_whose_look_cannot_be_told_is_read_as_stored_with_one_warning(project, cell, stored):
    warnings = freeze(project, saved(workbook(cell, cell)), name="a.xlsx")
    assert f"a.xlsx:2: `answer` is read as `{stored}`, which may not be what the sheet shows" in warnings
    assert warnings.count("\n") == 1
    assert frozen(project)[1]["answer"] == [stored]


def test_rules_1_keep_stored_values_and_whole_cells_and_say_so(project):
    project.write("suite/cases/b.csv", with_cell("forbidden", "工资\n奖金"))
    warnings = freeze(project, saved(workbook(*SHOWN)), "scoring: {rules: 1}", "a.xlsx")
    joined, *cases = frozen(project)
    assert joined["forbidden"] == ["工资\n奖金"]
    assert [case["answer"] for case in cases] == [["09:30:00"], ["3.14159"], ["2026-03-04"], ["46085"]]
    assert "a.xlsx:2: `answer` is read as `09:30:00`, but the sheet shows `9:30`" in warnings
    assert "b.csv:2: case 1: forbidden `工资\\n奖金` is read as one phrase" in warnings
    assert warnings.count("set `rules: 2`") == 2


def test_an_import_is_not_rounded_to_what_its_cells_show(project):
    project.write("scores.xlsx", saved(workbook((0.25, "0"), (0.4375, "0.0"), header=("case", "f1"))))
    names = ["--model", "m", "--prompt", "p", "--dataset", "d", "--seed", "1"]
    result = project.cli("import", "csv", "scores.xlsx", "--track", "t", *names, "--json").json
    assert result["tracks"]["t"]["metrics"]["f1"]["value"] == 0.34375


@pytest.mark.parametrize(("text", "encoding"), [(JAPANESE, "shift_jis"), (KOREAN, "euc_kr")])
def test_a_guessed_encoding_is_named_with_the_words_that_it_gives(project, text, encoding):
    warning = freeze(project, f"id,input,answer\n1,{text},15\n".encode(encoding))
    assert frozen(project)[0]["input"] == text
    assert f"which gives `1,{text[:9]}" in warning
    assert "`encoding` in suite/suite.yaml" in warning


def test_encoding_settles_every_kind_of_file_that_is_not_unicode(project):
    for name, content in {
        "cases/b.jsonl": '{"id": 2, "input": "Ά", "answer": 1}',
        "cases/c.yaml": "- {id: 3, input: Έ, answer: 1}",
        "corpus/d.txt": "Ή",
    }.items():
        project.write(f"suite/{name}", content.encode("cp1253"))
    project.write("suite/cases/e.csv", "id,input,answer\n4,年假,1\n")
    project.write("suite/cases/f.csv", "id,input,answer\n5,病假,1\n".encode("utf-16"))
    assert freeze(project, "id,input,answer\n1,Ό,1\n".encode("cp1253"), "encoding: Windows-1253") == ""
    assert [case["input"] for case in frozen(project)] == ["Ό", "Ά", "Έ", "年假", "病假"]
    assert frozen(project, "corpus") == [{"id": "d", "text": "Ή"}]


@pytest.mark.parametrize(
    ("text", "label", "saved_as"), [("①～③", "Shift-JIS", "cp932"), ("镕", "gb2312", "gbk")]
)
def test_an_encodings_name_covers_what_windows_saves_under_it(project, text, label, saved_as):
    freeze(project, f"id,input,answer\n1,{text},1\n".encode(saved_as), f"encoding: {label}")
    assert frozen(project)[0]["input"] == text


def test_bytes_that_do_not_fit_the_encoding_are_named_with_their_line(project):
    error = freeze(project, "id,input,answer\n1,café,1\n".encode("cp1252"), "encoding: euc_kr", code=2)
    assert "a.csv:2: the file is read as cp949, but this line has bytes that are not" in error


def test_a_sheet_without_ids_names_each_case_by_its_question_however_it_is_sorted(project):
    freeze(project, "问题,答案\n年假有几天？,15\n病假有几天？,10\n")
    first = {case["input"]: case["id"] for case in frozen(project)}
    freeze(project, "答案,问题\n12,病假有几天？\n15,年假有几天？\n")
    assert {case["input"]: case["id"] for case in frozen(project)} == first
    assert len(set(first.values())) == 2
    assert "a.csv:3: case q-" in freeze(project, "问题,答案\n同一题,1\n同一题,2\n", code=2)
