"""Where in its file a number ends, and where after it a marker can stand."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache

from evalcite.documents.numbers.quantities import Quantity
from evalcite.documents.sentences import Sentence
from evalcite.documents.text import normalised
from evalcite.features.trace.citing.draft import FIRST_PROBE, DigitIndex, DigitSpot, Draft
from evalcite.features.trace.citing.words import UncitableError
from evalcite.files.splice import Edit
from evalcite.files.text import line_starts

_BETWEEN = re.compile(r"[\s*_`$}~]|\\[,;:! ]?|&nbsp;|</\w+>")
_CLOSERS = {
    "markdown": re.compile(r"(?:</(?:b|strong|em|i|u|code|span|mark)>|~~)*"),
    "html": re.compile(r"(?:</(?:b|strong|em|i|u|code|span|mark|a)>)*", re.IGNORECASE),
    "latex": re.compile(r"(?:\}|\\\))*"),
}
_BOLD_END, _CODE_END = re.compile(r"(?:\*{2,3}|_{2,3})?"), re.compile(r"`*")
_DOLLAR = re.compile(r"(?<!\\)\$|\\[()]")
_IN_LINK = re.compile(r"[^\[\]]*\][(\[]|[^<]*</a\s*>", re.IGNORECASE)
_RAW_HTML = re.compile(r"^\s*<(?:p|div|li|center)\b|<t[dh]\b", re.IGNORECASE)
_GROUP = re.compile(r"(\\[A-Za-z]+)\*?(?:\[[^\]]*\])?\{|\\.|[{}]")
_FLOAT = re.compile(r"\\(begin|end)\{\w*(?:table|figure)\*?\}")
# Commands whose argument takes no footnote. One may follow the second kind.
_OWN_TEXT = re.compile(r"\\(?:\w*caption\w*|\w*footnote\w*|Description|thanks|title)")
_FRAGILE = re.compile(r"\\(?:[mf]box|num|SI|qty|ensuremath)")


def locate(
    draft: Draft, before: DigitIndex, numbers: Mapping[DigitSpot, Quantity]
) -> dict[DigitSpot, int | None]:
    """The offset after each number's last digit. None if it is ambiguous, and absent if it is not written.

    A line may hold the same digits several times, and in markup too. So a probe is put after each, and the
    document's own reader says which number that turns out to follow.
    """
    starts = cache(lambda file: line_starts(draft.raw(file).text))
    found, places = dict[DigitSpot, int | None](), dict[tuple[str, int], None]()
    for spot, number in numbers.items():
        runs = r"\D{1,60}?".join(map(_either_width, re.findall(r"\d+", number.text)))
        digits = re.compile(rf"(?<!\d)(?=({runs})(?!\d))")
        lines = starts(spot.file)
        if 0 < spot.line < len(lines):
            for each in digits.finditer(draft.raw(spot.file).text, lines[spot.line - 1], lines[spot.line]):
                found[spot] = places[spot.file, each.end(1)] = None
    edits = defaultdict(list)
    for probe, (file, at) in enumerate(places):
        edits[file].append(Edit(at, at, chr(FIRST_PROBE + probe)))
    probed = draft.read(edits)
    for probe, (_, at) in enumerate(places):
        spots = probed.probes[probe]
        if len(spots) == 1 and (spot := spots[0]) in found and _digits(probed, spot) == _digits(before, spot):
            found[spot] = at
    return found


def marker_place(text: str, at: int, sentence: Sentence, number: Quantity, format_: str) -> int:
    """From the end of the digits, past the unit and the markup that ends with the number."""
    if format_ == "latex" and _in_argument(text, at, _OWN_TEXT):
        raise UncitableError("markup")
    for letter in re.split(r"\d+", number.text)[-1].replace(" ", ""):
        while normalised(text[at : at + 1]) != letter:
            if not (markup := _BETWEEN.match(text, at)):
                raise UncitableError("not-located")
            at = markup.end()
        at += 1
    line_start, closers = text.rfind("\n", 0, at) + 1, [_CLOSERS.get(format_, _CLOSERS["markdown"])]
    if format_ == "markdown":
        closers += [_CODE_END] * bool(sentence.in_code(number.start)) + [_BOLD_END] * sentence.is_bold(
            number.start
        )
    while True:
        ends = [found.end() for closer in closers if (found := closer.match(text, at))]
        ends += [at + 1] * (text.startswith("$", at) and _in_formula(text[line_start:at]))
        if max(ends) == at:
            break
        at = max(ends)
    before, after = text[line_start:at], text[at:].partition("\n")[0]
    if format_ == "latex":
        is_unfit = after.startswith("{") or _in_formula(before) or _in_argument(text, at, _FRAGILE)
    else:
        is_raw = format_ == "markdown" and (
            _RAW_HTML.search(before) or (_in_formula(before) and "$" in after)
        )
        is_unfit = bool(is_raw or _IN_LINK.match(after))
    if is_unfit:
        raise UncitableError("markup")
    return at


def in_float(text: str, at: int) -> bool:
    return _FLOAT.findall(text, 0, at)[-1:] == ["begin"]


def _either_width(digits: str) -> str:
    return "".join(f"[{digit}{chr(ord(digit) + 0xFEE0)}]" for digit in digits)


def _digits(reading: DigitIndex, spot: DigitSpot) -> list[str]:
    return re.findall(r"\d", reading.lines[spot.file, spot.line])


def _in_formula(before: str) -> bool:
    return len(_DOLLAR.findall(before)) % 2 == 1


def _in_argument(text: str, at: int, of: re.Pattern[str]) -> bool:
    commands: list[str] = []
    for found in _GROUP.finditer(text, max(text.rfind("\n\n", 0, at), 0), at):
        if found[0] == "{" or found[1]:
            commands.append(found[1] or "")
        elif found[0] == "}":
            del commands[-1:]
    return any(map(of.fullmatch, commands))
