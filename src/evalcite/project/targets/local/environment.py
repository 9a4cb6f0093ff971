"""A track's `environment`: the user's object on which tool calls are made, in a process of its own."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from evalcite.core.language import worded
from evalcite.project.params.track import Track
from evalcite.project.targets.base import CallError, Data, Stopwatch
from evalcite.project.targets.local.python import PythonTarget


class Environment(PythonTarget):
    """`processes.worker.environments` is the other end."""

    loads = "environment"

    def __init__(self, track: Track, root: Path, tools: Sequence[str]) -> None:
        super().__init__(replace(track, target=track.environment), root)
        self._tools = tools

    async def call(self, case: Data, run: Data, timer: Stopwatch) -> Any:
        reply = await super().call(case, {**run, "tools": self._tools}, timer)
        if problem := reply.get("problem"):
            raise self._track.error(
                worded(
                    f"its environment failed on case {case['id']}: {problem}. Mend it.",
                    f"它的环境在用例 {case['id']} 上出错：{problem}。请修正。",
                )
            )
        return reply

    async def end(self, session: str) -> None:
        reply = {}
        if session in self._sessions:
            with suppress(CallError):
                reply = await self._call_in_session(
                    self._sessions[session], {}, {"session": session, "end": True}, Stopwatch()
                )
        await super().end(session)
        if problem := reply.get("problem"):
            raise self._track.error(
                worded(
                    f"its environment could not be closed: {problem}. Mend it.",
                    f"无法关闭它的环境：{problem}。请修正。",
                )
            )
