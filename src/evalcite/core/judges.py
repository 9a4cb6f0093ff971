"""How a metric's definition says that a judge gave its scores, and which."""

from collections.abc import Mapping
from typing import Any

JUDGING = "judging"
"""In the definition of a metric that evalcite has judged: the judge's `model`, and all that it was told."""
SERVED = "served_judge"
"""Beside it, in a run's recipe only: the models that the judge's service said had answered."""


def judge_of(definition: Mapping[str, Any]) -> str | None:
    """The model that judges a metric of the suite. None for any other metric, an imported one too."""
    return str(definition[JUDGING]["model"]) if JUDGING in definition else None
