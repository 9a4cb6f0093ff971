"""Read and replace files, so that a failure leaves each one old or new and never torn."""

import errno
import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Literal

from evalcite.core.errors import InputError
from evalcite.core.language import worded

Content = str | bytes | Iterable[bytes]
# English: `explained` has their Chinese.
Verb = Literal[
    "read",
    "open",
    "write",
    "create",
    "replace",
    "rename",
    "remove",
    "copy",
    "keep a copy of",
    "restore",
    "lock",
]

WORK = ".evalcite"
ASIDE = ".evalcite-tmp"
"""The ending of a folder in which files are built."""

_IGNORE = ".gitignore"
_IN_CHINESE: dict[Verb, str] = {
    "read": "读取",
    "open": "打开",
    "write": "写入",
    "create": "创建",
    "replace": "替换",
    "rename": "重命名",
    "remove": "删除",
    "copy": "复制",
    "keep a copy of": "备份",
    "restore": "恢复",
    "lock": "锁定",
}
_CAUSES: dict[int | None, str] = {
    errno.ENOENT: "没有这个文件或目录",
    errno.EACCES: "没有权限",
    errno.EISDIR: "它是目录",
    errno.ENOSPC: "磁盘空间不足",
}


def read_bytes(path: Path, name: str | None = None) -> bytes:
    """A file's bytes. Errors call it `name`, if the user knows it by something shorter than its path."""
    with explained(name or path, "read"):
        return path.read_bytes()


def write(path: Path, content: Content) -> None:
    write_all({path: content})


def write_all(files: Mapping[Path, Content]) -> None:
    """Build every file aside, then rename them in order. If one cannot be built, none is replaced."""
    with ExitStack() as stack:
        asides: dict[Path, Path] = {}
        built: dict[Path, Path] = {}
        for number, (path, content) in enumerate(files.items()):
            with explained(path, "write"):
                real = _destination(path)
                if real.parent not in asides:
                    asides[real.parent] = stack.enter_context(_aside(real.parent))
                built[real] = asides[real.parent] / str(number)
                _build(built[real], content, like=real)
        for path, file in built.items():
            with explained(path, "replace"):
                file.replace(path)


def make_folder(path: Path) -> None:
    with explained(path, "create"):
        path.mkdir(parents=True, exist_ok=True)


def remove(path: Path) -> None:
    with explained(path, "remove"):
        path.unlink(missing_ok=True)


def work_folder(root: Path, *parts: str) -> Path:
    """A folder for a project's journals, locks and caches. It hides itself from git."""
    folder = root.joinpath(WORK, *parts)
    make_folder(folder)
    if not (ignore := root / WORK / _IGNORE).exists():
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
def explained(path: Path | str, verb: Verb) -> Iterator[None]:
    """Turn an operating system error into a message that names the file and the remedy."""
    try:
        yield
    except OSError as error:
        remedy = (
            worded("Check the path", "请检查路径")
            if isinstance(error, FileNotFoundError)
            else worded("Mend that", "请解决该问题")
        )
        message = worded(
            f"cannot {verb} it: {error.strerror or error}. {remedy} and try again.",
            f"无法{_IN_CHINESE[verb]}：{_CAUSES.get(error.errno) or error.strerror or error}。"
            f"{remedy}后重试。",
        )
        raise InputError(message, shown(path)) from error


def shown(path: Path | str) -> str:
    """A path as the user would type it."""
    with suppress(ValueError, OSError):
        return Path(path).relative_to(Path.cwd()).as_posix()
    return str(path)


def _destination(path: Path) -> Path:
    """A link is followed, unless it leads to a write-protected file: that is how DVC lends from its cache."""
    real = Path(os.path.realpath(path))
    is_lent = path.is_symlink() and not (real.exists() and real.stat().st_mode & stat.S_IWUSR)
    return path.absolute() if is_lent else real


@contextmanager
def _aside(parent: Path) -> Iterator[Path]:
    """A folder that hides itself from git, so that what a kill leaves in it is never committed."""
    parent.mkdir(parents=True, exist_ok=True)
    for leftover in filter(_is_abandoned, parent.glob(f".*{ASIDE}")):
        _discard(leftover)
    folder = parent / f".{os.getpid()}.{os.urandom(4).hex()}{ASIDE}"
    folder.mkdir()
    try:
        (folder / _IGNORE).write_bytes(b"*\n")
        yield folder
    finally:
        _discard(folder)


def _is_abandoned(folder: Path) -> bool:
    import psutil

    writer = folder.name.split(".")[1]
    return writer.isdecimal() and not folder.is_symlink() and not psutil.pid_exists(int(writer[:9]))


def _discard(folder: Path) -> None:
    with suppress(OSError):
        for file in sorted(folder.iterdir(), key=lambda file: file.name == _IGNORE):
            file.unlink()
        folder.rmdir()


def _build(file: Path, content: Content, like: Path) -> None:
    if isinstance(content, str):
        content = content.encode("utf-8", "backslashreplace")
    with file.open("wb") as output:
        output.writelines([content] if isinstance(content, bytes) else content)
        output.flush()
        os.fsync(output.fileno())
    if like.exists() and not like.is_symlink():
        with suppress(PermissionError):  # Some mounted drives have no modes.
            file.chmod(like.stat().st_mode)
