"""Check documents against the runs and claims that they cite."""

import logging
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from evalcite import files
from evalcite.core.clock import today
from evalcite.core.errors import EvalciteError, InputError, Place, Problems
from evalcite.core.language import speaking, worded
from evalcite.core.run import Run
from evalcite.documents.document import Document
from evalcite.documents.find import DocumentPath, find, find_all
from evalcite.documents.findings import Finding, Unread, included
from evalcite.documents.sentences import Sentence
from evalcite.documents.settings import AuditSettings
from evalcite.documents.silences import silences
from evalcite.features.audit import rules
from evalcite.features.audit.evidence.archive import Archive
from evalcite.features.audit.evidence.project import AuditedProject
from evalcite.features.audit.reading import opened, page_of, unchecked
from evalcite.features.audit.result import Audit
from evalcite.features.audit.rules.page import Page
from evalcite.features.audit.rules.wrong_delta import undecided
from evalcite.features.audit.traced import Traces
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
    paths: Sequence[str | os.PathLike[str]] | None = None,
    *,
    at: str | None = None,
    strict: bool = False,
    fix: bool = False,
    replay: bool = False,
    current: bool = False,
    with_trace: bool = False,
    lang: str | None = None,
) -> Audit:
    """Paths are files or folders, from the current folder. Without them, the whole repository is audited.

    Only `replay` runs the project's code.
    """
    revision = revision_named(tree, at)
    if fix and revision:
        raise InputError(
            worded(
                "--fix changes the working tree, so it cannot be combined with --at.",
                "--fix 会修改工作区，因此不能与 --at 同用。",
            )
        )
    auditor, problems = _Auditor(tree, revision, fix, replay, current), Problems()
    with speaking(lang):
        found = find_all(tree, revision) if paths is None else find(paths, revision)
        documents: Iterable[tuple[DocumentPath, Document]] = auditor.read(found, problems)
        traces = Traces(documents := list(documents), auditor.settings) if with_trace else None
        for source, document in documents:
            with problems.caught():
                auditor.check(source, document, traces.current if traces else ())
        if traces:
            traces.add_to(auditor.result)
    problems.raise_any()
    result = auditor.result
    failed = any(strict or finding.severity == "error" for finding in result.findings)
    return replace(result, passed=not (failed or (strict and auditor.has_gaps)))


class _Auditor:
    def __init__(
        self, tree: WorkTree, revision: CommitTree | None, fix: bool, replay: bool, current: bool
    ) -> None:
        self.result = Audit(passed=True, citations=0, findings=[])
        self.has_gaps = False
        """Whether a part of an audited document could not be checked."""
        self._archive = Archive(tree, revision.commit if revision else None, rules.CODES)
        self._day = commit_day(revision.git, revision.commit) if revision else today()
        self._fix, self._replaying, self._current = fix, replay, current
        self._replays: dict[str, Replay | EvalciteError] = {}

    def read(
        self, sources: Iterable[DocumentPath], problems: Problems
    ) -> Iterator[tuple[DocumentPath, Document]]:
        """Each document that is to be audited, after any fix."""
        for source, document in opened(filter(self._archive.takes, sources), problems):
            if isinstance(document, Unread):
                self.result.unread.append(document)
                continue
            with problems.caught():
                yield source, self._fixed(source, document) if self._fix else document

    def settings(self, source: DocumentPath) -> AuditSettings:
        nearest = self._archive.nearest(source.path)
        return next(filter(None, (project.settings for project in nearest)), AuditSettings())

    def _fixed(self, source: DocumentPath, document: Document) -> Document:
        if not (edits := dict(_repairs(self._page(source, document)))):
            return document
        raw = source.read()
        files.write(source.path, splice(raw.data, raw.text, list(edits.values()), source.name))
        self.result.fixed.extend(Place(source.name, line) for line in edits)
        return source.open()

    def check(
        self, source: DocumentPath, document: Document, traced: Collection[tuple[Sentence, int]]
    ) -> None:
        page = replace(self._page(source, document), traced=traced)
        self._apply_rules(page, source.name, self.settings(source))
        if gaps := list(unchecked(page, source.name)):
            self.result.unread.extend(gaps)
            self.has_gaps |= not page.is_markdown  # Markdown keeps the exit codes of 0.1.0.

    def _page(self, source: DocumentPath, document: Document) -> Page:
        page = page_of(source.path, document, self._archive, self._day)
        return replace(page, replay=self._replay if self._replaying else None, must_be_current=self._current)

    def _apply_rules(self, page: Page, name: str, settings: AuditSettings) -> None:
        quiet = silences(page.document)
        found: dict[Finding, bool] = {}
        for code, rule in rules.RULES.items():
            if (severity := settings.severity.get(code, rule.severity)) == "off":
                continue
            for flaw in rule.check(page):
                finding = Finding(code, severity, included(name, flaw.file), flaw.line, flaw.message)
                is_silenced = any(silence.covers(code, flaw) for silence in quiet)
                found[finding] = found.get(finding, True) and is_silenced
        for finding in sorted(found, key=lambda finding: (finding.file != name, finding.file, finding.line)):
            (self.result.silenced if found[finding] else self.result.findings).append(finding)
        doubts = ((included(name, flaw.file), flaw.line, flaw.message) for flaw in undecided(page))
        for doubt in dict.fromkeys(doubts):
            log.warning("%s:%d: %s", *doubt)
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


def _repairs(page: Page) -> Iterator[tuple[int, Edit]]:
    for backing in page.backings:
        definition = backing.definition
        if backing.disagreements and definition.start is not None and (cited := backing.regenerated()):
            end = definition.start + notes.generated_length(definition)
            yield (
                definition.line,
                Edit(definition.start, end, cited.footnote.removeprefix(f"{cited.marker}:")),
            )
