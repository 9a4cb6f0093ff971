"""What a user states about a claim: its name, structured conditions and expiry."""

import json
import logging
import math
import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from typing import Any

from evalcite.core import naming
from evalcite.core.clock import today
from evalcite.core.errors import InputError
from evalcite.core.identity import json_ready
from evalcite.core.language import worded
from evalcite.core.names import closest
from evalcite.core.numbers import is_number
from evalcite.project.params import values

log = logging.getLogger(__name__)

LIFETIME = timedelta(days=90)
SAMPLING = ("temperature", "top_p", "top_k", "max_tokens")

_NAME = re.compile(r"\w(?:[\w.-]{0,58}\w)?")
_LABELS = ("dataset", "model", "prompt")
_KNOWN = (*_LABELS, *SAMPLING, "seed", "repeats", "retries", "sampling", "timeout")


def check_name(name: str, taken: Iterable[str]) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(
            worded(
                f"`{name}` cannot name a claim. Use up to 60 letters, digits, dots, dashes and underscores, "
                "such as `acme-mmlu`.",
                f"`{name}` 不能作声明的名称。请使用字母、数字、点、连字符和下划线，至多 60 个字符，如 "
                "`acme-mmlu`。",
            )
        )
    if twin := next(
        (other for other in taken if other != name and other.casefold() == name.casefold()), None
    ):
        raise InputError(
            worded(
                f"`{name}` and the claim `{twin}` would share a folder on some systems. Rename it.",
                f"在某些系统上，`{name}` 会与声明 `{twin}` 共用同一个目录。请改名。",
            )
        )


def parse_settings(pairs: Iterable[str]) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for pair in pairs:
        key, _, text = (part.strip() for part in pair.partition("="))
        if not (key and text):
            raise InputError(
                worded(
                    f"--set takes KEY=VALUE, such as `retries=4`, and not `{pair}`.",
                    f"--set 的形式是 KEY=VALUE，如 `retries=4`，而不是 `{pair}`。",
                )
            )
        if key in settings:
            raise InputError(
                worded(f"--set gives `{key}` twice. Keep one.", f"--set 两次给出了 `{key}`。请只保留一个。")
            )
        if key not in _KNOWN and (meant := closest(key, _KNOWN, cutoff=0.65)) and "." not in key:
            log.warning(
                worded(
                    "`reconcile` does not know the condition `%s`. Did you mean `%s`?",
                    "`reconcile` 不认识条件 `%s`。是不是想写 `%s`？",
                ),
                key,
                meant,
            )
        settings[key] = _setting(key, text)
    return settings


def parse_expiry(text: str | None) -> date:
    try:
        day = date.fromisoformat(text) if text is not None else today() + LIFETIME
    except ValueError:
        raise InputError(
            worded(
                f"--expires must be a day, written as YYYY-MM-DD, and not `{text}`.",
                f"--expires 必须是日期，格式为 YYYY-MM-DD，而不是 `{text}`。",
            )
        ) from None
    if day < today():
        log.warning(
            worded("%s is in the past, so the claim is expired already.", "%s 已经过去，因此该声明已过期。"),
            day,
        )
    return day


def _setting(key: str, text: str) -> Any:
    if key in _LABELS:
        return text
    value = _scalar(text.removesuffix("s") if key == "timeout" else text)
    if key in ("retries", "repeats"):
        return values.whole_number(value, key, least=int(key == "repeats"))
    if key == "seed":
        return naming.seed(value)
    if key == "timeout":
        values.seconds(value, key)
    return value


def _scalar(text: str) -> Any:
    with suppress(ValueError, OverflowError, RecursionError):
        value = json.loads(text)
        if isinstance(value, bool) or (is_number(value) and math.isfinite(value)):
            return json_ready(value)
    return text
