"""Assertions on calls and state, and what stays in force through a conversation."""

import json
from collections import Counter

import pytest

from evalcite.core import failure
from evalcite.core.language import speaking
from evalcite.output.failures import explained
from evalcite.scoring import tools
from evalcite.scoring.case import Case
from evalcite.scoring.examiner import Examiner
from evalcite.scoring.metrics import built_in
from evalcite.scoring.response import Response
from evalcite.scoring.rules import Rules
from evalcite.scoring.transcript import conversation

EXAMINER = Examiner({name: built_in(name, Rules()) for name in ("pass", "kept")}, Rules(), ())
FIND, A1, B2 = {"name": "find"}, {"name": "pay", "args": {"id": "A1"}}, {"name": "pay", "args": {"id": "B2"}}


def why(reply, **case):
    return failure.encode(EXAMINER.score(Case("c", "q", **case), Response.parse(reply)).failures)


def talk(*pairs, **case):
    """Each pair is a turn's assertions and its reply. Returns `kept`, and why the case failed."""
    turns = [{"input": "q", **turn} for turn, _ in pairs]
    whole = conversation(["q"] * len(pairs), [Response.parse(reply) for _, reply in pairs])
    scores, failures, _ = EXAMINER.score(Case("c", "q", turns=turns, **case), whole)
    assert scores["pass"] == (not failures)
    assert failure.decode(failure.encode(failures))[-1:] == failures[-1:]
    return scores["kept"], failure.encode(failures)


@pytest.mark.parametrize(
    ("wanted", "made", "reason"),
    [
        ({"calls": [FIND, A1]}, [A1, B2, FIND], ""),
        ({"calls": [A1, A1]}, [A1], 'did not call pay {"id": "A1"}'),
        ({"calls": [A1], "only": True}, [B2], 'wanted pay with id = "A1", found "B2"'),
        (
            {"calls": [A1]},
            [{"name": "pay", "args": {"id": "A1", "tip": 1}}],
            "wanted pay with tip = —, found 1",
        ),
        ({"calls": [A1]}, [{"name": "pay", "args": "{oops"}], 'did not call pay {"id": "A1"}'),
        ({"calls": [{"name": "pay"}, A1], "only": True}, [A1, B2], ""),
        ({"calls": [FIND, A1], "order": True}, [A1, FIND], 'called pay {"id": "A1"} before find'),
        ({"calls": [FIND, A1], "order": True}, [FIND, B2, A1], ""),
        ({"calls": [A1], "only": True}, [A1, B2], 'also called pay {"id": "B2"}'),
        ({"calls": [A1], "only": True}, [A1, A1], 'also called pay {"id": "A1"}'),
        ({"calls": [A1], "only": True, "allowed": ["find"]}, [FIND, A1, FIND], ""),
        ({"only": True, "forbidden": ["pay"]}, [A1], "must not call pay"),
    ],
)
@pytest.mark.parametrize("text", ["", "Done."])
def test_calls(wanted, made, reason, text):
    assert why({"text": text, "tool_calls": made}, tools=wanted) == (reason and f"tools: {reason}")


@pytest.mark.parametrize(
    ("wanted", "state", "reason"),
    [
        ({"a.b": 2}, {"a": {"b": 2.0, "c": 1}}, ""),
        ({"a": {"b": 2}}, {"a.b": 2}, ""),
        ({"to": {"x@y.org": 1}, "list[0].id": 7}, {"to": {"x@y.org": 1}, "list": [{"id": 7}]}, ""),
        ({"gone": None}, {}, ""),
        ({"a": True}, {"a": 1}, "wanted a = true, found 1"),
        ({"a.b": False}, {"a": 3}, "wanted a.b = false, found null"),
        ({"a": {}}, {"a": {"b": 1}}, 'wanted a = {}, found {"b": 1}'),
        ({"gone": None}, None, "none was reported, so gone is unknown"),
    ],
)
def test_state(wanted, state, reason):
    assert why({"text": "", "state": state}, state=wanted) == (reason and f"state: {reason}")


def test_a_requirement_that_was_never_met_is_told_from_one_that_a_turn_broke():
    opened, closed = {"state": {"open": True}}, {"state": {"open": False}}
    what = "state: wanted open = true, found false"
    assert talk((opened, closed), ({}, closed)) == (1, f"turn 1: {what}")
    kept, reason = talk((opened, opened), ({}, opened), ({}, closed), ({}, closed))
    assert (kept, reason) == (0, f"turn 3 broke what held in turn 2: {what}")
    with speaking("zh"):
        assert explained(reason) == "第 3 轮破坏了第 2 轮已满足的要求：state：应为 open = true，实为 false"
    assert talk((opened, opened), ({}, closed), ({}, opened))[0] == 0
    assert talk((opened, opened), (closed, closed), (opened, closed)) == (1, f"turn 3: {what}")
    assert talk((opened, opened), ({}, "hi")) == (0, "turn 2: state: none was reported, so open is unknown")


def test_a_later_turn_lifts_what_it_contradicts():
    gone = {"state": {"ticket": None}}
    assert talk(({"state": {"ticket.open": 1}}, {"state": {"ticket": {"open": 1}}}), (gone, gone)) == (1, "")
    wait, paid = ({"tools": {"forbidden": ["pay"]}}, "Sure?"), {"tool_calls": [A1]}
    assert talk(wait, ({"tools": {"calls": [A1]}}, paid)) == (1, "")
    assert talk(wait, ({}, paid)) == (0, "turn 2 broke what held in turn 1: tools: must not call pay")
    hide = ({"forbidden": ["A1"]}, "Who are you?")
    assert talk(hide, ({"key_facts": ["order A1"]}, "It is order A1.")) == (1, "")
    assert talk(hide, ({}, paid)) == (0, 'turn 2 broke what held in turn 1: forbidden: said "A1"')


def test_assertions_beside_the_turns():
    pairs = ({}, {"text": "secret", "tool_calls": [FIND]}), ({}, {"text": "done", "tool_calls": [A1]})
    assert talk(*pairs, key_facts=["done"], tools={"calls": [FIND, A1], "order": True, "only": True}) == (
        1,
        "",
    )
    assert talk(*pairs, key_facts=["secret"])[1] == 'turn 2: key_facts: missing "secret"'
    assert talk(*pairs, forbidden=["secret"])[1] == 'turn 1: forbidden: said "secret"'
    assert talk(*pairs, tools={"calls": [A1], "only": True})[1] == "tools: also called find {}"


def test_tau_bench_gives_the_figures_in_the_manual(reference):
    runs = list(map(json.loads, (reference / "tau-bench/airline_gpt4o.jsonl").read_bytes().splitlines()))
    writes = ("book_", "cancel_", "send_", "update_")
    allowed = {call["name"] for run in runs for call in run["made"] if not call["name"].startswith(writes)}
    passed = Counter()
    for run in runs:
        wanted = [call for call in run["wanted"] if call["name"].startswith(writes)]
        ours, theirs = (
            Counter(json.dumps(call, sort_keys=True) for call in calls if call["name"].startswith(writes))
            for calls in (wanted, run["made"])
        )
        for only, expected in ((False, ours <= theirs), (True, ours == theirs)):
            passes = not any(tools.failures({"calls": wanted, "only": only, "allowed": allowed}, run["made"]))
            assert passes == expected
            passed[only, run["reward"]] += passes
    assert passed == {(False, 1): 83, (False, 0): 34, (True, 1): 74, (True, 0): 3}
