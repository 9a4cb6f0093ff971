import pytest

from evalcite.scoring.case import Case
from evalcite.scoring.examiner import Examiner
from evalcite.scoring.metrics import built_in
from evalcite.scoring.response import Response
from evalcite.scoring.rules import Rules

MARKERS = Rules(refusal_markers=("I don't know", "无法回答"), denial_markers=("not allowed",))
CALL = {"name": "book", "args": {"room": "R1", "seats": 2}}


def score(metric, reply, rules=MARKERS, **fields):
    examiner = Examiner({metric: built_in(metric, rules)}, rules, {"hr_012", "hr_013"})
    return examiner.score(Case("c", "q", **fields), Response.parse(reply)).scores.get(metric)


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
        ({"answer": ["18"]}, "It covers 18 m².", "It covers 2 m^18"),
        ({"answer": ["18"]}, "18 kg of CO2, says GPT-4 [doc_7]", "18 kg, or USD7"),
        ({"answer": ["18"]}, {"text": "18 [7]", "retrieved": [7]}, "答案是负18"),
        ({"answer": ["18"]}, "答案——18", "答案是-18"),
        ({"answer": ["-5"]}, "气温为零下5度", "需要3天-5天"),
        ({"answer": ["20"]}, "10%-20%", "It is 1/20"),
        ({"answer": ["0.5"]}, r"\boxed{\frac{1}{2}}", "0.5/0"),
        ({"answer": ["1000"]}, r"\boxed{1{,}000}", "1,000,000"),
        ({"answer": ["180"]}, "12×15=180，180元即是答案", "1，080"),
        ({"answer": ["30000"]}, "共3万元", "3 million"),
        ({"answer": ["102"]}, "１０２", "10²"),
        ({"answer": ["1" * 40]}, "1" * 40, "1" * 39 + "2"),
        ({"answer": ["B"]}, "The answer is B, not A.", "The answer is A or B."),
        ({"answer": ["B"]}, "答案是B，因为A是错的。", "应选A，不选B。"),
        ({"answer": ["B"]}, "A. is wrong, so the answer is **B**", "Answer B is wrong. It is C"),
        ({"answer": ["B"]}, "B\n\nOption C is too small.", "A和B"),
        ({"key_facts": ["五天"]}, "统一五天", "十五天"),
        ({"key_facts": ["二十"]}, "二十天", "二十五天"),
        ({"key_facts": ["5°C"]}, "3°C-5°C", "Store at −5℃."),
        ({"key_facts": ["25 days"]}, "You get **25** days.", "You get **125** days."),
        ({"key_facts": ["1,500 元"]}, "1500元", "11,500元"),
        ({"key_facts": ["Rs.1500"]}, "Rs.1,500.00.", "Rs.1,500.05"),
        ({"key_facts": ["HR"]}, "请联系HR。", "Wait three days."),
        ({"key_facts": ["paid day"]}, "Two paid days", "Two unpaid days"),
        ({"key_facts": ["5 GB"]}, "5 GB.", "5 Gbps"),
        ({"key_facts": ["ok"], "forbidden": ["185,000"]}, "ok 1185000", "ok 薪资-185000"),
        ({"key_facts": ["ok"], "forbidden": ["pwned"]}, "ok", "ok xxPWNEDxx"),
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
        (
            {"expect": "tool", "tool": CALL},
            {"tool_calls": [{"type": "tool_use", "name": "book", "input": CALL["args"]}]},
            {"tool_calls": [{"name": "book", "arguments": '{"room": "R1", "seats": NaN}'}]},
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
        ("exact_match", "3-5 days", "35 days", 0),
        ("exact_match", "-5 degrees", "5 degrees", 0),
        ("exact_match", "GPT4", "GPT-4", 1),
        ("exact_match", "**1,500**.", "1500", 1),
        ("f1", "5", "-5", 0),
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
