"""Turn the bytes of a user's file into text."""

import logging
import re

from evalcite.core.errors import InputError, Place

log = logging.getLogger(__name__)

_LEGACY_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "big5", "cp1252"]
_CONFLICT = re.compile(r"^<{7} .*\n(?s:.*?)^={7}\n(?s:.*?)^>{7} ", re.MULTILINE)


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
    found = _CONFLICT.search(text) if "<<<<<<< " in text else None
    return text.count("\n", 0, found.start()) + 1 if found else None


def refuse_conflict(text: str, name: str, remedy: str = "Resolve it and try again.") -> None:
    if line := conflict_line(text):
        raise InputError(f"the file holds an unresolved merge conflict. {remedy}", Place(name, line))


def _decode_legacy(data: bytes, name: str, as_utf8: str) -> str:
    from charset_normalizer import from_bytes

    damaged = as_utf8.count("\ufffd")
    if damaged and len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) > 4 * damaged:
        line = as_utf8.count("\n", 0, as_utf8.index("\ufffd")) + 1
        message = "the file is UTF-8, but this line has bytes that are not. Retype the damaged character."
        raise InputError(message, Place(name, line))
    best = from_bytes(data, cp_isolation=_LEGACY_ENCODINGS, threshold=0.5).best()
    if best is None or "\0" in str(best):
        raise InputError("this is not text in an encoding that can be recognised. Save it as UTF-8.", name)
    if not best.encoding.startswith("utf"):
        log.warning(
            "%s is not UTF-8, and was read as %s. If that is wrong, save it as UTF-8.", name, best.encoding
        )
    return str(best)
