import json
import pickle
import subprocess
import sys
from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest
from selectolax.lexbor import LexborHTMLParser

import evalcite
from evalcite import results
from support.gates import MARGIN, pull_request, wrong
from support.imports import DECLARED, import_text, shown
from support.plain import PlainProject
from support.prebuilt import built_once
from support.project import Project


def within(part, whole):
    """Whether every field of a result is the JSON's value for that key."""
    if isinstance(part, dict):
        return all(within(value, whole.get(key)) for key, value in part.items())
    if isinstance(part, list):
        return len(part) == len(whole) and all(map(within, part, whole))
    return part == whole or (whole is None and part == 0)  # The JSON leaves some fields out while 0 or false.


@built_once
def worse(folder):
    project = pull_request(folder, MARGIN)
    project.set_replies(wrong(12))
    project.stages()
    return project


def test_each_method_says_what_its_command_says(worse):
    api = evalcite.Project(worse.path)
    for name in ("status", "show", "diff", "gate", "log"):
        assert within(asdict(getattr(api, name)()), worse.cli(name, "--json", code=None).json), name
    track = api.diff("main").tracks["offline"]
    assert (track.changes["pass"].verdict, len(track.broke)) == ("regressed", 12)
    assert (api.gate("main").verdict, api.gate("main").blocks) == ("FAIL", True)
    assert [entry.metrics["pass"].value for entry in api.log().tracks["offline"]] == [0.7, 1]


def test_checks_figures_and_changes_can_be_kept_in_sets(worse):
    first, again = (evalcite.Project(worse.path).gate("main") for _ in range(2))
    assert {*first.checks, *again.checks} == {first.checks[0]}
    tracks = first.tracks["offline"], again.tracks["offline"]
    assert len({track.head.metrics["pass"] for track in tracks}) == 1
    assert len({track.changes["pass"] for track in tracks}) == 1


def test_a_refusal_is_a_result_with_no_delta_and_aligning_lifts_it(worse):
    api = evalcite.Project(worse.path)
    worse.set_params(model="m2")
    with pytest.raises(evalcite.RefusedError):
        api.cite("offline", "pass")
    worse.stages()
    track = api.diff().tracks["offline"]
    assert (track.comparable, track.differs, track.changes) == (False, ["model"], None)
    assert api.diff(align=True).tracks["offline"].setup_changes["pass"].verdict == "unchanged"
    with pytest.raises(evalcite.InputError):
        api.diff(vary="dataset")


def test_a_plain_dvc_metrics_file_is_a_track_like_any_other(tmp_path):
    project = PlainProject.create(tmp_path / "plain").repro(0.5)
    project.commit()
    project.write("train.py", "# better\n")
    api = evalcite.Project(project.repro(0.75).path)
    track, (newest, _) = api.diff().tracks["metrics.json"], api.log().tracks["metrics.json"]
    assert track.changes == newest.changes
    assert (track.changes["f1"].delta, track.head.metrics["f1"].n) == (0.25, None)
    assert json.loads(json.dumps(asdict(track))) == asdict(track)


def test_documents_are_found_from_the_projects_folder(worse):
    api = evalcite.Project(worse.path)
    cited = api.cite("offline", "pass")
    worse.write("notes.md", f"It passes {cited.value}{cited.marker}.\n")
    assert api.cite("offline", "pass", into="notes.md") == cited
    assert api.audit("notes.md", strict=True).passed
    worse.edit("notes.md", "It passes 0.700", "It passes 0.900")
    audit = api.audit([worse.path])
    assert (audit.passed, [(each.code, each.line) for each in audit.findings]) == (
        False,
        [("value-mismatch", 1)],
    )


FIRST_RELEASE = {
    "Figure": "value low high n errors evidence",
    "Track": "run date state recipe tag metrics strata",
    "Show": "tracks",
    "Change": "delta low high verdict",
    "TrackDiff": "comparable differs base head changes strata broke fixed setup_changes",
    "Diff": "tracks",
    "Check": "track metric stratum kind threshold verdict",
    "Gate": "verdict blocks checks tracks",
    "LogEntry": "run commit series metrics",
    "Log": "tracks",
    "Citation": "value marker footnote",
    "Finding": "code severity file line message",
    "Audit": "passed citations findings",
}


@pytest.mark.parametrize(("name", "fields"), FIRST_RELEASE.items())
def test_a_result_can_be_made_by_hand_with_the_first_releases_arguments(name, fields):
    given = {field: f"a {field}" for field in fields.split()}
    made = getattr(results, name)(**given)
    assert given.items() <= asdict(made).items()
    assert pickle.loads(pickle.dumps(made)) == made
    for field in given:
        assert asdict(replace(made, **{field: "new"})) == asdict(made) | {field: "new"}


def test_results_are_of_the_public_types_and_can_be_copied_and_pickled(worse):
    api = evalcite.Project(worse.path)
    worse.write("notes.md", "It passes 0.9[^gone].\n")
    found = {
        results.Status: api.status(),
        results.Show: api.show(),
        results.Diff: api.diff(),
        results.Gate: api.gate(),
        results.Log: api.log(),
        results.Citation: api.cite("offline", "pass"),
        results.Audit: api.audit("notes.md"),
        results.Report: api.report("report.md"),
    }
    for kind, result in found.items():
        again = pickle.loads(pickle.dumps(result))
        assert (type(result), again, replace(result)) == (kind, result, result)
        assert again._repr_html_() == result._repr_html_()
        assert kind is results.Citation or "<p" in result._repr_html_() or "<table" in result._repr_html_()
    assert type(found[results.Diff].tracks["offline"].head.metrics["pass"]) is results.Figure
    assert type(found[results.Audit].findings[0]) is results.Finding
    assert replace(found[results.Show], tracks={})._repr_html_() is None


def test_a_notebook_shows_a_table_in_which_users_text_stays_text(repo):
    stratum = "<img src=x onerror=alert(1)>"
    rows = [{"case": n, "pass": n > 0, "stratum": stratum if n % 2 else "R&D"} for n in range(4)]
    recorded = evalcite.Project(repo.path).record("t", rows, **DECLARED)
    page = LexborHTMLParser(recorded._repr_html_())
    cells = [cell.text() for cell in page.css("table th, table td")]
    assert {stratum, "R&D"} <= set(cells)
    assert any(cell.startswith("0.750") for cell in cells)
    assert not page.css("img")


def test_run_brings_a_track_up_to_date_and_raises_when_a_stage_fails(tmp_path):
    project = Project.create(tmp_path / "project").with_dvc()
    api = evalcite.Project(project.path)
    assert api.run("offline").tracks["offline"].metrics["pass"].value == 1
    project.set_params(model="m2")
    assert api.status().tracks["offline"].state == "stale"
    project.set_track("offline", target="python:app.system:absent")
    with pytest.raises(evalcite.EvalciteError, match="a stage failed"):
        api.run()


def test_report_writes_in_the_projects_folder_and_in_the_language_asked_for(worse):
    api = evalcite.Project(worse.path)
    written = api.report("report.html", base="main", title="A <b>title", lang="zh")
    page = (worse.path / "report.html").read_text("utf-8")
    assert 'lang="zh-Hans"' in page and "A &lt;b&gt;title" in page
    assert within(asdict(written), worse.cli("report", "-o", "report.html", "--base", "main", "--json").json)
    with pytest.raises(evalcite.InputError, match=r"\.md, \.html"):
        api.report("report.pdf")


def test_import_takes_the_commands_options_with_paths_from_the_projects_folder(repo):
    repo.write("run.txt", "q1 Q0 a 1 2.0 x\nq1 Q0 b 2 1.0 x\n")
    repo.write("qrels.txt", "q1 0 a 1\nq1 0 b 2\n")
    repo.write("prompts/ask.txt", "Ask.")
    api, declared = evalcite.Project(repo.path), DECLARED | {"prompt": "prompts/ask.txt", "seed": 0}
    track = api.import_("trec", "run.txt", track="t", qrels="qrels.txt", min_grade=2, **declared).tracks["t"]
    flags = [word for name, value in declared.items() for word in (f"--{name}", str(value))]
    options = "--track", "t", "--qrels", "qrels.txt", "--min-grade", "2", "--json"
    assert within(asdict(track), shown(repo.cli("import", "trec", "run.txt", *options, *flags)))
    assert (track.metrics["mrr"].value, track.recipe["seed"]) == (0.5, 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"qrels": "qrels.txt"}, "--qrels belongs to the format `trec`"),
        ({"scores": "pass"}, "no option `scores`.*`score`"),
        ({"range": {"pass": (5, 1)}}, "--range pass=5:1"),
    ],
)
def test_an_option_that_does_not_fit_is_named(repo, options, message):
    with pytest.raises(evalcite.InputError, match=message):
        evalcite.Project(repo.path).record("t", [{"case": "a", "pass": True}], **DECLARED, **options)


SCORES = {"case": [1, 2, 3], "pass": [True, False, True], "f1": [0.5, np.nan, 0.25], "error": [np.nan] * 3}


@pytest.mark.parametrize(
    "rows",
    [
        pd.DataFrame(SCORES),
        pd.DataFrame(SCORES).convert_dtypes(),
        pd.DataFrame(SCORES).set_index("case"),
        pd.DataFrame(SCORES).set_index("case", drop=False).astype({"f1": "float32"}),
        [{name: np.array(column)[row] for name, column in SCORES.items()} for row in range(3)],
    ],
    ids=["plain", "nullable", "indexed", "indexed-twice", "numpy"],
)
def test_rows_in_memory_make_the_run_that_their_csv_makes(repo, rows):
    recorded = evalcite.Project(repo.path).record("t", rows, **DECLARED).tracks["t"]
    imported = shown(import_text(repo, "csv", "case,pass,f1\n1,1,0.5\n2,0,\n3,1,0.25\n"))
    assert (recorded.recipe, recorded.metrics["f1"].errors) == (imported["recipe"], 1)
    assert within(asdict(recorded)["metrics"], imported["metrics"])


def test_record_follows_named_fields_and_takes_aggregates(repo):
    api = evalcite.Project(repo.path)
    rows = ({"q": n, "judge": {"stars": n}} for n in (1, 3, 5))
    named = {"case": "q", "score": {"stars": "judge.stars"}, "range": {"stars": (1, 5)}}
    assert api.record("t", rows, **named, **DECLARED).tracks["t"].metrics["stars"].value == 3
    figure = api.record("s", [{"acc": 0.9}], summary=True, **DECLARED).tracks["s"].metrics["acc"]
    assert (figure.value, figure.n) == (0.9, None)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "no rows"),
        ({"case": ["a"], "pass": [1]}, "`dict` is not a table"),
        ([{"case": "a", "pass": 1}, ("b", 0)], "rows:2: this row is a `tuple`"),
        ([{"case": "a", "pass": 1}, {"case": "b", "pass": "maybe"}], "rows:2: column `pass`"),
        (pd.DataFrame([["a", 1, 0]], columns=["case", "pass", "pass"]), "two columns are named `pass`"),
    ],
)
def test_rows_that_cannot_be_read_are_named_and_nothing_is_written(repo, rows, message):
    with pytest.raises(evalcite.InputError, match=message):
        evalcite.Project(repo.path).record("t", rows, **DECLARED)
    assert not (repo.path / "results").exists()


def test_a_folder_that_does_not_exist_is_named(tmp_path):
    with pytest.raises(evalcite.InputError, match="absent"):
        evalcite.Project(tmp_path / "absent")


def test_nothing_else_is_exported():
    script = "from evalcite import *; print(*sorted(name for name in dir() if name[0] != '_'))"
    names = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.split()
    assert names == ["EvalciteError", "InputError", "Project", "RefusedError"]
    methods = [name for name in dir(evalcite.Project(".")) if not name.startswith("_")]
    assert " ".join(methods) == (
        "audit cite diff dry_run gate import_ label_add label_sample log record refresh report run show "
        "status table trace try_cases view"
    )


def test_python_traces_a_repository(repo):
    repo.write("out/m.json", '{"recall": 0.7312}')
    repo.write("README.md", "Recall is 0.731.")
    found = evalcite.Project(repo.path).trace(source="out")
    assert [(each.status, each.source.key) for each in found.numbers] == [("current", "/recall")]
    assert "out/m.json" in found._repr_html_()
