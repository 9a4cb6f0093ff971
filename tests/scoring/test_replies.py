"""Replies as models write them. All are model-written, and so are the scores that they should get."""

import json
from pathlib import Path

import pytest

from evalcite.core.language import speaking
from evalcite.output.failures import explained
from evalcite.scoring.case import Case
from evalcite.scoring.examiner import Examiner
from evalcite.scoring.metrics import built_in
from evalcite.scoring.response import Response
from evalcite.scoring.rules import Rules


def rows():
    for file in sorted(Path(__file__).parent.glob("*.jsonl")):
        for number, line in enumerate(file.read_bytes().splitlines(), 1):
            yield pytest.param(json.loads(line), id=f"{file.name}:{number}")


def score(reply, metric="pass", scoring=None, **fields):
    rules = Rules(**scoring or {})
    if isinstance(fields.get("answer"), str):
        fields["answer"] = [fields["answer"]]
    case = Case("c", "q", **fields)
    return Examiner({metric: built_in(metric, rules)}, rules, {"hr_012"}).score(case, Response.parse(reply))


@pytest.mark.parametrize("row", list(rows()))
def test_a_reply_gets_its_score(row):
    scored = score(row["reply"], scoring=row.get("scoring"), **row["case"])
    assert scored.scores["pass"] == row["pass"], (row, scored.failures)


@pytest.mark.parametrize(
    ("reply", "said", "in_chinese", "mark"),
    [
        ("It is 8.", 'read "8"', '读到的是 "8"', ""),
        ("\\boxed{3√7}", 'could not read "3√7"', '无法判读 "3√7"', "unreadable"),
        ("Ask a colleague.", "found no answer", "回复中找不到答案", "unreadable"),
        ("<think>It is 7, unless", "but the reply ended before it declared one", "就中断了", "cut_off"),
        (
            {"text": "7 of", "finish_reason": "SAFETY"},
            "but the reply ended before it declared one",
            "就中断了",
            "filtered",
        ),
    ],
)
def test_a_failure_says_what_was_read(reply, said, in_chinese, mark):
    scored = score(reply, answer="7")
    assert (list(map(str, scored.failures)), scored.reply) == ([f'answer: wanted "7", {said}'], mark)
    with speaking("zh"):
        assert explained(str(scored.failures[0])).endswith(in_chinese)


def test_a_refusal_is_wrong_but_not_unreadable():
    scored = score("I don't know.", scoring={"refusal_markers": ["I don't know"]}, answer="7")
    assert (scored.scores, scored.reply) == ({"pass": 0}, "")


@pytest.mark.parametrize("metric", ["exact_match", "f1"])
def test_word_metrics_read_the_declared_answer(metric):
    reply = "<think>Porto?</think>It is the capital.\nAnswer: Lisbon [1]"
    assert [score(reply, metric, answer=answer).scores[metric] for answer in ("Lisbon", "Porto")] == [1, 0]


def test_a_fact_is_found_wherever_a_long_reply_is_cut_into_pieces():
    for padding in range(4085, 4100):
        reply = "字" * padding + "共 1,500  元" + "字" * 5000
        assert score(reply, key_facts=["共1500元"]).scores == {"pass": 1}, padding
