"""A commit in a scratch folder. The user's working tree, index and refs are never touched."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from evalcite.core.errors import InputError
from evalcite.core.language import Phrase, worded
from evalcite.files import explained
from evalcite.project.layout import SUITE
from evalcite.project.suite.frozen import Suite
from evalcite.vcs import dvc_meta, lfs
from evalcite.vcs.dvc_lock import Output
from evalcite.vcs.git import Git, run_git
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.objects import SUBMODULE
from evalcite.vcs.tree import CommitTree, Tree, WorkTree

_LARGEST_COPY = 2**28
_TO_FETCH = Phrase(
    "Run `dvc push --all-commits` in a clone that has it, then `dvc fetch --all-commits` here.",
    "请在拥有它的克隆中运行 `dvc push --all-commits`，再在这里运行 `dvc fetch --all-commits`。",
)
_AS_STORED = ("core.autocrlf=false", "filter.lfs.process=", "filter.lfs.smudge=", "filter.lfs.required=false")


class ScratchTree(WorkTree):
    is_scratch = True

    def lfs_hashes(self, paths: Sequence[str]) -> dict[str, str]:
        return CommitTree(self.require_git(), "HEAD").lfs_hashes(paths) if paths else {}


@contextmanager
def scratch_checkout(source: Git, commit: str, *needed: str) -> Iterator[Path]:
    """Yield the project's folder in a throwaway repository that borrows the source's objects.

    Files that DVC or Git LFS holds come from the user's clone. Those under a `needed` path must be had, so a
    DVC remote is asked for them, or an error says how to fetch them. The others may be missing.
    """
    with tempfile.TemporaryDirectory(prefix="evalcite-", ignore_cleanup_errors=True) as name:
        top, holdings = Path(name).resolve(), Holdings(CommitTree(source, commit))
        _check_out(source, commit, top)
        wanted = {holdings.name_of(path) for path in holdings.at(needed)}
        for output in holdings.outputs("."):
            if not (top / output.name).exists():
                _restore_output(holdings.tree, source.top, output, top, is_needed=output.name in wanted)
        require_fetched(source, commit, top, wanted)
        yield top / source.prefix


@contextmanager
def frozen_at(tree: Tree) -> Iterator[Suite]:
    """The suite of the workspace or of a commit, frozen aside."""
    from evalcite.project.suite.freeze import frozen_aside

    if isinstance(tree, CommitTree):
        with scratch_checkout(tree.git, tree.commit, SUITE) as root, frozen_aside(ScratchTree(root)) as suite:
            yield suite
    else:
        with frozen_aside(WorkTree(tree.root)) as suite:
            yield suite


def require_fetched(source: Git, commit: str, top: Path, names: Iterable[str]) -> None:
    """Say how to fetch the first of these files, outputs and submodules that the checkout at `top` lacks."""
    for name in names:
        place, label = top / name, f"{commit[:8]}:{name}"
        if place.is_dir() and not any(place.iterdir()):
            advice = worded(
                f"Run `git submodule update --init`, then `git -C {name} fetch`.",
                f"请运行 `git submodule update --init`，再运行 `git -C {name} fetch`。",
            )
            raise InputError(
                worded(
                    f"this submodule is not here at that commit. {advice}",
                    f"本地没有该子模块在那个提交上的版本。{advice}",
                ),
                label,
            )
        if not os.path.lexists(place):
            raise InputError(
                worded(
                    f"DVC tracks this, but it is not in the cache. {_TO_FETCH.en}",
                    f"它由 DVC 跟踪，但不在缓存中。{_TO_FETCH.zh}",
                ),
                label,
            )
        if oid := lfs.pointed_by(place):
            lfs.place_of(source, oid, label, commit)


def top_of(checkout: Path, source: Git) -> Path:
    """The top of a scratch checkout, given the project's folder in it."""
    return checkout.parents[source.prefix.count("/") - 1] if source.prefix else checkout


def _check_out(source: Git, commit: str, top: Path) -> None:
    """Submodules come too, where the workspace has them at that commit."""
    objects = source.root / os.fsdecode(source.output("rev-parse", "--git-path", "objects")).strip()
    run_git(top, "init", "--quiet", "--template=", f"--object-format={source.object_format()}")
    (top / ".git/objects/info/alternates").write_bytes(os.fsencode(objects.resolve()) + b"\n")
    (top / ".git/shallow").write_text(f"{commit}\n")
    settings = [word for setting in (*_AS_STORED, f"core.hooksPath={os.devnull}") for word in ("-c", setting)]
    run_git(top, *settings, "checkout", "-q", commit)
    entries = CommitTree(source, commit).whole().entries()
    _restore_lfs_files(source, top, entries)
    for path, (mode, oid) in entries.items():
        is_at_hand = mode == SUBMODULE and (source.top / path / ".git").exists()
        if is_at_hand and (module := Git.find(source.top / path)) and module.commit(oid):
            _check_out(module, oid, top / path)


def _restore_lfs_files(source: Git, top: Path, names: Iterable[str]) -> None:
    for file in (top / name for name in names) if (source.folder / "lfs").is_dir() else ():
        if not file.is_symlink() and (oid := lfs.pointed_by(file)):
            with suppress(lfs.NotFetchedError):
                place = lfs.place_of(source, oid, file.name)
                file.unlink()
                lend(place, file)


def _restore_output(tree: Tree, source: Path, output: Output, top: Path, *, is_needed: bool) -> None:
    """`source` and `top` are the tops of the user's repository and of the checkout."""
    if not output.recorded:
        if is_needed:
            advice = worded(
                "Run `dvc repro` at that commit, and commit dvc.lock.",
                "请在那个提交上运行 `dvc repro`，并提交 dvc.lock。",
            )
            raise InputError(
                worded(
                    f"no dvc.lock says what its stage made here. {advice}",
                    f"没有任何 dvc.lock 记录其阶段在这里生成的内容。{advice}",
                ),
                tree.label(output.name),
            )
        return
    home = (source / output.name).parent
    if (places := dvc_meta.cached_files(home, output.name, output.recorded.md5)) is not None:
        for name, place in places.items():
            lend(place, top / name)
    elif is_needed:
        _download(tree, source / output.name, top / output.name)


def lend(cached: Path, file: Path) -> None:
    """A copy keeps the original safe from the code that is about to run. Only huge files are linked."""
    with explained(file, "restore"):
        file.parent.mkdir(parents=True, exist_ok=True)
        if cached.stat().st_size > _LARGEST_COPY and os.name != "nt":
            file.symlink_to(cached.resolve())
        else:
            shutil.copyfile(cached, file)
            file.chmod(0o755)


def _download(tree: Tree, path: Path, file: Path) -> None:
    from evalcite.vcs.dvc_repo import download

    top = dvc_meta.dvc_root(path.parent) or tree.root
    if not download(top, tree.commit, name := Path(os.path.relpath(path, top)).as_posix(), file):
        message = worded(
            f"DVC tracks this, but it is neither in the cache nor on a remote. {_TO_FETCH.en}",
            f"它由 DVC 跟踪，但既不在缓存中，也不在远端。{_TO_FETCH.zh}",
        )
        raise InputError(message, tree.label(name))
