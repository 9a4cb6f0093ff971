"""Cite every document, and save it with the runs that it rests on."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from evalcite import files
from evalcite.documents.find import find
from evalcite.features.cite.keep import keep
from evalcite.features.trace.citing.document import Audit, Citer
from evalcite.features.trace.citing.figures import CitableFinder
from evalcite.features.trace.document import TracedDocument
from evalcite.features.trace.reading.mentions import Mention
from evalcite.features.trace.result import Cited, NotCited
from evalcite.features.trace.trace import Tracing
from evalcite.vcs.tree import WorkTree


def cite_traced(trace: Callable[[], Tracing], audit: Audit) -> Tracing:
    """Traces again after any edit, until there is none. So the result is of the documents as they now are."""
    edited, kept, added, already = list[Path](), list[Path](), 0, None
    while True:
        tracing, now = trace(), list[Path]()
        top, cited, left = tracing.tree.root, 0, list[NotCited]()
        figures = CitableFinder(top, tracing.store)
        for traced in tracing.documents:
            if not any(number.verdict.status == "current" for number in traced.numbers):
                continue
            citer = Citer(traced, find([top / traced.path], None)[0], figures, audit)
            cited += _count(citer.cited)
            for mention, error in citer.refused.items():
                left += _not_cited(traced, mention, error.reason, str(error))
            if citer.contents.keys().isdisjoint(now):  # A file that two documents include waits a turn.
                for project, runs in citer.runs.items():
                    kept += (project / folder for folder in keep(WorkTree(project), runs.values()))
                files.write_all(citer.contents)
                now += citer.contents
                added += _count(citer.added)
        already = cited if already is None else already
        edited += now
        if not now:
            left.sort(key=lambda each: (each.file, each.line))
            result = Cited(added, already, left, _names(edited, top), _names(kept, top))
            return tracing._replace(result=replace(tracing.result, cited=result))


def _not_cited(traced: TracedDocument, mention: Mention, reason: str, message: str) -> list[NotCited]:
    file, sentence = traced.file_of(mention.sentence), mention.sentence
    return [
        NotCited(file, sentence.line(each.start), each.text, reason, message) for each in mention.quantities
    ]


def _count(mentions: Iterable[Mention]) -> int:
    """`9/15 (60%)` is two numbers, as in the summary, though it takes one marker."""
    return sum(len(mention.quantities) for mention in mentions)


def _names(paths: Iterable[Path], top: Path) -> list[str]:
    return sorted({path.relative_to(top).as_posix() for path in paths})
