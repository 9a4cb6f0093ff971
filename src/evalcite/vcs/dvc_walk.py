"""`dvc repro`, a stage at a time, so that the caller decides what is run."""

import json
import logging
import os
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import chdir, suppress
from itertools import count
from pathlib import Path
from typing import Any

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.processes.shell import write_launcher
from evalcite.vcs import dvc_meta, git
from evalcite.vcs.dvc_lock_text import with_entry
from evalcite.vcs.dvc_repo import explained, require_readable_git, stdout_to_stderr
from evalcite.vcs.dvc_stages import lock_of

log = logging.getLogger(__name__)

_LONGEST_PAUSE = 5
_LONG_WAIT = 30
"""In tries, which is about two minutes."""


class RunnableStage:
    def __init__(self, stage: Any) -> None:
        self._stage = stage
        self.address: str = stage.addressing.replace("\\", "/")
        """Such as `freeze` or `live/dvc.yaml:run@probe`."""
        self.command: object = stage.cmd

    def reproduce(
        self, *, force: bool = False, is_checked: bool = False, instead: Callable[[], object] | None = None
    ) -> bool:
        """Run it if DVC finds it changed, and say whether it did.

        If the caller checks the stage's output itself, `always_changed` is no reason to run it.
        `instead` does what the command would, which saves starting a process.
        """
        stage = self._stage
        stage.always_changed &= not is_checked
        if not force and ((is_checked and _is_plainly_unchanged(stage)) or not stage.changed()):
            return False
        if instead and not stage.frozen:
            _run_here(stage, instead)
        elif not stage.reproduce(force=force, interactive=stage.repo.config["core"].get("interactive")):
            return False
        self._record()
        return True

    def _record(self) -> None:
        from dvc.stage import PipelineStage
        from dvc.stage.serialize import to_lockfile
        from dvc.utils.serialize import dumps_yaml

        stage, lock = self._stage, Path(lock_of(self._stage.path))
        if isinstance(stage, PipelineStage):
            alone = dumps_yaml({"schema": "2.0", "stages": to_lockfile(stage)}).encode()
            before = files.read_bytes(lock) if lock.exists() else b""
            if after := with_entry(before, alone) if before else alone:
                if after != before:
                    files.write(lock, after)
                    stage.repo.scm_context.track_file(os.path.relpath(lock))
                return
        stage.dump(update_pipeline=False)


def _is_plainly_unchanged(stage: Any) -> bool:
    """What `Stage.changed` compares, without locking each file three times. Any doubt is left to that."""
    with suppress(OSError):
        return not (stage.changed_stage() or any(each.status() for each in (*stage.deps, *stage.outs)))
    return False


def _run_here(stage: Any, command: Callable[[], object]) -> None:
    """As `Stage.run` does, under the same locks. The run cache is left out, as no such stage makes a call."""
    from dvc.stage.decorators import rwlocked, unlocked_repo

    def run(stage: Any) -> None:
        stage.remove_outs()
        unlocked_repo(lambda _: command())(stage)
        stage.save(run_cache=False)
        stage.commit()

    rwlocked(read=["deps"], write=["outs"])(run)(stage)


def walk(
    root: Path, targets: Sequence[str], visit: Callable[[RunnableStage], None], variables: Mapping[str, str]
) -> None:
    """Visit the stages and all upstream of them, in order. Wait for a process that is using their files.

    The stages call this very evalcite, with `variables` set, and all that they print goes to stderr.
    """
    if not dvc_meta.dvc_root(root):
        raise InputError(
            worded(
                "this project is not in a DVC repository. Run `evalcite init` to create one.",
                "该项目不在 DVC 仓库中。请运行 `evalcite init` 创建。",
            )
        )
    from dvc.repo import Repo

    require_readable_git(root)
    with tempfile.TemporaryDirectory() as folder, chdir(root), stdout_to_stderr(), explained():
        write_launcher(Path(folder, "evalcite"), [sys.executable, "-P", "-m", "evalcite"])
        path = os.pathsep.join([folder, os.environ.get("PATH", os.defpath)])
        with git.own_environment(PATH=path, **variables), Repo(str(root), _wait_for_lock=True) as repo:
            logging.getLogger("dvc").setLevel(logging.WARNING)
            logging.getLogger("dvc.output").addFilter(_is_worth_saying)
            visited: set[str] = set()
            for tries in count(1):
                if not (blocked := _visit_rest(repo, targets, visit, visited)):
                    return
                _wait(blocked, tries)


def _visit_rest(
    repo: Any, targets: Sequence[str], visit: Callable[[RunnableStage], None], visited: set[str]
) -> str:
    """Go on until a stage is blocked, and return why. The lock is read anew, as the blocker adds to it."""
    from dvc.exceptions import DvcException, ReproductionError
    from dvc.lock import LockError
    from dvc.repo import lock_repo
    from dvc.rwlock import RWLOCK_FILE

    with lock_repo(repo), repo.scm_context():
        _clear_if_torn(Path(repo.tmp_dir, RWLOCK_FILE))
        for stage in map(RunnableStage, _in_order(repo, targets)):
            try:
                if stage.address not in visited:
                    visit(stage)
            except (DvcException, OSError) as error:
                # Inside a stage, the blocker may be the DVC that is waiting for this process.
                if isinstance(error, LockError) and "DVC_STAGE" not in os.environ:
                    return str(error)
                # English: DVC's own error.
                raise ReproductionError(f"failed to reproduce '{stage.address}'") from error
            visited.add(stage.address)
    return ""


def _clear_if_torn(in_use: Path) -> None:
    """DVC rewrites its list of the files in use in place, and after a kill it may never read it again."""
    if in_use.exists():
        try:
            json.loads(files.read_bytes(in_use))
        except ValueError:
            files.remove(in_use)


def _in_order(repo: Any, targets: Sequence[str]) -> Iterator[Any]:
    """Each target is finished before the next is begun. `Repo.reproduce` would parse the lock for each."""
    from dvc.repo.reproduce import get_active_graph, plan_repro

    graph = get_active_graph(repo.index.graph)
    known = {RunnableStage(stage).address: stage for stage in graph}
    for target in targets:
        yield from plan_repro(graph, [known[target]] if target in known else repo.stage.collect(target))


def _wait(blocked: str, tries: int) -> None:
    if tries == 1:
        who = ", ".join(dict.fromkeys(re.findall(r"\(PID (\d+)\)", blocked)))
        log.info(
            worded(
                f"Waiting for process {who}, which is using the same DVC stages.",
                f"正在等待进程 {who}，它正在使用相同的 DVC 阶段。",
            )
        )
    elif tries == _LONG_WAIT:
        log.warning(worded(f"still waiting. DVC says: {blocked}", f"仍在等待。DVC 的说明：{blocked}"))
    time.sleep(min(tries / 4, _LONGEST_PAUSE))


def _is_worth_saying(record: logging.LogRecord) -> bool:
    """A suite need not have a corpus."""
    return not record.getMessage().endswith("corpus.jsonl' is empty.")
