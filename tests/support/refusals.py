"""Check a refusal in every format, and follow the command that it offers."""

import re
import shlex

DIRECTION = re.compile(
    r"(?<![\w-])[+-]\d|[↑↓▲▼]|improv|regress|higher|lower|better|worse|inconclusive|unchanged|改善|退步|较高|较低"
)


def refused(repo, *arguments, track="offline"):
    """The track's JSON, and the terminal's text."""
    found = repo.cli("diff", *arguments, "--json", code=3).json["tracks"][track]
    assert list(found) == ["comparable", "differs", "base", "head"]
    assert not found["comparable"]
    shown = repo.cli("diff", *arguments, code=3)
    assert not DIRECTION.search(shown.out), shown.out
    return found, shown


def offered(shown, command=""):
    """The arguments of the first evalcite command that was offered, of any name or of this one."""
    return shlex.split(re.search(rf"(?:^  |: )evalcite ({command}.*)$", shown.out, re.MULTILINE)[1])
