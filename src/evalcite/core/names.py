"""Names in a message: a list of them, or the one that was probably meant."""

from collections.abc import Iterable
from difflib import get_close_matches

from evalcite.core.language import Phrase, worded

_CUT_SHORT = Phrase("{names} and {rest} more", "{names} 等 {total} 项")


def listing(names: Iterable[str], most: int = 5, separator: str = ", ") -> str:
    """Names joined, and cut short when there are many."""
    items = list(names)
    shown = separator.join(items[:most])
    return _CUT_SHORT(names=shown, rest=len(items) - most, total=len(items)) if len(items) > most else shown


def closest(word: str, known: Iterable[str], cutoff: float = 0.7) -> str | None:
    """The known name that `word` is most likely a misspelling of."""
    names = {name.casefold(): name for name in known}
    matches = get_close_matches(word.casefold(), names, n=1, cutoff=cutoff)
    return names[matches[0]] if matches else None


def suggestion(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """A sentence that offers the likely name. Failing that it is `otherwise`, or lists the choices."""
    names = list(known)
    if match := closest(word, names):
        return worded(f"Did you mean `{match}`?", f"是不是想写 `{match}`？")
    return otherwise or (
        worded(f"Choose from: {listing(names, 20)}.", f"可选：{listing(names, 20)}。")
        if names
        else worded("There are none.", "没有可选项。")
    )
