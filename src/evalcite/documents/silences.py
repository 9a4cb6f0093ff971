"""Comments that silence a finding: `<!-- evalcite-ignore CODE: reason -->`."""

import re
from typing import NamedTuple

from evalcite.documents.document import Document
from evalcite.documents.findings import Flaw
from evalcite.documents.sentences import Comment

_SILENCE = re.compile(
    r"evalcite-ignore(?P<file>-file)?[\s:]*(?P<codes>[a-z-]+(?:\s*,\s*[a-z-]+)*)?[\s:：—–-]*(?P<reason>.*)",
    re.DOTALL,
)


class Silence(NamedTuple):
    comment: Comment
    codes: list[str]
    reason: str
    whole_file: bool

    def covers(self, code: str, flaw: Flaw) -> bool:
        if code not in self.codes or not self.reason:
            return False
        if flaw.file != self.comment.file:
            return self.whole_file and not self.comment.file
        if flaw.sentence is None and flaw.line == self.comment.line:
            return True
        is_here = flaw.sentence is not None and flaw.sentence is self.comment.sentence
        return self.whole_file or is_here or flaw.line in self.comment.lines


def silences(document: Document) -> list[Silence]:
    return [
        Silence(comment, re.findall("[a-z-]+", found["codes"] or ""), found["reason"], bool(found["file"]))
        for comment in document.comments
        if (found := _SILENCE.match(comment.text))
    ]
