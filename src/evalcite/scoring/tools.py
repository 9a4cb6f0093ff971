"""Hold the calls that an agent made to a case's `tool` or `tools`."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from evalcite.core import failure
from evalcite.core.failure import Failure, excerpt
from evalcite.core.identity import canonical, json_ready

Call = Mapping[str, Any]

_MOST_QUOTED = 3
_ABSENT = "—"


def failures(tools: Mapping[str, Any], made: Sequence[Call]) -> Iterator[Failure]:
    wanted, forbidden = tools.get("calls", ()), tools.get("forbidden", ())
    missing, others = _unpaired(wanted, made)
    for want in missing:
        if nearest := _nearest(want, others):
            others.remove(nearest)
            path, value, found = next(_differences(want["args"], nearest["args"]))
            # English: stored in runs.
            yield Failure(
                failure.WRONG_ARGUMENT, [f"{want['name']} with {path[1:]} = {value}"], excerpt(found)
            )
        else:
            yield Failure(failure.MISSING_CALLS, [written(want)])
    if not missing and tools.get("order") and (early := _out_of_order(wanted, made)):
        yield Failure(failure.WRONG_ORDER, [written(wanted[early])], excerpt(written(wanted[early - 1])))
    if called := [name for name in forbidden if any(call["name"] == name for call in made)]:
        yield Failure(failure.FORBIDDEN_CALLS, called)
    extra = [call for call in others if call["name"] not in (*tools.get("allowed", ()), *forbidden)]
    if tools.get("only") and extra:
        quoted = list(dict.fromkeys(excerpt(written(call)) for call in extra))
        yield Failure(failure.EXTRA_CALLS, quoted[:_MOST_QUOTED] + ["…"] * (len(quoted) > _MOST_QUOTED))


def is_call(call: Call, wanted: Call) -> bool:
    if call["name"] != wanted["name"]:
        return False
    return "args" not in wanted or canonical(call["args"]) == canonical(wanted["args"])


def written(call: Call) -> str:
    return f"{call['name']} {as_json(call['args'])}" if "args" in call else call["name"]


def as_json(value: Any) -> str:
    return json.dumps(json_ready(value), ensure_ascii=False, sort_keys=True)


def _unpaired(wanted: Sequence[Call], made: Sequence[Call]) -> tuple[list[Call], list[Call]]:
    """What is left of each when every wanted call has taken one that was made.

    Those that name their arguments choose first, so that one which takes any cannot rob them.
    """
    missing, left = [], list(made)
    for want in sorted(wanted, key=lambda call: "args" not in call):
        if (at := next((at for at, call in enumerate(left) if is_call(call, want)), None)) is None:
            missing.append(want)
        else:
            del left[at]
    return missing, left


def _nearest(wanted: Call, made: Sequence[Call]) -> Call | None:
    """The call of the same tool whose arguments differ least."""
    alike = (call for call in made if call["name"] == wanted["name"] and isinstance(call["args"], dict))
    return min(alike, key=lambda call: len(list(_differences(wanted["args"], call["args"]))), default=None)


def _differences(wanted: Any, found: Any, path: str = "") -> Iterator[tuple[str, str, str]]:
    """Each path at which they differ, with both values as text."""
    if isinstance(wanted, list) and isinstance(found, list):
        wanted, found = dict(enumerate(wanted)), dict(enumerate(found))
    elif not (isinstance(wanted, dict) and isinstance(found, dict)):
        if canonical(wanted) != canonical(found):
            yield path, as_json(wanted), as_json(found)
        return
    for key in sorted({*wanted, *found}):
        if key in wanted and key in found:
            yield from _differences(wanted[key], found[key], f"{path}.{key}")
        else:
            want, got = (as_json(side[key]) if key in side else _ABSENT for side in (wanted, found))
            yield f"{path}.{key}", want, got


def _out_of_order(wanted: Sequence[Call], made: Sequence[Call]) -> int | None:
    """The index of the first wanted call that was not made after the one before it."""
    rest = iter(made)
    return next((at for at, want in enumerate(wanted) if not any(is_call(call, want) for call in rest)), None)
