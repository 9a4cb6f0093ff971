"""Keep cited runs in the tree, so that a citation outlives the branch on which its run was made."""

import logging
from collections.abc import Iterable, Sequence

from evalcite import files
from evalcite.core.identity import digest, short
from evalcite.core.language import worded
from evalcite.core.names import listing
from evalcite.core.run import Run
from evalcite.features.cite import words
from evalcite.output.figures import age, slug
from evalcite.project.layout import CITED, CITED_APART
from evalcite.runs import stored
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.tree import WorkTree, overlaps

log = logging.getLogger(__name__)

_UNIGNORE = b"# Citations rest on these files, whatever else the project ignores.\n!*\n"


def keep(tree: WorkTree, runs: Iterable[Run], *, is_plain_figure: bool = False) -> list[str]:
    """Copy each run under results/_cited/, unless it is there already. Returns the folders written.

    A footnote has no format of its own, so the copy's stands for it: 0.1.0 then refuses to audit what it
    would otherwise "fix". A copy that it made keeps its format only for a plain figure, which it can read.
    """
    runs, folders, written = list(runs), [], []
    is_of_dvc = any(run.record.pipeline for run in runs)
    home = CITED_APART if is_of_dvc and _is_taken(tree) else CITED
    for run in runs:
        if not run.record.metrics:
            continue
        folder, copy = _place(tree, run, home)
        folders.append(folder)
        if not copy or not (is_plain_figure or stored.format_of(tree, folder) == stored.FORMAT):
            encoded = stored.encode(copy or run, stored.FORMAT)
            files.write_all({tree.root / folder / name: encoded[name] for name in stored.FILES})
            written.append(folder)
    if is_of_dvc and _is_ignored(tree, folders):
        files.write_all({tree.root / home / ".gitignore": _UNIGNORE})
    if _is_ignored(tree, written):
        log.warning(
            worded(
                "git ignores files in %s, so a clone will lack them. Add them with `git add -f`.",
                "git 忽略了 %s 中的文件，克隆中将缺少它们。请用 `git add -f` 添加。",
            ),
            home,
        )
    return written


def keep_and_say(tree: WorkTree, runs: Iterable[Run], *, is_plain_figure: bool = False) -> list[str]:
    if kept := keep(tree, runs, is_plain_figure=is_plain_figure):
        log.info(words.KEPT(folder=files.shown(tree.root / home_of(kept))))
    return kept


def home_of(kept: Sequence[str]) -> str:
    """The folder to commit, which holds these copies."""
    return kept[0].rsplit("/", 2)[0]


def to_commit(kept: Iterable[str], edited: Iterable[str]) -> str:
    """The folders that hold these copies, and then the documents."""
    return listing([*dict.fromkeys(f"{home_of([folder])}/" for folder in kept), *edited])


def _is_ignored(tree: WorkTree, folders: Sequence[str]) -> bool:
    return bool(folders and tree.git and len(tree.git.unignored(folders[0])) < len(stored.FILES))


def _is_taken(tree: WorkTree) -> bool:
    """Whether a copy in results/ would stay out of git, or change what a stage reads or writes."""
    if not tree.git:
        return False
    held = Holdings(tree)
    name = held.name_of(CITED)
    is_read = any(overlaps(name, stage.deps) for stage in held.dvc.graph.stages)
    return is_read or bool(held.dvc.overlapping(name)) or tree.git.ignores(f"{CITED}/")


def _place(tree: WorkTree, run: Run, home: str) -> tuple[str, Run | None]:
    """The folder for the run's copy, and the copy if it is there.

    With RUN_ID set, one id can be recorded under several labels or dates, and each needs its own copy.
    So does each timing of a run whose speed may be cited.
    """
    quoted = _quoted(run, is_metered := bool(run.record.metered))
    track = slug(run.record.labels.track) if run.record.pipeline else run.record.labels.track
    first = f"{home}/{track}/{run.id}"
    for folder in (first, f"{first}.{short(digest(quoted))}"):
        copy = found.run if (found := stored.read(tree, folder)) else None
        if not copy or _quoted(copy, is_metered) == quoted:
            break
    return folder, copy


def _quoted(run: Run, is_metered: bool) -> tuple[object, ...]:
    spent = sorted(run.record.spent.items()) if is_metered else ()
    return run.tag, run.record.date, run.record.aligned, *run.marked, *spent, *age(run).values()
