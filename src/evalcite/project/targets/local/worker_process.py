"""The runner's end of one process that has a `python:` target loaded. `processes.worker` is the other end."""

import asyncio
import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.files import jsonio
from evalcite.processes import worker
from evalcite.processes.child import Child
from evalcite.processes.watch.watching import ChildWatch
from evalcite.processes.worker.system import UNFIT
from evalcite.project.params.track import Track
from evalcite.project.targets.base import CallError, Data, Stopwatch
from evalcite.project.targets.local.launch import launch

_Pending = asyncio.Future[Data]

_LAUNCH = Path(worker.__file__).with_name("launch.py")
_SECONDS_TO_STOP = 1
_SECONDS_TO_REPORT = 60
_ENDED: Data = {"ended": True, "held_up": True}


class DisturbedError(Exception):
    """The call failed, but another call in the same process may be the cause."""


class WorkerProcess:
    def __init__(self, child: Child, timeout: float | None) -> None:
        self.has_ended = False
        self._child, self._timeout = child, timeout
        self._waiting: dict[int, _Pending] = {}
        self._asked = 0
        self._unsent: list[bytes] = []
        self._has_abandoned = False
        self._listener = asyncio.create_task(self._listen())

    @classmethod
    async def start(cls, track: Track, root: Path, watch: ChildWatch, loads: str) -> Self:
        """`loads` says what the track's target names: a `function` or an `environment`."""
        module, function = track.address.split(":")
        arguments = [module, function, str(track.timeout or "inf"), *track.code]
        child = await launch([sys.executable, "-P", str(_LAUNCH), *arguments], root, watch)
        process = cls(child, track.timeout)
        try:
            answer = await process._ask({"do": f"load_{loads}"})
            if "reply" not in answer:
                problem = _why_unloaded(answer, child, function, loads)
                if module.endswith(".py"):
                    problem += worded(
                        f"\nName the module without .py: python:{module.removesuffix('.py')}:{function}",
                        f"\n模块名不要带 .py：python:{module.removesuffix('.py')}:{function}",
                    )
                raise InputError(
                    worded(
                        f"track `{track.name}` cannot load {track.target}: {problem}",
                        f"轨道 `{track.name}` 无法加载 {track.target}：{problem}",
                    )
                )
        except BaseException:
            await process._kill()
            raise
        return process

    async def call(self, case: Data, run: Data, timer: Stopwatch, *, alone: bool) -> Any:
        had_company = bool(self._waiting) or self._has_abandoned
        timer.restart()
        pending = self._ask({"do": "call", "case": case, "run": run, "alone": alone})
        number = self._asked
        await asyncio.wait([pending], timeout=self._timeout)
        if is_late := not pending.done():
            await self._stop(number, pending)
        answer = pending.result()
        if is_late or "interrupted" in answer or "ended" in answer:
            if answer["held_up"] and not alone and (had_company or self._asked > number):
                raise DisturbedError
            if "ended" in answer and not is_late:
                raise CallError("crash", f"the system's process {self._child.ending().en}")
            raise timer.timed_out(self._timeout)
        if "error" in answer:
            raise CallError(answer["error"], answer["message"])
        return answer["reply"]

    async def end_unless_quiet(self) -> None:
        """End the process if an overdue call is still running in it, and may be holding something."""
        if self._has_abandoned and not await self._query("quiet", _SECONDS_TO_STOP):
            await self._kill()
        self._has_abandoned = False

    async def report(self) -> Data:
        return await self._query("report", _SECONDS_TO_REPORT) or {}

    async def close(self) -> None:
        self.has_ended = True
        await (self._child.kill() if self._waiting else self._child.finish())
        await self._kill()

    async def _stop(self, number: int, pending: _Pending) -> None:
        """Make an overdue call end, gently if it will."""
        self._has_abandoned = True
        self._send({"do": "stop", "id": number})
        self._flush()
        for _ in range(2):
            if not self.has_ended:
                self._child.interrupt()
            if (await asyncio.wait([pending], timeout=_SECONDS_TO_STOP))[0]:
                return
        await self._kill()

    async def _query(self, what: str, seconds: float) -> Any:
        pending = self._ask({"do": what})
        await asyncio.wait([pending], timeout=seconds)
        return pending.result().get("reply") if pending.done() else None

    def _ask(self, request: Data) -> _Pending:
        self._asked += 1
        pending: _Pending = asyncio.get_running_loop().create_future()
        if self.has_ended:
            pending.set_result(_ENDED)
        else:
            self._waiting[self._asked] = pending
            self._send({"id": self._asked, **request})
        return pending

    def _send(self, request: Data) -> None:
        """Requests of one turn of the loop go in one write, since waking the process is costly."""
        if not self._unsent:
            asyncio.get_running_loop().call_soon(self._flush)
        self._unsent.append(jsonio.line(request))

    def _flush(self) -> None:
        lines, self._unsent = self._unsent, []
        if not self._child.input.is_closing():
            self._child.input.writelines(lines)

    async def _listen(self) -> None:
        with suppress(ValueError):  # A line without end, or one that the system wrote.
            while (line := await self._child.output.readline()).endswith(b"\n"):
                answer = json.loads(line.decode())
                if (pending := self._waiting.pop(answer["id"], None)) and not pending.done():
                    pending.set_result(answer)
        self.has_ended = True
        await self._child.finish()
        self._release()

    async def _kill(self) -> None:
        self.has_ended = True
        await self._child.kill()
        self._listener.cancel()
        self._release()

    def _release(self) -> None:
        while self._waiting:
            if not (pending := self._waiting.popitem()[1]).done():
                pending.set_result(_ENDED)


def _why_unloaded(answer: Data, child: Child, name: str, loads: str) -> str:
    if not (message := answer.get("message")):
        ending = child.ending()
        return worded(
            f"its process {ending.en}. See its output above.", f"它的进程{ending.zh}。请查看上方的输出。"
        )
    if message != UNFIT:
        return str(message)
    if loads == "function":
        return worded(
            f"`{name}` must be a function of two arguments, (case, run).",
            f"`{name}` 必须是接受 (case, run) 两个参数的函数。",
        )
    return worded(
        f"`{name}` must be a class or a function, which makes a new one each time.",
        f"`{name}` 必须是类或函数，每次调用都创建一个新的环境。",
    )
