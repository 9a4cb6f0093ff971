"""Serve the runner's requests, which are JSON Lines with an `id`.

The main thread imports the system, runs its coroutines, and runs each synchronous call that is made alone.
Those that are made together get a thread each.
"""

import asyncio
import ctypes
import faulthandler
import inspect
import json
import os
import queue
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, BinaryIO

from . import INTERRUPT
from .delays import Pulse, task_awaits_lock, thread_awaits_lock
from .system import System

Answer = dict[str, Any]

_HELD_UP_SHARE = 0.25
"""A call that lost this much of its timeout to stalls was not given a fair chance."""
_ROOM_FOR_HUNG_THREADS = 4096


class Overdue(BaseException):
    """Raised inside a call to end it. As with an interrupt, `except Exception` lets it through."""


@dataclass(eq=False)
class Call:
    request: dict[str, Any]
    lost_before: float
    thread: threading.Thread | None = None
    task: asyncio.Task[Answer] | None = None
    awaited_lock: bool = False


class Server:
    def __init__(self, system: System, answers: BinaryIO, timeout: float) -> None:
        self._system, self._answers = system, answers
        self._fair_loss = timeout * _HELD_UP_SHARE
        self._loop = asyncio.new_event_loop()
        self._pulse = Pulse(self._loop)
        self._lock = threading.RLock()
        self._calls: dict[int, Call] = {}
        self._for_main: deque[Callable[[], None]] = deque()
        self._for_threads: queue.SimpleQueue[Call] = queue.SimpleQueue()
        self._idle_threads = 0
        self._abandoned: list[threading.Thread] = []
        self._is_calling_on_main = False

    def serve(self, requests: BinaryIO) -> None:
        asyncio.set_event_loop(self._loop)
        self._loop.set_default_executor(ThreadPoolExecutor(_ROOM_FOR_HUNG_THREADS))
        if INTERRUPT:
            signal.signal(INTERRUPT, self._interrupt)
        threading.Thread(target=self._read, args=(requests,), daemon=True).start()
        while True:
            with suppress(Overdue, SystemExit, KeyboardInterrupt):  # The task that raised it has failed.
                self._loop.run_forever()
            while self._for_main:
                self._for_main.popleft()()

    def _read(self, requests: BinaryIO) -> None:
        queries = {
            "load_function": self._system.load_function,
            "load_environment": self._system.load_environment,
            "report": self._system.report,
            "quiet": self._is_quiet,
        }
        for request in map(json.loads, requests):
            if request["do"] == "call":
                self._accept(Call(request, self._pulse.lost()))
            elif request["do"] == "stop":
                self._stop(request["id"])
            else:
                self._on_main(partial(self._query, request["id"], queries[request["do"]]))
        self._on_main(sys.exit)

    def _on_main(self, job: Callable[[], None]) -> None:
        """Outside the event loop, so that a synchronous function may start a loop of its own."""
        self._for_main.append(job)
        self._loop.call_soon_threadsafe(self._loop.stop)

    def _query(self, number: int, query: Callable[[], Any]) -> None:
        self._write(self._encode(number, self._outcome(query)))

    def _accept(self, call: Call) -> None:
        with self._lock:
            self._calls[call.request["id"]] = call
            if call.request["alone"]:
                self._on_main(partial(self._call_on_main, call))
                return
            self._for_threads.put(call)
            if self._idle_threads:
                self._idle_threads -= 1
                return
        threading.Thread(target=self._work, daemon=True).start()

    def _call_on_main(self, call: Call) -> None:
        def guarded() -> Any:
            self._is_calling_on_main = True
            try:
                return self._invoke(call)
            finally:
                self._is_calling_on_main = False

        self._settle(call, self._outcome(guarded))

    def _work(self) -> None:
        with suppress(Overdue):
            while True:
                call = self._for_threads.get()
                call.thread = threading.current_thread()
                answer = self._outcome(partial(self._invoke, call))
                with self._lock:
                    if call.thread in self._abandoned:
                        return
                    call.thread = None
                    self._idle_threads += 1
                self._settle(call, answer)

    def _invoke(self, call: Call) -> Any:
        return self._system.function(call.request["case"], call.request["run"])

    def _settle(self, call: Call, answer: Answer) -> None:
        if inspect.isawaitable(reply := answer.get("reply")):
            self._loop.call_soon_threadsafe(self._schedule, call, reply)
        else:
            self._answer(call, answer)

    def _schedule(self, call: Call, reply: Awaitable[Any]) -> None:
        async def awaited() -> Answer:
            try:
                return {"reply": await reply}
            except BaseException as error:
                return self._failure(error)

        def finish(task: asyncio.Task[Answer]) -> None:
            self._answer(call, self._failure(Overdue()) if task.cancelled() else task.result())

        call.task = self._loop.create_task(awaited())
        call.task.add_done_callback(finish)

    def _outcome(self, function: Callable[[], Any]) -> Answer:
        try:
            return {"reply": function()}
        except BaseException as error:  # Even sys.exit() in the system is only a failed call.
            return self._failure(error)

    def _failure(self, error: BaseException) -> Answer:
        if isinstance(error, Overdue):
            return {"interrupted": True, "held_up": True}
        return {"error": type(error).__name__, "message": self._system.describe(error)}

    def _answer(self, call: Call, answer: Answer) -> None:
        held_up = call.awaited_lock or self._pulse.lost() - call.lost_before > self._fair_loss
        line = self._encode(call.request["id"], answer, held_up)
        with self._lock:
            if self._calls.pop(call.request["id"], None):
                self._write(line)

    def _encode(self, number: int, answer: Answer, held_up: bool = False) -> bytes:
        head = {"id": number, "held_up": held_up}
        try:
            return json.dumps(head | answer, default=_as_json, allow_nan=False).encode() + b"\n"
        except Exception as error:
            return self._encode(number, {"error": "bad_reply", "message": str(error)}, held_up)

    def _write(self, line: bytes) -> None:
        with self._lock:
            self._answers.write(line)
            self._answers.flush()

    def _stop(self, number: int) -> None:
        with self._lock:
            self._note_who_awaits_locks()
            if not (call := self._calls.get(number)):
                return
            if call.thread and call.thread.ident:
                # This ends a busy thread now, and a sleeping one when it wakes. Nobody waits for that.
                self._abandoned.append(call.thread)
                thread = ctypes.c_ulong(call.thread.ident)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(Overdue))
                self._answer(call, {"interrupted": True})
            else:
                self._loop.call_soon_threadsafe(lambda: call.task and call.task.cancel())

    def _note_who_awaits_locks(self) -> None:
        """The overdue call may be the one that holds them."""
        frames = sys._current_frames()
        for call in self._calls.values():
            if call.thread:
                call.awaited_lock |= thread_awaits_lock(frames.get(call.thread.ident or 0))
            elif call.task:
                call.awaited_lock |= task_awaits_lock(call.task)

    def _interrupt(self, *_: Any) -> None:
        is_blocking = asyncio.current_task(self._loop) and self._pulse.stalled() > min(self._fair_loss, 0.5)
        if self._is_calling_on_main or is_blocking:
            raise Overdue

    def _is_quiet(self) -> bool:
        deadline = time.monotonic() + 0.2
        for thread in self._abandoned:
            thread.join(max(0.0, deadline - time.monotonic()))
        return not any(thread.is_alive() for thread in self._abandoned)


def main() -> None:
    """Take standard input and output for the runner's use, and serve its requests until they end."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The runner decides what Ctrl-C means.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    faulthandler.enable(all_threads=False)
    module, function, timeout, *code = sys.argv[1:]
    del sys.argv[1:]
    Server(System(module, function, code), answers, float(timeout)).serve(requests)


def _as_json(value: Any) -> Any:
    if hasattr(value, "tolist"):  # NumPy's and PyTorch's numbers and arrays
        return value.tolist()
    raise TypeError(f"a reply cannot hold a {type(value).__name__}. Use strings, numbers, lists and dicts")
