"""Checks that are a command which writes JUnit XML."""

import os
import posixpath
from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from evalcite.core import escape
from evalcite.core.errors import InputError
from evalcite.core.identity import digest
from evalcite.core.language import worded
from evalcite.core.names import listing
from evalcite.execution.scratch.checkout import scratch_checkout, top_of
from evalcite.execution.scratch.imports import redirected_imports
from evalcite.execution.scratch.overlay import overlay
from evalcite.features.blame.checks import CheckResult, CheckRun
from evalcite.importers.batch import Batch
from evalcite.importers.formats import junit
from evalcite.importers.formats.junit_cases import JUnitTest
from evalcite.processes import shell
from evalcite.vcs.git import Git, environment
from evalcite.vcs.lineage import Commit
from evalcite.vcs.tree import WorkTree, is_within

REPORT = "{report}"

# Runners list a file that they could not load as if it were a test: pytest, Jest, unittest and Go.
# English: Jest's own words.
_NOT_LOADED = ("collection failure", "Test suite failed to run", "loader._FailedTest", "[build failed]")
_FILE_SKIPPED = "collection skipped"


@dataclass(frozen=True)
class JunitCommand:
    text: str
    paths: Sequence[str]
    """The files and folders that are taken from the head, relative to the project."""
    timeout: float


@contextmanager
def command_checks(git: Git, head: Commit, command: JunitCommand) -> Iterator["CommandChecks"]:
    if REPORT not in command.text:
        raise InputError(
            worded(
                f"--junit needs {REPORT} where the command is told to write its JUnit XML, "
                f"as in --junit 'pytest --junitxml={REPORT}'.",
                f"--junit 的命令中需要用 {REPORT} 指明 JUnit XML 的写入位置，如 --junit 'pytest "
                f"--junitxml={REPORT}'。",
            )
        )
    paths = sorted({_from_top(git, path) for path in command.paths})
    with scratch_checkout(git, head.id) as root:
        source = top_of(root, git)
        if lacking := [path for path in paths if not os.path.lexists(source / path)]:
            raise InputError(
                worded(
                    f"--checks are taken from the head, and {head.short} has no {listing(lacking)}. "
                    "Commit them, or give their path from the project's folder.",
                    f"--checks 取自最新的提交，而 {head.short} 中没有 {listing(lacking)}。"
                    "请提交它们，或给出相对于项目目录的路径。",
                )
            )
        files = {path: git.object_id(head.id, path) for path in paths}
        yield CommandChecks(git, command, source, paths, digest(files) if paths else "")


@dataclass(frozen=True)
class CommandChecks:
    git: Git
    command: JunitCommand
    source: Path
    """The top of a checkout of the head, in which nothing is run."""
    paths: Sequence[str]
    content: str

    def run(self, commit: Commit, only: Set[str] | None = None, rerun: int = 0) -> CheckRun:
        with scratch_checkout(self.git, commit.id) as root, shell.unquoted_folder() as folder:
            for path in self.paths:
                overlay(top_of(root, self.git), self.source, path)
            if not root.is_dir():
                return CheckRun(
                    problem=worded(
                        f"the commit has no folder {self.git.prefix}", f"该提交中没有目录 {self.git.prefix}"
                    )
                )
            text = self.command.text.replace(REPORT, escape.shell([f"{folder.as_posix()}/report.xml"]))
            # Left to itself, pytest runs nothing on a base that lacks what one new test file imports.
            options = f"{os.environ.get('PYTEST_ADDOPTS', '')} --continue-on-collection-errors"
            with redirected_imports(root, self.git):
                variables = environment() | {"PYTEST_ADDOPTS": options}
                ended = shell.run(text, root, variables, self.command.timeout)
            return self._check_run(ended, WorkTree(folder), root)

    def provenance(self) -> Batch:
        return Batch([], {}, dataset=",".join(self.paths) or None)

    def _check_run(self, ended: shell.Ended, reports: WorkTree, root: Path) -> CheckRun:
        try:
            if ended.code is None:
                raise InputError(
                    worded(
                        f"the command was stopped after {self.command.timeout:g} s (--timeout)",
                        f"命令在 {self.command.timeout:g} 秒后被终止（--timeout）",
                    )
                )
            checks = _read(reports, root, ended.code)
        except InputError as error:
            return CheckRun(problem=str(error), output=ended.tail)
        unloaded = [check.id for check in checks if _is_unloaded(check)]
        results = {
            check.id: CheckResult(check.outcome, check.message, content=self.content)
            # Several files may list one check. If it did not pass in each, that is what counts.
            for check in sorted(checks, key=lambda check: check.outcome != "passed")
            if not _is_unloaded(check) and check.message != _FILE_SKIPPED
        }
        if unloaded:
            return CheckRun(
                results,
                worded(
                    f"tests could not be collected from {listing(unloaded, 3)}",
                    f"无法从 {listing(unloaded, 3)} 收集测试",
                ),
                ended.tail,
            )
        return CheckRun(results)


def _read(reports: WorkTree, root: Path, code: int) -> list[JUnitTest]:
    """The report may be a folder of files. The scratch folder's name is kept out of the ids."""
    if not (names := [name for name in reports.files("report.xml") if name.endswith(".xml")]):
        raise InputError(
            worded(f"the command wrote no report (exit code {code})", f"命令没有写出报告（退出码 {code}）")
        )
    contents = ((reports.read(name) or b"").replace(os.fsencode(f"{root}{os.sep}"), b"") for name in names)
    if not (
        checks := [
            check for data in contents for check in junit.parse(data, worded("the report", "报告")).checks
        ]
    ):
        raise InputError(
            worded(f"the report lists no checks (exit code {code})", f"报告中没有任何检查项（退出码 {code}）")
        )
    return checks


def _is_unloaded(check: JUnitTest) -> bool:
    is_marked = any(mark in check.id or mark == check.message for mark in _NOT_LOADED)
    return is_marked and check.outcome != "passed"


def _from_top(git: Git, given: str) -> str:
    path = os.path.relpath(Path(given).resolve(), git.root) if Path(given).is_absolute() else given
    path = posixpath.normpath(git.prefix + path.replace("\\", "/"))
    if path.split("/")[0] in ("..", ".git"):
        raise InputError(
            worded(
                f"--checks {given} is not among the repository's files. Give a committed path.",
                f"--checks {given} 不是仓库中的文件。请给出已提交的路径。",
            )
        )
    if is_within(git.prefix.rstrip("/"), path):
        raise InputError(
            worded(
                f"--checks {given} would replace the code as well, and every commit would be the head. "
                "Name the folder or file of the tests.",
                f"--checks {given} 会连代码一起替换，使每个提交都与最新的提交相同。"
                "请指定测试所在的目录或文件。",
            )
        )
    return path
