"""The runs that each track published through history. One is verified only when it is needed."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from evalcite.core.run import Record
from evalcite.project.layout import RESULTS, results_of
from evalcite.runs import stored
from evalcite.runs.state import recorded_tracks
from evalcite.runs.stored import Stored
from evalcite.vcs.git import Git
from evalcite.vcs.lineage import Commit, commits_touching
from evalcite.vcs.tree import CommitTree, Tree

_Change = tuple[str, Commit | None, Tree]
"""A track's name, and the commit and tree in which its folder changed."""

_RUNS_AT_ONCE = 8


@dataclass
class Publication:
    """A run as a commit holds it, or the workspace if there is no commit."""

    commit: Commit | None
    tree: Tree
    folder: str
    id: str | None = None
    record: Record | None = None
    """What the run says of itself. None once it is known to be altered."""
    verified: Stored | None = None

    def verify(self) -> Stored:
        if not self.verified:
            self.verified = found = stored.read(self.tree, self.folder) or _NOTHING
            self.id, self.record = found.id, found.run.record if found.run else None
        return self.verified

    def repeats(self, older: "Publication") -> bool:
        if self.id != older.id:
            return False
        ours, theirs = self.verify(), older.verify()
        return self.record == older.record if ours.run and theirs.run else ours == theirs


_NOTHING = Stored(None, None)


def publications(git: Git, tree: Tree, track: str | None, most: int | None) -> dict[str, list[Publication]]:
    """The runs that each track published, newest first. With `most`, the older ones are left unverified.

    With `track`, every other track gets an empty list.
    """
    found: dict[str, list[Publication]] = {}
    changes = _changes(git, tree)
    for name, commit, holder in _read_ahead(git, changes, track) if most is None else changes:
        newer = found.setdefault(name, [])
        if track not in (None, name):
            continue
        publication = Publication(commit, holder, results_of(name))
        is_older = most is not None and len(newer) > most
        if is_older and (claim := stored.read_unverified(holder, publication.folder)):
            publication.id, publication.record = claim
        elif publication.verify() is _NOTHING:
            continue
        if newer and newer[-1].repeats(publication):
            newer.pop()  # A run belongs to the oldest commit that holds it.
        newer.append(publication)
    return found


def _read_ahead(git: Git, changes: Iterator[_Change], track: str | None) -> Iterator[_Change]:
    """Ask git for several runs' files together, since waiting for it costs more than reading them."""
    while batch := list(islice(changes, _RUNS_AT_ONCE)):
        folders = [
            tree.versions(results_of(name))
            for name, _, tree in batch
            if isinstance(tree, CommitTree) and track in (None, name)
        ]
        git.objects.prefetch(ids[file] for ids in folders for file in stored.FILES if file in ids)
        yield from batch


def _changes(git: Git, tree: Tree) -> Iterator[_Change]:
    """Each time that a track's folder took a content that no parent had."""
    if not tree.commit:
        yield from ((name, None, tree) for name in recorded_tracks(tree))
    tip = tree.commit or git.commit("HEAD")
    commits = commits_touching(git, tip, [RESULTS]) if tip else []
    trees = CommitTree.many(git, [id_ for commit in commits for id_ in (commit.id, *commit.parents)], RESULTS)
    for commit in commits:
        holder, before = trees[commit.id], [trees[parent].versions(RESULTS) for parent in commit.parents]
        for name, version in holder.versions(RESULTS).items():
            is_new = all(earlier.get(name) != version for earlier in before)
            if is_new and not name.startswith("_") and stored.RECORD in holder.versions(results_of(name)):
                yield name, commit, holder
