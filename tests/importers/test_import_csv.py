import io

import openpyxl
import pytest

from evalcite.core.errors import InputError
from evalcite.importers.scores import read_score
from support.imports import differs, figure, import_text, shown


def csv(repo, text, *options, **keywords):
    return import_text(repo, "csv", text, *options, **keywords)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        *((word, 1) for word in ("true", " PASS ", "通过", "✔️", True, "１")),
        *((word, 0) for word in ("FALSE", "Fail", "不通过", "未通过", False)),
        *((word, 0.85) for word in ("85%", "0,85", "85 ％", "85,0%", ".85", "8.5E-1", "0,850")),
        *((word, 1234.5) for word in ("1,234.5", "1.234,5", "1 234,5")),
        *((word, None) for word in ("", "NaN", "N/A", None)),
    ],
)
def test_a_score_is_read_as_it_was_meant(written, meant):
    assert read_score(written) == meant


@pytest.mark.parametrize("written", ["1,234", "good", "1_0", "1,2,3", "3/4", [1]])
def test_what_is_no_score_or_could_be_two_is_refused(written):
    with pytest.raises(InputError):
        read_score(written)


def test_a_files_other_numbers_tell_what_a_mark_before_three_digits_means(repo):
    assert figure(csv(repo, "case;s\na;0,5\nb;1,500\n", "--range", "s=none"), "s") == (1, 2, 0)
    assert figure(csv(repo, "case;s\na;0.5\nb;1.500\n", "--range", "s=none"), "s") == (1, 2, 0)
    assert "Write 1500 or 1.5000" in csv(repo, "case;s\na;0,5\nb;1.500\n", "--range", "s=none", code=2).err


def test_how_an_editor_spells_accents_and_spaces_is_not_content(repo):
    forms = [f"case,input,pass\na,{text},1\n" for text in ("Caf\xe9 hours", "Cafe\u0301\xa0hours")]
    assert len({shown(csv(repo, form))["run"] for form in forms}) == 1


def test_missing_scores_are_counted_errors_and_skips_stay_outside(repo):
    result = csv(repo, "case,Pass\na,PASS\nb,\nc,NaN\nd,error\ne,skipped\n")
    assert figure(result) == (0.25, 4, 3)
    assert "count as errors: b, c." in result.err
    assert shown(result)["origin"]["conditions"] == {"skipped": 1}


def test_an_error_column_fails_its_row(repo):
    result = csv(repo, "case,pass,error\na,1,\nb,1,HTTP 500\nc,1,false\n")
    assert figure(result) == (0.6667, 3, 1)
    assert "whatever their scores: b." in result.err


def test_a_total_among_the_cases_is_pointed_out(repo):
    assert "look like summaries: 小计." in csv(repo, "case,pass\na,1\n小计,1\nb,0\n").err


def test_sheets_are_one_run_only_if_their_cases_differ(repo):
    def workbook(**sheets):
        book, saved = openpyxl.Workbook(), io.BytesIO()
        for title, case in sheets.items():
            sheet = book.create_sheet(title)
            sheet.append(["case", "pass"])
            sheet.append([case, 1])
        book.save(saved)
        return saved.getvalue()

    assert figure(csv(repo, workbook(hr="a", it="b"))) == (1, 2, 0)
    assert "[new]:2: case a is also in source[old]" in csv(repo, workbook(old="a", new="a"), code=2).err


def test_csv_workbook_and_json_lines_give_one_run(repo):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["Results"], ["case", "stratum", "f1"], ["甲", "x", 0.85], [7, "y", True]):
        book.active.append(row)
    book.save(saved)
    forms = [
        "case,stratum,f1\n甲,x,0.85\n7,y,1\n",
        "\ufeffCase;Stratum;f1\r\n7;y;通过\r\n甲;x;0,85\r\n".encode("utf-16-le"),
        '{"case": "甲", "stratum": "x", "f1": "85%"}\n{"case": 7, "stratum": "y", "f1": true}\n',
        saved.getvalue(),
    ]
    assert len({shown(csv(repo, form))["run"][-8:] for form in forms}) == 1


def test_repeats_are_averaged_and_repeated_names_stay_apart(repo):
    result = csv(repo, "case,repeat,pass\na,1,1\na,2,0\nb,1,1\nb,2,1\n")
    assert (figure(result), shown(result)["recipe"]["repeats"]) == ((0.75, 2, 0), 2)
    result = csv(repo, "case,pass\na,1\na,0\na #2,1\n")
    assert figure(result) == (0.6667, 3, 0)
    assert "add a `repeat` column" in result.err
    assert figure(csv(repo, "case,ok\na,1\na,0\nb,1\nc,1\n"), "ok") == (0.75, 4, 0)


def test_a_score_outside_0_to_1_needs_its_range(repo):
    text = "case,rating,ms\na,4,120\nb,,80\n"
    assert "source:2: case a: `rating` is 4" in csv(repo, text, code=2).err
    result = csv(repo, text, "--range", "rating=1:5", "--range", "ms=none", "--lower", "ms")
    assert figure(result, "rating") == (2.5, 2, 1)
    assert shown(result)["metrics"]["ms"]["low"] is None
    assert shown(result)["recipe"]["scoring"]["ms"]["better"] == "lower"
    assert figure(csv(repo, "case,mark\na,85%\nb,75\n", "--range", "mark=0:100"), "mark") == (80, 2, 0)


def test_columns_of_text_are_left_out_and_metrics_can_be_chosen(repo):
    assert "hold no scores: owner" in csv(repo, "case,owner,pass\na,Li,1\n").err
    assert list(shown(csv(repo, "case,answer,pass\na,18,1\n", "--metric", "pass"))["metrics"]) == ["pass"]
    assert "Did you mean `pass`?" in csv(repo, "case,pass\na,1\n", "--metric", "pas", code=2).err


def test_several_models_give_tracks_of_one_kind_and_tasks_give_strata(repo):
    rows = [f"{model},{task},{case},{int(model == 'b')}" for model in "ab" for task in "xy" for case in "12"]
    result = csv(repo, "\n".join(["model,task,case,pass", *rows]), model=None, dataset=None)
    assert [figure(result, track=track) for track in ("t-a", "t-b")] == [(0, 4, 0), (1, 4, 0)]
    assert list(shown(result, "t-a")["strata"]) == ["x", "y"]
    assert differs(repo, "workspace:t-a", "workspace:t-b", "--vary", "model", track="t-b") == []


def test_a_prompt_for_each_case_is_its_input(repo):
    result = csv(repo, "case,prompt,pass\na,Why?,1\nb,How?,0\nc,How?,0\n")
    assert "dataset" not in shown(result)["origin"]["declared"]


def test_any_id_survives_being_stored(repo):
    ids = ["=1+1", "'x", "a\\r\\nb", "a\\u0000b", "\\ud800", 'say \\"hi\\", ok']
    csv(repo, "".join(f'{{"case": "{id_}", "pass": 0}}\n' for id_ in ids))
    assert figure(repo.cli("show", "--json")) == (0, len(ids), 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        ("case,pass\n", "it lists no results"),
        ("name,pass\na,1\n", "no header row"),
        ("case,owner\na,Li\n", "add a column of scores"),
        ("case,pass\na,1\nb,maybe\n", "source:3: column `pass`: `maybe` is not a score"),
        ("case,pass\na,1\n,0.5\n", "source:3: this row has no `case`"),
        ("case,pass\na,1\nTotal,1\n", "looks like a summary"),
        ("case,arm,pass\na,A,1\nb,A,0\na,B,1\nb,B,1\n", "a row for each `arm` (A, B)"),
        ("case,run,pass\na,0,1\nb,0,0\na,1,1\n", "a row for each `run` (0, 1)"),
        ("case,stratum,pass\na,x,1\nChecked in May\n", "source:3: `Checked in May` looks like a note"),
        ("```csv\ncase,pass\na,1\n```\n", "looks like a note"),
        ("case,pass,f1\na,1,1\nb,1", "source:3: the file ends in the middle"),
        ('{"case": "a", "pass": 1}\n{"case": "b", "pa', "source:2: not valid JSON"),
        ("case,repeat,pass\na,first,1\n", "`repeat` must be a whole number"),
        ("case,repeat,stratum,pass\na,0,x,1\na,1,y,1\n", "differ in stratum"),
    ],
)
def test_a_faulty_table_is_refused_and_writes_nothing(repo, text, message):
    assert message in csv(repo, text, code=2).err
    assert not (repo.path / "results").exists()
