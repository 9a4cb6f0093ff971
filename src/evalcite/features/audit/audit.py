"""Check documents against the runs and claims that they cite."""

import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from evalcite import files
from evalcite.core.clock import today
from evalcite.core.errors import EvalciteError, InputError, Place, Problems
from evalcite.core.language import speaking
from evalcite.core.run import Run
from evalcite.documents.document import Document
from evalcite.documents.find import DocumentPath, citing_format, find
from evalcite.documents.findings import Finding
from evalcite.documents.formats.base import RawDocument
from evalcite.documents.settings import AuditSettings
from evalcite.documents.silences import silences
from evalcite.features.audit import rules
from evalcite.features.audit.evidence.archive import Archive
from evalcite.features.audit.evidence.backing import trace
from evalcite.features.audit.evidence.project import AuditedProject
from evalcite.features.audit.result import Audit
from evalcite.features.audit.rules.page import Page
from evalcite.features.audit.rules.wrong_delta import unjudged
from evalcite.features.cite import notes
from evalcite.files.splice import Edit, splice
from evalcite.runs.sides import revision_named
from evalcite.vcs.lineage import commit_day
from evalcite.vcs.tree import CommitTree, WorkTree

if TYPE_CHECKING:
    from evalcite.features.replay.replay import Replay

log = logging.getLogger(__name__)


def audit(
    tree: WorkTree,
    paths: Sequence[str | os.PathLike[str]],
    *,
    at: str | None = None,
    strict: bool = False,
    fix: bool = False,
    replay: bool = False,
    lang: str | None = None,
) -> Audit:
    """Paths are files or folders, from the current folder. Only `replay` runs the project's code."""
    revision = revision_named(tree, at)
    if fix and revision:
        raise InputError("--fix changes the working tree, so it cannot be combined with --at.")
    auditor, problems = _Auditor(tree, revision, fix, replay), Problems()
    with speaking(lang):
        for document in _citing(paths, revision):
            with problems.caught():
                auditor.check(document)
    problems.raise_any()
    passed = not any(strict or finding.severity == "error" for finding in auditor.result.findings)
    return replace(auditor.result, passed=passed)


class _Auditor:
    def __init__(self, tree: WorkTree, revision: CommitTree | None, fix: bool, replay: bool) -> None:
        self.result = Audit(passed=True, citations=0, findings=[])
        self._archive = Archive(tree, revision.commit if revision else None, rules.RULES)
        self._day = commit_day(revision.git, revision.commit) if revision else today()
        self._fix, self._replaying = fix, replay
        self._replays: dict[str, Replay | EvalciteError] = {}

    def check(self, document: DocumentPath) -> None:
        nearest = self._archive.nearest(document.path)
        settings = next(filter(None, (project.settings for project in nearest)), AuditSettings())
        if document.in_folder and any(_excludes(project, document) for project in nearest):
            return
        raw = document.read()
        page = self._page(document.format.read(raw), nearest)
        if self._fix and (edits := dict(_repairs(page))):
            data = splice(raw.data, raw.text, list(edits.values()), document.name)
            files.write(document.path, data)
            self.result.fixed.extend(Place(document.name, line) for line in edits)
            page = self._page(document.format.read(RawDocument(data, document.name)), nearest)
        self._judge(page, document.name, settings)

    def _page(self, document: Document, nearest: list[AuditedProject]) -> Page:
        backings = trace(document.definitions, self._archive, nearest)
        return Page(document, backings, nearest[0], self._day, self._replay if self._replaying else None)

    def _judge(self, page: Page, name: str, settings: AuditSettings) -> None:
        quiet = silences(page.document)
        found: dict[Finding, bool] = {}
        for code, rule in rules.RULES.items():
            if (severity := settings.severity.get(code, rule.severity)) == "off":
                continue
            for flaw in rule.check(page):
                finding = Finding(code, severity, name, flaw.line, flaw.message)
                is_silenced = any(silence.covers(code, flaw) for silence in quiet)
                found[finding] = found.get(finding, True) and is_silenced
        for finding in sorted(found, key=lambda finding: finding.line):
            (self.result.silenced if found[finding] else self.result.findings).append(finding)
        for doubt in dict.fromkeys((flaw.line, flaw.message) for flaw in unjudged(page)):
            log.warning("%s:%d: %s", name, *doubt)
        self.result.documents.append(name)
        self.result = replace(self.result, citations=self.result.citations + len(page.quotes))

    def _replay(self, project: AuditedProject, run: Run) -> "Replay | EvalciteError":
        from evalcite.features.replay.replay import replay

        if run.digest not in self._replays:
            try:
                outcome = self._replays[run.digest] = replay(project.workspace, run.id)
                self.result.replays[run.id] = outcome.verdict
            except EvalciteError as error:
                self._replays[run.digest] = error
        return self._replays[run.digest]


def _citing(paths: Sequence[str | os.PathLike[str]], revision: CommitTree | None) -> list[DocumentPath]:
    documents = find(paths, revision)
    for document in documents:
        if not document.in_folder:
            citing_format(Path(document.name))
    if not (citing := [document for document in documents if document.format.carries_citations]):
        raise InputError("there is no Markdown file here. Name the document itself.")
    return citing


def _excludes(project: AuditedProject, document: DocumentPath) -> bool:
    root = project.workspace.root
    if not (project.settings and document.path.is_relative_to(root)):
        return False
    return project.settings.excludes(document.path.relative_to(root).as_posix())


def _repairs(page: Page) -> Iterator[tuple[int, Edit]]:
    for backing in page.backings:
        definition = backing.definition
        if backing.disagreements and definition.start is not None and (text := backing.regenerated()):
            end = definition.start + notes.generated_length(definition)
            yield definition.line, Edit(definition.start, end, text)
