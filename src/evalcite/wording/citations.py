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
    "reported by others, not measured here: {value}; source: {source}; read {date}; {conditions}",
    "他人报告，非本项目实测：{value}；来源：{source}；读取于 {date}；{conditions}",
)
_CONDITIONS = Phrase("conditions: {stated}", "条件：{stated}")
_OUR_CONDITIONS = Phrase("conditions as we noted them: {stated}", "我方记录的条件：{stated}")
_NOT_STATED = Phrase("not stated", "未说明")


def claim_text(
    value: str, source: str, date: str, conditions: str, settings: Mapping[str, object], *, quoted: bool
) -> str:
    """Only conditions that were found in the source stand in quotation marks."""
    items = [f'"{conditions}"' if quoted else conditions] if conditions else []
    items += [f"{name} = {_written(setting)}" for name, setting in settings.items()]
    phrase = _OUR_CONDITIONS if items and not (quoted and conditions) else _CONDITIONS
    stated = phrase(stated=COMMA().join(items) or _NOT_STATED())
    return _CLAIM(value=value, source=source, date=date, conditions=stated)


def _written(setting: object) -> str:
    return setting if isinstance(setting, str) else json.dumps(setting, ensure_ascii=False)
