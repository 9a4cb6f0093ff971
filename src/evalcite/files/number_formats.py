"""The text that a spreadsheet shows for a number, by its format code (ECMA-376, part 1, 18.8.31).

Only the everyday codes are known. This text goes into fingerprints, so a code's reading must not change.
"""

import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Self

_TOKEN = re.compile(
    r"""(?P<text> "[^"]*" | \\. | \[\$[^]-]+[^]]*] )
      | (?P<unseen> [_*]. | \[(?:black|blue|cyan|green|magenta|red|white|yellow|color\s?\d+)] )
      | (?P<code> \[[^]]*] | general | am/pm | 上午/下午 | y+ | m+ | d+ | h+ | s+ | a{3,} | . )""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_TIME_CODE = re.compile(r"[ymdhs]+|\[[hms]+]")
_LOCALE = re.compile(r"\[\$-(?:[0-9a-f]{3}|[0-9a-e][0-9a-f]{3}|[a-z]{2}-[a-z]{2})]")
_ENGLISH = re.compile(r"\[\$-(?:\w{1,2}09|en-\w+)]")
_DIGITS = ("0", "#", "?")
_SECONDS = {"h": 3600, "m": 60, "s": 1}
# Spelt out, since `calendar` and `strftime` follow the locale.
# English: what a spreadsheet shows.
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"

Part = tuple[str, str]
"""A code in lower case, or else text that is shown as it is. The other is empty."""
_LONGEST_FORMAT = 255
"""Excel allows no more."""


class Formatted(str):
    """A cell's value as it is stored, where the sheet shows something else."""

    shown: str | None
    """None if that cannot be told."""

    def __new__(cls, stored: str, shown: str | None) -> Self:
        cell = super().__new__(cls, stored)
        cell.shown = shown
        return cell


class _UnknownCodeError(Exception):
    pass


def shown(number: float, number_format: str, epoch: datetime) -> str | None:
    """`3.14159` under `0.00` is `3.14`. A date is a count of days from `epoch`.

    None if the code is not known, or if it would hide the number or its minus sign.
    """
    if len(number_format) > _LONGEST_FORMAT:
        return None
    sections = _sections(number_format)
    own = 1 if number < 0 else 2 if number == 0 else 0
    parts = sections[own] if own < len(sections) and sections[own] != [("@", "")] else sections[0]
    try:
        if any(_TIME_CODE.fullmatch(code) for code, _ in parts):
            return _moment(number, parts, epoch).strip()
        text = _number(abs(number), parts).strip()
    except (_UnknownCodeError, ArithmeticError):
        return None
    if number < 0 and parts is sections[0]:
        return f"-{text}" if re.search("[1-9]", text) else text
    return text if number >= 0 or "-" in text else None


def _sections(number_format: str) -> list[list[Part]]:
    """Those for positive numbers, negative numbers and zero, as far as they are given."""
    sections: list[list[Part]] = [[]]
    for token in _TOKEN.finditer(number_format):
        text, code = token["text"], (token["code"] or "").lower()
        if text:
            symbol = re.split("[]-]", text[2:])[0]
            sections[-1].append(("", {'"': text[1:-1], "\\": text[1:], "[": symbol}[text[0]]))
        elif code == ";":
            sections.append([])
        elif code and (code in "$+-():' " or (len(code) == 1 and not code.isascii())):
            sections[-1].append(("", token["code"]))
        elif code:
            sections[-1].append((code, ""))
    return sections


def _number(number: float, parts: list[Part]) -> str:
    parts = [part for part in parts if not _LOCALE.fullmatch(part[0])]
    pattern = "".join(code for code, _ in parts)
    if pattern in ("general", "@"):
        return "".join(text if not code else f"{number:.15g}" for code, text in parts)
    form = re.fullmatch(r"((?:[0#?]+,)*[0#?]*)(?:\.([0#?]*))?(,*)(%?)", pattern)
    if not form or not any(digit in pattern for digit in _DIGITS):
        raise _UnknownCodeError
    whole_form, fraction_form, thousands, percent = form.groups("")
    scale = 2 * len(percent) - 3 * (len(thousands) + whole_form.endswith(","))
    step = Decimal(1).scaleb(-len(fraction_form))
    rounded = Decimal(f"{number:.15g}").scaleb(scale).quantize(step, ROUND_HALF_UP, Context(prec=400))
    whole, _, fraction = f"{rounded:f}".partition(".")
    whole = whole.lstrip("0").zfill(len(re.sub("^[^0]*|,", "", whole_form)))
    fraction = fraction.rstrip("0").ljust(fraction_form.rfind("0") + 1, "0")
    if not whole + fraction:
        raise _UnknownCodeError
    if "," in whole_form.rstrip(","):
        whole = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", whole)
    return _filled(parts, whole, fraction, places=len(whole_form.replace(",", "")))


def _filled(parts: list[Part], whole: str, fraction: str, places: int) -> str:
    """Each placeholder takes a digit, and the first of the `places` before the point takes any surplus."""
    cut = max(len(whole) - places + 1, 0)
    digits = iter([whole[:cut], *[""] * (places - 1 - len(whole)), *whole[cut:]] * bool(places) + [*fraction])
    marks = {".": "." if places else f"{whole}.", "%": "%"}
    return "".join(next(digits, "") if code in _DIGITS else marks.get(code, text) for code, text in parts)


def _moment(days: float, parts: list[Part], epoch: datetime) -> str:
    if days < 0:
        raise _UnknownCodeError
    seconds = int(days * 86400 + 0.5)
    moment = epoch + timedelta(seconds=seconds)
    codes = [code for code, _ in parts]
    half_days = "am/pm" in codes or "上午/下午" in codes
    fields = _clock_fields(moment, seconds, half_days)
    if days >= 61:  # Spreadsheets disagree about the days before March 1900.
        fields |= _date_fields(moment, english=all(map(_ENGLISH.fullmatch, filter(_LOCALE.match, codes))))
    texts = []
    for index, (code, text) in enumerate(parts):
        if code in ("m", "mm") and _means_minutes(codes, index):
            texts.append(str(moment.minute).zfill(len(code)))
        elif code in fields:
            texts.append(fields[code])
        elif not code or code in ",./":
            texts.append(text or code)
        elif not _LOCALE.fullmatch(code):
            raise _UnknownCodeError
    return "".join(texts)


def _means_minutes(codes: list[str], index: int) -> bool:
    """`m` is the month, unless it follows hours or comes before seconds."""
    before, after = (
        "".join(code.strip("[]") for code in side if _TIME_CODE.fullmatch(code))
        for side in (codes[:index], codes[index + 1 :])
    )
    return before.endswith("h") or after.startswith("s")


def _clock_fields(moment: datetime, seconds: int, half_days: bool) -> dict[str, str]:
    hour = (moment.hour % 12 or 12) if half_days else moment.hour
    fields = {
        "am/pm": "AM" if moment.hour < 12 else "PM",
        "上午/下午": "上午" if moment.hour < 12 else "下午",
    }
    for width in (1, 2):
        fields |= {"h" * width: f"{hour:0{width}}", "s" * width: f"{moment.second:0{width}}"}
        fields |= {f"[{unit * width}]": f"{seconds // size:0{width}}" for unit, size in _SECONDS.items()}
    return fields


def _date_fields(moment: datetime, english: bool) -> dict[str, str]:
    month, day = _MONTHS.split()[moment.month - 1], _DAYS.split()[moment.weekday()]
    return {
        "yyyy": str(moment.year),
        "yy": str(moment.year)[2:],
        "m": str(moment.month),
        "mm": f"{moment.month:02}",
        "d": str(moment.day),
        "dd": f"{moment.day:02}",
    } | ({"mmm": month[:3], "mmmm": month, "ddd": day[:3], "dddd": day} if english else {})
