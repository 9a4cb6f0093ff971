"""--case, --score and --field, for files that no reader knows."""

import json

import pytest

from support.imports import differs, figure, import_text, replies, shown

PATHS = ["--case", "sample_id", "--score", "pass=evaluation.is_correct"]


def samples(*verdicts, ask="Question", model="acme"):
    rows = (
        {
            "sample_id": n,
            "model_id": model,
            "input": {"raw": f"{ask} {n}?"},
            "output": {"raw": [f"Reply {n}"]},
        }
        | {"evaluation": {"is_correct": verdict, "score": 0.25}, "tokens": 300}
        for n, verdict in enumerate(verdicts)
    )
    return "".join(json.dumps(row) + "\n" for row in rows)


def test_only_the_named_scores_are_read_and_an_empty_one_is_an_error(repo):
    result = import_text(repo, "csv", samples(True, False, None), *PATHS, "--field", "output=output.raw")
    assert (list(shown(result)["metrics"]), figure(result)) == (["pass"], (0.3333, 3, 1))
    assert replies(repo)[0]["text"] == "Reply 0"


def test_empty_scores_may_be_declared_the_graders_failures(repo):
    result = import_text(repo, "csv", "case,tone,f1\na,1,1\nb,,\n", "--unjudged", "tone")
    assert (figure(result, "tone"), figure(result, "f1")) == ((1, 1, 0), (0.5, 2, 1))
    repo.commit()
    import_text(repo, "csv", "case,tone,f1\na,1,1\nb,,\n")
    assert differs(repo) == ["scoring"]


def test_the_content_and_the_scores_path_are_in_the_recipe(repo):
    import_text(repo, "csv", samples(True, False), *PATHS)
    repo.commit()
    import_text(repo, "csv", samples(True, False, ask="Other"), *PATHS)
    assert differs(repo) == ["dataset"]
    import_text(repo, "csv", samples(True, False), *PATHS[:3], "pass=evaluation.score")
    assert differs(repo) == ["scoring"]


def test_two_models_are_not_taken_for_repeats(repo):
    both = samples(True, True) + samples(False, False, model="other")
    assert "a row for each `model_id`" in import_text(repo, "csv", both, *PATHS, code=2).err
    result = import_text(repo, "csv", both, *PATHS, "--field", "model=model_id", model=None)
    assert [figure(result, track=track)[0] for track in ("t-acme", "t-other")] == [1, 0]


def test_a_path_may_lead_into_a_list_of_trials(repo):
    trials = [("a", True), ("a", False), ("b", True), ("b", True), ("c", None), ("c", False)]
    results = [{"id": f"u{n}", "task_id": task, "is_resolved": ok} for n, (task, ok) in enumerate(trials)]
    paths = ["--case", "results[].task_id", "--score", "pass=results[].is_resolved"]
    assert figure(import_text(repo, "csv", {"id": "run", "results": results}, *paths))[:2] == (0.5, 3)


def test_a_tables_column_may_have_dots_or_hold_json(repo):
    text = 'Report\n\n题号,feedback.tone,detail\na,1,"{""f1"": 0.5}"\nb,0,"{""f1"": 1}"\n'
    result = import_text(
        repo, "csv", text, "--case=题号", "--score=tone=feedback.tone", "--score=f1=detail.f1"
    )
    assert (figure(result, "tone"), figure(result, "f1")) == ((0.5, 2, 0), (0.75, 2, 0))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "--case"),
        ([*PATHS[:3], "pass=evaluation.is_corect"], "`evaluation.is_correct`"),
        ([*PATHS[:3], "pass=evaluation"], "is not a score"),
        ([*PATHS[:3], "pass="], "NAME=FIELD"),
        ([*PATHS, "--field", "strata=model_id"], "`stratum`"),
        ([*PATHS, "--unjudged", "pas"], "`pass`"),
        (["--case", "input[].raw"], "not a list"),
    ],
)
def test_a_wrong_path_is_refused_with_the_right_one(repo, options, message):
    assert message in import_text(repo, "csv", samples(True), *options, code=2).err
    assert not (repo.path / "results").exists()
