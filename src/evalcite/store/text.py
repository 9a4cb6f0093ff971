"""Turn the bytes of a user's file into text."""

import logging
import re

from evalcite.core.errors import InputError, Place

log = logging.getLogger(__name__)

# Prompts and cases for coding agents spell an edit with the same marks, and these words.
_MARKS = (r"^<{7} (?!(?:SEARCH|ORIGINAL)$)", r"^={7}$", r"^>{7} ")


def decode(data: bytes, name: str) -> str:
    """The text, without a byte order mark and with every line ending as LF."""
    text = data.decode("utf-8", "replace")
    if "\0" in text or text.count("\ufffd") != data.count("\ufffd".encode()):
        text = _decode_legacy(data, name, as_utf8=text)
    return unify_newlines(text.lstrip("\ufeff"))


def unify_newlines(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def conflict_line(text: str) -> int | None:
    """The line on which the first unresolved merge conflict starts."""
    if "<<<<<<< " not in text:
        return None
    starts = [0]
    for mark in _MARKS:
        if not (found := re.compile(mark, re.MULTILINE).search(text, starts[-1])):
            return None
        starts.append(found.start())
    return text.count("\n", 0, starts[1]) + 1


def has_conflict(data: bytes) -> bool:
    """For a file of evalcite's own or of DVC's."""
    return conflict_line(data.decode(errors="replace").replace("\r\n", "\n")) is not None


def refuse_conflict(text: str, name: str, remedy: str = "Resolve it and try again.") -> None:
    if line := conflict_line(text):
        raise InputError(f"the file holds an unresolved merge conflict. {remedy}", Place(name, line))


def _decode_legacy(data: bytes, name: str, as_utf8: str) -> str:
    damaged = as_utf8.count("\ufffd")
    if damaged and len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) > 4 * damaged and b"\0" not in data:
        line = as_utf8.count("\n", 0, as_utf8.index("\ufffd")) + 1
        message = "the file is UTF-8, but this line has bytes that are not. Retype the damaged character."
        raise InputError(message, Place(name, line))
    encoding = _legacy_encoding(data)
    if not encoding or "\0" in (text := data.decode(encoding, "replace")):
        raise InputError("this is not text in an encoding that can be recognised. Save it as UTF-8.", name)
    if not encoding.startswith("utf"):
        log.warning("%s was read as %s. If that is wrong, save it as UTF-8.", name, encoding)
    return text


def _legacy_encoding(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    if b"\0" in data or data.startswith((b"\xff\xfe", b"\xfe\xff")):
        candidates = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
    elif _reads_as_simplified_chinese(data):
        return "gb18030"
    else:
        candidates = ["gb18030", "big5", "cp1252"]
    best = from_bytes(data, cp_isolation=candidates, threshold=0.5).best()
    return best.encoding if best else None


def _reads_as_simplified_chinese(data: bytes) -> bool:
    """Given only a few words of GBK, the detector takes them for Big5."""
    try:
        data.decode("gb18030")
    except UnicodeDecodeError:
        return False
    pairs = re.findall(rb"(?s)[\x81-\xfe].", data)
    return sum(0xA1 <= lead <= 0xD7 and trail >= 0xA1 for lead, trail in pairs) >= 0.8 * len(pairs)
