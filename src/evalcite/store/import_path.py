"""Make child processes import a checkout's code, even where an editable install points at the workspace."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from importlib.util import find_spec
from pathlib import Path

from evalcite.store.git import Git, own_environment


def importing_from(checkout: Path, source: Git, code: str) -> AbstractContextManager[None]:
    """Each folder of the repository that Python would import from is replaced by its twin in the checkout.

    `checkout` is the project's folder in a scratch checkout of `source`, and `code` a track's code in it.
    """
    top = checkout.parents[source.prefix.count("/") - 1] if source.prefix else checkout
    ours = source.top.resolve()
    given = [entry for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry]
    searched = (Path(entry).resolve() for entry in [*given, *sys.path] if entry)
    twins = [top / folder.relative_to(ours) for folder in searched if folder.is_relative_to(ours)]
    # Some installs use an import hook and leave sys.path alone, and the package may have moved since.
    homes = [package.parent for package in _packages(checkout / code) if _comes_from(package.stem, ours)]
    first = [str(folder) for folder in [*homes, *twins] if folder.is_dir()]
    return own_environment(PYTHONPATH=os.pathsep.join(dict.fromkeys([*first, *given])))


def _packages(code: Path) -> Iterator[Path]:
    """The top-level packages and modules at or under a path."""
    for file in sorted(code.rglob("*.py")) if code.is_dir() else [code]:
        named = file.parent if file.name == "__init__.py" else file
        if not (named.parent / "__init__.py").exists():
            yield named


def _comes_from(name: str, repository: Path) -> bool:
    with suppress(ImportError, ValueError):
        if name.isidentifier() and (spec := find_spec(name)) and spec.has_location and spec.origin:
            file = Path(spec.origin).resolve()
            installed = "site-packages" in file.parts or name in sys.stdlib_module_names
            return file.is_relative_to(repository) and not installed
    return False
