"""`audit --trace`: what `trace` says of the audited documents, under the names that the audit gives them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from evalcite.documents.document import Document
from evalcite.documents.find import DocumentPath, typed_name
from evalcite.documents.sentences import Sentence
from evalcite.documents.settings import AuditSettings
from evalcite.features.audit.result import Audit
from evalcite.features.trace.result import Trace
from evalcite.features.trace.trace import trace_documents


class Traces:
    def __init__(
        self,
        documents: Sequence[tuple[DocumentPath, Document]],
        settings: Callable[[DocumentPath], AuditSettings],
    ) -> None:
        self.current: set[tuple[Sentence, int]] = set()
        """Where each number starts that its source bears out."""
        self._results: list[tuple[Path, Trace]] = []
        alike = defaultdict(list)
        for source, document in documents:
            alike[source.tree.root, repr(settings(source))].append((source, document))
        for group in alike.values():
            first, named = group[0][0], {source.from_top: document for source, document in group}
            tracing = trace_documents(first.tree, named, settings(first))
            self._results.append((first.tree.root, tracing.result))
            self.current |= {
                (each.mention.sentence, number.start)
                for traced in tracing.documents
                for each in traced.numbers
                if each.verdict.status == "current"
                for number in each.mention.quantities
            }

    def add_to(self, audit: Audit) -> None:
        """Both check a stated difference, and one finding of it is enough."""
        known = {(each.code, each.file, each.line) for each in (*audit.findings, *audit.silenced)}
        for top, trace in self._results:
            for ours, theirs in ((audit.findings, trace.findings), (audit.silenced, trace.silenced)):
                renamed = (replace(each, file=typed_name(top / each.file)) for each in theirs)
                ours.extend(each for each in renamed if (each.code, each.file, each.line) not in known)
                ours.sort(key=lambda each: (each.file, each.line))
            unread = [replace(each, file=typed_name(top / each.file)) for each in trace.unread]
            audit.unread.extend(each for each in unread if each not in audit.unread)
