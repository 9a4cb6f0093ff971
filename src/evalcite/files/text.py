"""Turn the bytes of a user's file into text."""

import logging
import re
from collections.abc import Callable
from itertools import accumulate

from evalcite.core.errors import InputError, Place
from evalcite.core.language import Phrase, worded
from evalcite.files.encodings import encoding_of

log = logging.getLogger(__name__)

_NO_TEXT = Phrase(
    "this is not text in an encoding that can be recognised. Save it as UTF-8, without NUL characters.",
    "无法识别该文件的文本编码。请另存为不含 NUL 字符的 UTF-8。",
)
_SAVE = Phrase("save it as UTF-8", "另存为 UTF-8")
_RESOLVE = Phrase("Resolve it and try again.", "请解决冲突后重试。")
# Prompts and cases for coding agents spell an edit with the same marks, and these words.
_MARKS = (r"^<{7} (?!(?:SEARCH|ORIGINAL)$)", r"^={7}$", r"^>{7} ")


def decode(
    data: bytes,
    name: str,
    declared: str | None = None,
    remedy: Phrase = _SAVE,
    guess: Callable[[bytes, str | None], str | None] = encoding_of,
) -> str:
    """The text, without a byte order mark and with every line ending as LF.

    `declared` is the encoding to use in place of a guess. `remedy` says how the user corrects either.
    """
    if not (encoding := guess(data, declared)):
        raise InputError(worded(*_NO_TEXT), name)
    try:
        text = unify_newlines(data.decode(encoding).lstrip("\ufeff"))
    except UnicodeDecodeError as error:
        place = Place(name, error.object[: error.start].decode(encoding, "replace").count("\n") + 1)
        message = worded(
            f"the file is read as {encoding}, but this line has bytes that are not.",
            f"该文件按 {encoding} 读取，但这一行含有不属于该编码的字节。",
        )
        raise InputError(
            worded(
                f"{message} Retype the damaged character, or {remedy.en}.",
                f"{message}请重新输入损坏的字符，或{remedy.zh}。",
            ),
            place,
        ) from error
    if "\0" in text:
        raise InputError(worded(*_NO_TEXT), name)
    if not declared and not encoding.startswith("utf"):
        message = worded(
            "%s was read as %s, which gives `%s`. If that is wrong, %s.",
            "%s 按 %s 读取，得到 `%s`。如果不对，请%s。",
        )
        log.warning(message, name, encoding, _first_foreign_words(text), worded(*remedy))
    return text


def unify_newlines(text: str) -> str:
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def line_starts(text: str) -> list[int]:
    """The offset of each line, and then of one more."""
    return list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))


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


def refuse_conflict(text: str, name: str, remedy: Phrase = _RESOLVE) -> None:
    if line := conflict_line(text):
        raise InputError(
            worded(
                f"the file holds an unresolved merge conflict. {remedy.en}",
                f"文件中有未解决的合并冲突。{remedy.zh}",
            ),
            Place(name, line),
        )


def _first_foreign_words(text: str) -> str:
    """Enough for a reader to see whether a guess was right."""
    start = next(index for index, character in enumerate(text) if not character.isascii())
    return text[max(start - 8, text.rfind("\n", 0, start) + 1) : start + 16].partition("\n")[0]
