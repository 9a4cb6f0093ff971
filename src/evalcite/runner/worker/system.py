"""Import the system under test, and say what it is made of."""

import importlib
import importlib.machinery
import inspect
import operator
import platform
import re
import sys
import traceback
from pathlib import Path
from typing import Any


class LoadError(Exception):
    pass


class System:
    function: Any

    def __init__(self, module: str, function: str, code: str) -> None:
        self._module, self._name = module, function
        self._root, self._code = Path.cwd(), Path.cwd() / code

    def load(self) -> None:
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
        self.function = operator.attrgetter(self._name)(module)
        try:
            inspect.signature(self.function).bind({}, {})
        except TypeError:
            raise LoadError(f"`{self._name}` must be a function of two arguments, (case, run).") from None

    def report(self) -> dict[str, Any]:
        ours = (__package__, "__main__", "__mp_main__")
        modules = {name: it for name, it in dict(sys.modules).items() if name.partition(".")[0] not in ours}
        outside = sorted(filter(None, map(self._outside_code, modules.values())))
        return {"python": platform.python_version(), "packages": _versions(set(modules)), "outside": outside}

    def describe(self, error: BaseException) -> str:
        """The error, with the last line of the system's own code that it passed through."""
        if isinstance(error, LoadError):
            return str(error)
        place = ""
        for frame, line in traceback.walk_tb(error.__traceback__):
            if (file := Path(frame.f_code.co_filename)).is_relative_to(self._code):
                place = f" ({file.relative_to(self._root).as_posix()}:{line})"
        try:
            return f"{type(error).__name__}: {error}{place}"
        except Exception:
            return f"{type(error).__name__}{place}"

    def _outside_code(self, module: Any) -> str | None:
        """The module's file, if it is the project's own but not part of the track's code."""
        name = getattr(module, "__dict__", {}).get("__file__")
        file = Path(name if isinstance(name, str) else "")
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
