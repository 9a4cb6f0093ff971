"""A commit's own DVC stages, run again in a scratch checkout that has a cache of its own."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.execution.past import lend_dotenvs
from evalcite.execution.scratch.checkout import ScratchTree, lend, scratch_checkout, top_of
from evalcite.execution.scratch.imports import importing_from, redirected_imports
from evalcite.vcs import dvc_meta, dvc_walk
from evalcite.vcs.dvc_content import has_changed
from evalcite.vcs.dvc_graph import Lineage
from evalcite.vcs.dvc_lock import Hashed, Locked, joined
from evalcite.vcs.dvc_stages import Stage
from evalcite.vcs.tree import CommitTree, WorkTree, is_inside, overlaps

_OWN_CACHE = """\
[core]
    analytics = false
    check_update = false
    autostage = false
    site_cache_dir = "{folder}/tmp/site"
[cache]
    dir = "{folder}/cache"
    type = reflink,copy
"""


@contextmanager
def reproduced(tree: CommitTree, lineage: Lineage) -> Iterator[WorkTree]:
    """A checkout of the commit in which the lineage's stages have made their outputs from nothing.

    A stage upstream that reads nothing, such as a download, is run only if the cache lacks what it wrote.
    """
    git, (last, *upstream) = tree.git, lineage.stages
    if last[0].frozen:
        raise InputError(
            worded(
                f"stage `{last[0].address}` is frozen, so DVC does not run it. Unfreeze it.",
                f"阶段 `{last[0].address}` 已被冻结，DVC 不会运行它。请解除冻结。",
            )
        )
    downloads = [stage for stage, locked in upstream if not (locked.deps or locked.params)]
    downloaded = [out for stage in downloads for out in stage.outs]
    inputs = {
        path: hashed
        for path, hashed in lineage.inputs
        if is_inside(joined(git.prefix, path)) and not overlaps(path, downloaded)
    }
    with scratch_checkout(git, tree.commit, *inputs) as root:
        top = top_of(root, git)
        _lend_ignored(inputs, WorkTree(tree.root), root)
        lend_dotenvs(git.top, top)
        chosen = {
            stage.address: (stage, locked)
            for stage, locked in lineage.stages
            if stage not in downloads or not all((root / out).exists() for out in stage.outs)
        }
        for stage, locked in chosen.values():
            _require_contained(stage, locked, root, top, git.top)
            _remove_outputs(stage, root)
        if home := dvc_meta.dvc_root(root):
            files.write(home / ".dvc/config.local", _OWN_CACHE.format(folder=(home / ".dvc").as_posix()))

        def run_if_chosen(stage: dvc_walk.RunnableStage) -> None:
            if stage.address in chosen:
                stage.reproduce(force=True)

        with importing_from(root, git, list(inputs)), redirected_imports(root, git):
            dvc_walk.walk(root, [last[0].address], run_if_chosen, {})
        yield ScratchTree(root)


def _lend_ignored(inputs: dict[str, Hashed], workspace: WorkTree, checkout: Path) -> None:
    """Neither git nor DVC holds such a dependency. Today's serves if it has the hash in the lock."""
    for path, hashed in inputs.items():
        if (checkout / path).exists():
            continue
        names = workspace.files(path)
        if not names or has_changed(workspace, path, hashed, workspace.root) is not False:
            raise InputError(
                worded(
                    f"neither git nor DVC holds `{path}`, and the workspace lacks the version that dvc.lock "
                    "records. Put that version back. Track it with `dvc add`, so that each commit has its "
                    "own.",
                    f"git 和 DVC 都没有保存 `{path}`，工作区中也没有 dvc.lock 记录的那个版本。"
                    "请放回那个版本，并用 `dvc add` 跟踪它，使每个提交都有自己的版本。",
                )
            )
        for name in names:
            lend(workspace.root / name, checkout / name)


def _require_contained(stage: Stage, locked: Locked, root: Path, top: Path, workspace: Path) -> None:
    """DVC deletes a stage's outputs wherever they are, and an absolute path leads to the user's own files."""
    for out in stage.outs:
        if "://" in out or not (root / out).parent.resolve().is_relative_to(top):
            raise InputError(
                worded(
                    f"stage `{stage.address}` writes `{out}`, which is outside the repository and would be "
                    "overwritten. Move that output inside.",
                    f"阶段 `{stage.address}` 会写入仓库之外的 `{out}`，继续会覆盖它。请把该输出移到仓库内。",
                )
            )
    if f"{workspace.as_posix()}/" in f"{locked.command} {locked.params}":
        raise InputError(
            worded(
                f"stage `{stage.address}` names the workspace by its absolute path, and so would use today's "
                "files. Make that path relative.",
                f"阶段 `{stage.address}` 以绝对路径引用工作区，因此会用到现在的文件。请改用相对路径。",
            )
        )


def _remove_outputs(stage: Stage, root: Path) -> None:
    """DVC leaves those that `persist`, and an old one would pass for the result."""
    for place in (root / out for out in stage.outs):
        if place.is_dir() and not place.is_symlink():
            shutil.rmtree(place)
        else:
            place.unlink(missing_ok=True)
