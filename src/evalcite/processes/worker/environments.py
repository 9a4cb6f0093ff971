"""Keep one of the user's environments for each conversation, and make a model's tool calls on it."""

import asyncio
import dataclasses
import inspect
import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from enum import Enum
from functools import partial
from typing import Any

Data = dict[str, Any]


class Environments:
    def __init__(self, factory: Callable[..., Any], describe: Callable[[BaseException], str]) -> None:
        self._factory, self._describe = factory, describe
        self._open: dict[str, _Environment] = {}

    async def serve(self, case: Data, run: Data) -> Data:
        """A tool's exception is the model's to read. Any other is a `problem`, which stops the run."""
        session, tools, call = run["session"], run.pop("tools", ()), run.pop("call", None)
        try:
            if run.get("end"):
                if environment := self._open.pop(session, None):
                    await environment.close()
                return {}
            if not (environment := self._open.get(session)):
                environment = self._open[session] = _Environment(tools)
                if missing := await environment.open(self._factory, case, run):
                    # English: stored in runs.
                    return {"problem": f"it has no method `{missing}`, which the track's `tools` offer"}
            result = await environment.call(call["name"], call["args"]) if call else ""
            if not isinstance(state := await environment.state(), dict | None):
                # English: stored in runs.
                return {"problem": f"its `state` is a {type(state).__name__}, and must be a dict"}
            return {
                "result": result,
                "state": json.loads(json.dumps(state, default=_as_json, allow_nan=False)),
            }
        except Exception as error:
            return {"problem": self._describe(error)}


class _Environment:
    """It is made and used on one thread of its own, as a SQLite connection must be."""

    def __init__(self, tools: list[str]) -> None:
        self._tools, self._thread = tools, ThreadPoolExecutor(1)
        self._object: Any = None
        self._is_busy = False

    async def open(self, factory: Callable[..., Any], case: Data, run: Data) -> str | None:
        """Returns a tool that it lacks, if there is one."""
        arguments = next((given for given in ((case, run), (case,)) if _requires(factory, len(given))), ())
        self._object = await self._run(partial(factory, *arguments))
        return next((name for name in self._tools if not callable(getattr(self._object, name, None))), None)

    async def call(self, name: str, arguments: Any) -> str:
        if name not in self._tools:
            # English: the model reads it.
            return f"Error: there is no tool `{name}`."
        if not isinstance(arguments, dict):
            # English: the model reads it.
            return "Error: the arguments are not a JSON object."
        try:
            result = await self._run(partial(getattr(self._object, name), **arguments))
        except Exception as error:
            return f"Error: {type(error).__name__}: {error}"
        return result if isinstance(result, str) else json.dumps(result, ensure_ascii=False, default=_as_json)

    async def state(self) -> Any:
        state = await self._run(partial(getattr, self._object, "state", None))
        return await self._run(state) if callable(state) else state

    async def close(self) -> None:
        if "close" not in self._tools and hasattr(self._object, "close") and not self._is_busy:
            await self._run(self._object.close)
        self._thread.shutdown(wait=False)

    async def _run(self, function: Callable[[], Any]) -> Any:
        """It stays busy if the call is cancelled for being overdue, since its thread cannot be stopped."""
        self._is_busy = True
        try:
            result = await asyncio.get_running_loop().run_in_executor(self._thread, function)
        except Exception:
            self._is_busy = False
            raise
        self._is_busy = False
        return await result if inspect.isawaitable(result) else result


def _requires(function: Callable[..., Any], count: int) -> bool:
    """Whether it has that many positional parameters without a default."""
    positional = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
    parameters = inspect.signature(function).parameters.values()
    return sum(each.kind in positional and each.default is each.empty for each in parameters) == count


def _as_json(value: Any) -> Any:
    """JSON for what has none, such as a set, a dataclass, a date or an array."""
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return dataclasses.asdict(value)
    if isinstance(value, Enum | Decimal):
        return value.value if isinstance(value, Enum) else float(value)
    for method in ("tolist", "model_dump", "isoformat"):
        if hasattr(value, method):
            return getattr(value, method)()
    raise TypeError(f"JSON cannot hold a {type(value).__name__}. Use strings, numbers, lists and dicts")
