"""The assertions that a case can carry. `pass` is 1 when none of them fails."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from evalcite.core.identity import canonical, plain
from evalcite.scoring import matching, numerals
from evalcite.scoring.case import Case
from evalcite.scoring.choices import choice
from evalcite.scoring.reading import Reading, Rules


class Failure(NamedTuple):
    assertion: str
    """The case's field."""
    detail: str

    def __str__(self) -> str:
        return f"{self.assertion}: {self.detail}"


def failures(case: Case, reading: Reading, rules: Rules) -> Iterator[Failure]:
    if reading.action != case.expect:
        yield Failure("expect", f"wanted {case.expect}, got {reading.action}")
    if case.key_facts or case.forbidden:
        prose, text = matching.normalise(reading.prose), matching.normalise(reading.response.text)
        if missing := [fact for fact in case.key_facts if not matching.contains(prose, fact)]:
            yield Failure("key_facts", f"missing {_quoted(missing)}")
        if said := [phrase for phrase in case.forbidden if matching.leaks(text, phrase)]:
            yield Failure("forbidden", f"said {_quoted(said)}")
    if case.answer and not any(_gives(reading.prose, answer, rules) for answer in case.answer):
        yield Failure("answer", f"wanted {_quoted(case.answer, ' or ')}")
    if case.must_cite and (uncited := [chunk for chunk in case.relevant if chunk not in reading.cited]):
        yield Failure("must_cite", f"did not cite {', '.join(uncited)}")
    if case.tool and not any(_is_call(call, case.tool) for call in reading.response.tool_calls):
        arguments = json.dumps(plain(case.tool.get("args", {})), ensure_ascii=False, sort_keys=True)
        yield Failure("tool", f"wanted {case.tool['name']} {arguments}")


def is_exactly(text: str, answer: str) -> bool:
    if (value := numerals.number(answer)) is not None:
        return numerals.number(text.strip().rstrip(".。").strip("$€£¥￥* ").rstrip(".。")) == value
    if not (wanted := matching.words(answer)):
        return matching.normalise(text) == matching.normalise(answer)
    return matching.words(text) == wanted


def _gives(text: str, answer: str, rules: Rules) -> bool:
    if (value := numerals.number(answer)) is not None:
        return numerals.ends_on(text, value)
    if rules.answer_match == "exact":
        return is_exactly(text, answer)
    if re.fullmatch("[a-z]", letter := matching.normalise(answer)):
        return choice(text) == letter
    return matching.contains(matching.normalise(text), answer, whole_words=True)


def _is_call(call: Any, wanted: Any) -> bool:
    if call["name"] != wanted["name"]:
        return False
    return "args" not in wanted or canonical(call["args"]) == canonical(wanted["args"])


def _quoted(phrases: Any, joiner: str = ", ") -> str:
    return joiner.join(f'"{phrase}"' for phrase in phrases)
