"""Put one stage's entry into a dvc.lock as text.

DVC parses and writes the whole file after each stage, so the time of a pipeline grows with the square of its
stages. This gives the same bytes.
"""

import re

_OPENING = b"schema: '2.0'\nstages:\n"
_START = re.compile(rb"(?m)^(?=  [^ \n])")
_USUAL = re.compile(rb"  [^\s'\"?#][^\n]*:\n(?:(?:    [^\n]*)?\n)*")
_ANCHOR = re.compile(rb"[&*]id\d")


def with_entry(lock: bytes, alone: bytes) -> bytes | None:
    """`alone` is a lock of just that stage. None if either is written in a way that DVC has to see to."""
    if not (lock.startswith(_OPENING) and alone.startswith(_OPENING)):
        return None
    new, entries = alone.removeprefix(_OPENING), list(filter(None, _START.split(lock.removeprefix(_OPENING))))
    if not all(map(_USUAL.fullmatch, [new, *entries])):
        return None
    by_name, name = {entry.partition(b"\n")[0]: entry for entry in entries}, new.partition(b"\n")[0]
    if _ANCHOR.search(new + by_name.get(name, b"")):
        return None
    return _OPENING + b"".join((by_name | {name: new}).values())
