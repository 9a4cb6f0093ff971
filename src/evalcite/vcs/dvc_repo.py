"""Drive DVC through its Python API, which sends no analytics and checks for no updates."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any

from evalcite import files
from evalcite.core.errors import EvalciteError, InputError
from evalcite.core.identity import json_ready
from evalcite.core.language import worded
from evalcite.vcs import dvc_meta, git
from evalcite.vcs.dvc_lock import document_of


class StageFailedError(EvalciteError):
    """A stage's command failed, and has already said why."""

    def __init__(self, exit_code: int) -> None:
        super().__init__(
            worded(
                "a stage failed, and gave its reason on standard error. Mend that and run again.",
                "有一个阶段失败，原因已输出到标准错误。请解决后重新运行。",
            )
        )
        self.exit_code = exit_code


@contextmanager
def opened(root: Path) -> Iterator[Any]:
    """DVC's own repository, whose errors become ours."""
    from dvc.repo import Repo

    require_readable_git(root)
    with explained(), git.own_environment(), Repo(str(root)) as repo:
        yield repo


def hash_of(path: Path, *, legacy: bool) -> str:
    """DVC's hash of a file or folder. DVC reads only what was touched since it last hashed it."""
    from dvc_data.hashfile.build import build

    if not (root := dvc_meta.dvc_root(path.parent)):
        raise InputError(
            worded(
                "DVC tracks this, but it is not in a DVC repository. Run `dvc init`.",
                "它由 DVC 跟踪，却不在 DVC 仓库中。请运行 `dvc init`。",
            ),
            files.shown(path),
        )
    with opened(root) as repo:
        cache = repo.cache.legacy if legacy else repo.cache.local
        *_, built = build(cache, str(path), repo.fs, cache.hash_name, ignore=repo.dvcignore, dry_run=True)
        return str(built.hash_info.value)


def download(root: Path, commit: str | None, name: str, place: Path) -> bool:
    """Copy a commit's version of an output from the remote. False if no remote has it."""
    from dvc.api import DVCFileSystem
    from dvc.exceptions import DvcException

    try:
        with git.own_environment():
            DVCFileSystem(str(root), rev=commit).get(f"/{name}", str(place), recursive=True)
    except (DvcException, OSError):
        return False
    return True


def can_read_lock(data: bytes, name: str) -> bool:
    """DVC rewrites its lock in place, so a kill or a full disk can cut it short."""
    from dvc.schema import COMPILED_LOCKFILE_SCHEMA

    try:
        COMPILED_LOCKFILE_SCHEMA(json_ready(document_of(data, name)))
    except Exception:  # Ours, or those of the library behind DVC's schema.
        return False
    return True


def require_readable_git(root: Path) -> None:
    """DVC reads git through libraries that know only SHA-1, unless it is told to leave git alone."""
    from dvc.config import Config

    if not (found := git.Git.find(root)) or found.object_format() == "sha1":
        return
    top = dvc_meta.dvc_root(root)
    with explained():
        if top and Config(str(top / ".dvc"))["core"].get("no_scm"):
            return
    command = "dvc config core.no_scm true" if top else "dvc init --no-scm"
    raise InputError(
        worded(
            "this git repository names its objects by SHA-256, which DVC cannot read. "
            f"Run `{command}`, so that DVC leaves git alone, and try again.",
            "这个 git 仓库使用 SHA-256 对象格式，DVC 无法读取。"
            f"请运行 `{command}`，让 DVC 不再访问 git，然后重试。",
        )
    )


@contextmanager
def explained() -> Iterator[None]:
    from sqlite3 import OperationalError  # DVC keeps its hashes in a database, which a full disk stops too.

    from dvc.exceptions import DvcException
    from dvc.stage.exceptions import StageCmdFailedError

    try:
        yield
    except (DvcException, OSError, OperationalError) as error:
        causes: list[BaseException] = [error]
        while causes[-1].__cause__:
            causes.append(causes[-1].__cause__)
        for cause in causes:
            if isinstance(cause, EvalciteError):  # From a visit, and wrapped by DVC.
                raise cause from None
            if isinstance(cause, StageCmdFailedError) and (
                found := re.search(r": evalcite .* (-?\d+)$", str(cause))
            ):
                code = int(found[1])
                raise StageFailedError(128 - code if code < 0 else code) from error
        said = "DVC: " + ": ".join(dict.fromkeys(filter(None, map(str, causes))))
        if isinstance(causes[-1], OSError | OperationalError):
            said = worded(f"{said}. Mend that and try again.", f"{said}。请解决后重试。")
        raise InputError(said) from error


@contextmanager
def stdout_to_stderr() -> Iterator[None]:
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)
