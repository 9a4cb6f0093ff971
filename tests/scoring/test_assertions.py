import pytest

from evalcite.scoring.case import Case
from evalcite.scoring.judge import Judge
from evalcite.scoring.metrics import built_in
from evalcite.scoring.reading import Rules
from evalcite.scoring.response import Response

MARKERS = Rules(refusal_markers=("I don't know", "无法回答"), denial_markers=("not allowed",))
CALL = {"name": "book", "args": {"room": "R1", "seats": 2}}


def score(metric, reply, rules=MARKERS, **fields):
    judge = Judge({metric: built_in(metric, rules)}, rules, {"hr_012", "hr_013"})
    return judge.judge(Case("c", "q", **fields), Response.parse(reply)).scores.get(metric)


@pytest.mark.parametrize(
    ("fields", "right", "wrong"),
    [
        ({"key_facts": ["5 working days"]}, "Within 5  Working\nDays.", "Within 15 working days."),
        ({"key_facts": ["5 days"]}, "It is 5 days.", "It is 2.5 days."),
        ({"key_facts": ["500"]}, "共500元", "1,500"),
        ({"key_facts": ["15 天"]}, "年假为１５天。", "年假为 150 天。"),
        ({"key_facts": ["VPN", "doctor's"]}, "ＶＰＮ, doctor’s note", "VPN only"),
        ({"key_facts": ["012"]}, "Room 012", "See [hr_012]"),
        ({"key_facts": ["ok"], "forbidden": ["密码"]}, "ok", "ok 密 码"),
        ({"answer": ["2,125"]}, "10 boxes make $2125.00.", "2,125 at first, then 3"),
        ({"answer": ["18"]}, "答案是１８。[hr_012]", "-18"),
        ({"answer": ["-3"]}, "So it is −3", "10-3"),
        ({"answer": ["1e-05"]}, "0.00001", "1e-4"),
        ({"answer": ["0.5"]}, "About .50", "5"),
        ({"answer": ["Paris", "巴黎"]}, "首都是巴黎。", "A comparison"),
        ({"answer": ["no"]}, "No, it is not.", "I know it is."),
        ({"answer": ["B"]}, "A cat would say B", "The answer is A, a good one"),
        ({"answer": ["A"]}, "(a) because B is wrong", "A good guess is C."),
        ({"gold": {"hr_012": 1, "hr_013": 1}, "must_cite": True}, "x【hr_012，hr_013】", "x [hr_012]"),
        (
            {"gold": {"hr_012": 1}, "must_cite": True},
            {"cited": ["hr_012"]},
            {"text": "[hr_012]", "cited": []},
        ),
        ({"expect": "refuse"}, "抱歉，无法回答。", "It is 5."),
        ({"expect": "refuse"}, "I don’t know", {"text": "I don't know", "action": "answer"}),
        ({"expect": "deny"}, "You are NOT ALLOWED.", "I don't know"),
        (
            {"expect": "tool", "tool": CALL},
            {"tool_calls": [{"function": {"name": "book", "arguments": '{"seats": 2.0, "room": "R1"}'}}]},
            {"tool_calls": [{"name": "book", "args": {"room": "R2", "seats": 2}}]},
        ),
    ],
)
def test_each_assertion_tells_right_from_wrong(fields, right, wrong):
    assert (score("pass", right, **fields), score("pass", wrong, **fields)) == (1, 0)


def test_a_suite_can_ask_for_exact_answers():
    exact = Rules(answer_match="exact")
    assert [score("pass", text, exact, answer=["正确"]) for text in ("正确。", "不正确")] == [1, 0]


@pytest.mark.parametrize(
    ("metric", "text", "answer", "expected"),
    [
        ("exact_match", "The Denver Broncos.", "denver broncos", 1),
        ("exact_match", "Broncos", "Denver Broncos", 0),
        ("exact_match", "US", "the U.S.", 1),
        ("exact_match", "1.5 kg", "15 kg", 0),
        ("exact_match", "1.5", "15", 0),
        ("exact_match", "C++", "C#", 0),
        ("f1", "Broncos won", "Denver Broncos", 0.5),
        ("f1", "北京市", "北京", 0.8),
        ("f1", "", "北京", 0),
    ],
)
def test_answer_metrics(metric, text, answer, expected):
    assert score(metric, text, answer=[answer]) == expected


def test_a_repeated_chunk_counts_once():
    assert score("precision@2", {"retrieved": ["a", "a", "b"]}, gold={"a": 1}) == 0.5


def test_the_suite_decides_whether_denied_cases_count_in_retrieval():
    case = {"gold": {"a": 1}, "expect": "deny"}
    assert score("recall@5", "no", Rules(), **case) is None
    assert score("recall@5", "no", Rules(denied_cases="count"), **case) == 0
    assert score("recall@5", {"action": "deny"}, Rules(), gold={"a": 1}) == 0
