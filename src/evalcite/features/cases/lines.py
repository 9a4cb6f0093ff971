"""A sorted file of JSON Lines, in which a record is found by bisection. It is never held in memory."""

import hashlib
import io
import json
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import takewhile
from operator import itemgetter
from pathlib import Path
from typing import Any, Self, TypeVar

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.core.identity import canonical, short
from evalcite.core.language import worded

Record = dict[str, Any]

_Read = TypeVar("_Read")

_BLOCK = 2**20


class UnreadableError(InputError):
    """The file is damaged, or was replaced after it had been verified."""


@dataclass(frozen=True)
class SortedLines:
    """The file is opened anew for each question, so that threads may share it and a run may replace it."""

    source: Path | bytes
    header: bytes = b""
    """The line before the records. A file that no longer begins with it is another file."""

    @classmethod
    def of(cls, records: Iterable[Any]) -> Self:
        return cls(b"".join(canonical(record) + b"\n" for record in records))

    def headed(self) -> Self:
        with self._opened() as file:
            return type(self)(self.source, file.readline())

    def hash(self, algorithm: str) -> str:
        hasher = hashlib.new(algorithm, usedforsecurity=False)
        with self._opened() as file:
            hasher.update(self.header)
            while block := file.read(_BLOCK):
                hasher.update(block)
        return hasher.hexdigest()

    def line_hashes(self) -> set[str]:
        """The short hash of each line, as a row has it of its case."""
        with self._opened() as file:
            return {short(hashlib.sha256(line.rstrip()).hexdigest()) for line in file}

    def that_may_hold(self, text: str) -> Iterator[Record]:
        """All records with this text in any letter case, and few others. Only those are parsed."""
        # Lowering bytes reaches only ASCII, so the stretch to look for has no other letter with a case.
        stretches = "".join(each if each.isascii() or each == each.upper() else "\0" for each in text).split(
            "\0"
        )
        sought = canonical(max(stretches, key=len))[1:-1]
        with self._opened() as file:
            yield from (json.loads(line) for line in file if sought in line.lower())

    def find(self, wanted: Any, key: Callable[[Record], Any], read: Callable[[Record], _Read]) -> list[_Read]:
        """What `read` makes of the records that have this key, by which the file is sorted."""
        with self._opened() as file:
            start, end = file.tell(), file.seek(0, io.SEEK_END)

            def seek_line(offset: int) -> None:
                """To the first line that begins at the offset or after it."""
                file.seek(max(offset - 1, 0))
                if offset:
                    file.readline()

            @cache  # Many offsets lead to the line after a long one.
            def is_reached_at(_line_start: int) -> bool:
                return not (line := file.readline()) or bool(key(json.loads(line)) >= wanted)

            def is_reached(offset: int) -> bool:
                seek_line(offset)
                return is_reached_at(file.tell())

            seek_line(bisect_left(range(end), True, start, key=is_reached))
            return list(map(read, takewhile(lambda record: key(record) == wanted, map(json.loads, file))))

    def with_id(self, id_: str) -> Record | None:
        return next(iter(self.find(id_, itemgetter("id"), dict)), None)

    @contextmanager
    def _opened(self) -> Iterator[io.BufferedIOBase]:
        source = self.source
        try:
            with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
                if file.read(len(self.header)) != self.header:
                    raise ValueError("another header")
                yield file
        except (OSError, ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            message = worded(
                "this is damaged, or was just replaced. Try again, or restore it with `dvc checkout`.",
                "此文件已损坏，或刚被替换。请重试，或用 `dvc checkout` 恢复。",
            )
            raise UnreadableError(
                message, None if isinstance(source, bytes) else files.shown(source)
            ) from error
