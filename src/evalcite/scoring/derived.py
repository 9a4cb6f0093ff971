"""The metrics that a suite can list and that no reply is scored on, as they are worked out from the rows."""

from collections.abc import Mapping
from typing import Any

from evalcite.core import pass_k, usage
from evalcite.core.judges import JUDGING
from evalcite.core.run import PASS
from evalcite.scoring.metrics.passing import passing
from evalcite.scoring.rules import Rules


def definition(name: str, rules: Rules) -> Mapping[str, Any] | None:
    """None for any other metric."""
    if pass_k.tries(name):
        return passing(rules).definition
    return usage.DEFINITION if name in usage.SCALES else None


def needs(name: str) -> list[str]:
    """The metrics that it is worked out from, which are then reported too."""
    passes = [PASS] if pass_k.tries(name) or name == usage.PER_SUCCESS else []
    return [*passes, usage.SOURCES[name]] if name in usage.SOURCES else passes


def left_to_score(definitions: Mapping[str, Mapping[str, Any]]) -> dict[str, Mapping[str, Any]]:
    """Those that code scores reply by reply. A judged metric is read from recorded verdicts."""
    return {
        name: each
        for name, each in definitions.items()
        if not pass_k.tries(name) and each != usage.DEFINITION and JUDGING not in each
    }
