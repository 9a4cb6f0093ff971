"""Run a command in a forked process in which the disk fails at a chosen write.

Python announces every file operation to its audit hooks, so this knows nothing of how evalcite writes.
The kernel itself tears the writes, through the limit on a file's size.
"""

import ctypes
import errno
import itertools
import os
import pickle
import re
import resource
import signal
import sys
import warnings
from pathlib import Path

from support.repo import THOROUGH

_TORN_AFTER_BYTES = 20


def disk_full():
    resource.setrlimit(resource.RLIMIT_FSIZE, (_TORN_AFTER_BYTES, _TORN_AFTER_BYTES))


def read_only():
    raise OSError(errno.EROFS, os.strerror(errno.EROFS))


def killed():
    os.kill(os.getpid(), signal.SIGKILL)


def killed_while_writing():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    ctypes.CDLL(None).signal(
        signal.SIGXFSZ, None
    )  # The default, which `signal` sets only in the main thread.
    disk_full()


FAULTS = {
    "open": (disk_full, killed_while_writing, read_only),
    "os.mkdir": (read_only,),
    "os.rename": (killed, read_only),
    "os.remove": (killed, read_only),
}
"""What can go wrong with each kind of write. A kill elsewhere leaves what one of these does."""


def each_fault(repo, command, only=""):
    """Fail each write in turn, from the same start. Yields a name and the result, None after a kill.

    `only` is a pattern for the names of the files. Unless THOROUGH, only a few kills between renames and a
    few of the other faults are tried.
    """
    start = contents(repo.path)
    _, writes = _run(repo, command, None, None)
    chosen = (number for number, (_, name) in enumerate(writes) if re.match(only, name))
    trials = [(number, fault) for number in chosen for fault in FAULTS[writes[number][0]]]
    renames = [each for each in trials if (each[1], writes[each[0]][0]) == (killed, "os.rename")]
    sample = {*trials[:: max(7, len(trials) // 2)], *renames[:: -max(1, len(renames) // 2)]}
    for number, fault in trials:
        if THOROUGH or (number, fault) in sample:
            restore(repo.path, start)
            yield f"{fault.__name__} at {writes[number]}", _run(repo, command, number, fault)[0]


def done(repo, command):
    """A command is its arguments, or a function that gives a `Result` as the command line would."""
    return command() if callable(command) else repo.cli(*command, code=None)


def contents(root):
    """Each file outside .git, with its bytes."""
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in _walk(root) if path.is_file()}


def restore(root, files):
    for path in _walk(root):
        if path.is_file() and files.get(path.relative_to(root).as_posix()) != path.read_bytes():
            path.unlink()
    for path in reversed(_walk(root)):
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()
    for name, data in files.items():
        if not (root / name).exists():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(data)


def _walk(root):
    tops = [path for path in root.iterdir() if path.name != ".git"]
    return sorted(itertools.chain(tops, *(top.rglob("*") for top in tops)))


def _run(repo, command, failing, fault):
    """The fault lasts from that write on."""
    reading, writing = os.pipe()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if not child:
        writes = []

        def hook(event, details):
            if event in FAULTS and (name := _written(repo.path, event, details)):
                writes.append((event, name))
                if fault and len(writes) > failing:
                    fault()

        try:
            sys.dont_write_bytecode = True
            sys.addaudithook(hook)
            os.write(writing, pickle.dumps((done(repo, command), writes)))
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        answer = pipe.read()
    status = os.waitpid(child, 0)[1]
    assert answer or os.WIFSIGNALED(status)
    return pickle.loads(answer) if answer else (None, [])


def _written(root, event, details):
    """The file in the project that an operation would change, if any."""
    if isinstance(details[0], int) or (event == "open" and not details[2] & (os.O_WRONLY | os.O_RDWR)):
        return None
    path = Path(os.fsdecode(details[1 if event == "os.rename" else 0])).absolute()
    is_idle = {"os.mkdir": path.exists() or not path.parent.exists(), "os.remove": not path.exists()}
    return path.relative_to(root).as_posix() if root in path.parents and not is_idle.get(event) else None
