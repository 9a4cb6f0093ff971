"""Make other tools' names fit for a row of scores.csv, a tag or a track."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def clean(name: str) -> str:
    """One line of text. A control character is spelt out, so that different names stay different."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], unicodedata.normalize("NFC", name).strip())


def summary(text: str, most: int = 120) -> str:
    """The first line of a message, cut short."""
    line = clean(text.strip().partition("\n")[0])
    return line if len(line) <= most else f"{line[: most - 1]}…"


def as_label(name: str) -> str:
    """A name that a footnote's tag can hold."""
    return " ".join("".join(c if c.isprintable() else " " for c in name.replace("·", "-")).split())


def slug(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name).strip("-").lower()


def distinct(names: Iterable[str], mark: Callable[[str, int], str] = "{} #{}".format) -> list[str]:
    """The names, with the second and later uses of each one marked by their number."""
    given = list(names)
    taken, uses, found = set(given), Counter[str](), []
    for name in given:
        uses[name] += 1
        while uses[name] > 1 and mark(name, uses[name]) in taken:
            uses[name] += 1
        found.append(mark(name, uses[name]) if uses[name] > 1 else name)
    return found
