import pytest


def with_scorer(project, body, metric="mine"):
    project.write("suite/scorers.py", f"def mine(case, response):\n    {body}\n")
    project.set_suite(metrics=["pass", metric])
    return project


def test_a_scorer_sees_the_case_and_the_response(project):
    project.set_replies({"c00": {"text": "ok c00", "cost": 3}})
    declared = {"name": "mine", "range": "none", "unit": "cents", "better": "lower"}
    figure = with_scorer(
        project, "return response.get('cost', 0) + len(case['key_facts'])", declared
    ).stages()
    assert figure["metrics"]["mine"] | {"evidence": 0} == {
        "value": 1.5,
        "low": None,
        "high": None,
        "n": 6,
        "errors": 0,
        "unjudged": 0,
        "evidence": 0,
    }


def test_none_takes_a_case_out_of_the_denominator(project):
    track = with_scorer(project, "return True if case['stratum'] == 'odd' else None").stages()
    assert (track["metrics"]["mine"]["n"], list(track["strata"]["even"])) == (3, ["pass"])


def test_an_error_gets_the_worst_score_of_the_range(project):
    project.set_replies({"c00": "raise"})
    project.set_params(runner={"max_errors": 0.5})
    track = with_scorer(project, "return 1", {"name": "mine", "range": [1, 7], "better": "lower"}).stages()
    assert (track["metrics"]["mine"]["value"], track["metrics"]["mine"]["errors"]) == (2, 1)


@pytest.mark.parametrize(
    ("result", "message"),
    [
        ("1 / 0", "suite/scorers.py:2: case c03: `mine` raised ZeroDivisionError"),
        ("float('nan')", "case c03: `mine` returned nan"),
        ("1.5", "case c03: `mine` returned 1.5, outside its range [0, 1]"),
        ("'1'", "case c03: `mine` returned '1'"),
        ("None", "only the case may decide"),
    ],
)
def test_a_faulty_scorer_stops_the_stage_and_leaves_the_results(project, result, message):
    project.stages()
    before = project.read("results/offline/run.json")
    with_scorer(project, f"return {result} if response['text'] == 'ok c03' else 1").cli("freeze")
    assert message in project.cli("stage", "score", "offline", code=2).text
    assert project.read("results/offline/run.json") == before


SCORERS = """\
import helpers

LIMIT = 3


def short(text):
    return len(text) < LIMIT


def mine(case, response):
    return short(response["text"]) and helpers.fine()


def other(case, response):
    return 1
"""


@pytest.mark.parametrize(
    ("file", "old", "new", "differs"),
    [
        ("scorers.py", "LIMIT = 3", "LIMIT = 4", ["scoring"]),
        ("scorers.py", "len(text) <", "len(text) <=", ["scoring"]),
        ("helpers.py", "True", "False", ["scoring"]),
        ("scorers.py", "return 1", "return 0", []),
        ("scorers.py", "LIMIT = 3", "# A note.\nLIMIT = 3", []),
    ],
)
def test_a_custom_metric_is_defined_by_all_the_source_that_it_reaches(project, file, old, new, differs):
    project.write("suite/scorers.py", SCORERS)
    project.write("suite/helpers.py", "def fine():\n    return True\n")
    project.set_suite(metrics=["pass", "mine"])
    project.stages()
    project.commit()
    project.edit(f"suite/{file}", old, new)
    project.set_suite(version="1.1.0")
    project.stages()
    assert (
        project.cli("diff", "--json", code=3 if differs else 0).json["tracks"]["offline"]["differs"]
        == differs
    )


def test_a_package_that_a_scorer_lacks_is_to_be_installed_and_a_hook_says_where(project, monkeypatch):
    project.write("suite/scorers.py", "import absent_package\n\ndef tone(case, response):\n    return 1\n")
    project.set_suite(metrics=["pass", "tone"])
    monkeypatch.delenv("PRE_COMMIT", raising=False)
    said = project.cli("freeze", code=2).text
    assert "scorers.py:1" in said and "'absent_package'. Install the package" in said
    monkeypatch.setenv("PRE_COMMIT", "1")
    assert "`additional_dependencies`" in project.cli("freeze", code=2).text
