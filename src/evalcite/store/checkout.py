"""A commit in a scratch folder. The user's working tree, index and refs are never touched."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from evalcite.core.errors import InputError
from evalcite.store.git import Git, own_environment


@contextmanager
def scratch_checkout(source: Git, commit: str) -> Iterator[Path]:
    """Yield the project's folder in a throwaway repository that borrows the source's objects."""
    objects = source.root / os.fsdecode(source.output("rev-parse", "--git-path", "objects")).strip()
    hashing = source.answer("rev-parse", "--show-object-format") or "sha1"
    with tempfile.TemporaryDirectory(prefix="evalcite-", ignore_cleanup_errors=True) as name:
        top = Path(name).resolve()
        run_git(top, "init", "--quiet", "--template=", f"--object-format={hashing}")
        (top / ".git/objects/info/alternates").write_bytes(os.fsencode(objects.resolve()) + b"\n")
        (top / ".git/shallow").write_text(f"{commit}\n")
        run_git(
            top, "-c", "core.autocrlf=false", "-c", f"core.hooksPath={os.devnull}", "checkout", "-q", commit
        )
        yield top / source.prefix


def run_git(folder: Path, *arguments: str) -> None:
    """Run a git command that changes the repository in `folder`, even when we are inside another's hook."""
    import git

    try:
        with own_environment():
            git.Git(folder).execute(["git", *arguments])
    except git.GitCommandError as error:
        raise InputError(f"git failed in {folder}: {error.stderr.strip()}") from error
