"""A child that is spoken to through pipes. Neither it nor what it starts can outlive this process."""

import asyncio
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from evalcite.core.language import Phrase
from evalcite.processes.trees import ProcessTree
from evalcite.processes.worker import INTERRUPT

_SECONDS_TO_EXIT = 3


class Child:
    def __init__(self, process: asyncio.subprocess.Process, tree: ProcessTree) -> None:
        assert process.stdin and process.stdout
        self.input, self.output = process.stdin, process.stdout
        self._process, self._tree = process, tree
        tree.adopt(process.pid)

    @classmethod
    async def start(
        cls, command: str | Sequence[str], folder: Path, environment: Mapping[str, str], longest_line: int
    ) -> Self:
        """A string is run by the shell."""
        tree, pipe = ProcessTree(), subprocess.PIPE
        options: dict[str, Any] = {"cwd": folder, "env": environment, "stdin": pipe, "stdout": pipe}
        options |= {"limit": longest_line, **tree.options}
        try:
            if isinstance(command, str):
                return cls(await asyncio.create_subprocess_shell(command, **options), tree)
            return cls(await asyncio.create_subprocess_exec(*command, **options), tree)
        except BaseException:
            tree.close()
            raise

    @property
    def exit_code(self) -> int | None:
        return self._process.returncode

    def has_unread_input(self) -> bool:
        """Only Linux can tell. Elsewhere the answer is no."""
        if sys.platform != "linux" or self.input.is_closing():
            return False
        import fcntl
        import termios

        return any(fcntl.ioctl(self.input.get_extra_info("pipe"), termios.FIONREAD, bytes(4)))

    def interrupt(self) -> None:
        """Make a worker break off an overdue call, where there is a signal for that."""
        if INTERRUPT:
            with suppress(ProcessLookupError):
                os.kill(self._process.pid, INTERRUPT)

    async def finish(self) -> None:
        """End its input, and give it a moment to exit by itself."""
        self.input.close()
        try:
            await self._wait()
        finally:
            await self.kill()

    async def kill(self) -> None:
        self._tree.close()
        self.input.close()
        await self._wait()

    def ending(self) -> Phrase:
        """How it ended, in words."""
        if (code := self.exit_code or 0) >= 0:
            return Phrase(f"exited with code {code}", f"已退出，退出码为 {code}")
        name = signal.strsignal(-code)
        return Phrase(f"was ended by a signal ({name})", f"被信号终止（{name}）")

    async def _wait(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._process.wait(), _SECONDS_TO_EXIT)
