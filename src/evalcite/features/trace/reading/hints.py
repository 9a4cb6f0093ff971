"""What a document says about where its numbers come from: files that it names, and comments that pin them."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple
from urllib.parse import unquote

from evalcite.documents.document import Document
from evalcite.documents.sentences import Comment, Sentence
from evalcite.features.trace.reading.mentions import Group, Mention
from evalcite.vcs.tree import is_inside, is_within

NO_SOURCE = "none"

_PIN = re.compile(r"evalcite-source(?P<file>-file)?[\s:]+(?P<path>[^#]+?)\s*(?:#(?P<key>.*?))?\s*", re.DOTALL)
_ALIAS = re.compile(r"evalcite-alias[\s:]+(?P<said>.+?)\s*=\s*(?P<stored>.+?)\s*", re.DOTALL)
_FILE = re.compile(r"[\w./*{}<>@+=-]+\.(?:jsonl?|[ct]sv|ya?ml|txt|log|ipynb)\b")
_MOST_NAMESAKES = 3


class Pin(NamedTuple):
    """`<!-- evalcite-source results/test.json#/bm25 -->`"""

    comment: Comment
    paths: tuple[str, ...]
    """Where it may point: from the document's folder, or from the top. Empty if there is no source."""
    key: str
    whole_file: bool

    def covers(self, group: Group, mention: Mention) -> bool:
        if self.whole_file or mention.sentence is self.comment.sentence:
            return True
        together = group.mentions if group.table else [mention]
        return any(each.sentence.line(each.quantity.start) in self.comment.lines for each in together[:1])

    def files(self, known: Iterable[str]) -> list[str]:
        return [
            name
            for name in known
            if any(is_within(name, path) or fnmatchcase(name, path) for path in self.paths)
        ]


def pins(path: str, document: Document) -> list[Pin]:
    return [
        Pin(comment, tuple(_places(path, found["path"])), found["key"] or "", bool(found["file"]))
        for comment in document.comments
        if (found := _PIN.fullmatch(comment.text))
    ]


def aliases(document: Document) -> list[tuple[str, str]]:
    """`<!-- evalcite-alias Hit rate = recall_at_5 -->` gives the document's name and then the stored one."""
    found = (_ALIAS.fullmatch(comment.text) for comment in document.comments)
    return [(each["said"], each["stored"]) for each in found if each]


class FileNames:
    """Finds the result files that a sentence names or links to."""

    def __init__(self, paths: Collection[str]) -> None:
        self._paths = paths
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            self._by_name[posixpath.basename(path)].append(path)

    def named(self, document: str, sentences: Iterable[Sentence]) -> set[str]:
        texts = {text for each in sentences for text in (each.text, *map(unquote, each.links))}
        names = {name for text in texts for name in _FILE.findall(text)}
        return {path for name in names for path in self._resolve(document, name)}

    def _resolve(self, document: str, name: str) -> Iterator[str]:
        places = _places(document, re.sub(r"<\w+>|\{\w+\}", "*", name))
        if exact := next((place for place in places if place in self._paths), None):
            yield exact
        elif "*" in places[0]:
            yield from (path for path in self._paths if any(fnmatchcase(path, place) for place in places))
        else:
            namesakes = self._by_name.get(posixpath.basename(name), [])
            fitting = [p for p in namesakes if f"/{p}".endswith(f"/{name}") or name.endswith(f"/{p}")]
            yield from fitting if len(fitting) <= _MOST_NAMESAKES else ()


def _places(document: str, name: str) -> list[str]:
    if name == NO_SOURCE:
        return []
    name = name.replace("\\", "/").lstrip("/")
    places = (
        posixpath.normpath(posixpath.join(folder, name)) for folder in (posixpath.dirname(document), "")
    )
    return [place for place in dict.fromkeys(places) if is_inside(place)] or [name]
