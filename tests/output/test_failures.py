import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from evalcite.core import failure
from evalcite.core.failure import Failure, decode, encode
from evalcite.core.language import speaking
from evalcite.core.run import Row
from evalcite.output.failures import explained, why_failed

PIECES = st.sampled_from(["; ", '"', "\n", "{x}", 'answer: wanted "', '", read "', "tool: wanted ", "甲"])


def test_stored_text_is_read_back_as_data():
    stored = 'expect: wanted deny, got tool; key_facts: missing "a; tool: b", "c"; answer: wanted "1" or "2"'
    assert decode(stored) == [
        Failure(failure.WRONG_ACTION, ["deny"], "tool"),
        Failure(failure.MISSING_FACTS, ["a; tool: b", "c"]),
        Failure(failure.UNMATCHED_ANSWER, ["1", "2"]),
    ]
    assert decode("") == []


@given(st.lists(PIECES).map("".join))
def test_reading_loses_nothing_of_any_text(text):
    assert encode(decode(text)) == text


@pytest.mark.parametrize("kind", failure.KINDS[:-1], ids=lambda kind: kind.stored)
def test_each_kind_is_told_from_the_others_and_has_chinese_words(kind):
    stored = str(Failure(kind, ["甲", "乙"], "丙"))
    assert [(each.kind, each.values) for each in decode(stored)] == [(kind, ["甲", "乙"])]
    with speaking("zh"):
        assert re.findall("[a-z_]+", explained(stored)) == [kind.assertion or "judge"]


@pytest.mark.parametrize(
    ("fields", "english", "chinese"),
    [
        ({"error": "timeout", "failed": "no patch"}, "error: timeout", "出错：timeout"),
        ({"error": "error"}, "error", "出错"),
        ({"failed": "no patch", "reply": "cut_off"}, "cut off; no patch", "截断; no patch"),
    ],
)
def test_the_error_comes_first_and_another_tools_words_stay(fields, english, chinese):
    assert why_failed(Row("1", {}, **fields)) == english
    with speaking("zh"):
        assert why_failed(Row("1", {}, **fields)) == chinese
