"""A commit in a scratch folder. The user's working tree, index and refs are never touched."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from evalcite.core.errors import InputError
from evalcite.store import dvc_meta
from evalcite.store.files import explained
from evalcite.store.git import SUBMODULE, Git, own_environment, run_git
from evalcite.store.layout import RESULTS
from evalcite.store.tree import CommitTree, is_within

_LARGEST_COPY = 2**28


@contextmanager
def scratch_checkout(source: Git, commit: str, *needed: str) -> Iterator[Path]:
    """Yield the project's folder in a throwaway repository that borrows the source's objects.

    Files that DVC tracks come from the user's cache. Those under a `needed` path must be had, so a remote is
    asked for them. The others may be missing.
    """
    with tempfile.TemporaryDirectory(prefix="evalcite-", ignore_cleanup_errors=True) as name:
        top = Path(name).resolve()
        _check_out(source, commit, top)
        _restore_dvc_files(CommitTree(source, commit), top / source.prefix, needed)
        yield top / source.prefix


def top_of(checkout: Path, source: Git) -> Path:
    """The top of a scratch checkout, given the project's folder in it."""
    return checkout.parents[source.prefix.count("/") - 1] if source.prefix else checkout


def _check_out(source: Git, commit: str, top: Path) -> None:
    """Submodules come too, where the workspace has them at that commit."""
    objects = source.root / os.fsdecode(source.output("rev-parse", "--git-path", "objects")).strip()
    hashing = source.answer("rev-parse", "--show-object-format") or "sha1"
    run_git(top, "init", "--quiet", "--template=", f"--object-format={hashing}")
    (top / ".git/objects/info/alternates").write_bytes(os.fsencode(objects.resolve()) + b"\n")
    (top / ".git/shallow").write_text(f"{commit}\n")
    run_git(top, "-c", "core.autocrlf=false", "-c", f"core.hooksPath={os.devnull}", "checkout", "-q", commit)
    for path, (mode, oid) in Git(top, top, "").entries(commit).items():
        is_at_hand = mode == SUBMODULE and (source.top / path / ".git").exists()
        if is_at_hand and (module := Git.find(source.top / path)) and module.commit(oid):
            _check_out(module, oid, top / path)


def _restore_dvc_files(tree: CommitTree, folder: Path, needed: Sequence[str]) -> None:
    for path, md5 in dvc_meta.tracked_outputs(tree).items():
        if is_within(path, RESULTS) or (folder / path).exists():
            continue
        if (places := dvc_meta.cached_files(tree.root, path, md5)) is not None:
            for name, place in places.items():
                _restore(place, folder / name)
        elif any(is_within(path, each) or is_within(each, path) for each in needed):
            _download(tree, path, folder / path)


def _restore(cached: Path, file: Path) -> None:
    """A copy keeps the cache safe from the code that is about to run. Only huge files are linked."""
    with explained(file, "restore"):
        file.parent.mkdir(parents=True, exist_ok=True)
        if cached.stat().st_size > _LARGEST_COPY and os.name != "nt":
            file.symlink_to(cached.resolve())
        else:
            shutil.copyfile(cached, file)
            file.chmod(0o755)


def _download(tree: CommitTree, path: str, file: Path) -> None:
    from dvc.api import DVCFileSystem
    from dvc.exceptions import DvcException

    top = dvc_meta.dvc_root(tree.root) or tree.root
    try:
        with own_environment():
            source = DVCFileSystem(str(top), rev=tree.commit)
            source.get(f"/{(tree.root / path).relative_to(top).as_posix()}", str(file), recursive=True)
    except (DvcException, OSError) as error:
        raise InputError(
            "DVC tracks this, but it is neither in the cache nor on a remote. "
            "Run `dvc push --all-commits` in a clone that has it, then `dvc fetch --all-commits` here.",
            tree.label(path),
        ) from error
