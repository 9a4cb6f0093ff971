"""Look for cited runs and claims: in the nearest project first, then in the rest of the repository."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

from evalcite.core.pipeline import STAMP
from evalcite.documents.find import DocumentPath
from evalcite.features.audit.evidence.project import AuditedProject
from evalcite.features.claims.ledger import FOLDER
from evalcite.project.layout import RESULTS, find_root
from evalcite.runs.history import RunIndex
from evalcite.runs.plain.find import find_run
from evalcite.runs.stored import RECORD, Stored
from evalcite.vcs.git import Git
from evalcite.vcs.tree import CommitTree, WorkTree

_PROJECT_FILE = re.compile(rf"(|.*?/)(?:{RESULTS}/.+/{RECORD}|{FOLDER}/[^/]+/\d+-add-\w+\.json)")


class FoundRun(NamedTuple):
    stored: Stored
    project: AuditedProject
    runs: RunIndex
    """Where the run's other records are."""


class Archive:
    def __init__(self, home: WorkTree, commit: str | None, codes: Collection[str]) -> None:
        self._home, self._commit = home, commit
        self._project = cache(partial(AuditedProject, commit=commit, codes=codes))
        self._roots = cache(partial(_project_roots, commit=commit))
        self._find_plain = cache(find_run)
        self._found: dict[tuple[RunIndex, str], Stored | None] = {}

    def nearest(self, document: Path) -> list[AuditedProject]:
        """The document's own project, then the one in which the command was run."""
        own, home = find_root(document.parent), self._home.root
        roots = [home, own] if own in home.parents else [own, home]
        return [self._project(root) for root in dict.fromkeys(roots) if root.is_dir()]

    def takes(self, source: DocumentPath) -> bool:
        """False for a document that was found in a folder, and that a project's settings exclude."""
        projects = self.nearest(source.path) if source.in_folder else ()
        return not any(
            each.settings and each.settings.excludes(source.path, each.workspace.root) for each in projects
        )

    def projects(self, nearest: list[AuditedProject]) -> Iterator[AuditedProject]:
        yield from nearest
        for git in filter(None, (project.workspace.git for project in nearest)):
            others = map(self._project, self._roots(git.whole()))
            yield from (other for other in others if other not in nearest)

    def find(self, run_ids: Iterable[str], nearest: list[AuditedProject]) -> dict[str, FoundRun]:
        found: dict[str, FoundRun] = {}
        wanted = list(dict.fromkeys(run_ids))
        places = self._places(nearest)
        while wanted and (place := next(places, None)):
            project, runs = place
            new = [run_id for run_id in wanted if (runs, run_id) not in self._found]
            copies = runs.find_all(new)
            self._found |= {(runs, run_id): copies.get(run_id) for run_id in new}
            for run_id in wanted:
                if (copy := self._found[runs, run_id]) and (copy.run or run_id not in found):
                    found[run_id] = FoundRun(copy, project, runs)
            wanted = [run_id for run_id in wanted if run_id not in found or not found[run_id].stored.run]
        return found | dict(self._plain(wanted, nearest))

    def _plain(self, run_ids: Iterable[str], nearest: list[AuditedProject]) -> Iterator[tuple[str, FoundRun]]:
        """A plain DVC run of which no copy was kept may still be told by a dvc.lock in history."""
        projects = [project for project in nearest if project.workspace.git]
        for run_id in (run_id for run_id in run_ids if run_id.startswith(f"{STAMP}-")):
            for project in projects:
                if (result := self._find_plain(project.workspace, run_id)) and result.run:
                    yield run_id, FoundRun(Stored(run_id, result.run), project, project.runs)
                    break

    def _places(self, nearest: list[AuditedProject]) -> Iterator[tuple[AuditedProject, RunIndex]]:
        yield from ((project, project.runs) for project in self.projects(nearest))
        if self._anywhere:
            yield nearest[0], self._anywhere

    @cached_property
    def _anywhere(self) -> RunIndex | None:
        """The whole history, for the runs of a project that has been moved or removed."""
        git = self._home.git
        commit = git and (self._commit or git.commit("HEAD"))
        return RunIndex(WorkTree(git.top), at=commit, under=["."]) if git and commit else None


def _project_roots(git: Git, commit: str | None) -> list[Path]:
    paths = CommitTree(git, commit).entries() if commit else git.unignored(".")
    folders = {git.top / found[1] for path in paths if (found := _PROJECT_FILE.fullmatch(path))}
    return sorted(folder for folder in folders if folder.is_dir())
