"""From a source's name to its page: on the web, or in the project and nowhere else."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from evalcite.claims.sources.addresses import web_address
from evalcite.claims.sources.formats import read_page
from evalcite.claims.sources.page import Page, UnreachableError
from evalcite.claims.sources.web import Download, Limits, download, too_large
from evalcite.core.errors import InputError
from evalcite.store.files import read_bytes

_SCHEME = re.compile(r"[a-z][a-z\d+.-]*://|(?:file|data|javascript):", re.IGNORECASE)
_PRIVATE_FOLDERS = {".git", ".dvc"}


def source_name(root: Path, typed: str) -> str:
    """What the ledger calls a source: its address, or its path from the project's folder."""
    if _SCHEME.match(typed):
        web_address(typed)
        return typed
    try:
        return _inside(root, Path.cwd() / typed).relative_to(root.resolve()).as_posix()
    except UnreachableError as error:
        raise InputError(str(error), typed) from error


def load(root: Path, sources: Iterable[str], limits: Limits) -> dict[str, Page | UnreachableError]:
    """Each source's page, or why there is none. A source that several claims share is fetched once."""
    names = list(dict.fromkeys(sources))
    addresses = [name for name in names if _SCHEME.match(name)]
    fetched = dict(zip(addresses, download(addresses, limits), strict=True))
    pages: dict[str, Page | UnreachableError] = {}
    for name in names:
        try:
            got = fetched[name] if name in fetched else _read_file(root, name, limits)
            pages[name] = read_page(got.data, name, got.content_type) if isinstance(got, Download) else got
        except InputError as error:
            pages[name] = UnreachableError(str(error))
    return pages


def _read_file(root: Path, name: str, limits: Limits) -> Download:
    path = _inside(root, root / name)
    if not os.path.isfile(path):  # noqa: PTH113 - never raises
        raise UnreachableError("there is no such file. Give a file in the project, or an http(s) address.")
    if path.stat().st_size > limits.size:
        raise too_large(limits.size)
    return Download(read_bytes(path, name))


def _inside(root: Path, path: Path) -> Path:
    """The path with its links followed, if that is a file of the project's own."""
    try:
        real = Path(os.path.realpath(path))
        if _PRIVATE_FOLDERS.isdisjoint(part.lower() for part in real.relative_to(root.resolve()).parts):
            return real
    except ValueError:
        pass
    raise UnreachableError("the file is outside the project, so it is not read. Copy it into the project.")
