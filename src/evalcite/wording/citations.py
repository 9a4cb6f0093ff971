"""The words of citations that are not figures of our own."""

import json
from collections.abc import Mapping

from evalcite.wording.figures import COMMA
from evalcite.wording.language import Phrase

PASSES = Phrase("passes", "通过")
FAILS = Phrase("fails", "未通过")
POINTS = Phrase("{points} points", "{points} 个百分点")

# The audit reads these back, so documents written with them must stay readable.
_CLAIM = Phrase(
    "reported by others, not measured here: {value}; source: {source}; read {date}; conditions: {conditions}",
    "他人报告，非本项目实测：{value}；来源：{source}；读取于 {date}；条件：{conditions}",
)
_NOT_STATED = Phrase("not stated", "未说明")


def claim_text(value: str, source: str, date: str, conditions: str, settings: Mapping[str, object]) -> str:
    written = {
        name: item if isinstance(item, str) else json.dumps(item, ensure_ascii=False)
        for name, item in settings.items()
    }
    stated = COMMA().join(filter(None, [conditions, *(f"{name} = {item}" for name, item in written.items())]))
    return _CLAIM(value=value, source=source, date=date, conditions=stated or _NOT_STATED())
