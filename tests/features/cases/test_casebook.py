import pytest

from evalcite.core.errors import InputError
from evalcite.features.cases.casebook import Casebook
from evalcite.features.cases.listing import CaseList
from evalcite.runs.sides import resolve
from evalcite.vcs.tree import WorkTree
from support.project import numbered_cases


def book(project, side="workspace", track="offline"):
    return Casebook.at(resolve(WorkTree(project.path), side), track)


def results(reply):
    return [(each.name, each.turn, each.held) for each in reply.assertions]


def test_a_case_has_its_question_replies_passages_and_assertions(project):
    project.write_lines("suite/corpus/all.jsonl", [{"id": id_, "text": f"ok c00 {id_}"} for id_ in "abc"])
    cases = numbered_cases(4)
    cases[0] |= {"gold": ["a", "b"], "forbidden": ["secret"]}
    project.set_cases(cases)
    project.set_suite(metrics=["pass"])
    project.set_params(retries=1, runner={"max_errors": 0.5})
    wrong = {"text": "<think>hm, ok c00</think>I wonder [a]", "retrieved": ["c", "a"]}
    cut = {"text": "so the", "finish_reason": "length"}
    project.set_replies({"c00": wrong, "c01": ["no", "ok c01"], "c02": "raise", "c03": cut})
    project.stages()
    project.take_calls()
    cases = book(project)

    case = cases.case("c00")
    assert (case.input, case.passed, case.notes) == ("question c00", False, [])
    assert case.expected == {"gold": {"a": 1, "b": 1}, "key_facts": ["ok c00"], "forbidden": ["secret"]}
    assert (case.telling.text, case.telling.reasoning) == ("I wonder [a]", "hm, ok c00")
    assert results(case.telling) == [
        ("expect", None, True),
        ("key_facts", None, False),
        ("forbidden", None, True),
    ]
    assert [(each.id, each.rank, each.gold, each.cited, each.text) for each in case.telling.passages] == [
        ("c", 1, False, False, "ok c00 c"),
        ("a", 2, True, True, "ok c00 a"),
        ("b", None, True, False, "ok c00 b"),
    ]
    retried = cases.case("c01").replies
    assert [(each.text, each.scored, each.passed) for each in retried] == [
        ("no", False, False),
        ("ok c01", True, True),
    ]
    failed = cases.case("c02").telling
    assert (failed.text, failed.status, {each.held for each in failed.assertions}) == (None, "error", {None})
    assert "boom" in failed.message
    assert cases.case("c03").telling.status == "cut_off"
    with pytest.raises(InputError, match="Did you mean `c03`"):
        cases.case("C03")
    assert not project.take_calls()

    listed = CaseList(cases)
    page = listed.page(kind="failing", offset=1, limit=1)
    assert (page.total, [(each.id, each.question, each.status) for each in page.cases]) == (
        3,
        [("c02", "question c02", "error")],
    )
    assert page.counts == {"broke": 0, "fixed": 0, "failing": 3, "passing": 1, "cut_off": 1, "error": 1}
    assert listed.ids(text="WONDER") == ["c00"]
    assert listed.ids(text="question", stratum="odd") == ["c01", "c03"]
