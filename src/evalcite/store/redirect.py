"""Keep every Python that a child process starts, from any environment, out of the workspace's code."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from evalcite.store.git import Git, own_environment
from evalcite.store.overlay import top_of


@contextmanager
def redirected_imports(checkout: Path, source: Git) -> Iterator[None]:
    """Within the block, what Python would import from `source` is looked for in its checkout."""
    with TemporaryDirectory(prefix="evalcite-", ignore_cleanup_errors=True) as folder:
        shutil.copyfile(Path(__file__).with_name("redirect_site.py"), Path(folder, "sitecustomize.py"))
        with own_environment(
            PYTHONPATH=os.pathsep.join(filter(None, [folder, os.environ.get("PYTHONPATH")])),
            EVALCITE_WORKSPACE=str(source.root),
            EVALCITE_WORKTREES=os.pathsep.join(map(str, _worktrees(source))),
            EVALCITE_CHECKOUT=str(top_of(checkout, source)),
        ):
            yield


def _worktrees(git: Git) -> list[Path]:
    """A package may be installed from any of them. One may lie in another, so the deepest is first."""
    lines = (git.answer("worktree", "list", "--porcelain") or "").splitlines()
    listed = (Path(line.removeprefix("worktree ")) for line in lines if line.startswith("worktree "))
    return sorted({path.resolve() for path in [git.top, *listed]}, reverse=True)
