"""`refresh`: work out every document's edits, and then save them with the runs that they cite."""

import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from evalcite import files
from evalcite.core.errors import Problems
from evalcite.core.language import speaking
from evalcite.core.run import Run
from evalcite.documents.find import find
from evalcite.documents.findings import Unread
from evalcite.features.audit.draft import DraftArchive
from evalcite.features.audit.reading import opened
from evalcite.features.cite.keep import keep
from evalcite.features.refresh.document import Refresher
from evalcite.features.refresh.result import DELIBERATE, Refresh
from evalcite.features.refresh.today import Today
from evalcite.vcs.tree import WorkTree


def refresh(
    tree: WorkTree, paths: Sequence[str | os.PathLike[str]], *, check: bool = False, lang: str | None = None
) -> Refresh:
    """Nothing is written with `check`, or if a named document cannot be read."""
    archive, today, problems = DraftArchive(tree), Today(), Problems()
    done, unread = list[Refresher](), list[Unread]()
    with speaking(lang):
        for source, document in opened(filter(archive.takes, find(paths, None)), problems):
            if isinstance(document, Unread):
                unread.append(document)
                continue
            with problems.caught():
                done.append(Refresher(source, document, archive, today))
                unread += done[-1].unread
    problems.raise_any()
    written, kept = ([], []) if check else _save(done)
    changes = [moved for each in done for moved in each.changes]
    left = [left for each in done for left in each.left]
    review = [doubt for each in done for doubt in each.review]
    failed = (
        (check and changes)
        or any(each.reason not in DELIBERATE for each in left)
        or any(doubt.is_wrong for doubt in review)
    )
    return Refresh(
        not failed, changes, left, review, sum(each.current for each in done), written, kept, unread
    )


def _save(done: Sequence[Refresher]) -> tuple[list[str], list[str]]:
    """The runs come first, so that no saved document lacks its evidence."""
    runs = defaultdict[Path, dict[str, Run]](dict)
    for move in (move for each in done for move in each.moves):
        runs[move.project.workspace.root] |= {run.id: run for run in move.citation.runs}
    kept = [root / folder for root, own in runs.items() for folder in keep(WorkTree(root), own.values())]
    contents = {path: data for each in done for path, data in each.contents.items()}
    files.write_all(contents)
    return [*map(files.shown, contents)], [*map(files.shown, kept)]
