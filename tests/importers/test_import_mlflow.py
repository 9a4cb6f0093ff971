"""MLflow's two tables of results."""

import pytest

from evalcite.files.tables import to_csv
from support.imports import differs, figure, import_text, replies, shown


def results_table(version="v1"):
    judged = [f"answer_correctness/{version}/{part}" for part in ("score", "justification")]
    return {
        "columns": ["inputs", "ground_truth", "outputs", "latency", "ari_grade_level/v1/score", *judged],
        "data": [
            ["1 + 1?", "2", "2", 1.5, 8.5, 5, "Right."],
            ["2 + 2?", "4", "5", 2.5, -1.5, 2, "Wrong."],
            ["3 + 3?", "6", "6", 2.0, 2.0, None, "Failed to score model on payload."],
        ],
    }


def traces(judge="openai:/small", limit=1, as_csv=False):
    def row(n, verdict, state="OK"):
        source = {"source_type": "LLM_JUDGE", "source_id": judge}
        assessments = [
            {"assessment_name": "max_sentences", "expectation": {"value": limit}},
            {"assessment_name": "correctness", "source": source, "feedback": {"value": verdict}},
        ]
        scores = {"trace_id": f"tr-{judge}{n}", "max_sentences/value": limit, "correctness/value": verdict}
        asked = {"state": state, "request": {"question": f"{n}?"}, "response": "Yes"}
        return scores | asked | {"assessments": assessments}

    rows = [row(0, "yes"), row(1, "no"), row(2, None), row(3, None, "ERROR")]
    cells = [["" if cell is None else str(cell) for cell in each.values()] for each in rows]
    return to_csv([list(rows[0]), *cells]) if as_csv else rows


def test_the_results_table_leads_with_its_judge_and_counts_where_it_failed(repo):
    result = import_text(repo, "mlflow", results_table())
    metrics = shown(result)["metrics"]
    assert list(metrics) == ["answer_correctness", "ari_grade_level", "latency", "latency_p95"]
    assert [figure(result, name) for name in metrics] == [(3.5, 2, 0), (3, 3, 0), (2, 3, 0), (2.5, 3, 0)]
    assert metrics["answer_correctness"]["unjudged"] == 1
    assert "Give --judge" in result.err
    assert {"text": "5", "input": "2 + 2?", "expected": "4"} in replies(repo)


def test_a_metrics_version_is_part_of_the_scoring(repo):
    import_text(repo, "mlflow", results_table())
    repo.commit()
    import_text(repo, "mlflow", results_table("v2"), "--range", "answer_correctness=1:5")
    assert differs(repo) == ["scoring"]


@pytest.mark.parametrize("as_csv", [False, True])
def test_assessments_name_the_judge_and_tell_expectations_from_scores(repo, as_csv):
    result = import_text(repo, "mlflow", traces(as_csv=as_csv))
    assert (list(shown(result)["metrics"]), result.err) == (["correctness"], "")
    assert figure(result, "correctness") == (0.3333, 3, 1)
    repo.commit()
    import_text(repo, "mlflow", traces(judge="openai:/large", as_csv=as_csv))
    assert differs(repo) == ["scoring"]
    import_text(repo, "mlflow", traces(limit=0, as_csv=as_csv))
    assert differs(repo) == ["dataset"]


def test_a_question_under_another_name_is_asked_for(repo):
    table = {"columns": ["frage", "exact_match/v1/score"], "data": [["a", 1], ["b", 0]]}
    assert "--field input=COLUMN" in import_text(repo, "mlflow", table, code=2).err
    assert figure(import_text(repo, "mlflow", table, "--field", "input=frage"), "exact_match") == (0.5, 2, 0)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"exact_match/v1": 0.5, "toxicity/v1/mean": 0.1}, "not MLflow's table"),
        ({"columns": ["inputs", "a/score"], "data": [["q"]]}, "a value for each of `columns`"),
    ],
)
def test_another_file_is_refused(repo, content, message):
    assert message in import_text(repo, "mlflow", content, code=2).err
