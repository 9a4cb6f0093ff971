"""Ragas's table has no ids, and an empty cell wherever its judge failed."""

import json

import pytest

from evalcite.files.tables import to_csv
from support.imports import as_first_importer, differs, figure, import_text, replies, shown

HEADER = ["user_input", "retrieved_contexts", "response", "reference", "faithfulness", "answer_relevancy"]


def table(question="Question", reply="Answer", context="passage", header=HEADER):
    rows = [
        [f"{question} {n}?", f"['{context}']", f"{reply} {n}", f"Truth {n}", 1 if n < 3 else None, n / 10]
        for n in range(8)
    ]
    return to_csv([header, *rows])


def with_ids(text):
    return "".join(f"{f'c{n}' if n else 'id'},{line}\n" for n, line in enumerate(text.splitlines()))


@pytest.mark.parametrize("format", ["ragas", "csv"])
@pytest.mark.parametrize("text", [table(), with_ids(table())], ids=["as written", "with ids"])
def test_an_empty_cell_is_unjudged_on_its_own_metric(repo, format, text):
    result = import_text(repo, format, text)
    assert figure(result, "faithfulness") == (1.0, 3, 0)
    assert figure(result, "answer_relevancy") == (0.35, 8, 0)
    assert [each["unjudged"] for each in shown(result)["metrics"].values()] == [5, 0]


@pytest.mark.parametrize("saved", [str, with_ids])
def test_other_questions_are_another_dataset_and_other_replies_are_not(repo, saved):
    import_text(repo, "ragas", saved(table()))
    repo.commit()
    import_text(repo, "ragas", saved(table(reply="Better", context="another")))
    assert differs(repo) == []
    import_text(repo, "ragas", saved(table(question="Replaced")))
    assert differs(repo) == ["dataset"]


def test_the_order_of_rows_and_the_older_column_names_change_nothing(repo):
    run = shown(import_text(repo, "ragas", table()))["run"]
    header, *rows = table(header=["question", "contexts", "answer", "ground_truth", *HEADER[4:]]).splitlines()
    assert shown(import_text(repo, "ragas", "\n".join([header, *rows[::-1], ""])))["run"] == run


def test_the_judge_is_unrecorded_until_it_is_named_and_then_part_of_the_scoring(repo):
    assert "Give --judge" in import_text(repo, "ragas", table()).err
    assert import_text(repo, "ragas", table(), "--judge", "small").err == ""
    repo.commit()
    assert "judge = small" in repo.cli("cite", "t", "faithfulness").out
    import_text(repo, "ragas", table(), "--judge", "large")
    assert differs(repo) == ["scoring"]


def test_a_blank_beside_no_reply_is_the_systems_failure(repo):
    text = "user_input,response,faithfulness\na?,yes,1\nb?,,\nc?,maybe,\n"
    assert figure(import_text(repo, "ragas", text), "faithfulness") == (0.5, 2, 1)


def test_a_metric_on_which_the_judge_always_failed_is_named(repo):
    import_text(repo, "ragas", "user_input,faithfulness,context_recall\na?,,1\nb?,,0\n")
    assert "2 on faithfulness" in repo.cli("show").text


def test_a_question_asked_twice_is_one_case(repo):
    result = import_text(repo, "ragas", "user_input,faithfulness\na?,1\na?,0\nb?,1\n")
    assert figure(result, "faithfulness") == (0.75, 2, 0)
    assert "count once" in result.err


def test_a_row_of_averages_under_the_table_is_no_case(repo):
    text = "user_input,response,faithfulness\na?,yes,1\nb?,no,0\nAverage,{},0.5\n"
    assert (
        "source:4: `Average` looks like a summary" in import_text(repo, "ragas", text.format(""), code=2).err
    )
    assert figure(import_text(repo, "ragas", text.format("A mean")), "faithfulness") == (0.5, 3, 0)


def test_scales_follow_the_metric(repo):
    row = {"user_input": "a?", "semantic_similarity": 1.0000002, "domain_specific_rubrics": 4}
    result = import_text(repo, "ragas", [row | {"noise_sensitivity(mode=relevant)": 0.25}])
    assert [each["value"] for each in shown(result)["metrics"].values()] == [1, 4, 0.25]
    metrics = json.loads((repo.path / "results/t/run.json").read_text())["metrics"]
    assert "lower" in str(metrics["noise_sensitivity(mode=relevant)"])


def test_a_conversation_is_known_by_its_opening(repo):
    def conversation(reply):
        turns = [{"content": "Book a table", "type": "human"}, {"content": reply, "type": "ai"}]
        return to_csv([["user_input", "agent_goal_accuracy"], [repr(turns), 1]])

    import_text(repo, "ragas", conversation("Done"))
    repo.commit()
    import_text(repo, "ragas", conversation("Booked"))
    assert differs(repo) == []
    assert "Booked" in replies(repo)[0]["text"]


def test_a_table_that_the_first_importer_read_as_plain_columns_says_why_it_is_refused(repo):
    import_text(repo, "csv", with_ids(table()), "--score", "faithfulness", "--score", "answer_relevancy")
    as_first_importer(repo)
    repo.commit()
    import_text(repo, "csv", with_ids(table()))
    assert "again" in repo.cli("diff", code=None).text
