"""Audit a document that has not been saved, whose citations rest on runs that have not been kept."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from evalcite.core.clock import today
from evalcite.core.run import Run
from evalcite.documents.document import Document
from evalcite.documents.findings import Flaw
from evalcite.features.audit import rules
from evalcite.features.audit.evidence.archive import Archive, FoundRun
from evalcite.features.audit.evidence.project import AuditedProject
from evalcite.features.audit.reading import page_of
from evalcite.features.audit.rules.page import Page
from evalcite.project.layout import find_root
from evalcite.runs.stored import Stored
from evalcite.vcs.tree import WorkTree


def errors(path: Path, document: Document, runs: Sequence[Run]) -> Iterator[tuple[str, Flaw]]:
    """Each with its code. A rule counts if it is an error by default, or in the project."""
    archive = DraftArchive(WorkTree(find_root(path.parent)))
    archive.add(runs, archive.nearest(path)[0])
    page = archive.page(path, document)
    for code, rule in rules.RULES.items():
        if "error" in (rule.severity, page.project.severities.get(code)):
            yield from ((code, flaw) for flaw in rule.check(page))


class DraftArchive(Archive):
    """It also finds the runs that are added to it."""

    def __init__(self, home: WorkTree) -> None:
        super().__init__(home, None, rules.CODES)
        self._added: dict[str, FoundRun] = {}

    def add(self, runs: Iterable[Run], project: AuditedProject) -> None:
        self._added |= {run.id: FoundRun(Stored(run.id, run), project, project.runs) for run in runs}

    def page(self, path: Path, document: Document) -> Page:
        return page_of(path, document, self, today())

    def find(self, run_ids: Iterable[str], nearest: list[AuditedProject]) -> dict[str, FoundRun]:
        return super().find((id_ for id_ in run_ids if id_ not in self._added), nearest) | self._added
