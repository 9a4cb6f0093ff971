"""Whether older responses may stand beside new ones. Only new calls show who answers now."""

from collections.abc import Iterable, Mapping
from typing import Any

from evalcite.execution.responses import Attempt, Key

Attempts = Mapping[Key, Attempt]


def served(attempts: Iterable[Attempt]) -> set[str]:
    """The models that these name. A response that names none gives an empty name."""
    return {attempt.response.model for attempt in attempts if attempt.response}


def unconfirmed(older: Attempts, models_now: set[str]) -> dict[str, Key]:
    """For each model that served older attempts and no new one, the first call that it served.

    A system may choose its model by the case, so only that call can show whether the model is gone.
    """
    first: dict[str, Key] = {}
    for key in sorted(older):
        if response := older[key].response:
            first.setdefault(response.model, key)
    if len(first) > 1:  # Some replies, such as a guard's refusals, come from no model.
        first.pop("", None)
    return {model: key for model, key in first.items() if model not in models_now} if models_now else {}


def not_served_by(older: Attempts, models_now: set[str]) -> list[Key]:
    """The attempts that are not known to be theirs. An error names no model."""
    return [key for key, each in older.items() if not (served([each]) - {""}) & models_now]


def moved_versions(then: Mapping[str, Any], now: Mapping[str, Any]) -> list[str]:
    """Of two runs' environments, as `numpy 1.26.4 → 2.0.0`. Python's patch releases do not count."""
    old, new = _versions(then), _versions(now)
    return [f"{name} {was} → {new[name]}" for name, was in old.items() if new.get(name, was) != was]


def joined_environment(then: Mapping[str, Any], now: Mapping[str, Any]) -> dict[str, Any]:
    """A few calls may import fewer packages than all did."""
    packages = dict(sorted({**then.get("packages", {}), **now.get("packages", {})}.items()))
    return {**then, **now, **({"packages": packages} if packages else {})}


def _versions(environment: Mapping[str, Any]) -> dict[str, str]:
    python = {"Python": environment["python"].rpartition(".")[0]} if "python" in environment else {}
    return python | dict(environment.get("packages", {}))
