"""The view of `status`."""

from typing import Any

from evalcite.render.blocks import Block, Cell, Command, Table, Tone
from evalcite.runs.sides import Side
from evalcite.runs.state import Result
from evalcite.store.tree import WORKSPACE
from evalcite.wording import show as words
from evalcite.wording.figures import COMMA

TONES: dict[str, Tone] = {"fresh": "good", "stale": "warn", "altered": "bad"}


def as_json(side: Side) -> dict[str, Any]:
    return {"tracks": {name: result_json(result) for name, result in side.results.items()}}


def result_json(result: Result) -> dict[str, Any]:
    return {
        "run": result.run.id if result.run else None,
        "date": result.run.record.date if result.run else None,
        "state": result.state,
        "changed": list(result.changed),
        "fault": result.fault or None,
        "live": result.live,
    }


def as_blocks(side: Side) -> list[Block]:
    rows = [
        [Cell(name), Cell(words.STATES[result.state](), TONES[result.state]), Cell(reason(result))]
        for name, result in side.results.items()
    ]
    behind = [result for result in side.results.values() if not result.is_in_order]
    return [Table([], rows), *(refresh(behind) if side.name == WORKSPACE else [])]


def reason(result: Result) -> str:
    """Why a result is not fresh, or the id of one that is."""
    if result.state == "altered":
        return result.fault
    if not result.run:
        return words.NOT_RUN()
    if result.state == "fresh":
        return result.run.id
    changed = words.CHANGED(fields=COMMA().join(result.changed))
    return words.LAGS(reason=changed) if result.is_usable else changed


def refresh(results: list[Result]) -> list[Block]:
    names = " ".join(result.track for result in results)
    return [Command(words.TO_REFRESH(), f"evalcite run {names}")] if results else []
