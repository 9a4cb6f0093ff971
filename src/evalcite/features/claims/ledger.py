"""The ledger: one immutable JSON file per event, so that it only grows and always merges."""

import json
import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import msgspec

from evalcite import files
from evalcite.core.clock import now
from evalcite.core.errors import InputError
from evalcite.core.identity import digest, short
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.features.claims.model import Alert, Claim
from evalcite.files import jsonio
from evalcite.vcs.tree import Tree, WorkTree

log = logging.getLogger(__name__)

FOLDER = "claims"
FORMAT = 2
"""It has the same keys as 1, and marks a reading that 0.1.0 would not find again."""

Kind = Literal["add", "accept", "alert", "clear", "retire"]

_EVENT = re.compile(rf"{FOLDER}/(?P<name>[^/]+)/(?P<step>\d+)-[a-z]+-(?P<hash>[0-9a-f]{{8}})\.json")


@dataclass(frozen=True)
class Ledger:
    claims: dict[str, Claim]
    """By name, without the retired ones."""
    retired: dict[str, Claim]
    damaged: dict[str, str]
    """What is wrong with each claim whose files cannot be trusted."""

    def require(self, name: str) -> Claim:
        if name in self.claims:
            return self.claims[name]
        if name in self.damaged:
            raise InputError(self.damaged[name])
        if name in self.retired:
            raise InputError(
                worded(
                    f"claim `{name}` was retired. Record it again with `evalcite claim add`.",
                    f"声明 `{name}` 已停用。请用 `evalcite claim add` 重新记录。",
                )
            )
        remedy = (
            suggestion(name, self.claims)
            if self.claims
            else worded("Record one with `evalcite claim add`.", "请用 `evalcite claim add` 记录一条。")
        )
        raise InputError(worded(f"there is no claim `{name}`. {remedy}", f"没有声明 `{name}`。{remedy}"))


@dataclass(frozen=True)
class _Event:
    event: Kind
    step: int
    time: str
    claim: Claim | None = None
    alert: Alert | None = None
    against: str = ""
    """The id of the accepted reading that a check compared with."""


class _DamagedError(InputError):
    pass


def current(tree: Tree) -> dict[str, Claim]:
    """The claims in force, by name. A damaged one is left out with a warning."""
    ledger = read(tree)
    for problem in ledger.damaged.values():
        log.warning("%s", problem)
    return ledger.claims


def read(tree: Tree) -> Ledger:
    paths = _event_paths(tree)
    tree.prefetch(path for events in paths.values() for path in events)
    ledger = Ledger({}, {}, {})
    for name, events in paths.items():
        try:
            claim = _replay(name, [_load(tree, path) for path in events])
        except _DamagedError as error:
            ledger.damaged[name] = str(error)
        else:
            (ledger.retired if claim.retired else ledger.claims)[name] = claim
    return ledger


def append(root: Path, kind: Kind, claim: Claim, *, is_later_reading: bool = False) -> None:
    """Record what has just happened to a claim. `claim` holds the new reading or alert, if there is one."""
    paths = _event_paths(WorkTree(root), f"{FOLDER}/{claim.name}").get(claim.name, [])
    step = 1 + max((int(Path(path).name.partition("-")[0]) for path in paths), default=0)
    format_ = FORMAT if is_later_reading else 1
    stored = {"format": format_, "event": kind, "step": step, "time": now(), **_body(kind, claim)}
    name = f"{step:04}-{kind}-{short(digest(stored))}.json"
    files.write(root / FOLDER / claim.name / name, jsonio.pretty(stored))


def _body(kind: Kind, claim: Claim) -> dict[str, Any]:
    if kind in ("add", "accept"):
        terms = msgspec.to_builtins(replace(claim, earlier=()))
        terms = {key: value for key, value in terms.items() if key not in ("earlier", "alert", "retired")}
        return {"id": claim.id, "hash": claim.reading.hash, "claim": terms}
    return {"against": claim.id} | ({"alert": msgspec.to_builtins(claim.alert)} if kind == "alert" else {})


def _event_paths(tree: Tree, folder: str = FOLDER) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for path in tree.files(folder):
        if named := _EVENT.fullmatch(path):
            found.setdefault(named["name"], []).append(path)
    return found


def _load(tree: Tree, path: str) -> _Event:
    try:
        stored = msgspec.convert(json.loads(tree.read(path) or b""), dict[str, Any])
        jsonio.check_format(stored, FORMAT, tree.label(path))
        if path.endswith(f"-{short(digest(stored))}.json"):
            return msgspec.convert(stored, _Event)
    except (ValueError, RecursionError, msgspec.ValidationError):
        pass
    raise _DamagedError(
        worded(
            "this ledger entry is not as evalcite wrote it, so its claim is not used. "
            "Restore the file from git. To change a claim, use `evalcite claim add --replace`.",
            "这条台账记录与 evalcite 写入时不符，因此不使用该声明。请从 git 恢复该文件。"
            "若要修改声明，请使用 `evalcite claim add --replace`。",
        ),
        tree.label(path),
    )


def _replay(name: str, events: Sequence[_Event]) -> Claim:
    """Steps order the events of one branch, whatever the clocks said. Times order those of two."""
    last = max(event.step for event in events)
    if len({event.claim.id for event in events if event.claim and event.step == last}) > 1:
        log.warning(
            worded(
                "claim `%s` was recorded differently on two branches, and the later one holds. "
                "Confirm it with `evalcite claim accept`.",
                "声明 `%s` 在两个分支上的记录不同，以较晚的为准。请用 `evalcite claim accept` 确认。",
            ),
            name,
        )
    claim: Claim | None = None
    for event in sorted(events, key=lambda event: (event.step, event.time)):
        if event.claim:
            earlier = (*claim.earlier, replace(claim, earlier=(), alert=None)) if claim else ()
            claim = replace(event.claim, name=name, earlier=earlier)
        elif claim and event.event == "retire":
            claim = replace(claim, retired=True)
        elif claim and event.against == claim.id:
            claim = replace(claim, alert=event.alert)
    if claim is None:
        raise _DamagedError(
            worded(
                "the entry that added this claim is gone. Restore it from git.",
                "添加该声明的那条记录不见了。请从 git 恢复。",
            ),
            f"{FOLDER}/{name}",
        )
    return claim
