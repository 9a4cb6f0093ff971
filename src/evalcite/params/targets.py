"""The kinds of target, and the settings that each takes."""

import re
from typing import Any, NamedTuple

from evalcite.core.errors import InputError, suggestion


class Kind(NamedTuple):
    form: str
    pattern: str
    options: tuple[str, ...] = ()


KINDS = {
    "python": Kind("python:MODULE:FUNCTION", r"[\w.]+:[\w.]+"),
}


def check_target(value: Any) -> str:
    scheme, _, address = str(value).strip().partition(":")
    if scheme not in KINDS:
        raise InputError(f"`{scheme}` is not a kind of target. {suggestion(scheme, KINDS)}")
    if not re.fullmatch(KINDS[scheme].pattern, address):
        raise InputError(f"`{value}` is not a target. Write it as {KINDS[scheme].form}.")
    return f"{scheme}:{address}"


def options_of(target: Any) -> tuple[str, ...]:
    kind = KINDS.get(str(target).strip().partition(":")[0])
    return kind.options if kind else ()
