"""A claim's conditions beside our recipe: dataset, then sampling, then retries and timeout, then the rest."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from evalcite.core.fields import internal
from evalcite.core.identity import canonical, short
from evalcite.core.recipe import NONE
from evalcite.core.run import Record
from evalcite.features.claims.terms import SAMPLING

# English: a value in JSON.
Status = Literal["same", "different", "not stated", "unknown"]


@dataclass(frozen=True)
class Condition:
    condition: str
    theirs: Any
    ours: Any
    status: Status
    """`unknown` is for a condition of theirs that our recipe has nothing to hold against."""
    setup: Mapping[str, Any] | None = internal(default=None)
    """The setup fields that would put our track under their condition, where there are any."""

    @property
    def can_be_tried(self) -> bool:
        return self.status == "different" and bool(self.setup)


def compare_conditions(settings: Mapping[str, Any], record: Record) -> list[Condition]:
    recipe, stated = record.recipe, dict(settings)
    conditions = [
        _dataset(stated.pop("dataset", None), record),
        _sampling(
            _pop_section(stated, "sampling", (*SAMPLING, *recipe.sampling)),
            stated.pop("sampling", None),
            record,
        ),
        _field("retries", stated.pop("retries", None), recipe.retries),
        _field("timeout", stated.pop("timeout", None), recipe.timeout or NONE),
    ]
    if params := _pop_section(stated, "params", tuple(recipe.params)):
        conditions.append(_section("params", params, recipe.params))
    conditions += _others(stated, record)
    return list(map(_as_far_as_known, conditions)) if record.is_imported else conditions


def _as_far_as_known(found: Condition) -> Condition:
    """An import has no retries or timeout, and only those settings that its tool wrote down."""
    if found.condition in ("retries", "timeout"):
        # English: a value in JSON.
        status: Status = "not stated" if found.theirs is None else "unknown"
        return Condition(found.condition, found.theirs, None, status)
    if found.status == "different" and isinstance(found.theirs, dict):
        known = {key: value for key, value in found.theirs.items() if key in found.ours}
        if canonical({**found.ours, **known}) == canonical(found.ours):
            return Condition(found.condition, found.theirs, found.ours, "unknown")
    return found


def _dataset(theirs: str | None, record: Record) -> Condition:
    """A suite's label ends in its version. An import's does not: `mmlu-pro` is no version of `mmlu`."""
    label, hashed = record.labels.dataset, short(record.recipe.dataset)
    suite = label if record.is_imported else label.rpartition("-")[0]
    names = {name.casefold() for name in (label, suite, f"{label}+{hashed}", hashed)}
    return Condition("dataset", theirs, label, _status(theirs, str(theirs).casefold() in names))


def _sampling(theirs: dict[str, Any], described: Any, record: Record) -> Condition:
    if described == "greedy":
        theirs = {"temperature": 0} | theirs
    elif described is not None and not theirs:
        return Condition("sampling", described, dict(record.recipe.sampling), "unknown")
    return _section("sampling", theirs, record.recipe.sampling)


def _section(name: str, theirs: Mapping[str, Any], ours: Mapping[str, Any]) -> Condition:
    """Only the keys that they state are compared."""
    merged = {**ours, **theirs}
    status = _status(theirs or None, canonical(merged) == canonical(dict(ours)))
    return Condition(name, dict(theirs) or None, dict(ours), status, {name: merged})


def _field(name: str, theirs: Any, ours: Any) -> Condition:
    setting = None if name == "timeout" and theirs == NONE else theirs
    return Condition(name, theirs, ours, _status(theirs, theirs == ours), {name: setting})


def _others(stated: Mapping[str, Any], record: Record) -> Iterator[Condition]:
    """Their model and prompt are only names here, so our track cannot be run with them."""
    labels = {"model": record.recipe.model, "prompt": record.labels.prompt}
    for key, theirs in stated.items():
        if key in ("repeats", "seed"):
            yield _field(key, theirs, getattr(record.recipe, key))
        elif key in labels:
            yield Condition(
                key, theirs, labels[key], _status(theirs, theirs.casefold() == labels[key].casefold())
            )
        else:
            yield Condition(key, theirs, None, "unknown")


def _pop_section(stated: dict[str, Any], name: str, bare: tuple[str, ...]) -> dict[str, Any]:
    keys = [key for key in stated if key in bare or key.startswith(f"{name}.")]
    return {key.removeprefix(f"{name}."): stated.pop(key) for key in keys}


def _status(theirs: Any, same: bool) -> Status:
    # English: a value in JSON.
    return "not stated" if theirs is None else "same" if same else "different"
