"""This process: how it starts, which signals interrupt it, and whether its parent is still there."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


def restart_in_utf8() -> None:
    """Files' names are part of identities, so they are read as UTF-8, as git keeps them on every system."""
    if os.name == "posix" and sys.getfilesystemencoding() != "utf-8" and "utf8" not in sys._xoptions:
        os.execv(sys.executable, list(map(_in_utf8, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])))


@contextmanager
def interruptible() -> Iterator[None]:
    """Treat a cancelled job or a closed terminal as Ctrl-C, so that clean-up runs."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    is_main = threading.current_thread() is threading.main_thread()
    taken = [number for number in numbers if is_main and signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)


def watch_parent(command: str) -> Callable[[], bool]:
    """A test of whether the program that started this one, by a shell line with `command` in it, has ended.

    A process whose parent dies is given another. Not so on Windows, where the answer is always no.
    """
    if os.name != "posix":
        return lambda: False
    import psutil

    child = psutil.Process()
    try:
        parent = child.parent()
        # Some shells stay between that program and the command.
        if parent and "-c" in (words := parent.cmdline()) and command in words[-1]:
            child = parent
        original = child.ppid()
    except psutil.Error:
        return lambda: False

    def has_ended() -> bool:
        try:
            return bool(child.ppid() != original)
        except psutil.Error:
            return True

    return has_ended


def ancestors_words(most: int) -> Iterator[list[str]]:
    """The command lines of the processes that started this one, the nearest first."""
    import psutil

    with suppress(psutil.Error):
        yield from (parent.cmdline() for parent in psutil.Process().parents()[:most])


def _in_utf8(argument: str) -> bytes:
    """Words typed in the locale's encoding are converted. A file's name must keep its bytes."""
    typed = os.fsencode(argument)
    is_utf8 = typed.decode(errors="ignore").encode() == typed
    return typed if is_utf8 or os.path.lexists(typed) else argument.encode(errors="surrogateescape")
