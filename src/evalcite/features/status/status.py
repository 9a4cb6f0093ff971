"""The state of each track's result."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.fields import internal, only_if, optional
from evalcite.core.inputs import present
from evalcite.core.language import worded
from evalcite.runs.sides import Side
from evalcite.runs.state import Result, State


@dataclass(frozen=True, kw_only=True)
class TrackState:
    """A `Result` as commands report it."""

    run: str | None
    date: str | None
    state: State
    changed: list[str]
    fault: str | None
    live: bool
    stage: str | None = optional()
    """Only for a plain DVC metrics file: the stage that writes it."""
    declared: bool | None = optional()
    """False for such a file if no stage is known to have written it."""
    unchecked: list[str] | None = optional()
    """Its inputs that could not be held against the lock, if any."""
    skipped: list[str] | None = optional()
    """Its keys that hold no finite number, if any."""
    causes: list[str] = only_if("is_scored")
    inputs: dict[str, Any] | None
    """The hash of each file outside `code` that the run was seen to use.

    A plain DVC metrics file has those of its dependencies, under `code` and `data`.
    """
    unwatched: list[str] = only_if("is_scored")
    result: Result = internal()

    @property
    def is_scored(self) -> bool:
        """Whether the track has scores per case, as all but a plain DVC metrics file do."""
        return self.stage is None


@dataclass(frozen=True)
class Status:
    tracks: dict[str, TrackState]
    side: str = internal()
    results: Sequence[Result] = internal()

    @property
    def is_in_order(self) -> bool:
        return all(result.is_in_order for result in self.results)


def status(side: Side) -> Status:
    if not (results := [*side.results.values(), *side.plain.values()]):
        raise no_results(side.name)
    return Status({result.track: track_state(result) for result in results}, side.name, results)


def no_results(where: str) -> InputError:
    return InputError(
        worded(
            f"there are no tracks in {where}. Start a project with `evalcite init`, "
            "or bring in another tool's results with `evalcite import`.",
            f"{where} 中没有任何轨道。请用 `evalcite init` 新建项目，或用 `evalcite import` "
            "导入其他工具的结果。",
        )
    )


def track_state(result: Result) -> TrackState:
    run = result.run
    return TrackState(
        run=run.id if run else None,
        date=(run.record.date or None) if run else None,
        state=result.state,
        changed=list(result.changed),
        fault=result.fault or None,
        live=result.live,
        stage=result.stage,
        declared=False if result.is_undeclared else None,
        unchecked=list(result.unchecked) or None,
        skipped=list(result.skipped) or None,
        causes=list(result.causes),
        inputs=_inputs(result),
        unwatched=list(result.unwatched),
        result=result,
    )


def _inputs(result: Result) -> dict[str, Any] | None:
    if not result.run:
        return None if result.stage else {}
    if pipeline := result.run.record.pipeline:
        return {"code": pipeline.code, "data": pipeline.data}
    return present(result.run.record.used_files)
