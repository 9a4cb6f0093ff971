"""Make cases of a JUnit report's testcases, among which runners also list retries and unwritten tests."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal
from xml.etree.ElementTree import Element

from evalcite.core.language import worded
from evalcite.core.names import listing

log = logging.getLogger(__name__)

Outcome = Literal["passed", "failed", "error", "skipped"]

_JEST_SUITE = ["name", "errors", "failures", "skipped", "timestamp", "time", "tests"]
"""jest-junit's attributes in its own order, by which it is known whatever the report is called."""


@dataclass(frozen=True)
class JUnitTest:
    id: str
    """`suite::class::name`, less the parts that add nothing. A repeated name has `#2::` before it."""
    outcome: Outcome
    message: str = ""
    suite: str = ""
    retried: bool = False
    """It passed only when the runner tried it again."""
    test: str = ""
    """The id without its number."""


def lists_tries(root: Element, suite: Element, checks: Sequence[JUnitTest]) -> bool:
    """pytest writes a test again for a failed teardown and for each rerun, but counts it once."""
    is_pytest = suite.get("name") == "pytest" or root.get("name") == "pytest tests"
    miscounted = suite.get("tests") not in (None, str(len(checks)))
    teardown_failed = any(check.message.startswith("failed on teardown") for check in checks)
    return (is_pytest and miscounted) or teardown_failed


def one_each(tries: Sequence[JUnitTest]) -> list[JUnitTest]:
    """A try that failed and was rerun is written as if it had passed, so any failure is the result."""
    found: dict[str, JUnitTest] = {}
    for check in tries:
        if not (earlier := found.get(check.id)):
            found[check.id] = check
        elif earlier.outcome == "passed":
            found[check.id] = replace(check, retried=check.outcome == "passed")
    return list(found.values())


def as_counted(suite: Element, checks: list[JUnitTest], name: str) -> list[JUnitTest]:
    """Where a suite lists more tests than it counts, the rest are earlier tries, or Jest's `test.todo`."""
    total = suite.get("tests", "")
    if not total.isdecimal() or (extra := len(checks) - int(total)) <= 0:
        return checks
    if list(suite.attrib)[: len(_JEST_SUITE)] == _JEST_SUITE:
        return _with_todos(suite, checks, extra, name)
    merged = without_retries(checks)
    return merged if len(merged) == int(total) else checks


def _with_todos(suite: Element, checks: list[JUnitTest], extra: int, name: str) -> list[JUnitTest]:
    """A todo is written as a pass that took no time. So may a real one be, which leaves the figure right."""
    failures = sum(check.outcome in ("failed", "error") for check in checks)
    stated = suite.get("failures", "")
    count = extra - max(0, failures - int(stated)) if stated.isdecimal() else extra
    cases = enumerate(zip(suite.iterfind("testcase"), checks, strict=False))
    instant = [at for at, (case, check) in cases if check.outcome == "passed" and case.get("time") == "0"]
    todos = instant[-count:] if 0 < count <= len(instant) else []
    if todos and todos != instant:
        message = worded(
            "%s: the report does not say which tests of %s are `test.todo`. Taken as skipped: %s.",
            "%s：报告没有说明 %s 的哪些测试是 `test.todo`。以下按跳过处理：%s。",
        )
        log.warning(message, name, checks[0].suite, listing([checks[at].id for at in todos]))
    return [replace(check, outcome="skipped") if at in todos else check for at, check in enumerate(checks)]


def retried_tests(checks: Sequence[JUnitTest]) -> dict[str, list[JUnitTest]]:
    """The tests that are listed again after a failure, and only then, each with its tries."""
    tests: dict[str, list[JUnitTest]] = {}
    for check in checks:
        tests.setdefault(check.test, []).append(check)
    return {
        test: tries
        for test, tries in tests.items()
        if len(tries) > 1
        and tries[-1].outcome != "skipped"
        and all(check.outcome in ("failed", "error") for check in tries[:-1])
    }


def without_retries(checks: Sequence[JUnitTest]) -> list[JUnitTest]:
    retried = retried_tests(checks)
    last = [replace(end, id=test, retried=end.outcome == "passed") for test, (*_, end) in retried.items()]
    return [check for check in checks if check.test not in retried] + last
