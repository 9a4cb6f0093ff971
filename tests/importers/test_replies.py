"""An import keeps its file's replies as a native run keeps its own, and out of git."""

import json

from evalcite.execution.responses import responses_behind
from evalcite.importers.publishing import current
from evalcite.vcs.tree import WorkTree
from support.imports import import_text, inspect_log, replies, run_import, write_helm, write_lm_eval

TABLE = "case,input,output,pass\na,Who?,A private reply,1\nb,Why?,Because,0\n"


def test_replies_are_found_by_their_run_and_never_committed(repo):
    import_text(repo, "csv", TABLE)
    repo.commit()
    assert replies(repo)[0] == {"text": "A private reply", "input": "Who?"}
    assert "responses.jsonl" not in repo.git("ls-files")
    import_text(repo, "csv", TABLE)
    assert repo.git("status", "--porcelain") == ""


def test_the_replies_of_one_run_are_not_taken_for_anothers(repo):
    import_text(repo, "csv", TABLE)
    repo.commit()
    import_text(repo, "csv", TABLE.replace("Because,0", "Therefore,1"))
    repo.git("checkout", "results")
    tree = WorkTree(repo.path)
    assert responses_behind(tree, current(tree, "t")) is None
    import_text(repo, "csv", "case,pass\na,1\n")
    assert not (repo.path / "results/t/responses.jsonl").exists()


def test_a_users_own_file_is_left_alone(repo):
    own = repo.write("results/t/responses.jsonl", '{"mine": 1}\n')
    assert "replies are not kept" in import_text(repo, "csv", TABLE).err
    assert own.read_text() == '{"mine": 1}\n'


def test_inspects_reply_is_kept_apart_from_its_reasoning(repo):
    log = inspect_log([["C"], [None]])
    parts = [{"type": "reasoning", "reasoning": "Add them."}, {"type": "text", "text": "4 \ud83d"}]
    log["samples"][0]["output"]["choices"] = [{"message": {"content": parts}}]
    import_text(repo, "inspect", log)
    expected = {"text": "4 \ud83d", "reasoning": "Add them.", "input": "question 1", "expected": "4"}
    assert replies(repo) == [expected]


def test_lm_evals_text_is_kept_and_its_likelihoods_are_not(repo):
    results = write_lm_eval(repo, {"sums": {"none": [{"acc": 1}, {"acc": 0}]}})
    (samples,) = results.parent.glob("samples_*")
    rows = zip(
        map(json.loads, samples.read_text().splitlines()), ([["4"]], [[["-1.5", "True"]]]), strict=True
    )
    samples.write_text("".join(json.dumps(row | {"resps": resps, "target": 0}) + "\n" for row, resps in rows))
    run_import(repo, "lm-eval", results)
    assert replies(repo) == [{"text": "4", "expected": "0"}]


def test_each_of_promptfoos_repeats_keeps_its_own_reply(repo):
    shared = {"vars": {"sum": "2 + 2"}, "prompt": {"raw": "Add"}, "provider": {"id": "acme"}}
    results = [shared | {"success": text == "4", "response": {"output": text}} for text in "45"]
    import_text(repo, "promptfoo", {"results": results})
    scores = [row.scores["pass"] for row in current(WorkTree(repo.path), "t").rows]
    assert dict(zip((each["text"] for each in replies(repo)), scores, strict=True)) == {"4": 1, "5": 0}


def test_helms_completion_is_kept_unless_it_echoes_a_choice(repo):
    folder = write_helm(repo, [("a", "test", 0, 1), ("b", "test", 0, 0)])
    result = {"result": {"completions": [{"text": " D"}]}}
    states = [{"instance": {"id": "a"}} | result, {"instance": {"id": "b"}, "reference_index": 0} | result]
    repo.write("run/scenario_state.json", json.dumps({"request_states": states}))
    run_import(repo, "helm", folder)
    assert replies(repo) == [{"text": " D"}]


def test_a_question_reads_as_it_was_put_with_its_choices(repo):
    folder = write_helm(repo, [("a", "test", 0, 0)])
    references = [{"output": {"text": "3"}, "tags": []}, {"output": {"text": "4"}, "tags": ["correct"]}]
    state = {
        "instance": {"id": "a", "input": {"text": 'Add "2"\nand 2'}, "references": references},
        "output_mapping": {"A": "3", "B": "4"},
        "result": {"completions": [{"text": " A"}]},
    }
    repo.write("run/scenario_state.json", json.dumps({"request_states": [state]}))
    run_import(repo, "helm", folder)
    assert replies(repo) == [{"text": " A", "input": 'Add "2"\nand 2\n\nA: 3\nB: 4', "expected": "B: 4"}]

    log = inspect_log([["C"]])
    log["samples"][0] |= {"input": [{"id": "m1", "role": "user", "content": "Add"}], "choices": ["3", "4"]}
    log["samples"][0]["output"]["choices"] = [{"message": {"content": "ANSWER: B"}}]
    import_text(repo, "inspect", log)
    assert replies(repo)[0]["input"] == "user: Add\n\nA: 3\nB: 4"


def test_other_replies_with_the_same_scores_stay_on_their_own_side(repo):
    import_text(repo, "csv", TABLE)
    repo.commit()
    import_text(repo, "csv", TABLE.replace("A private reply", "Another reply"))
    track = repo.cli("diff", "--case", "a", "--json").json["tracks"]["t"]
    texts = [track[side]["case"]["replies"][0]["text"] for side in ("base", "head")]
    assert texts == ["A private reply", "Another reply"]
    assert track["base"]["run"] == track["head"]["run"]
