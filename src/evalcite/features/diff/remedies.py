"""Find the ways forward from a refusal. One is offered only if nothing is known to stand in its way."""

from collections.abc import Iterator, Sequence
from typing import Literal

from evalcite.core.rule import DATASET, is_lifted_by_sharing, obstacles, to_vary
from evalcite.core.run import Record
from evalcite.features.diff.align.alignment import prepare
from evalcite.features.diff.remedy import Remedy, SideResult, UnalignedError
from evalcite.runs.publications import publications
from evalcite.runs.sides import Side

_DEAD_ENDS = ("imported", "lost", "remote")
"""Aligning measures every case, and so is offered first, unless it can only be done by hand."""


def remedies(
    base: SideResult | None, head: SideResult | None, vary: Sequence[str], failure: Remedy | None
) -> list[Remedy]:
    """`failure` is why aligning failed, if it was tried."""
    if repairs := [*_repairs(base, "base"), *_repairs(head, "head")]:
        return repairs
    if not base or not head or not base.result.run or not head.result.run:
        return [Remedy("alone")]
    before, after = base.result.run.record, head.result.run.record
    first, found = _reimport(before, after, vary), []
    fields, are_usable = to_vary(before, after), base.result.is_usable and head.result.is_usable
    if are_usable:
        if not obstacles(before, after, fields):
            return [*first, Remedy("vary", vary=fields)]
    elif not obstacles(before, after, vary):
        found.append(Remedy("ids", vary=vary))
    tried = failure if failure and failure.way != "experiment" else None
    aligning = tried or _aligning(base, head, vary)
    if DATASET in obstacles(before, after) and is_lifted_by_sharing(
        base.with_world(), head.with_world(), fields
    ):
        found.append(Remedy("shared" if are_usable else "shared_ids", vary=fields))
        if aligning.way in _DEAD_ENDS:
            return [*first, *found, aligning]
    return [*first, aligning, *found]


def _repairs(found: SideResult | None, which: Literal["base", "head"]) -> Iterator[Remedy]:
    if not found or found.result.is_usable:
        return
    side, result = found
    if side.tree and not side.tree.commit:
        if result.exists:
            yield Remedy("behind", side=which)
    elif result.state == "altered":
        commit = _last_sound(side, result.track)
        yield Remedy("sound", commit[:10], side=which) if commit else Remedy("unsound", side=which)


def _reimport(base: Record, head: Record, vary: Sequence[str]) -> list[Remedy]:
    """The two may differ only in how they were read, if a correction has come between their imports."""
    older, newer = sorted((base, head), key=lambda record: record.importer)
    if older.importer == newer.importer or older.origin.get("format") != newer.origin.get("format"):
        return []
    fields = [name for name in obstacles(base, head, vary) if name in newer.origin.get("corrected", ())]
    side: Literal["base", "head"] = "base" if older is base else "head"
    return [Remedy("reimport", older.origin["source"], fields, side)] if fields else []


def _last_sound(side: Side, track: str) -> str | None:
    if not (side.workspace and side.tree and side.tree.commit):
        return None
    found = publications(side.workspace.require_git(), side.tree, track, None).get(track, ())
    return next((each.commit.id for each in found if each.commit and each.record), None)


def _aligning(base: SideResult, head: SideResult, vary: Sequence[str]) -> Remedy:
    try:
        prepare(base, head, vary)
    except UnalignedError as error:
        if error.remedy.way == "experiment":
            return _aligning(base, head, ())
        return Remedy(error.remedy.way, error.remedy.detail, vary, error.remedy.side)
    return Remedy("align", vary=vary)
