"""Find where a reply declares its answer. What the answer is worth is for `answers` to say."""

import json
import re
from collections import deque
from contextlib import suppress
from itertools import islice
from typing import Any, Literal, NamedTuple

from evalcite.core import json_paths
from evalcite.files import jsonio
from evalcite.scoring.patterns import lazy

REACH = 10_000
"""The most characters that are read for one value, which bounds the work on a reply of any length."""

_MOST_TRIED = 8
_JSON = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)
_FIELD = lazy(r'"(?:(?:final|correct)[_ ]?)?(?:answer|(?:最终)?答案)"\s{0,9}:\s{0,99}', re.IGNORECASE)
_TAG = lazy(r"<((?:final[_ ]?)?answer|答案)>", re.IGNORECASE)
_DECLARES = lazy(
    r"(?P<box>\\(?:boxed|fbox) ?\{|<\|begin_of_box\|>)"
    # A Markdown heading has words, where GSM8K's mark has one value.
    r"|(?P<hashes>####(?= ?(?-i:[-$]{0,2}\d[\d.,/%]{0,40}(?: [a-z]{1,20}|(?<=\d)\w{1,2})?|[A-Z]) ?\r?$))"
    r"|(?<!wrong )(?<!incorrect )(?<!whether )(?<!\bif )(?<!错误)(?<!错误的)(?<!如果)(?:"
    r"(?P<label>(?:\banswers?|\bcorrect (?:option|choice)s?|\Aresult|答案|正确选项|(?<!\w)答)"
    r"(?:[*' ]{0,3}[:：]|[】\]]|(?:(?<=# answer)|(?<=\*answer)|(?<=final answer)|(?<=答案))[* ]{0,3}\r?$))"
    r"|\b(?:the|my|final|correct|right|best) (?:answers?|(?<!the )(?:option|choice)s?)"
    r"(?: to (?:the|this|your) \w{1,20})? (?:is|are|should be|must be)\b"
    r"(?! (?:not|from|taken|(?:in)?correct|wrong|\w{3,20}ed (?:as|by|from|in|on|using))\b)"
    r"|(?:答案|正确的?选项)(?:应该?|就)?[是为](?!根据|基于|正确|错|否[^定]))",
    re.IGNORECASE | re.MULTILINE,
)
_BRACE = lazy(r"\\.|[{}]|<\|end_of_box\|>")
_BETWEEN_BOXES = lazy(r"[\s$]*+(?:\\[)\]]\s*+)?(,|，|、|and|or|和|或者?)[\s$]*+(?:\\[(\[])?\s*+")
_LEAD_IN = lazy(r"(?:[\s:：*]|\$\$|\\\[)*+")
_LIST = lazy(r"[-•] |1[.、] ?\D|\(?[A-I][.．、)].*\n\s*+\(?[B-J][.．、)]")
_NEXT_QUESTION = lazy(r"^[#* ]{0,6}(?:Question|Q|Problem|问题|题目)[:：]", re.MULTILINE)
_NEXT_FIELD = lazy(
    r"\n[#*【 ]{0,6}(?:explanation|reason(?:ing)?|rationale|note|check|verification"
    r"|解析|解释|理由|说明|注|验算|检验)[* ]{0,3}[:：】]",
    re.IGNORECASE,
)
# The stop after an initial, an abbreviation or a list's number ends no sentence.
_STOP = (
    r"[。！？\n]|(?<!\b[A-Z])(?<!\b[DJMS][rst])(?<!^\d)[.!?](?=[\s*]|(?<!\d.)$)|(?<=^\d)\.(?=[ *]*+(?:\n|$))"
)
_SENTENCE_END = lazy(_STOP)
_CONTRAST = lazy(
    r", (?:not|but) |,? (?:(?:al)?though|because|since|whereas|rather than) |而不是|而非|因为|，不是"
)
_CLAUSE_END = lazy(rf"{_STOP}|(?<=\b[A-Z])\.(?: |$)|[,;] |[，；（]| \(| (?:because|since|as) |因为")


class Declared(NamedTuple):
    text: str
    kind: Literal["box", "field", "line", "heading", "phrase"]
    """A `box` holds only the answer, and a `field` all of it. A `line` runs on from a label: "Answer:".
    After a `heading`, such as a label at the very start, the working may come before the answer. A `phrase`
    is all that follows words such as "the answer is", which may be mere talk: "the answer is plausible"."""


def declarations(text: str, is_whole: bool) -> list[Declared]:
    """The answers that a text declares, the last first, since a reply may recant.

    A JSON field or a tag overrides all else. An unfinished reply declares only what it got to the end of.
    """
    if (field := _field(text)) is not None:
        return _within(field)
    marks: deque[re.Match[str]] = deque(maxlen=_MOST_TRIED)
    question = _NEXT_QUESTION.search(text)
    for mark in _DECLARES.finditer(text):
        if question and question.start() < mark.start():
            if marks:  # A base model goes on to set itself another question.
                break
            question = None
        marks.append(mark)
    found: list[Declared] = []
    box_end = None
    for mark in marks:
        if mark["box"] and (end := _box_end(text, mark.end())):
            inside = re.sub(r"(?<![.\\])(?<!\\right)[.。]$", "", text[mark.end() : end.start()])
            if box_end and (joiner := _BETWEEN_BOXES.fullmatch(text, box_end, mark.start())):
                inside = f"{found.pop().text} {joiner[1]} {inside}"
            found.append(Declared(inside, "box"))
            box_end = end.end()
        elif line := _run_on(text, mark, is_whole):
            found.append(line)
        elif not is_whole:
            found.clear()  # It was cut off in the act of declaring, perhaps another answer.
    return found[::-1]


def extracted(text: str, extract: str, is_whole: bool) -> list[Declared]:
    """What the suite's `extract` finds: a JSON path's value, or the last match of a pattern."""
    if is_json_path(extract):
        for start in islice(re.finditer(r"[{\[]", text), _MOST_TRIED):
            with suppress(ValueError, LookupError, RecursionError):
                value = json_paths.follow(_JSON.raw_decode(text, start.start())[0], json_paths.steps(extract))
                return [Declared(_as_text(value), "field")]
        return []
    for found in deque(re.finditer(extract, text, re.MULTILINE), maxlen=1):
        group = next((number for number, part in enumerate(found.groups(), 1) if part is not None), 0)
        if is_whole or found.end(group) < len(text):
            return [Declared(found[group], "field")]
    return []


def is_json_path(extract: str) -> bool:
    return extract.startswith(("$.", "$["))


def first_sentence(text: str) -> str:
    return _SENTENCE_END.split(text[:REACH], 1)[0]


def without_contrast(sentence: str, answer: str) -> str:
    """`Porto, not Lisbon` becomes `Porto`, unless the expected answer has such words itself."""
    return sentence if _CONTRAST.search(answer) else _CONTRAST.split(sentence, 1)[0]


def first_clause(text: str) -> str:
    return _CLAUSE_END.split(text[:REACH], 1)[0]


def _field(text: str) -> str | None:
    for key in reversed(deque(_FIELD.finditer(text), _MOST_TRIED)):
        with suppress(ValueError, RecursionError):
            value, end = _JSON.raw_decode(text, key.end())
            if end < len(text):
                return _as_text(value)
    for tag in reversed(deque(_TAG.finditer(text), _MOST_TRIED)):
        if (end := text.find(f"</{tag[1]}>", tag.end())) >= 0:
            return text[tag.end() : end]
    return None


def _within(field: str) -> list[Declared]:
    """Any declarations inside a field, which may hold the working too, and then the field itself."""
    is_nested = _FIELD.search(field) or _TAG.search(field)
    return [*([] if is_nested else declarations(field, True)), Declared(field.strip(), "field")]


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(_as_text, value))
    return jsonio.text_or_json(value)


def _box_end(text: str, start: int) -> re.Match[str] | None:
    depth = 1
    for brace in _BRACE.finditer(text, start, start + REACH):
        depth += {"{": 1, "}": -1, "<|end_of_box|>": -depth}.get(brace[0], 0)
        if not depth:
            return brace
    return None


def _run_on(text: str, mark: re.Match[str], is_whole: bool) -> Declared | None:
    start = lead_in.end() if (lead_in := _LEAD_IN.match(text, mark.end())) else mark.end()
    rest = text[start : start + REACH]
    if not is_whole:
        is_ended = (clause := first_clause(rest)) != rest and not re.fullmatch(r".*\d\.", rest)
        return Declared(clause, "line") if is_ended and not mark["box"] else None
    if not mark.lastgroup:
        return Declared(_NEXT_FIELD.split(rest, 1)[0], "phrase") if rest else None
    is_first = mark.start() < 9 and not text[: mark.start()].strip("#*【[ \n")
    if mark["label"] and (is_first or text.endswith("the ", 0, mark.start())):
        field = _NEXT_FIELD.search(text, start)
        return Declared(text[start : field.start() if field else None], "heading")
    line = rest.partition("\n")[0]
    is_list = line.rstrip("* \r").endswith((":", "：")) or _LIST.match(rest)
    return Declared(_NEXT_FIELD.split(rest, 1)[0] if is_list else line, "line") if rest else None
