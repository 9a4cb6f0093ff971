"""Read and replace files, so that a failure leaves each one old or new and never torn."""

import os
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from evalcite.core.errors import InputError

Content = str | bytes | Iterable[bytes]

WORK = ".evalcite"
_ASIDE = ".evalcite-tmp"


def read_bytes(path: Path, name: str | None = None) -> bytes:
    """A file's bytes. Errors call it `name`, if the user knows it by something shorter than its path."""
    with explained(name or path, "read"):
        return path.read_bytes()


def write(path: Path, content: Content) -> None:
    write_all({path: content})


def write_all(files: Mapping[Path, Content]) -> None:
    """Build every file aside, then rename them in order. If one cannot be built, none is replaced."""
    built: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            with explained(path, "write"):
                real = path.resolve()
                built[real] = real.with_name(f".{real.name}.{secrets.token_hex(4)}{_ASIDE}")
                _build(built[real], content, like=real)
        for path, aside in built.items():
            with explained(path, "replace"):
                aside.replace(path)
    finally:
        for aside in built.values():
            with suppress(OSError):
                aside.unlink()


def remove(path: Path) -> None:
    with explained(path, "remove"):
        path.unlink(missing_ok=True)


def sweep(folder: Path) -> None:
    """Remove what a killed writer left in a folder. The caller must be the folder's only writer."""
    for leftover in folder.glob(f".*{_ASIDE}"):
        remove(leftover)


def work_folder(root: Path, *parts: str) -> Path:
    """A folder for a project's journals, locks and caches. It hides itself from git."""
    folder = root.joinpath(WORK, *parts)
    with explained(folder, "create"):
        folder.mkdir(parents=True, exist_ok=True)
    if not (ignore := root / WORK / ".gitignore").exists():
        write(ignore, "*\n")
    return folder


@contextmanager
def exclusive(root: Path, name: str, busy: str, wait: float = 0) -> Iterator[None]:
    """Hold the project's lock of that name, or fail with the message `busy`."""
    from filelock import FileLock, Timeout

    path = work_folder(root, "locks") / name
    lock = FileLock(path)
    with explained(path, "lock"):
        try:
            lock.acquire(timeout=wait)
        except Timeout:
            raise InputError(busy) from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def explained(path: Path | str, verb: str) -> Iterator[None]:
    """Turn an operating system error into a message that names the file and the remedy."""
    try:
        yield
    except OSError as error:
        remedy = "Check the path" if isinstance(error, FileNotFoundError) else "Mend that"
        message = f"cannot {verb} it: {error.strerror or error}. {remedy} and try again."
        raise InputError(message, shown(path)) from error


def shown(path: Path | str) -> str:
    """A path as the user would type it."""
    with suppress(ValueError, OSError):
        return Path(path).relative_to(Path.cwd()).as_posix()
    return str(path)


def _build(aside: Path, content: Content, like: Path) -> None:
    if isinstance(content, str):
        content = content.encode("utf-8", "backslashreplace")
    aside.parent.mkdir(parents=True, exist_ok=True)
    with aside.open("wb") as file:
        file.writelines([content] if isinstance(content, bytes) else content)
        file.flush()
        os.fsync(file.fileno())
    with suppress(FileNotFoundError):
        aside.chmod(like.stat().st_mode)
