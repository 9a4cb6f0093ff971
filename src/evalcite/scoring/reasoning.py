"""Set aside the reasoning that a server left in a reply's text."""

import io
import re
from typing import NamedTuple

from evalcite.scoring.patterns import lazy

_NAME = r"(?:seed:)?think(?:ing)?|thoughts?|reasoning|scratchpad|思考"
_OPENS = (
    rf"<(?:{_NAME})>|\[THINK\]|◁think▷|<\|begin_of_thought\|>|<\|channel\|>analysis"
    r"|<details[^<>]{0,200}>\s{0,9}<summary>\s{0,9}(?:Thinking|思考)"
)
_CLOSES = rf"</(?:{_NAME})>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>|<\|channel\|>final<\|message\|>"
# A tag in backticks is being talked about.
_TAG = lazy(rf"(?=[<\[◁])(?<!`)(?:(?P<opens>{_OPENS})|{_CLOSES}|(?P<details></details>))", re.IGNORECASE)


class Said(NamedTuple):
    text: str
    is_still_thinking: bool
    reasoning: str = ""


def without_reasoning(text: str) -> Said:
    """`<think>…</think>7` becomes `7`. So does `…</think>7`, as a chat template may supply the opening."""
    if not _TAG.search(text):
        return Said(text, False)
    said, thought, start, opened = io.StringIO(), io.StringIO(), 0, None
    for tag in _TAG.finditer(text):
        if tag["opens"]:
            opened = opened or tag
        elif not tag["details"] or (opened and opened[0].startswith("<details")):
            if opened:
                said.write(text[start : opened.start()])
                thought.write(f"{text[opened.end() : tag.start()]}\n")
            else:
                thought.write(f"{said.getvalue()}{text[start : tag.start()]}\n")
                said = io.StringIO()
            start, opened = tag.end(), None
    # Within a sentence, a tag that is never closed is only a word.
    if opened and not text[start : opened.start()].rpartition("\n")[2].strip():
        thought.write(text[opened.end() :])
        return Said(
            (said.getvalue() + text[start : opened.start()]).strip(), True, thought.getvalue().strip()
        )
    return Said(
        (said.getvalue() + text[start:]).strip() if start else text, False, thought.getvalue().strip()
    )
