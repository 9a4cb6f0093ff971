"""Audit a document that has not been saved, whose citations rest on runs that have not been kept."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from evalcite.core.clock import today
from evalcite.core.run import Run
from evalcite.documents.document import Document
from evalcite.documents.findings import Flaw
from evalcite.documents.formats.markdown import MarkdownDocument
from evalcite.features.audit import rules
from evalcite.features.audit.evidence.archive import Archive, FoundRun
from evalcite.features.audit.evidence.backing import trace
from evalcite.features.audit.evidence.project import AuditedProject
from evalcite.features.audit.rules.page import Page
from evalcite.project.layout import find_root
from evalcite.runs.stored import Stored
from evalcite.vcs.tree import WorkTree


def errors(path: Path, document: Document, runs: Sequence[Run]) -> Iterator[tuple[str, Flaw]]:
    """Each with its code. A rule counts if it is an error by default, or in the project."""
    archive = _WithRuns(WorkTree(find_root(path.parent)), runs)
    nearest = archive.nearest(path)
    backings = trace(document.definitions, archive, nearest)
    page = Page(document, backings, nearest[0], today(), is_markdown=isinstance(document, MarkdownDocument))
    severities = nearest[0].settings.severity if nearest[0].settings else {}
    for code, rule in rules.RULES.items():
        if "error" in (rule.severity, severities.get(code)):
            yield from ((code, flaw) for flaw in rule.check(page))


class _WithRuns(Archive):
    def __init__(self, home: WorkTree, runs: Sequence[Run]) -> None:
        super().__init__(home, None, rules.CODES)
        self._runs = {run.id: run for run in runs}

    def find(self, run_ids: Iterable[str], nearest: list[AuditedProject]) -> dict[str, FoundRun]:
        own = {
            id_: FoundRun(Stored(id_, run), nearest[0], nearest[0].runs) for id_, run in self._runs.items()
        }
        return super().find((id_ for id_ in run_ids if id_ not in own), nearest) | own
