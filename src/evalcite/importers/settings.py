"""Reduce other tools' settings to what moves a number and is safe to commit."""

import math
import re
from collections.abc import Collection, Mapping
from typing import Any

from evalcite.core.identity import digest

_PRIVATE = re.compile(
    r"(api|access|private|subscription|^)_?key|(^|auth|access|api|hf|session|bearer)_?token$|secret|passw"
    r"|credential|auth(?!or)|authorization|header|cookie|url$|(^|_|api)host|endpoint|proxy|_dir$|_folder$",
    re.IGNORECASE,
)
_MAY_HIDE_MORE = re.compile(r"^.{60}|://|^/\w+/|^[A-Z]:\\|Bearer ", re.DOTALL)
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


def kept(settings: Mapping[str, Any], without: Collection[str] = ()) -> dict[str, Any]:
    """The settings that are set, less secrets and those named. Long text, addresses and paths are hashed."""
    chosen = {name: value for name, value in settings.items() if name not in without}
    return dict(_steady(chosen, public=True))


def fingerprint(value: Any) -> str:
    """A hash that is blind to unset fields and to the memory addresses that Python prints."""
    return digest(_steady(value, public=False))


def _steady(value: Any, public: bool) -> Any:
    if isinstance(value, dict):
        named = ((str(name), item) for name, item in value.items())
        shown = {name: _steady(item, public) for name, item in named if not (public and _is_private(name))}
        return {name: item for name, item in shown.items() if item not in (None, {}, [])}
    if isinstance(value, list | tuple):
        return [_steady(item, public) for item in value]
    if isinstance(value, str):
        text = _ADDRESS.sub("", value)
        return f"sha256:{digest(text)[:16]}" if public and _MAY_HIDE_MORE.search(text) else text
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def _is_private(name: str) -> bool:
    return bool(_PRIVATE.search(name.replace("-", "_")))
