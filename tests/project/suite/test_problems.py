import io
import zipfile
from datetime import timedelta

import openpyxl
import pytest

from evalcite.core.clock import today
from evalcite.project.params.read import read_params
from evalcite.vcs.tree import WorkTree

GOOD = {"id": "a", "input": "q", "key_facts": ["5 days"]}
CORPUS = [{"id": "hr_012", "text": "Leave is 20 days."}, {"id": "hr_013", "text": "Notice is 5 days."}]


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ({"id": "a"}, "case a: duplicate id, first used at suite/cases/all.jsonl:1"),
        ({"gold": ["hr_12"]}, "gold chunk `hr_12` is not in the corpus. Did you mean `hr_012`?"),
        ({"gold": ["hr_012"]}, 'key fact "5 days" is not in gold chunk hr_012. It is in hr_013.'),
        ({"keyfacts": ["x"]}, "a case has no field `keyfacts`. Did you mean `key_facts`?"),
        ({"must_not_say": "x"}, "Did you mean `forbidden`?"),
        ({"answer": "12,5"}, "`12,5` is ambiguous"),
        ({"expect": "refuze"}, "Did you mean `refuse`?"),
        ({"input": " "}, "`input` is missing"),
        ({"must_cite": True}, "`must_cite` needs `gold`"),
        ({"must_cite": "perhaps"}, "`must_cite` must be true or false"),
        ({"context": "admin"}, "`context` must be a mapping"),
        ({"context": {"x": float("nan")}}, "`context` holds nan"),
        ({"question": "again"}, "`input` is given twice"),
        ({"reference": "15 days"}, 'the reference fails (key_facts: missing "5 days")'),
        ({"counterexample": "not 5 days"}, "the counterexample passes"),
        ({"key_facts": [], "forbidden": ["x"]}, "an empty answer passes"),
    ],
)
def test_each_defect_is_reported_alone_with_its_place(project, case, message):
    project.write_lines("suite/corpus/kb.jsonl", CORPUS)
    project.set_cases([GOOD, GOOD | {"id": "b"} | case])
    error = project.cli("freeze", code=2).err
    assert error.startswith("error: suite/cases/all.jsonl:2: ")
    assert message in error
    assert error.count("\n") == 1


def test_all_problems_come_at_once_and_the_manifest_stays(project):
    project.cli("freeze")
    manifest = project.read("results/_suite/manifest.json")
    project.write(
        "suite/suite.yaml", "name: x\nversion: 1\nmetrics: [pass, recal@10]\nstrata: {s: 3}\nscorng: {}\n"
    )
    project.set_cases([GOOD | {"id": 1, "stratum": "s"}, GOOD | {"id": "1", "stratum": "s"}])
    project.write("suite/cases/more.jsonl", '\n{"id": "x",\n')
    project.write("suite/cases/notes.docx", "?")
    error = project.cli("freeze", code=2).err
    for expected in (
        "suite/suite.yaml:3: `recal@10` is neither a built-in metric",
        "Did you mean `recall@10`?",
        "suite/suite.yaml:4: stratum `s` is declared with 3 cases but has 1",
        "suite/suite.yaml:5: `scorng` is not a setting here. Did you mean `scoring`?",
        "suite/cases/all.jsonl:2: case 1: duplicate id",
        "suite/cases/more.jsonl:2: not valid JSON",
        "suite/cases/notes.docx: a case file must end in",
    ):
        assert expected in error
    assert project.read("results/_suite/manifest.json") == manifest


def merged(span):
    book, small, output = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.active.merge_cells("A1:B9")
    book.save(small)
    with zipfile.ZipFile(small) as old, zipfile.ZipFile(output, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"A1:B9", span.encode()))
    return output.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", 'id,input,answer\n1,"open,2\n3,q,4\n', "a.csv:2: a quotation mark opens here"),
        ("a.csv", "id,input,answer\n1,one, two,2\n", "a.csv:2: this row has more cells"),
        ("a.csv", "1,q,2\n", "a.csv:1: no header row"),
        ("a.csv", "id,input,answer,answer\n1,q,2,3\n", "two columns are named `answer`"),
        ("a.csv", "id,input,answer\n1,q,\"['a', 'b']\"\n", "looks like a list but is not JSON"),
        ("a.xlsx", b"PK\x03\x04 cut short", "not a readable .xlsx workbook"),
        ("a.jsonl", '{"id": 1, "id": 2}', "`id` is given twice"),
        ("a.json", '[{"id": 1, "input": "q", "answer": 1}', "the list must end"),
        ("a.jsonl", '{"id": 1, "input": ' + "[" * 100_000, "nested too deeply"),
        ("a.jsonl", bytes(range(256)) * 4, "a.jsonl"),
        (
            "a.csv",
            f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0a' * 32}\nsize 9\n",
            "Run `git lfs pull`",
        ),
        ("a.xlsx", merged("A1:XFD1048576"), "merged ranges span over"),
        ("a.jsonl", '{"id": 1, "input": "q", "gold": {"a": 1e308}}', "a small number"),
        ("a.jsonl", "<<<<<<< a\n=======\n" * 20_000, "a.jsonl:1: not valid JSON"),
        ("a.yaml", "- just text\n", "a.yaml:1: a case must be a mapping"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_broken_file_is_named(project, name, content, message):
    project.write(f"suite/cases/{name}", content)
    assert message in project.cli("freeze", code=2).err


def test_a_broken_link_does_not_drop_its_cases_unseen(project):
    (project.path / "suite/cases/more.csv").symlink_to("elsewhere.csv")
    assert "more.csv: this is a link to a file that is not there" in project.cli("freeze", code=2).err


def test_likely_slips_that_may_be_meant_are_warnings(project):
    project.write("suite/cases/a.csv", 'id,input,answer,gold,stratum\n1,q,#REF!,"d1, d2",ＯＤＤ.\n')
    project.write("suite/corpus/kb.csv", "id,text\n")
    warnings = project.cli("freeze").err
    assert "a.csv:2: case 1: gold `d1, d2` is read as one id" in warnings
    assert "a.csv:2: case 1: `#REF!` looks like a spreadsheet's mark" in warnings
    assert "strata `ＯＤＤ.` and `odd` are counted apart" in warnings
    assert "kb.csv holds no chunk" in warnings
    (project.path / "suite/cases/a.csv").unlink()
    project.write("suite/corpus/git.md", "# Git\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n")
    assert "git.md:2: this looks like an unresolved merge conflict" in project.cli("freeze").err


def test_a_coding_agents_edit_format_is_no_conflict(project):
    project.write("prompts/v1.txt", "Reply so:\n<<<<<<< SEARCH\nold\n=======\nnew\n>>>>>>> REPLACE\n")
    project.cli("freeze")
    project.cli("stage", "plan", "offline")
    assert "<<<<<<< SEARCH\nold" in read_params(WorkTree(project.path)).track("offline").prompt.text


def test_a_metric_that_applies_to_no_case_is_a_problem(project):
    project.set_suite(metrics=["pass", "mrr"])
    assert "`mrr` applies to no case" in project.cli("freeze", code=2).err


def test_a_suite_past_its_review_day_says_so(project):
    project.set_suite(review_by="2020-01-31")
    assert "due for renewal on 2020-01-31" in project.cli("freeze").err


def test_the_review_day_ends_in_utc_as_it_does_for_claim_check(project):
    """At any hour, one of these zones is on another day."""
    for zone, days_ago in (("EAST-14", 0), ("WEST+12", 1)):
        day = today() - timedelta(days_ago)
        project.set_suite(review_by=str(day))
        was_due = day < today()
        is_warned = "due for renewal" in project.process("freeze", env={"TZ": zone}).err
        assert is_warned in (was_due, day < today())


def test_a_column_of_the_users_own_is_kept_and_named_once(project):
    project.write("suite/cases/a.csv", "id,input,answer,Owner\n1,q,2,QA\n2,r,3,QA\n")
    assert project.cli("freeze").err.count("`Owner` is kept as `meta.owner`") == 1
    assert '"meta":{"owner":"QA"}' in project.read("results/_suite/cases.jsonl")
