"""Read a git repository without checking anything out, and run the few commands that write.

Reading calls git's plumbing directly: importing GitPython would be a third of a `diff`.
"""

import os
import re
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple, Self

from evalcite.core.errors import InputError
from evalcite.core.escape import shell
from evalcite.core.language import worded
from evalcite.vcs.objects import SUBMODULE, Entry, Objects

# Hooks set these for the repository that they run in, and relative to a folder that we may have left.
_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
_PROMISORS = ("config", "--get-regexp", r"^remote\..*\.promisor$")


class Changed(NamedTuple):
    commit: str
    path: str
    oid: str | None
    """None if the commit removed the file."""
    was: str | None = None
    """The id that it had before. None if the commit added it."""


def environment() -> dict[str, str]:
    """The environment for a child process that should find its repository by its folder."""
    return {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}


@contextmanager
def own_environment(**variables: str) -> Iterator[None]:
    """The same for this process, for libraries that start git themselves."""
    saved, changed = dict(os.environ), environment() | variables
    os.environ.clear()
    os.environ.update(changed)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(saved)


@dataclass(frozen=True)
class Git:
    """The repository around a project. Paths are relative to the project."""

    root: Path
    top: Path
    prefix: str
    """The project's folder within the repository: empty, or ending in a slash."""
    folder: Path
    """The `.git` folder that all of its worktrees share."""

    @classmethod
    def find(cls, root: Path) -> Self | None:
        done = _call(root, ["rev-parse", "--show-toplevel", "--show-prefix", "--git-common-dir"])
        if done.returncode and b"dubious ownership" in done.stderr:
            raise InputError(os.fsdecode(done.stderr).strip())
        if done.returncode:
            return None
        top, prefix, folder = os.fsdecode(done.stdout).split("\n")[:3]
        return cls(root, Path(top), prefix, root / folder)

    @cached_property
    def objects(self) -> Objects:
        command = _command(self.root, ["cat-file", "--batch"])
        return Objects(command, environment(), partial(_failure, self.root, "cat-file"))

    def whole(self) -> Self:
        """The same repository, with paths from its top."""
        return replace(self, root=self.top, prefix="")

    def output(self, *arguments: str, stdin: bytes = b"") -> bytes:
        done = _call(self.root, arguments, stdin)
        if done.returncode:
            raise _failure(self.root, next(word for word in arguments if word[0] != "-"), done.stderr)
        return done.stdout

    def answer(self, *arguments: str) -> str | None:
        """The output of a command that may fail as its way of saying no."""
        done = _call(self.root, arguments)
        return None if done.returncode else os.fsdecode(done.stdout).strip()

    def commit(self, revision: str) -> str | None:
        if not revision or revision.startswith(("-", "^")):
            return None
        return self.answer("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")

    def experiments(self, name: str) -> list[str]:
        """The commits of the DVC experiments that have this name."""
        refs = self.answer("for-each-ref", "--format=%(objectname) %(refname)", "refs/exps") or ""
        pairs = (line.split(" ", 1) for line in refs.splitlines())
        return [oid for oid, ref in pairs if ref.split("/", 4)[4:] == [name]]

    def object_id(self, commit: str, path: str) -> str | None:
        """Here the path is from the top of the repository."""
        return self.answer("rev-parse", f"{commit}:{path}")

    def object_ids(self, places: Sequence[tuple[str, str]]) -> list[str | None]:
        """The id of the file or folder at each commit and path, or None if there is none.

        The path `:` stands for the whole repository, and an empty commit for the index.
        """
        names = (f"{commit}:" if path == ":" else f"{commit}:./{path}" for commit, path in places)
        asked = os.fsencode("".join(f"{name}\n" for name in names))
        lines = self.output("cat-file", "--batch-check=%(objectname)", stdin=asked).splitlines()
        return [None if line.endswith(b" missing") else line.split()[0].decode() for line in lines]

    def attribute(self, name: str, paths: Sequence[str]) -> dict[str, str]:
        """Each path's value in the workspace: `unspecified`, `set`, `unset`, or the text that was given."""
        asked = b"".join(os.fsencode(path) + b"\0" for path in paths)
        words = _split(self.output("check-attr", "-z", "--stdin", name, stdin=asked))
        return dict(zip(words[::3], words[2::3], strict=True))

    def remotes(self) -> list[str]:
        return (self.answer("remote") or "").split()

    def object_format(self) -> str:
        """`sha1` or `sha256`."""
        return self.answer("rev-parse", "--show-object-format") or "sha1"

    def is_shallow(self) -> bool:
        return self.answer("rev-parse", "--is-shallow-repository") == "true"

    def index(self) -> dict[str, Entry]:
        """The files that are tracked, or would be by `git add`. The latter have no id."""
        found = {}
        for record in _split(
            self.output("ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard")
        ):
            if record.startswith("? "):
                found[record[2:].rstrip("/")] = Entry(SUBMODULE if record.endswith("/") else "", "")
            else:
                details, path = record.split("\t", 1)
                found[path] = Entry(*details.split()[1:3])
        return found

    def uncommitted(self) -> list[str]:
        """The files that differ from HEAD's, new ones included. The paths are from the top."""
        status = self.output("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
        return sorted(record[3:].rstrip("/") for record in _split(status))

    def blobs(self, names: Sequence[str]) -> list[bytes | None]:
        """The content of each file, named by id or as `COMMIT:./PATH`. None for one that is not there."""
        return [found.content if found.kind == "blob" else None for found in self.objects.ask(names)]

    def sizes(self, oids: Sequence[str]) -> list[int]:
        """In bytes, and 0 for an object that is not there."""
        asked = "".join(f"{oid}\n" for oid in oids).encode()
        lines = self.output("cat-file", "--batch-check=%(objectsize)", stdin=asked).splitlines()
        return [int(line) if line.isdigit() else 0 for line in lines]

    def changes(self, paths: Sequence[str], *revisions: str) -> list[Changed]:
        """Each file under these paths that each commit wrote or removed, newest first.

        `revisions` are for `git log`, and must be commit ids or options of our own.
        """
        options = ["--format=%x01%H", "--raw", "-z", "--no-abbrev", "--no-renames", "--relative", "--root"]
        options += ["-m", "--topo-order", "--no-show-signature", "--no-follow"]
        words = iter(_split(self.output("log", *options, *revisions, "--", *paths)))
        found, commit = [], ""
        for word in words:
            if word.lstrip().startswith(":"):
                was, oid = (each if each.strip("0") else None for each in word.split()[2:4])
                found.append(Changed(commit, next(words), oid, was))
            else:
                commit = word.strip("\x01\n") or commit
        return found

    def ignores(self, path: str) -> bool:
        """Whether `git add` would pass over a file at this path. It need not exist."""
        return self.answer("--no-literal-pathspecs", "check-ignore", "--quiet", "--", path) is not None

    def unignored(self, path: str) -> list[str]:
        """The files under a path that are tracked, or would be by `git add`."""
        arguments = ["ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", path]
        return sorted({name.rstrip("/") for name in _split(self.output(*arguments))})


def _failure(folder: Path, command: str, stderr: bytes) -> InputError:
    """Git's words are in the user's language, so an object's id in them is the sign of a failed fetch."""
    said = os.fsdecode(stderr).strip()
    promisor = re.match(rb"remote\.(.+)\.promisor true", _call(folder, _PROMISORS).stdout)
    if not promisor or not re.search(r"\b[0-9a-f]{40,64}\b", said):
        return InputError(worded(f"git {command} failed: {said}", f"git {command} 失败：{said}"))
    remote, why = os.fsdecode(promisor[1]), said.splitlines()[0]
    fetch = shell(["git", "fetch", "--refetch", "--no-filter", remote])
    return InputError(
        worded(
            f"this is a partial clone, and `{remote}`, which holds the rest of its history, did not send it "
            f"({why}). Try again when it can be reached. To work offline, first run: {fetch}",
            f"这是一个部分克隆，其余历史在 `{remote}` 上，但未能取回（{why}）。"
            f"请在能连上它时重试。如需离线使用，请先运行：{fetch}",
        )
    )


def _split(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def _command(folder: Path, arguments: Sequence[str]) -> list[str]:
    return ["git", "--literal-pathspecs", "--no-optional-locks", "-C", str(folder), *arguments]


def _call(folder: Path, arguments: Sequence[str], stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    command = _command(folder, arguments)
    try:
        return subprocess.run(command, input=stdin, capture_output=True, env=environment(), check=False)
    except FileNotFoundError:
        raise InputError(
            worded("git was not found. Install it and put it on PATH.", "未找到 git。请安装并加入 PATH。")
        ) from None


def run_git(folder: Path, *arguments: str) -> None:
    """Run a git command that changes the repository in `folder`, even when we are inside another's hook."""
    import git

    try:
        with own_environment():
            git.Git(folder).execute(["git", *arguments])
    except git.GitCommandError as error:
        raise InputError(
            worded(
                f"git failed in {folder}: {error.stderr.strip()}",
                f"git 在 {folder} 中执行失败：{error.stderr.strip()}",
            )
        ) from error
