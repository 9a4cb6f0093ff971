"""The checks that a change was meant to satisfy, and whether it did."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.features.blame.history import History


@dataclass(frozen=True)
class Request:
    verdict: Literal["done", "not_done", "unproven"]
    checks: Sequence[str]
    unmet: Sequence[str]
    flaky: Sequence[str]
    prove_nothing: Sequence[str]
    """They passed on the base."""


def request_of(patterns: Sequence[str], histories: Mapping[str, History]) -> Request:
    checks = matching(patterns, {name: check.steps[-1].result.stratum for name, check in histories.items()})
    unmet = [check for check in checks if histories[check].status in ("broken", "preexisting")]
    flaky = [check for check in checks if histories[check].status == "flaky"]
    passed_before = [check for check in checks if histories[check].base == "passed"]
    is_proven = not flaky and passed_before != checks
    return Request(
        "not_done" if unmet else "done" if is_proven else "unproven", checks, unmet, flaky, passed_before
    )


def matching(patterns: Sequence[str], strata: Mapping[str, str]) -> list[str]:
    """`strata` has every check as a key. Each pattern must match some."""
    found: set[str] = set()
    for pattern in patterns:
        as_pytest_writes_it = re.sub(r"\.py(?=::|$)", "", pattern).replace("/", ".").replace("::", "*")
        if not (matches := _matches(pattern, strata) or _matches(as_pytest_writes_it, strata)):
            names = sorted({check.rpartition("::")[2] for check in strata})
            raise InputError(
                worded(
                    f"--requested `{pattern}` matches no check. {suggestion(pattern, names)}",
                    f"--requested `{pattern}` 没有匹配任何检查项。{suggestion(pattern, names)}",
                )
            )
        found |= matches
    return sorted(found)


def _matches(pattern: str, strata: Mapping[str, str]) -> set[str]:
    """A whole name wins, so that `c1` does not bring in `c10`. Brackets are text, as in `test_page[home]`."""
    if not pattern:
        return set()
    named = {
        check
        for check, stratum in strata.items()
        if f"::{check}".endswith(f"::{pattern}") or pattern == stratum
    }
    wildcards = re.compile(re.escape(pattern.strip("*")).replace(r"\*", ".*").replace(r"\?", "."))
    return named or set(filter(wildcards.search, strata))
