"""What the runner needs of any kind of target."""

from collections.abc import Mapping
from typing import Any, Protocol


class CallError(Exception):
    """One call failed. It is counted against the system, and the run goes on."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class Target(Protocol):
    """Any other error than `CallError` stops the run."""

    async def open(self) -> None: ...

    async def call(self, case: Mapping[str, Any], run: Mapping[str, Any]) -> Any:
        """The system's reply, as JSON data."""

    async def environment(self) -> Mapping[str, Any]:
        """The versions that a replay should compare. Asked once, after the last call."""

    async def close(self) -> None: ...
