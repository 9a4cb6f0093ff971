"""`freeze` warns of one question that is asked twice."""

import json

import pytest

from support.project import numbered_cases

COPIES, CONFLICT = "count as independent", "expect different answers"


def warnings(project, *cases):
    project.set_cases([{"id": f"c{number}", "input": "Who won?"} | case for number, case in enumerate(cases)])
    text = " ".join(project.cli("freeze").err.split())
    return [kind for kind in (COPIES, CONFLICT) if kind in text]


def test_copies_get_one_warning_and_the_group_that_it_offers_ends_the_false_gain(project):
    cases = [
        {"id": f"q{question}-{copy:02}", "input": f"question {question}", "answer": "yes"}
        for question in range(10)
        for copy in range(20)
    ]

    def verdict_of_fixing_one_question():
        project.set_replies({case["id"]: "no" if case["id"] < "q1" else "yes" for case in cases})
        project.stages()
        project.commit()
        project.set_replies({case["id"]: "yes" for case in cases})
        project.stages()
        return project.cli("diff", "--json").json["tracks"]["offline"]["changes"]["pass"]["verdict"]

    project.set_cases(cases)
    said = " ".join(project.cli("freeze").err.split())
    assert said.count("warning") == 1
    assert "q0-00 (suite/cases/all.jsonl:1), q0-01 (suite/cases/all.jsonl:2)" in said
    assert "and 17 more ask the same question" in said
    assert "Give them one `group`" in said
    assert "警告：用例 q0-00" in project.cli("freeze", "--lang", "zh").err
    assert "q1-00, q2-00, q3-00 and 6 more" in said
    assert verdict_of_fixing_one_question() == "improved"

    project.set_cases([case | {"group": case["input"]} for case in cases])
    project.set_suite(version="1.1.0")
    assert project.cli("freeze").err == ""
    assert verdict_of_fixing_one_question() == "inconclusive"


@pytest.mark.parametrize(
    ("one", "other", "are_copies"),
    [
        ({}, {"input": " WHO\twon ？"}, True),
        ({"input": "年假有５天吗？"}, {"input": "年假有 5 天吗?"}, True),
        (
            {"input": [{"role": "user", "content": "Hi"}]},
            {"input": [{"content": "hi", "role": "user"}]},
            True,
        ),
        ({"context": {"year": 2015, "game": "Final"}}, {"context": {"game": "final", "year": 2015}}, True),
        ({"group": "a"}, {"group": "b"}, True),
        ({"group": "a"}, {}, True),
        ({"group": "a"}, {"group": "a"}, False),
        ({"context": {"year": 2015}}, {"context": {"year": 2016}}, False),
        ({"input": "Add 1 23"}, {"input": "Add 12 3"}, False),
        ({"input": "3 + 2"}, {"input": "3 - 2"}, False),
    ],
    ids=json.dumps,
)
def test_what_counts_as_a_copy(project, one, other, are_copies):
    answer = {"answer": "yes"}
    assert warnings(project, answer | one, answer | other) == [COPIES] * are_copies


@pytest.mark.parametrize(
    ("cases", "differ"),
    [
        ([{"answer": "Denver"}, {"answer": "Carolina"}], True),
        ([{"answer": "18"}, {"answer": "180"}], True),
        ([{"answer": ["red", "blue"]}, {"answer": "red"}, {"answer": "blue"}], True),
        ([{"answer": "Denver"}, {"expect": "refuse"}], True),
        ([{"tool": "search"}, {"tool": "ask"}], True),
        ([{"tool": {"name": "search", "args": {"year": year}}} for year in (2015, 2016)], True),
        ([{"tool": "search"}, {"tool": {"name": "search", "args": {"year": 2015}}}], False),
        ([{"answer": "18"}, {"answer": "18.0"}], False),
        ([{"answer": "Broncos"}, {"answer": "the denver broncos"}], False),
        ([{"answer": ["Denver", "Broncos"]}, {"answer": ["Broncos", "The home team"]}], False),
        ([{"key_facts": ["Denver"]}, {"key_facts": ["24 to 10"]}], False),
    ],
    ids=json.dumps,
)
def test_what_counts_as_two_answers_even_in_one_group(project, cases, differ):
    assert warnings(project, *(case | {"group": "g"} for case in cases)) == [CONFLICT] * differ


def test_answers_differ_by_the_suites_own_matching(project):
    project.set_suite(scoring={"answer_match": "exact"})
    assert warnings(project, {"answer": "Broncos"}, {"answer": "Denver Broncos"}) == [COPIES, CONFLICT]


def test_the_odd_answer_among_many_copies_is_named(project):
    cases = [case | {"input": "Who won?", "group": "g", "answer": "Denver"} for case in numbered_cases(20)]
    cases[11]["answer"] = "Carolina"
    project.set_cases(cases)
    assert "c11 (suite/cases/all.jsonl:12)" in " ".join(project.cli("freeze").err.split())
