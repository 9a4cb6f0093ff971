"""The attempts of an unfinished run, written as they arrive so that none is paid for twice.

It is named after the calls that it answers, so a run of other code or setup neither uses nor removes it.
A run with the same basis may `take_over` what it holds.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import msgspec

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.execution.basis import Basis
from evalcite.execution.plan import Plan
from evalcite.execution.responses import FORMAT, Attempt, Key, Responses
from evalcite.files import jsonio
from evalcite.files.appending import LineFile
from evalcite.processes.watch.watching import Event

_FORGET_ERRORS = jsonio.line({"forget": "errors"})
_HEADER = b'{"format"'
_FINISHED = ".finished"


class Journal:
    """A run's `header` line, then attempts as in responses.jsonl. Lines that cannot be read are skipped."""

    def __init__(self, folder: Path, plan: Plan) -> None:
        self.path, self._plan = folder / f"{plan.calls[:16]}.jsonl", plan
        self._file, self._finished = LineFile(self.path), LineFile(self.path.with_suffix(_FINISHED))
        self._unwritten = b""
        self.is_forced = False
        """Set it before `begin`, and whoever resumes the run will know to reuse nothing."""

    def exists(self) -> bool:
        return self._file.exists()

    def read(self) -> Responses | None:
        return self._read(self._file)

    def was_forced(self) -> bool:
        return any(header.get("forced") for header in _headers(self._file))

    def is_of_first_release(self) -> bool:
        """Such a journal has no basis, and does not say whether its run was forced."""
        return any("basis" not in header for header in _headers(self._file))

    def begin(self, time: str, basis: Basis) -> None:
        """The header waits for the first attempt, so that a run that got nowhere leaves nothing."""
        header = {"format": FORMAT, "calls": self._plan.calls, "time": time, "basis": asdict(basis)}
        self._unwritten = jsonio.line(header | ({"forced": True} if self.is_forced else {}))

    def take_over(self, other: "Journal", attempts: Mapping[Key, Attempt]) -> None:
        """Once begun, go on from these attempts of another plan's journal, which is removed."""
        self.add_events(other.events())
        for key, attempt in attempts.items():
            self.add(key, attempt)
        self.close()
        other.remove()

    def add(self, key: Key, attempt: Attempt) -> None:
        self._file.append(self._unwritten + attempt.encode(key))
        self._unwritten = b""

    def add_events(self, events: Iterable[Event]) -> None:
        """They are written with the next attempt, and before it."""
        self._unwritten += b"".join(jsonio.line({"seen": event}) for event in events)

    def events(self) -> list[Event]:
        """What the system was seen to do for the attempts so far."""
        return list(_events(self._file))

    def forget_errors(self) -> None:
        """Have the calls that failed so far made again."""
        if self.exists():
            with suppress(InputError):  # What stopped the run matters more.
                self._file.append(_FORGET_ERRORS)

    def close(self) -> None:
        self._file.close()

    def remove(self) -> None:
        self.close()
        files.remove(self.path)

    def set_aside(self) -> None:
        """Keep a finished run until DVC has recorded its responses, which it would otherwise delete."""
        if self.exists():
            self._file.move(self._finished.path)

    def recover(self, recorded_time: Callable[[], str | None]) -> None:
        """Take back a run that was set aside, unless it is the one that DVC recorded, begun at that time."""
        if self._finished.exists():
            finished = self._read(self._finished)
            if finished and finished.time != recorded_time() and not self.exists():
                self._finished.move(self.path)
            files.remove(self._finished.path)

    def _read(self, file: LineFile) -> Responses | None:
        header, attempts = dict[str, Any](), dict[Key, Attempt]()
        for line in file.lines():
            if line == _FORGET_ERRORS:
                attempts = {key: attempt for key, attempt in attempts.items() if not attempt.error}
            elif line.startswith(_HEADER):
                if not header and (found := _header(line, file)).get("calls") == self._plan.calls:
                    header = found
            elif header:
                with suppress(ValueError, TypeError, KeyError, InputError):
                    attempts.update([Attempt.decode(line)])  # A call that was made again replaces the first.
        if not (time := header.get("time")):
            return None
        with suppress(ValueError):
            return Responses(
                self._plan, time, {}, attempts, basis=msgspec.convert(header.get("basis"), Basis)
            )
        return Responses(self._plan, time, {}, attempts)


def journal_folder(root: Path, track: str) -> Path:
    return files.work_folder(root, "journals") / track


def journals_on(basis: Basis, folder: Path) -> list[Journal]:
    """A track's unfinished runs on this basis, whatever their plans. The latest is first."""
    headers = [next(_headers(LineFile(path)), {}) for path in folder.glob("*.jsonl")]
    return [
        Journal(folder, Plan("", str(header.get("calls"))))
        for header in sorted(headers, key=lambda header: str(header.get("time")), reverse=True)
        if isinstance(own := header.get("basis"), dict) and own.get("shared") == basis.shared
    ]


def release_finished(folder: Path) -> None:
    """Once responses are being scored, DVC has recorded them."""
    for path in folder.glob(f"*{_FINISHED}"):
        files.remove(path)


def written_so_far(folder: Path) -> set[str]:
    """The files that a track's unfinished runs wrote. They must not keep it from resuming."""
    events = (event for path in folder.glob("*.jsonl") for event in _events(LineFile(path)))
    return {event.name for event in events if event.kind == "write"}


def _headers(file: LineFile) -> Iterator[dict[str, Any]]:
    """Each time that a run is resumed it writes another."""
    return (_header(line, file) for line in file.lines() if line.startswith(_HEADER))


def _header(line: bytes, file: LineFile) -> dict[str, Any]:
    try:
        header: dict[str, Any] = json.loads(line)
    except ValueError:
        return {}
    jsonio.check_format(header, FORMAT, files.shown(file.path))
    return header


def _events(file: LineFile) -> Iterator[Event]:
    for line in file.lines():
        if line.startswith(b'{"seen"'):
            with suppress(ValueError):
                yield msgspec.convert(json.loads(line)["seen"], Event)
