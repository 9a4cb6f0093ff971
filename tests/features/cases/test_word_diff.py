import random

import pytest

from evalcite.features.cases import word_diff as module
from evalcite.features.cases.word_diff import word_diff


def marked(base, head):
    found = word_diff(base, head)
    assert ["".join(span.text for span in side) for side in found] == [base, head]
    return tuple("".join(f"<{span.text}>" if span.changed else span.text for span in side) for side in found)


@pytest.mark.parametrize(
    "expected",
    [
        ("You get <12> days.", "You get <15> days."),
        ("It costs <1,200.50> now", "It costs <1,200.75> now"),
        ("年假为<十>天，需提前申请。", "年假为<五>天，需提前<三日>申请。"),
        ("用<GPT4>回答", "用<Qwen>回答"),
        ("It <can't> fly", "It <can> fly"),
        ("", "<all new>"),
        ("the same\n", "the same\n"),
        ("only  spaces", "only\nspaces"),
        ("<red, green> car", "<blue, white> car"),
    ],
)
def test_the_words_that_differ_are_marked(expected):
    assert marked(*(text.replace("<", "").replace(">", "") for text in expected)) == expected


@pytest.mark.parametrize("most", [3000, 1])
def test_a_long_text_is_matched_in_larger_pieces_and_still_shows_its_change(monkeypatch, most):
    monkeypatch.setattr(module, "_MOST_PAIRS", most)
    text = "".join(f"Sentence {number} says a thing. " for number in range(50))
    head = marked(text, text.replace("20 says", "20 denies"))[1]
    assert head == text.replace("20 says", "20 <denies>")


def test_no_character_is_lost():
    chance = random.Random(1)
    for _ in range(300):
        marked(*("".join(chance.choices("ab 1.,\n'的是_\ud800😀", k=chance.randrange(30))) for _ in "bh"))
