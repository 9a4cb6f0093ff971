"""DeepEval's test runs."""

import pytest

from support.imports import differs, figure, import_text, replies, shown

G_EVAL = "Criteria:\n{} \n \nEvaluation Steps:\n[\n {!r}\n] \n \nRubric:\nNone \n \nScore: 0.9"


def metric(score, name="Faithfulness", **more):
    verdict = {"error": "Timed out", "success": False} if score is None else {"success": score >= 0.5}
    return {"name": name, "score": score, "threshold": 0.5, "evaluationModel": "small"} | verdict | more


def run(*cases, **more):
    """Each case is a list of its metrics."""
    tests = [
        {"name": f"test_case_{n}", "input": f"Question {n}?", "actualOutput": f"Answer {n}"}
        | {"success": all(each["success"] for each in metrics), "metricsData": metrics}
        for n, metrics in enumerate(cases)
    ]
    passed = sum(test["success"] for test in tests)
    return {"testCases": tests, "testPassed": passed, "testFailed": len(tests) - passed} | more


@pytest.mark.parametrize("wrapped", [lambda run: run, lambda run: {"testRunData": run}])
def test_a_run_gives_its_verdicts_and_each_metric(repo, wrapped):
    result = import_text(repo, "deepeval", wrapped(run([metric(1)], [metric(0.2)])))
    assert (figure(result), figure(result, "faithfulness"), result.err) == ((0.5, 2, 0), (0.6, 2, 0), "")
    assert {(each["input"], each["text"]) for each in replies(repo)} == {
        ("Question 0?", "Answer 0"),
        ("Question 1?", "Answer 1"),
    }


def test_a_judges_error_leaves_the_verdict_open_unless_another_metric_settles_it(repo):
    cases = [[metric(first), metric(tone, "Tone")] for first, tone in ((1, 1), (None, 1), (None, 0))]
    result = import_text(repo, "deepeval", run(*cases))
    assert (figure(result), figure(result, "faithfulness")) == ((0.5, 2, 0), (1, 1, 0))
    assert [each["unjudged"] for each in shown(result)["metrics"].values()] == [1, 2, 0]
    assert "the source gives 0.3333" in result.err


@pytest.mark.parametrize("number", [float("nan"), float("inf")])
def test_a_score_or_threshold_that_is_not_finite_is_none(repo, number):
    result = import_text(repo, "deepeval", run([metric(1, threshold=number)], [metric(number)]))
    assert figure(result, "faithfulness") == (1, 1, 0)
    assert shown(result)["metrics"]["faithfulness"]["unjudged"] == 1


def test_an_empty_reply_is_the_systems_failure(repo):
    found = run([metric(1)], [metric(None, error="'actual_output' cannot be empty for the metric")])
    found["testCases"][1]["actualOutput"] = ""
    assert figure(import_text(repo, "deepeval", found), "faithfulness") == (0.5, 2, 1)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"evaluationModel": "large"}, ["scoring"]),
        ({"threshold": 0.7}, ["scoring"]),
        ({"strictMode": True}, ["scoring"]),
        ({"verboseLogs": G_EVAL.format("Is it kind?", "Read it")}, ["scoring"]),
        ({"verboseLogs": G_EVAL.format("Is it right?", "Steps that the judge wrote anew")}, []),
    ],
)
def test_the_judge_and_what_it_was_told_are_the_scoring(repo, change, expected):
    graded = metric(0.9, "Correctness [GEval]", verboseLogs=G_EVAL.format("Is it right?", "Read it"))
    assert figure(import_text(repo, "deepeval", run([graded])), "correctness_geval") == (0.9, 1, 0)
    repo.commit()
    import_text(repo, "deepeval", run([graded | change]))
    assert differs(repo) == expected


def test_cases_that_are_named_by_their_position_are_known_by_their_question(repo):
    found = run([metric(1)], [metric(0)])
    first = shown(import_text(repo, "deepeval", found))["run"]
    found["testCases"][0]["name"], found["testCases"][1]["name"] = "test_case_1", "test_case_0"
    assert shown(import_text(repo, "deepeval", found))["run"] == first


def test_a_metric_that_passes_below_its_threshold_is_better_when_lower(repo):
    def toxicity(score):
        return run(*[[metric(score, "Toxicity", success=True)]] * 30)

    import_text(repo, "deepeval", toxicity(0.4))
    repo.commit()
    import_text(repo, "deepeval", toxicity(0))
    assert "improved" in repo.cli("diff").text


def test_hyperparameters_give_the_setup(repo):
    def import_with(template):
        settings = {"Model": "acme", "Prompt Template": template, "temperature": 0, "api_key": "sk-private"}
        import_text(repo, "deepeval", run([metric(1)], hyperparameters=settings), model=None, prompt=None)

    import_with("Be brief.")
    record = (repo.path / "results/t/run.json").read_text()
    assert '"acme"' in record
    assert "sk-private" not in record
    repo.commit()
    import_with("Be thorough.")
    assert differs(repo) == ["prompt"]


def test_a_conversation_is_a_case(repo):
    turns = [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Hi"}]
    talk = {"name": "conversational_test_case_0", "turns": turns, "success": True, "metricsData": [metric(1)]}
    assert figure(import_text(repo, "deepeval", run(conversationalTestCases=[talk]))) == (1, 1, 0)
    assert replies(repo)[0]["text"] == "user: Hello\n\nassistant: Hi"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"testRunLink": "https://example.com/1"}, "DEEPEVAL_RESULTS_FOLDER"),
        (run([metric(1)], testFailed=3), "holds 1 of 4 results"),
        (run([metric(1) | {"score": "high"}]), "testCases[0].metricsData[0].score"),
        (run([metric(None)]), "the grader failed on every row"),
    ],
)
def test_a_file_without_a_whole_run_is_refused(repo, content, message):
    assert message in import_text(repo, "deepeval", content, code=2).err
