"""Import the system under test, and say what it is made of."""

import importlib
import inspect
import operator
import os
import re
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any

UNFIT = "unfit"
"""What was named cannot serve as a target. The runner words that, in the user's language."""


class LoadError(Exception):
    pass


class System:
    function: Any

    def __init__(self, module: str, function: str, code: Sequence[str]) -> None:
        self._module, self._name, self._root = module, function, Path.cwd()
        self._code = [Path(os.path.normpath(self._root / path)) for path in code]

    def load_function(self) -> None:
        self.function = self._import()
        try:
            inspect.signature(self.function).bind({}, {})
        except TypeError:
            raise LoadError(UNFIT) from None

    def load_environment(self) -> None:
        from .environments import Environments

        if not callable(factory := self._import()):
            raise LoadError(UNFIT)
        self.function = Environments(factory, self.describe).serve

    def _import(self) -> Any:
        # The code's own folders come before an editable install, which may point at another revision.
        sys.path[:0] = dict.fromkeys(map(str, [self._root, *filter(None, map(self._home, self._code))]))
        return operator.attrgetter(self._name)(importlib.import_module(self._module))

    def report(self) -> dict[str, Any]:
        return {"python": sys.version.split()[0], "packages": _versions(set(sys.modules))}

    def describe(self, error: BaseException) -> str:
        """The error, with the last line of the system's own code that it passed through."""
        if isinstance(error, LoadError):
            return str(error)
        place = ""
        for frame, line in traceback.walk_tb(error.__traceback__):
            if any(map((file := Path(frame.f_code.co_filename)).is_relative_to, self._code)):
                place = f" ({Path(os.path.relpath(file, self._root)).as_posix()}:{line})"
        try:
            return f"{type(error).__name__}: {error}{place}"
        except Exception:
            return f"{type(error).__name__}{place}"

    def _home(self, code: Path) -> Path | None:
        """The folder from which the modules at one of the track's paths are imported."""
        top = self._module.partition(".")[0]
        if code.name in (top, f"{top}.py"):
            return code.parent
        if code.name == "src" or (code / f"{top}.py").exists() or (code / top).is_dir():
            return code
        return (
            code.parent if (code / "__init__.py").exists() and not code.is_relative_to(self._root) else None
        )


def _versions(imported: set[str]) -> dict[str, str]:
    if not (folders := [folder for folder in sys.path if _installs_any(folder, imported)]):
        return {}
    from importlib.metadata import distributions

    found = {}
    for package in distributions(path=folders):
        tops = re.findall(
            r"^([A-Za-z]\w*)(?:/__init__)?\.py,", package.read_text("RECORD") or "", re.MULTILINE
        )
        if not imported.isdisjoint(tops):
            found[package.name] = package.version
    return dict(sorted(found.items()))


def _installs_any(folder: str, modules: set[str]) -> bool:
    """Asked first, since to read every package's list of files takes as long as a short run."""
    try:
        names = os.listdir(folder or ".")  # noqa: PTH208
    except OSError as error:
        return isinstance(error, NotADirectoryError)  # An archive may.
    tops = {name.removesuffix(".py") for name in names if name[0].isalpha()}
    return not modules.isdisjoint(tops) and any(name.endswith(".dist-info") for name in names)
