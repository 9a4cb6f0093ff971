"""A metric's statistics: the numbers of a case from which the figure of any set of cases is worked out.

A row holds them among its scores, each as `NAME of METRIC`, so that they are stored and proved as scores are.
Under the metric's own name it holds the value of that case alone, which says that the metric applies to it.
"""

from collections.abc import Mapping


def column(metric: str, name: str) -> str:
    return f"{name} of {metric}"  # English: stored in runs.


def as_scores(metric: str, alone: float, statistics: Mapping[str, float]) -> dict[str, float]:
    """What a row holds for the metric."""
    return {metric: alone} | {column(metric, name): float(value) for name, value in statistics.items()}
