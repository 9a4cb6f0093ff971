"""The process that runs a `python:` target. It is started as a script, and imports nothing of evalcite.

Requests and answers are JSON Lines with an `id`. It ends with its input, so it never outlives the runner.
"""

import asyncio
import importlib
import importlib.machinery
import inspect
import json
import operator
import os
import platform
import re
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO


class LoadError(Exception):
    pass


class Worker:
    def __init__(self, answers: BinaryIO, module: str, function: str, code: str) -> None:
        self._answers, self._module, self._name = answers, module, function
        self._root, self._code = Path.cwd(), Path.cwd() / code
        self._lock = threading.Lock()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def serve(self, requests: BinaryIO) -> None:
        for line in requests:
            request = json.loads(line)
            if request["do"] == "call":
                threading.Thread(target=self._answer, args=(request, self._call), daemon=True).start()
            else:
                self._answer(request, self._load if request["do"] == "load" else self._report)

    def _answer(self, request: dict[str, Any], handle: Callable[[dict[str, Any]], Any]) -> None:
        try:
            line = json.dumps(
                {"id": request["id"], "reply": handle(request)}, default=_as_json, allow_nan=False
            )
        except BaseException as error:  # Even sys.exit() in the system is only a failed call.
            line = json.dumps(
                {"id": request["id"], "error": type(error).__name__, "message": self._describe(error)}
            )
        with self._lock:
            self._answers.write(line.encode() + b"\n")
            self._answers.flush()

    def _load(self, request: dict[str, Any]) -> None:
        # The code's own folders come before an editable install, which may point at another revision.
        sys.path[:0] = [str(self._root)]
        if (self._code.parent / self._module.partition(".")[0]).is_relative_to(self._code):
            sys.path.insert(1, str(self._code.parent))
        elif self._code.name == "src":
            sys.path.insert(1, str(self._code))
        _distrust_bytecode(self._code)
        module = importlib.import_module(self._module)
        if outside := self._outside_code(module):
            raise LoadError(
                f"{outside} is not under the track's `code`, so changes to it would go unnoticed."
            )
        self._function: Any = operator.attrgetter(self._name)(module)
        try:
            inspect.signature(self._function).bind({}, {})
        except TypeError:
            raise LoadError(f"`{self._name}` must be a function of two arguments, (case, run).") from None

    def _call(self, request: dict[str, Any]) -> Any:
        reply = self._function(request["case"], request["run"])
        if inspect.iscoroutine(reply):
            return asyncio.run_coroutine_threadsafe(reply, self._loop).result()
        return reply

    def _report(self, request: dict[str, Any]) -> dict[str, Any]:
        modules = dict(sys.modules)
        outside = sorted(filter(None, map(self._outside_code, modules.values())))
        return {"python": platform.python_version(), "packages": _versions(set(modules)), "outside": outside}

    def _outside_code(self, module: Any) -> str | None:
        """The module's file, if it is the project's own but not part of the track's code."""
        name = getattr(module, "__dict__", {}).get("__file__")
        file = Path(name if isinstance(name, str) and name != __file__ else "")
        if (
            not file.is_relative_to(self._root)
            or file.is_relative_to(self._code)
            or "site-packages" in file.parts
        ):
            return None
        if file.is_relative_to(sys.base_prefix) and not self._root.is_relative_to(sys.base_prefix):
            return None
        is_parent_package = file.name == "__init__.py" and self._code.is_relative_to(file.parent)
        return None if is_parent_package else file.relative_to(self._root).as_posix()

    def _describe(self, error: BaseException) -> str:
        if isinstance(error, LoadError):
            return str(error)
        own = [
            f
            for f in traceback.extract_tb(error.__traceback__)
            if Path(f.filename).is_relative_to(self._code)
        ]
        place = (
            f" ({Path(own[-1].filename).relative_to(self._root).as_posix()}:{own[-1].lineno})" if own else ""
        )
        return f"{type(error).__name__}: {error}{place}"


def _as_json(value: Any) -> Any:
    if hasattr(value, "tolist"):  # NumPy's and PyTorch's numbers and arrays
        return value.tolist()
    raise TypeError(f"a reply cannot hold a {type(value).__name__}. Use strings, numbers, lists and dicts")


def _distrust_bytecode(code: Path) -> None:
    """Cached bytecode is matched by size and whole seconds, so it can hide a quick edit to the system."""
    loader: Any = importlib.machinery.SourceFileLoader
    stats = loader.path_stats

    def path_stats(self: Any, path: str) -> Any:
        if Path(path).is_relative_to(code):
            raise OSError(path)
        return stats(self, path)

    loader.path_stats = path_stats


def _versions(imported: set[str]) -> dict[str, str]:
    from importlib.metadata import distributions

    found = {}
    for package in distributions():
        tops = re.findall(
            r"^([A-Za-z]\w*)(?:/__init__)?\.py,", package.read_text("RECORD") or "", re.MULTILINE
        )
        if not imported.isdisjoint(tops):
            found[package.name] = package.version
    return dict(sorted(found.items()))


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The runner decides what Ctrl-C means.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    Worker(answers, *sys.argv[1:]).serve(requests)


if __name__ == "__main__":
    main()
