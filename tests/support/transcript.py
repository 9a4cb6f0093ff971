"""The `console` blocks of a manual page, as commands with the output that the page shows."""

import re
from typing import NamedTuple

from support.repo import NEXT_STEP

_BLOCK = re.compile(
    r"^(?:<!-- (?:tested in: (\w+)|not tested: ([^\n]+)) -->\n)?```console\n(.*?)^```",
    re.MULTILINE | re.DOTALL,
)
_COMMAND = re.compile(r"^\$ ([^\n]*<<'EOF'\n.*?\nEOF|[^\n]*)\n", re.MULTILINE | re.DOTALL)
_TIME = re.compile(r"\b\d{8}-\d{4}\b|\b\d{4}-\d\d-\d\d\b")
_COMMIT = re.compile(r"\b[0-9a-f]{7}\b", re.ASCII)
_BREAK_IN_CHINESE = re.compile(r"\s+(?=[\u3000-\uffef])|(?<=[\u3000-\uffef])\s+")


class Step(NamedTuple):
    command: str
    shown: str

    @property
    def exit_code(self):
        stated = re.search(r"# exit (\d+)$", self.command)
        return int(stated[1]) if stated else 0

    def matches(self, output):
        """`…` stands for any text. Times, commits and line breaks may differ, and a next step be left off."""
        parts = [re.escape(_plain(part)) for part in self.shown.split("…")]
        return any(
            re.fullmatch(".*".join(parts), _plain(text)) for text in (output, NEXT_STEP.sub("", output))
        )


class Block(NamedTuple):
    scene: str
    """From a comment above the block: the function of support/scenes.py that makes its project."""
    excuse: str
    """Or why it cannot be run."""
    steps: list[Step]


def blocks(page):
    for scene, excuse, text in _BLOCK.findall(page):
        _, *pieces = _COMMAND.split(text)
        yield Block(scene, excuse, list(map(Step, pieces[::2], pieces[1::2])))


def steps(page):
    return [step for block in blocks(page) for step in block.steps]


def _plain(text):
    return " ".join(_BREAK_IN_CHINESE.sub("", _COMMIT.sub("COMMIT", _TIME.sub("TIME", text))).split())
