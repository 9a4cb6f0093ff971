"""Where a run's cases, corpus, rubrics and responses are found. Each is sought when first needed."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from evalcite.core.errors import InputError, Problems
from evalcite.core.escape import shell
from evalcite.core.identity import digest, short
from evalcite.core.run import Row, Run
from evalcite.execution.responses import Responses, cached_output, locked_responses, responses_path
from evalcite.features.cases import words
from evalcite.features.cases.lines import SortedLines, UnreadableError
from evalcite.features.cases.model import Note
from evalcite.features.cases.recorded import RecordedResponses, find_recorded
from evalcite.project.layout import FROZEN
from evalcite.project.suite.corpus import Chunk
from evalcite.project.suite.draft import read_draft
from evalcite.project.suite.frozen import CASES, CORPUS, Suite
from evalcite.project.suite.judged import JudgedMetric
from evalcite.project.suite.settings import read_settings
from evalcite.runs.history import RunIndex
from evalcite.scoring.case import Case
from evalcite.scoring.rules import Rules
from evalcite.vcs.dvc_lock import Output
from evalcite.vcs.tree import CommitTree, Tree, WorkTree


class Rubrics(NamedTuple):
    metrics: Mapping[str, JudgedMetric]
    rules: Rules


class CaseSources:
    """Nothing is taken on trust: a case must have its row's hash, and a corpus the one in the record."""

    def __init__(self, run: Run, workspace: WorkTree, trees: Sequence[Tree] = ()) -> None:
        """`trees` are looked at first, and then the commits that published the run."""
        self.run, self._workspace, self._first = run, workspace, list(trees) or [workspace]
        self._drafts: dict[Tree, dict[str, SortedLines]] = {}
        self._cases: list[SortedLines] = []
        self._more_cases = self._frozen(CASES)

    @classmethod
    def at_hand(cls, run: Run, workspace: WorkTree, responses: Responses, suite: Suite) -> "CaseSources":
        """For a run that was just made."""
        sources = cls(run, workspace)
        sources._cases = [
            SortedLines.of(case.content() for case in sorted(suite.cases, key=lambda case: case.id))
        ]
        sources.recorded, sources._corpus = RecordedResponses.of(responses), SortedLines(suite.corpus)
        sources.rubrics = Rubrics(suite.judged, suite.examiner.rules)
        return sources

    @cached_property
    def recorded(self) -> RecordedResponses | None:
        for tree in self._trees():
            if found := find_recorded(self.run, tree) or (self._pull(tree) and find_recorded(self.run, tree)):
                return found
        return None

    def case(self, row: Row) -> Case | None:
        """As it was when the row was scored."""
        for lines in self._case_files():
            with suppress(UnreadableError):
                if (content := lines.with_id(row.case)) and short(digest(content)) == row.case_hash:
                    return Case(**content)
        return None

    def case_file(self) -> SortedLines | None:
        """One that holds all the run's cases."""
        hashes = {row.case_hash for row in self.run.rows}
        for lines in self._case_files():
            with suppress(UnreadableError):
                if hashes <= lines.line_hashes():
                    return lines
        return None

    def chunk(self, id_: str) -> Chunk | None:
        return self._corpus.with_id(id_) if self._corpus else None

    @property
    def has_corpus(self) -> bool:
        return self._corpus is not None

    @cached_property
    def rubrics(self) -> Rubrics | None:
        """Those that its judges were given."""
        asked = self.recorded.header.verdicts if self.recorded else {}
        for tree in self._trees() if asked else ():
            with suppress(InputError):
                settings = read_settings(tree, Problems())
                keys = {name: metric.key for name, metric in settings.judged.items()}
                if all(keys.get(name) == own.plan.calls for name, own in asked.items()):
                    return Rubrics(settings.judged, settings.rules)
        return None

    def why_no_replies(self, case: str) -> Note:
        record = self.run.record
        if record.is_imported:
            if record.has_replies:
                return Note("replies", words.IMPORT_AGAIN(source=record.origin.get("source")))
            return Note("replies", words.NONE_IMPORTED())
        for tree in self._trees():
            if locked_responses(tree, self.run):
                if self._workspace.pulls:
                    again = shell(["evalcite", "run", record.labels.track, "--case", case])
                    return Note("replies", words.PULL_FAILED(), again)
                side = f"{tree.name}:{record.labels.track}"
                return Note(
                    "replies", words.NOT_PULLED(), shell(["evalcite", "show", side, "--case", case, "--pull"])
                )
        return Note(
            "replies", words.NOT_KEPT(), shell(["evalcite", "run", record.labels.track, "--case", case])
        )

    @cached_property
    def _corpus(self) -> SortedLines | None:
        for lines in self._frozen(CORPUS):
            with suppress(UnreadableError):
                if lines.hash("sha256") == self.run.record.origin.get("corpus"):
                    return lines
        return None

    def _case_files(self) -> Iterator[SortedLines]:
        yield from list(self._cases)
        for lines in self._more_cases:
            self._cases.append(lines)
            yield lines

    def _frozen(self, name: str) -> Iterator[SortedLines]:
        """Each copy of a frozen file that may be the run's, the cheapest to get first."""
        path = f"{FROZEN}/{name}"
        for tree in () if self.run.record.is_imported else self._trees():
            if cached := cached_output(tree, path):
                yield SortedLines(cached)
            if tree is self._first[0]:
                yield SortedLines(tree.root / path)
            if tree not in self._drafts:
                self._drafts[tree] = _frozen_anew(tree)
            yield from filter(None, [self._drafts[tree].get(name)])

    def _pull(self, tree: Tree) -> bool:
        if not (self._workspace.pulls and (locked := locked_responses(tree, self.run))):
            return False
        from evalcite.vcs.dvc_pull import pull

        pull(tree, path := responses_path(self.run.record.labels.track), Output(path, locked))
        return True

    def _trees(self) -> Iterator[Tree]:
        yield from self._first
        yield from self._publishers

    @cached_property
    def _publishers(self) -> list[Tree]:
        if not (git := self._workspace.git):
            return []
        places = RunIndex(self._workspace).locations(self.run.id)
        own = [
            at for at in places if at.claimed_id == self.run.id and at.track == self.run.record.labels.track
        ]
        commits = dict.fromkeys(at.commit for at in own if at.commit)
        known = {tree.commit for tree in self._first}
        return [CommitTree(git, commit) for commit in commits if commit not in known]


def _frozen_anew(tree: Tree) -> dict[str, SortedLines]:
    """From the suite's own files, which is slow, but needs nothing from DVC."""
    with suppress(InputError):
        draft = read_draft(tree, Problems())
        cases = (placed.case.content() for placed in draft.cases)
        return {CASES: SortedLines.of(cases), CORPUS: SortedLines.of(draft.corpus.values())}
    return {}
