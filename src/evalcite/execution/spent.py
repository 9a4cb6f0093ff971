"""What a run's calls used up: seconds and tokens, retries included."""

import math
from collections.abc import Sequence

from evalcite.core import usage
from evalcite.core.run import REUSED
from evalcite.execution.responses import Attempt
from evalcite.scoring.response import TOKENS

Spent = list[tuple[str, list[Attempt]]]
"""For each row, its case and the attempts that led to its verdict."""


def by_row(spent: Spent) -> dict[str, str]:
    """For `Record.spent`. A row has a count of tokens only if each of its attempts gave one."""
    amounts: dict[str, usage.Amounts] = {
        usage.LATENCY: [sum(attempt.latency for attempt in attempts) for _, attempts in spent]
    }
    for name in TOKENS:
        counted = ((_tokens(attempts, name), len(attempts)) for _, attempts in spent)
        amounts[name] = [sum(counts) if len(counts) == made else None for counts, made in counted]
    return usage.encode(amounts)


def summary(spent: Spent) -> dict[str, dict[str, float]]:
    """For `Record.usage`: what one answer costs."""
    latencies = sorted(sum(attempt.latency for attempt in attempts) for _, attempts in spent)
    cases = len({case for case, _ in spent})
    found = {
        "latency": {"value": _mean(latencies), "n": cases},
        "latency_p95": {"value": round(latencies[math.ceil(0.95 * len(latencies)) - 1], 6), "n": cases},
    }
    for name in TOKENS:
        reported = [(case, sum(counts)) for case, attempts in spent if (counts := _tokens(attempts, name))]
        if totals := [count for _, count in reported]:
            found[name] = {"value": _mean(totals), "n": len(dict(reported)), "total": sum(totals)}
    resends = [sum(attempt.resends for attempt in attempts) for _, attempts in spent]
    if any(resends):
        found["resends"] = {"value": _mean(resends), "n": cases, "total": sum(resends)}
    return found


def reused(spent: Spent) -> dict[str, dict[str, object]]:
    """For `Record.origin`: how many of the attempts earlier runs made, and when. Empty if they made none."""
    times = [attempt.reused for _, attempts in spent for attempt in attempts]
    if not (earlier := sorted(filter(None, times))):
        return {}
    return {
        REUSED: {"responses": len(earlier), "of": len(times), "oldest": earlier[0], "newest": earlier[-1]}
    }


def _tokens(attempts: Sequence[Attempt], name: str) -> list[float]:
    return [reply.usage[name] for attempt in attempts if (reply := attempt.response) and name in reply.usage]


def _mean(values: Sequence[float]) -> float:
    return round(math.fsum(values) / len(values), 6)
