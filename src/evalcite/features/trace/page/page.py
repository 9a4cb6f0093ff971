"""The page: a list of the documents, each as it reads, and a card for each of its numbers."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.documents.findings import Finding, included
from evalcite.documents.numbers.quantities import Quantity
from evalcite.features.trace.document import Traced, TracedDocument
from evalcite.features.trace.page import words
from evalcite.features.trace.page.layout import PageLayout
from evalcite.features.trace.trace import PAGE_MARK, Tracing, source_of
from evalcite.output.blocks import Document, Widget
from evalcite.output.html import writer
from evalcite.output.lines import Line, Name
from evalcite.vcs.lineage import describe
from evalcite.vcs.tree import Tree

log = logging.getLogger(__name__)

_TEMPLATES = Path(__file__).with_name("templates")
_SIGNS = {"contradicted": "✗", "stale": "!", "old": "↺", "current": "✓", "untraced": "?"}


class Card(NamedTuple):
    text: str
    status: str
    facts: Mapping[str, Line]
    evidence: Sequence[str]


@dataclass(frozen=True)
class PageDocument:
    """One document of the page."""

    path: str
    cards: Sequence[Card]
    layout: PageLayout
    statuses: Counter[str]
    severities: Counter[str]

    @property
    def rank(self) -> tuple[int, int, int, int, str]:
        """The worst is the least."""
        wrong = self.statuses["stale"] + self.statuses["contradicted"]
        return (
            -self.severities["error"],
            -wrong,
            -self.severities["warning"],
            -self.statuses["current"],
            self.path,
        )


def check_name(file: Path) -> None:
    if file.suffix.lower() not in (".html", ".htm"):
        raise InputError(
            worded("the page is HTML. End the name in .html.", "该页面是 HTML。文件名请以 .html 结尾。"),
            str(file),
        )
    if file.is_file() and files.read_bytes(file).strip() and PAGE_MARK.encode() not in files.read_bytes(file):
        raise InputError(
            worded(
                "`trace` did not write this file. Choose another name, or remove it.",
                "该文件不是 `trace` 写出的。请另取一个名称，或删除它。",
            ),
            str(file),
        )


def write(tracing: Tracing, file: Path) -> None:
    page = Document(
        words.TITLE(name=tracing.tree.root.name),
        [Widget(partial(_draw, tracing))],
        subtitle=Name(tracing.tree.commit[:7]) if tracing.tree.commit else "",
        style=_TEMPLATES / "trace.css",
        script=_TEMPLATES / "trace.js",
    )
    files.write(file, writer.write(page))
    log.info(words.WRITTEN(file=file))


def _draw(tracing: Tracing, html: writer.Html) -> str:
    findings = defaultdict(list)
    for finding in tracing.result.findings:
        findings[finding.file].append(finding)
    commit = cache(partial(_commit, tracing.tree))
    sheets = []
    for traced in tracing.documents:
        parts = dict.fromkeys(
            [traced.path, *(included(traced.path, each) for each in traced.document.included)]
        )
        own = [finding for part in parts for finding in findings[part]]
        if traced.numbers or own:
            sheets.append(_sheet(traced, own, partial(_card, tracing, commit, traced)))
    return html.render(
        _TEMPLATES / "trace.jinja",
        sheets=sorted(sheets, key=lambda sheet: sheet.rank),
        statuses=sum((sheet.statuses for sheet in sheets), Counter[str]()),
        without_numbers=len(tracing.documents) - len(sheets),
        unread=tracing.result.unread,
        mark=Markup(PAGE_MARK),
        signs=_SIGNS,
        words=words,
    )


def _sheet(
    traced: TracedDocument, findings: Sequence[Finding], card: Callable[[Traced, Quantity], Card]
) -> PageDocument:
    numbers = [(each, number) for each in traced.numbers for number in each.mention.quantities]
    cards = [card(*each) for each in numbers]
    layout = PageLayout(traced, {id(number): at for at, (_, number) in enumerate(numbers)}, findings)
    severities = Counter[str](finding.severity for finding in findings)
    return PageDocument(traced.path, cards, layout, Counter(each.status for each in cards), severities)


def _card(
    tracing: Tracing,
    commit: Callable[[str], Line],
    document: TracedDocument,
    traced: Traced,
    number: Quantity,
) -> Card:
    verdict, sentence, facts = traced.verdict, traced.mention.sentence, dict[str, Line]()
    if source := source_of(verdict, tracing.store):
        facts |= {
            words.NOW(): repr(source.value).removesuffix(".0"),
            words.SOURCE(): Name(source.path),
            words.KEY(): Name(source.key),
        }
    if verdict.then and (version := verdict.then.version):
        facts[words.LAST_TRUE()] = commit(version.commit)
        facts |= {words.REPLACED(): commit(version.until)} if version.until else {}
    facts[words.PLACE()] = Name(f"{document.file_of(sentence)}:{sentence.line(number.start)}")
    status = "old" if traced.may_be_old and verdict.status == "stale" else verdict.status
    return Card(number.text, status, facts, verdict.evidence)


def _commit(tree: Tree, id_: str) -> Line:
    assert tree.git
    commit = describe(tree.git, id_)
    return [Name(id_[:7]), f" {commit.date[:10]} · {commit.subject}"]
