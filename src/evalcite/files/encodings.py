"""Which encoding a user's file is in. The guessing is chardet's, but for suites on rules 1."""

import codecs
import re
from contextlib import suppress

_CANDIDATES = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("gb18030", "big5", "cp932", "cp949", "euc-jp", "cp1250", "cp1251", "cp1252"),
)
_BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)

# Windows writes the superset under the subset's name.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}

# chardet weighs only the first 16 KB, so it is shown the file without the middle of each long run of ASCII.
# Taking four bytes at a time keeps UTF-16 and UTF-32 aligned.
_LONG_ASCII = re.compile(rb"(?<=[\t-~]{16})(?:[\t-~]{4}){1,1000}(?=[\t-~]{16})")


def encoding_of(data: bytes, declared: str | None = None) -> str | None:
    """The codec that reads the bytes, or None if they are no text.

    `declared` settles it, unless the file is UTF-8 or starts with a byte order mark.
    Bytes that fit no encoding are called UTF-8, so that decoding them names the damaged line.
    """
    if not (b"\0" in data and data.isascii()):  # English in UTF-16 is valid UTF-8 as well.
        with suppress(UnicodeDecodeError):
            data.decode("utf-8")
            return "utf-8"
    if declared and not data.startswith(_BYTE_ORDER_MARKS):
        return declared
    import chardet

    guess = chardet.detect(
        _LONG_ASCII.sub(b"", data),
        max_bytes=len(data),
        include_encodings=_CANDIDATES,
        no_match_encoding="utf-8",
    )["encoding"]
    return guess and codec(guess)


def encoding_favouring_gbk(data: bytes, declared: str | None = None) -> str | None:
    """As 0.1.0 guessed. A word or two of GBK fit other encodings too, and must stay the same words."""
    guess = encoding_of(data, declared)
    if declared or not guess or guess.startswith("utf"):
        return guess
    pairs = re.findall(rb"(?s)[\x81-\xfe].", data)
    with suppress(UnicodeDecodeError):
        data.decode("gb18030")
        if sum(0xA1 <= lead <= 0xD7 and trail >= 0xA1 for lead, trail in pairs) >= 0.8 * len(pairs):
            return "gb18030"
    return guess


def codec(label: str) -> str | None:
    """The codec for an encoding as people name it, such as `Shift-JIS`. None if there is no such encoding."""
    try:
        "a".encode(label)  # Unlike a look-up, this also refuses `hex` and `zip`.
    except (LookupError, ValueError):
        return None
    name = codecs.lookup(label).name
    return _SUPERSETS.get(name, name)
