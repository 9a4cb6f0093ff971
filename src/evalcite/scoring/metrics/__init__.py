"""The built-in metrics. A new one is a module with a list `METRICS`, and its name in this table."""

import re
from collections.abc import Mapping, Sequence
from importlib import import_module

from evalcite.core.recipe import CHECKS
from evalcite.scoring.metric import BuiltIn, Metric
from evalcite.scoring.metrics import corpus
from evalcite.scoring.rules import Rules

_MODULES = ("passing", "citation", "answers", "ranking")

BUILT_IN: Sequence[BuiltIn] = [
    metric for module in _MODULES for metric in import_module(f"{__name__}.{module}").METRICS
]


def find(name: str) -> BuiltIn | None:
    """The built-in metric that a name such as `f1` or `recall@5` stands for."""
    cutoff = re.search(r"@([1-9][0-9]{0,8})\Z", name)
    return next((each for each in BUILT_IN if each.written(cutoff[1] if cutoff else "1") == name), None)


def built_in(name: str, rules: Rules) -> Metric | None:
    if not (found := find(name)):
        return None
    return found.build(rules, int(name.partition("@")[2])) if found.has_cutoff else found.build(rules)


def is_ranking(name: str) -> bool:
    return bool((found := find(name)) and found.is_ranking)


def is_custom(definition: Mapping[str, object]) -> bool:
    return "source" in definition


def has_custom(definitions: Mapping[str, Mapping[str, object]]) -> bool:
    return any(is_custom(definition) or CHECKS in definition for definition in definitions.values())


def names_like(name: str) -> list[str]:
    """The built-in names, with the cutoff that a misspelt name seems to ask for."""
    cutoff = re.search(r"[1-9][0-9]*$", name)
    return [*(each.written(cutoff[0] if cutoff else "5") for each in BUILT_IN), *corpus.SCALES]
