"""Read a score as the person or tool that wrote it meant it."""

import re
import unicodedata
from typing import Any, Literal

from evalcite.core.errors import InputError
from evalcite.core.language import worded

Mark = Literal["skipped", "error", "unjudged"]

_SPELLINGS: dict[float | Mark | None, str] = {
    1.0: "true pass passed yes y ok success correct 通过 通過 成功 正确 正確 是 真 对 合格 √ ✓ ✔ ✅",
    0.0: "false fail failed failure no n incorrect wrong 不通过 未通过 不通過 未通過 失败 失敗 错误 錯誤 "
    "否 假 错 不合格 不正确 × ✗ ✘ ❌",
    "skipped": "skip skipped 跳过 跳過",
    "error": "error errored timeout 出错 报错 异常 超时",
    "unjudged": "unjudged 未评判",
    None: "nan -nan inf -inf infinity -infinity null none na n/a #n/a <na> - – —",
}
_WORDS = {word: meaning for meaning, words in _SPELLINGS.items() for word in words.split()}
_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.ASCII)
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}([,.])\d{3}")
_DECIMAL_COMMA = re.compile(r"[+-]?[\d.]+,\d+")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<mark>[,. '’])\d{3}((?P=mark)\d{3})*((?!(?P=mark))[.,]\d+)?")


def shows_decimal_comma(value: Any) -> bool:
    """Whether a number's comma can be nothing else."""
    text = value.strip(" %") if isinstance(value, str) else ""
    return bool(_DECIMAL_COMMA.fullmatch(text)) and not _EITHER_WAY.fullmatch(text)


def as_number(value: Any) -> float | None:
    """A score from a harness's own log, in which no word skips a case. None is a missing score."""
    score = read_score(value)
    return score if isinstance(score, float) else None


def read_score(value: Any, *, decimal_comma: bool = False, whole: float = 1) -> float | Mark | None:
    """None is a missing score. `decimal_comma` is the file's habit, and `whole` what 100% stands for."""
    if value is None or isinstance(value, float):
        return value
    if not isinstance(value, str | int):
        raise InputError(worded("a list or a mapping is not a score.", "列表或映射不能作为得分。"))
    text = unicodedata.normalize("NFKC", str(value)).strip().casefold().replace("−", "-").rstrip("\ufe0f")
    if not text or text in _WORDS:
        return _WORDS.get(text)
    digits = text.removesuffix("%").strip().removeprefix("'")
    if (either := _EITHER_WAY.fullmatch(digits)) and either[1] == ("." if decimal_comma else ","):
        thousands = digits.replace(either[1], "")
        raise InputError(
            worded(
                f"`{text}` can be read two ways. Write {thousands} or {digits}0.",
                f"`{text}` 有两种读法。请写成 {thousands} 或 {digits}0。",
            )
        )
    if not _NUMBER.fullmatch(digits.replace(",", ".")) and (grouped := _GROUPED.fullmatch(digits)):
        digits = digits.replace(grouped["mark"], "")
    if not _NUMBER.fullmatch(digits := digits.replace(",", ".")):
        raise InputError(
            worded(
                f"`{str(value).strip()[:40]}` is not a score. Write a number, PASS, FAIL, SKIP or ERROR.",
                f"`{str(value).strip()[:40]}` 不是得分。请写数字、PASS、FAIL、SKIP 或 ERROR。",
            )
        )
    return float(digits) * whole / 100 if text.endswith("%") else float(digits)
