"""Call a `command:` target, in as many processes as there are calls at once.

Replies carry no id, so a process is given one call at a time, and is never used again once out of step.
"""

import asyncio
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.language import Phrase, worded
from evalcite.files import jsonio
from evalcite.processes.child import Child
from evalcite.processes.watch.watching import ChildWatch
from evalcite.project.params.track import Track
from evalcite.project.targets.base import CallError, Data, MismatchError, Stopwatch, Target, parse_json
from evalcite.project.targets.local.launch import launch

_CANNOT_RUN = (126, 127)
_SECONDS_TO_START = 10
_ONE_LINE_EACH = Phrase(
    "Write one line of JSON for each call to standard output, and all else to standard error.",
    "每次调用请向标准输出写一行 JSON，其余内容都写到标准错误。",
)


class CommandTarget(Target):
    watch: ChildWatch

    def __init__(self, track: Track, root: Path) -> None:
        self._track, self._root, self.watch = track, root, ChildWatch(root)
        self._idle: list[_Process] = []
        self._in_session: dict[str, _Process] = {}
        """A conversation has one process to itself, which may therefore remember it."""

    async def call(self, case: Data, run: Data, timer: Stopwatch) -> Any:
        request = jsonio.line({"case": case, "run": run})
        while True:
            process = self._in_session.pop(run.get("session", ""), None)
            process = process or (self._idle.pop() if self._idle else await self._start())
            try:
                if line := await self._exchange(process, request, timer):
                    reply = _parsed(line)
                    if "session" in run:
                        self._in_session[run["session"]] = process
                    else:
                        self._idle.append(process)
                    return reply
                await process.child.finish()
            except BaseException:
                await process.child.kill()
                raise
            # A program may exit after each answer. Only a failure, or no answer at all, is a crash.
            if process.child.exit_code or not process.has_answered:
                raise self._crash(process.child)

    async def end(self, session: str) -> None:
        if process := self._in_session.pop(session, None):
            self._idle.append(process)

    async def environment(self) -> Data:
        processes = list(self._idle)
        await self.close()
        for process in processes:
            self._check_in_step(process)
        return {}

    async def close(self) -> None:
        processes, self._idle, self._in_session = [*self._idle, *self._in_session.values()], [], {}
        await asyncio.gather(*(process.child.finish() for process in processes))

    async def _start(self) -> "_Process":
        return _Process(await launch(self._track.address, self._root, self.watch))

    async def _exchange(self, process: "_Process", request: bytes, timer: Stopwatch) -> bytes:
        """The reply, or nothing if the program has ended."""
        self._check_in_step(process)
        timeout = self._track.timeout
        if not process.child.input.is_closing():
            process.child.input.write(request)
        if not process.has_answered:
            await process.started(max(timeout or 0, _SECONDS_TO_START))
        timer.restart()
        try:
            async with asyncio.timeout(timeout):
                line = await process.lines.get()
        except TimeoutError:
            raise timer.timed_out(timeout) from None
        process.has_answered |= bool(line)
        return line

    def _check_in_step(self, process: "_Process") -> None:
        if process.lines.empty():
            return
        if process.lines.get_nowait():
            raise MismatchError(
                worded(
                    f"the command of track `{self._track.name}` wrote more lines than it was sent, so its "
                    f"replies cannot be matched to cases. {_ONE_LINE_EACH.en}",
                    f"轨道 `{self._track.name}` 的命令写出的行数多于收到的行数，"
                    f"因此无法把回复与用例对应起来。{_ONE_LINE_EACH.zh}",
                )
            )
        process.lines.put_nowait(b"")

    def _crash(self, child: Child) -> Exception:
        if child.exit_code in _CANNOT_RUN:
            return InputError(
                worded(
                    f"track `{self._track.name}` cannot start its command: the shell {child.ending().en}. "
                    "Check that it runs from the project's folder.",
                    f"轨道 `{self._track.name}` 无法启动它的命令：shell {child.ending().zh}。"
                    "请确认该命令能在项目目录中运行。",
                )
            )
        return CallError("crash", f"the command {child.ending().en} without replying")


class _Process:
    """One running process of the command."""

    def __init__(self, child: Child) -> None:
        self.child, self.has_answered = child, False
        self.lines: asyncio.Queue[bytes] = asyncio.Queue()
        """Its output, then an empty line at its end."""
        self._listener = asyncio.create_task(self._listen())

    async def started(self, patience: float) -> None:
        """Wait until it reads its first call, so that loading is not taken for a slow answer."""
        deadline = time.monotonic() + patience
        while self.lines.empty() and self.child.has_unread_input() and time.monotonic() < deadline:
            await asyncio.sleep(0.005)

    async def _listen(self) -> None:
        with suppress(ValueError):  # A line without end.
            while self.lines.qsize() < 2 and (line := await self.child.output.readline()):
                if line.strip():
                    self.lines.put_nowait(line)
        self.lines.put_nowait(b"")


def _parsed(line: bytes) -> Any:
    try:
        return parse_json(line.decode().strip())
    except UnicodeDecodeError:
        raise CallError("bad_reply", "the reply is not UTF-8. Make the command write UTF-8.") from None
    except CallError as error:
        raise CallError(error.kind, f"{error}. {_ONE_LINE_EACH.en}") from None
