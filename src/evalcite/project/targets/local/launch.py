"""Start a system on this machine, in a way that makes it repeatable and lets it be watched."""

from collections.abc import Sequence
from pathlib import Path

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.processes.child import Child
from evalcite.processes.watch.watching import ChildWatch
from evalcite.project.targets.base import LONGEST_REPLY
from evalcite.vcs import git

_PYTHON = {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}


async def launch(command: str | Sequence[str], folder: Path, watch: ChildWatch) -> Child:
    command = watch.kept_by(command) if isinstance(command, str) else command
    try:
        return await Child.start(
            command, folder, git.environment() | _PYTHON | watch.environment, LONGEST_REPLY
        )
    except OSError as error:
        remedy = worded(
            "Mend that, or lower `runner.concurrency`.", "请解决该问题，或调低 `runner.concurrency`。"
        )
        raise InputError(
            worded(
                f"cannot start the system: {error.strerror}. {remedy}",
                f"无法启动系统：{error.strerror}。{remedy}",
            )
        ) from error
