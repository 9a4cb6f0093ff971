"""Read a repository's objects through one git process. What many commits share is parsed once."""

import os
import re
import subprocess
import threading
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from evalcite.core.errors import InputError
from evalcite.core.language import worded

FOLDER, LINK, SUBMODULE = "040000", "120000", "160000"

_MOST_KEPT = 256
_MOST_ASKED = 32
"""So many names fit in any pipe, so git is never blocked on an answer while we are blocked on asking."""


class Entry(NamedTuple):
    mode: str
    oid: str


class Object(NamedTuple):
    """All three are empty if there is no such object."""

    oid: str = ""
    kind: str = ""
    content: bytes = b""


class Objects:
    """A name is an object's id, or `COMMIT:PATH`. The process starts when needed, and ends with this."""

    def __init__(
        self, command: Sequence[str], environment: Mapping[str, str], failure: Callable[[bytes], InputError]
    ) -> None:
        """`command` runs `git cat-file --batch` in the repository. `failure` explains its last words."""
        self._command, self._environment, self._failure = command, environment, failure
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self._recent: dict[str, Object] = {}
        self._folders: dict[str, dict[str, Entry]] = {}
        self._walked: set[str] = set()
        self._files: dict[tuple[str, str | None], list[tuple[str, Entry]]] = {}

    def ask(self, names: Sequence[str]) -> list[Object]:
        """Straight from git. Many are asked for at once, since waiting costs more than reading."""
        with self._lock:
            batches = (names[start : start + _MOST_ASKED] for start in range(0, len(names), _MOST_ASKED))
            return list(chain.from_iterable(map(self._exchange, batches)))

    def read(self, name: str) -> Object:
        return self._recent.get(name) or self.prefetch([name])[name]

    def prefetch(self, names: Iterable[str]) -> Mapping[str, Object]:
        """Keep these at hand for `read`, until many others have been asked for."""
        kept = self._recent
        wanted = [name for name in dict.fromkeys(names) if name not in kept]
        if wanted and len(kept) > _MOST_KEPT:
            kept = self._recent = {}
        for name, found in zip(wanted, self.ask(wanted), strict=True):
            kept[name] = kept[found.oid or name] = found
        return kept

    def prefetch_folders(self, entries: Iterable[Entry]) -> None:
        """Read the listings of these folders and of all below them, a level at a time."""
        while level := {oid for mode, oid in entries if mode == FOLDER and oid not in self._walked}:
            self.prefetch([oid for oid in level if oid not in self._folders])
            entries = [entry for oid in level for entry in self.folder(oid).values()]
            self._walked |= level

    def folder(self, oid: str) -> Mapping[str, Entry]:
        if oid not in self._folders:
            if not (found := self.read(oid)).oid:
                raise InputError(lacking(oid))
            entries = re.findall(rb"(?s)[^\0]*\0.{%d}" % (len(found.oid) // 2), found.content)
            self._folders[oid] = dict(map(_folder_entry, entries))
        return self._folders[oid]

    def files(self, oid: str, named: str | None = None) -> Sequence[tuple[str, Entry]]:
        """The files under a folder, by their paths from it: all of them, or those that match a name."""
        if (oid, named) not in self._files:
            self.prefetch_folders([Entry(FOLDER, oid)])
            found = []
            for name, entry in self.folder(oid).items():
                if entry.mode == FOLDER:
                    found += [(f"{name}/{path}", file) for path, file in self.files(entry.oid, named)]
                elif named is None or fnmatchcase(name, named):
                    found.append((name, entry))
            self._files[oid, named] = found
        return self._files[oid, named]

    def _exchange(self, names: Sequence[str]) -> list[Object]:
        """A process that is interrupted is out of step, so it is kept only once it has answered in full."""
        process, self._process = self._process, None
        if not process or process.poll() is not None:
            pipe, silent = subprocess.PIPE, subprocess.DEVNULL
            process = subprocess.Popen(
                self._command, stdin=pipe, stdout=pipe, stderr=silent, env=self._environment
            )
            weakref.finalize(self, _end, process)
        asked = os.fsencode("\n".join(names)) + b"\n"
        try:
            found = _answers(process, asked, len(names))
        except (OSError, ValueError):  # It has died. Asking again is the way to hear why.
            again = subprocess.run(self._command, input=asked, capture_output=True, env=self._environment)
            raise self._failure(again.stderr) from None
        self._process = process
        return found


def lacking(oid: str) -> str:
    return worded(
        f"this clone lacks the git object {oid}. Fetch it, or run `git fsck`.",
        f"本克隆缺少 git 对象 {oid}。请取回它，或运行 `git fsck`。",
    )


def _answers(process: subprocess.Popen[bytes], asked: bytes, count: int) -> list[Object]:
    assert process.stdin and process.stdout
    process.stdin.write(asked)
    process.stdin.flush()
    found = []
    for _ in range(count):
        *head, size = process.stdout.readline().split()
        if not size.isdigit():
            found.append(Object())
        elif len(content := process.stdout.read(int(size) + 1)) > int(size):
            found.append(Object(head[0].decode(), head[1].decode(), content[:-1]))
        else:
            raise ValueError("the object was cut short")
    return found


def _end(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()


@lru_cache(4096)  # One version of a folder has most of its entries in common with the next.
def _folder_entry(data: bytes) -> tuple[str, Entry]:
    head, _, oid = data.partition(b"\0")
    mode, _, name = head.partition(b" ")
    return os.fsdecode(name), Entry(mode.decode().zfill(6), oid.hex())
