"""What a check of a document reports, and what it could not read."""

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from evalcite.core.errors import InputError, Place
from evalcite.core.escape import one_line
from evalcite.core.language import worded
from evalcite.documents.sentences import Sentence

Severity = Literal["error", "warning"]


class Flaw(NamedTuple):
    """What a rule finds. It becomes a `Finding` once its code and its file are added."""

    line: int
    message: str
    sentence: Sentence | None = None
    included: str = ""
    """For a flaw in no sentence, the included file that holds it."""

    @property
    def file(self) -> str:
        """As `Passage.file`."""
        return self.sentence.file if self.sentence else self.included


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    file: str
    line: int
    message: str


@dataclass(frozen=True)
class Unread:
    file: str
    reason: str


def on_line(line: int | None, problem: str) -> str:
    """A problem as an `Unread.reason`."""
    return worded(f"line {line}: {problem}", f"第 {line} 行：{problem}") if line else problem


def reason_for(error: InputError) -> str:
    """An error as an `Unread.reason`: with its line, and without its file."""
    return on_line(error.place.line if isinstance(error.place, Place) else None, error.message)


def included(document: str, file: str) -> str:
    """The path of a file that the document includes. An empty `file` is the document itself."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(document), file)) if file else document


def as_lines(findings: Iterable[Finding]) -> list[str]:
    """As compilers print them. A finding is never wrapped, so that editors and `grep` can take it whole."""
    return [
        one_line(f"{finding.file}:{finding.line}: {finding.severity} {finding.code}: {finding.message}")
        for finding in findings
    ]


def as_rows(findings: Iterable[Finding]) -> list[list[str]]:
    return [[f"{each.file}:{each.line}", each.severity, each.code, each.message] for each in findings]


def as_annotations(findings: Iterable[Finding], folder: str) -> list[str]:
    """GitHub wants paths from the top of the repository, and the findings' paths start at `folder`."""
    return [
        f"::{finding.severity} file={_property(posixpath.normpath(posixpath.join(folder, finding.file)))},"
        f"line={finding.line},title={finding.code}::{_data(finding.message)}"
        for finding in findings
    ]


def _data(text: str) -> str:
    return one_line(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
