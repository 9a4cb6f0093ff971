"""Take the answer that a reply declares, and go by position only if it declares none."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from evalcite.scoring.answers import choices, maths, numbers, words
from evalcite.scoring.answers.given import Given
from evalcite.scoring.declared import Declared
from evalcite.scoring.matching import contains, normalise
from evalcite.scoring.patterns import lazy
from evalcite.scoring.reading import Reading
from evalcite.scoring.rules import Rules

Wanted = TypeVar("Wanted")

# An answer key often ends a value or a formula as it would a sentence.
_FULL_STOP = lazy(r"(?<=[\d$}]) ?[.。．]\Z")
_LETTERS = lazy(r"[A-Z]+\b")


def given_answer(reading: Reading, answers: Sequence[str], rules: Rules) -> Given | None:
    """The reply's answer, held against the acceptable one that suits it best. None if it gives none."""
    best = None
    for answer in answers:
        given = _given(reading, _FULL_STOP.sub("", answer), rules)
        if given and given.is_right:
            return given
        if given and (not best or best.is_right is None):
            best = given
    return best


def statements(reading: Reading, answer: str) -> list[str]:
    """The texts that may be compared whole with an answer: the one declared, and the reply itself."""
    declared = list(_declared(reading, answer))
    if any(said.kind == "box" for said in declared):
        declared = [said for said in declared if said.kind != "phrase"]
    found = [words.statement(said, answer) for said in declared[:1]]
    if not reading.unfinished and not reading.extract:
        found.append(_prose(reading, answer))
    return [text for text in found if text and not text.isspace()]


def _given(reading: Reading, answer: str, rules: Rules) -> Given | None:
    letters = choices.letters_of(answer)
    is_choice = letters and answer.isupper()
    if rules.answer_match == "math" and ("\\" in answer or maths.is_formula(answer)) and not is_choice:
        return _read(reading, answer, answer, maths.declared, maths.by_position)
    if (value := numbers.value_of(answer)) is not None:
        return _read(reading, answer, value, numbers.declared, numbers.by_position)
    if letters and rules.answer_match != "exact":
        return _read(reading, answer, letters, choices.declared, choices.by_position)
    if rules.answer_match != "exact" and (letters := choices.quoted_by(answer)):
        given = _read(reading, answer, letters, choices.declared, choices.by_position)
        if given and _LETTERS.match(given.text):
            return given
    if not (texts := statements(reading, answer)):
        return None
    if rules.answer_match == "exact":
        return Given(texts[0], any(words.is_exactly(text, answer) for text in texts))
    if words.is_only_signs(answer) and reading.declared:
        return Given(texts[0], words.has_signs(texts[0], answer))
    text = reading.normalised if texts[0] is reading.prose else normalise(texts[0])
    return Given(texts[0], contains(text, answer, whole_words=True))


def _read(
    reading: Reading,
    answer: str,
    wanted: Wanted,
    declared: Callable[[Declared, Wanted], Given | None],
    by_position: Callable[[str, Wanted], Given | None],
) -> Given | None:
    found = list(_declared(reading, answer))
    for said in found:
        if given := declared(said, wanted):
            return given
        if said.kind in ("box", "field"):
            return Given(said.text, None)
    if found:
        talk = (by_position(said.text, wanted) for said in found if said.kind == "phrase")
        return next(filter(None, talk), Given(found[0].text, None))
    return None if reading.unfinished or reading.extract else by_position(_prose(reading, answer), wanted)


def _declared(reading: Reading, answer: str) -> Iterator[Declared]:
    for said in reading.declared:
        keeps_brackets = said.kind == "box" or "[" in answer
        yield said if keeps_brackets else said._replace(text=reading.citations.removed_from(said.text))


def _prose(reading: Reading, answer: str) -> str:
    """Where the answer has brackets of its own, as `[1, 2]` does, they are not taken for citations."""
    return reading.response.text if "[" in answer else reading.prose
