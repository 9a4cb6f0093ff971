"""Terms and sentences, in English and Chinese."""

import re
import unicodedata

_HAN = "\u4e00-\u9fff"
_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about am an and any are as at be been but by can could did do does for from get had has have
        how i if in is it its many me much my no not of on or our please s should so t that the their them
        there they this to us was we were what when where which who why will with would you your""",
    )
)
_STOP_PHRASES = re.compile("请问|多少|什么|怎么|如何|哪里|哪些|是否|可以|需要|一下|[我你的了吗呢是在和有]")


def terms(text: str) -> list[str]:
    """Lightly stemmed words. Chinese has no spaces, so it gives overlapping pairs of characters."""
    found = []
    plain = _STOP_PHRASES.sub(" ", unicodedata.normalize("NFKC", text).lower())
    for run in re.findall(f"[{_HAN}]+|[a-z0-9]+", plain):
        if is_chinese(run):
            found += [run[start : start + 2] for start in range(len(run) - 1)]
        elif run not in _STOP_WORDS:
            found.append(re.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", run))
    return found


def sentences(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"(?<=[.!?])\s+|(?<=[。！？])|\n+", text) if part.strip()]


def is_chinese(text: str) -> bool:
    return bool(re.search(f"[{_HAN}]", text))
