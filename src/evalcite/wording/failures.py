"""Why a case failed. A run stores the reasons in English, whoever made it."""

import re

from evalcite.wording.language import current

_IN_CHINESE = {
    r"expect: wanted (\w+), got (\w+)": r"expect：应为 \1，实为 \2",
    "key_facts: missing ": "key_facts：缺少 ",
    "forbidden: said ": "forbidden：出现了 ",
    "answer: wanted ": "answer：应为 ",
    "must_cite: did not cite ": "must_cite：未引用 ",
    "tool: wanted ": "tool：应调用 ",
}


def explained(failed: str) -> str:
    """A row's `failed` in the current language. Another tool's words are left as they are."""
    if current() == "zh":
        for stored, chinese in _IN_CHINESE.items():
            failed = re.sub(f"(?:^|(?<=; )){stored}", chinese, failed)
        if "answer：" in failed:
            failed = failed.replace('" or "', '" 或 "')
    return failed
