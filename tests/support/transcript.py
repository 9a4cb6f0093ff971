"""The `console` blocks of a manual page, as commands with the output that the page shows."""

import re
from typing import NamedTuple

_BLOCK = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)
_COMMAND = re.compile(r"^\$ ([^\n]*<<'EOF'\n.*?\nEOF|[^\n]*)\n", re.MULTILINE | re.DOTALL)
_TIME = re.compile(r"\b\d{8}-\d{4}\b|\b\d{4}-\d\d-\d\d\b")


class Step(NamedTuple):
    command: str
    shown: str

    @property
    def exit_code(self):
        stated = re.search(r"# exit (\d+)$", self.command)
        return int(stated[1]) if stated else 0

    def matches(self, output):
        """`…` stands for any text. Times and line breaks may differ."""
        parts = [re.escape(_plain(part)) for part in self.shown.split("…")]
        return bool(re.fullmatch(".*".join(parts), _plain(output)))


def steps(page):
    for block in _BLOCK.findall(page):
        _, *pieces = _COMMAND.split(block)
        yield from map(Step, pieces[::2], pieces[1::2])


def _plain(text):
    return " ".join(_TIME.sub("TIME", text).split())
