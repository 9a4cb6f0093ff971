import pytest

from evalcite.core import failure
from evalcite.core.run import Row
from evalcite.features.cases.assertions import assertions_of
from evalcite.scoring.case import Case
from evalcite.scoring.examiner import Examiner
from evalcite.scoring.response import Response
from evalcite.scoring.rules import LATEST, Rules
from evalcite.scoring.transcript import conversation


def results(case, *replies):
    said = [Response.parse(reply) for reply in replies]
    response = conversation([turn["input"] for turn in case.turns], said) if case.turns else said[0]
    failures = Examiner({}, Rules(version=LATEST), ()).failures(case, response)
    row = Row(case.id, {"pass": float(not failures)}, failed=failure.encode(failures))
    return [(each.name, each.turn, each.held) for each in assertions_of(case, row) if each.name != "expect"]


@pytest.mark.parametrize("fact", ['a", "b', "a, b", "a; b"])
def test_a_phrase_that_holds_a_separator_is_still_its_assertions(fact):
    asserted = {"key_facts": [fact], "forbidden": ["x"]}
    assert results(Case("c", "q", **asserted), "no") == [
        ("key_facts", None, False),
        ("forbidden", None, True),
    ]
    talk = Case("c", "q", turns=[{"input": "q", **asserted}])
    assert results(talk, "no") == [("key_facts", 1, False), ("forbidden", 1, True)]


def test_a_phrase_that_reads_as_two_failures_lets_nothing_pass_for_held():
    case = Case("c", "q", key_facts=["a; state: wanted b"])
    assert True not in {held for *_, held in results(case, "no")}


def test_what_an_earlier_turn_left_in_force_fails_by_itself():
    turns = [{"input": "1", "state": {"at": ["a", "b"]}}, {"input": "2", "state": {"day": 5}}]
    replies = {"text": "ok", "state": {"at": ["a", "b"]}}, {"text": "ok", "state": {"day": 5}}
    assert results(Case("c", "2", turns=turns), *replies) == [
        ("state", 1, True),
        ("state", 2, True),
        ("state", 2, False),
    ]


def test_a_turn_that_was_never_reached_is_not_scored():
    turns = [{"input": "1"}, {"input": "2", "key_facts": ["x"]}]
    looping = {"tool_calls": [{"name": "look"}], "out_of_steps": 3}
    assert results(Case("c", "2", turns=turns), looping) == [("key_facts", 2, None), ("max_steps", 1, False)]


def test_nothing_is_said_to_hold_on_a_track_without_pass():
    found = assertions_of(Case("c", "q", answer=["4"]), Row("c", {"f1": 1.0}))
    assert [each.held for each in found] == [None, None]
