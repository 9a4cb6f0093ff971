"""`macro_f1` and `auc`. A case's `answer` is its class."""

import math
from collections.abc import Iterable, Mapping
from contextlib import suppress

from evalcite.core.aggregators.classes import AUC, MACRO_F1
from evalcite.core.errors import InputError
from evalcite.core.identity import digest
from evalcite.core.language import worded
from evalcite.core.names import listing, suggestion
from evalcite.core.numbers import as_written
from evalcite.scoring.answers import words
from evalcite.scoring.answers.compare import given_answer, statements
from evalcite.scoring.matching import contains, normalise
from evalcite.scoring.metric import Answers, Counting
from evalcite.scoring.reading import Reading
from evalcite.scoring.rules import Rules

_PROBABILITY = "probability"
"""The field of a reply that `auc` reads in place of its text."""

_POSITIVE = {"1", "true", "yes", "positive", "pos", "是", "阳性", "正"}
_NEGATIVE = {"0", "-1", "false", "no", "negative", "neg", "否", "阴性", "负"}


class Classes:
    """`1.0` is the class `1`, and `Spam` is `spam` unless the answers have both."""

    def __init__(self, metric: str, answers: Mapping[str, Answers]) -> None:
        if several := [case for case, own in answers.items() if len(own) > 1]:
            raise InputError(
                worded(
                    f"`{metric}` needs one class as a case's `answer`. Keep one in: {listing(several)}.",
                    f"`{metric}` 要求用例的 `answer` 只有一个类别。请在这些用例中只保留一个："
                    f"{listing(several)}。",
                )
            )
        self.names = dict.fromkeys(sorted({_class_name(own[0]) for own in answers.values()}))
        self._folded = {name.casefold(): name for name in self.names}

    def name_of(self, text: str) -> str:
        """The class as the answers spell it, or else the text."""
        text = _class_name(text)
        return text if text in self.names else self._folded.get(text.casefold(), text)

    def read(self, reading: Reading, rules: Rules) -> str | None:
        """The class that a reply is, declares, or else alone names, as the `answer` assertion reads it."""
        for said in statements(reading, "["):
            if (name := self.name_of(said)) in self.names:
                return name
            if found := [name for name in self.names if words.is_exactly(said, name)]:
                return _only(found)
        given = ((name, given_answer(reading, [name], rules)) for name in self.names)
        return _only(name for name, answer in given if answer and answer.is_right)


def macro_f1(answers: Mapping[str, Answers], rules: Rules) -> Counting:
    classes = Classes("macro_f1", answers)

    def code(text: str) -> int:
        """A hash, so that it needs no list of the classes, and stays when one is added."""
        return int(digest(classes.name_of(text))[:9], 16)

    def count(prediction: str | None, wanted: Answers) -> dict[str, float]:
        return MACRO_F1.scores("macro_f1", code(wanted[0]), code(prediction) if prediction else None)

    definition = {"version": 1, **rules.changed("answer_match")}
    return Counting(definition, lambda reading: classes.read(reading, rules), count)


def auc(answers: Mapping[str, Answers], rules: Rules) -> Counting:
    classes = Classes("auc", answers)
    positive = _positive(classes, rules.positive) if answers else ""

    def count(prediction: str | None, wanted: Answers) -> dict[str, float]:
        return AUC.scores("auc", classes.name_of(wanted[0]) == positive, _number(prediction))

    return Counting({"version": 1, "positive": positive}, _read_number, count)


def _positive(classes: Classes, named: str) -> str:
    """It is never guessed from the alphabet, as the wrong one would turn 0.9 into 0.1."""
    if len(classes.names) < 2:
        raise InputError(
            worded(
                f"`auc` needs cases of two classes, and every `answer` is `{listing(classes.names)}`.",
                f"`auc` 需要两个类别的用例，而所有 `answer` 都是 `{listing(classes.names)}`。",
            )
        )
    if named:
        if (name := classes.name_of(named)) not in classes.names:
            raise InputError(
                worded(
                    f"no `answer` is the positive class `{named}`. {suggestion(named, classes.names)}",
                    f"没有任何 `answer` 是正类 `{named}`。{suggestion(named, classes.names)}",
                )
            )
        return name
    others = [name for name in classes.names if name.casefold() not in _NEGATIVE]
    if len(classes.names) == 2 and len(others) == 1 and others[0].casefold() in _POSITIVE:
        return others[0]
    raise InputError(
        worded(
            f"`auc` must know which of {listing(classes.names)} a high score stands for. "
            "Name it as `positive` under `scoring` in suite.yaml, or to an import with --positive.",
            f"`auc` 需要知道高分代表 {listing(classes.names)} 中的哪一类。"
            "请在 suite.yaml 的 `scoring` 下用 `positive` 指定，导入时则用 --positive。",
        )
    )


def _read_number(reading: Reading) -> str | None:
    extra = reading.response.extra
    texts = [as_written(extra[_PROBABILITY])] if _PROBABILITY in extra else statements(reading, "[")
    return next((text for text in texts if _number(text) is not None), None)


def _number(text: str | None) -> float | None:
    text = (text or "").strip().rstrip(".。")
    with suppress(ValueError):
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        return number + 0.0 if math.isfinite(number) else None
    return None


def _class_name(text: str) -> str:
    """pandas writes the class 1 as `1.0` once a column has a gap."""
    whole, _, fraction = (text := text.strip()).partition(".")
    return whole if whole.lstrip("-").isdecimal() and set(fraction) == {"0"} else text


def _only(names: Iterable[str]) -> str | None:
    """The one class that was named. `not spam` names `spam` too, which does not count."""
    found = sorted(names, key=len, reverse=True)
    is_one = found and all(contains(normalise(found[0]), name) for name in found[1:])
    return found[0] if is_one else None
