"""Canonical bytes and their hashes. Stored identities depend on these, so they may never change."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any

_SCALARS = frozenset([str, int, bool, type(None)])
_ENCODER = json.JSONEncoder(ensure_ascii=False, sort_keys=True, separators=(",", ":"), allow_nan=False)


def canonical(value: Any) -> bytes:
    """Compact UTF-8 JSON with sorted keys, in which 1.0 is written as 1."""
    return _ENCODER.encode(json_ready(value)).encode("utf-8", "backslashreplace")


def json_ready(value: Any) -> Any:
    """The same data in JSON's own types, with whole floats as integers."""
    if isinstance(value, float):
        return int(value) if value.is_integer() and -1e15 < value < 1e15 else float(value)
    if type(value) in _SCALARS or isinstance(value, str):
        return value
    if isinstance(value, dict):
        return {str(key): item if type(item) in _SCALARS else json_ready(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [item if type(item) in _SCALARS else json_ready(item) for item in value]
    return int(value) if isinstance(value, int) else value


def digest(value: Any) -> str:
    return hashlib.sha256(canonical(value)).hexdigest()


def digest_lines(values: Iterable[Any]) -> str:
    """The hash of each value's canonical bytes followed by a newline."""
    hasher = hashlib.sha256()
    for value in values:
        hasher.update(canonical(value) + b"\n")
    return hasher.hexdigest()


def content_hash(data: bytes) -> str:
    """A file's hash, blind to the line endings and byte order mark that editors and git change."""
    if b"\0" not in data[:8000]:
        data = data.removeprefix(b"\xef\xbb\xbf")
        data = data.replace(b"\r\n", b"\n") if b"\r" in data else data  # One byte is far quicker to seek.
    return hashlib.sha256(data).hexdigest()


def short(hexdigest: str) -> str:
    return hexdigest.removeprefix("sha256:")[:8]
