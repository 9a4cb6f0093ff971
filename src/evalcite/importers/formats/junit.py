"""JUnit XML, as pytest, Jest, Mocha, Surefire, Playwright, GoogleTest and others write it."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from evalcite.core.errors import InputError, Place
from evalcite.core.language import Phrase, worded
from evalcite.core.names import listing
from evalcite.core.run import PASS
from evalcite.files import shown
from evalcite.files.text import decode, refuse_conflict
from evalcite.importers import names, times
from evalcite.importers.batch import Batch, Item, Measure
from evalcite.importers.formats.junit_cases import (
    JUnitTest,
    Outcome,
    as_counted,
    lists_tries,
    one_each,
    retried_tests,
    without_retries,
)
from evalcite.importers.source import Option, Source

log = logging.getLogger(__name__)

OPTIONS = (
    MERGE_RETRIES := Option(
        "merge_retries",
        bool,
        "",
        Phrase("a test that fails and is listed again is one case.", "失败后再次出现的测试算作同一个用例。"),
    ),
)

_CHILDREN: dict[str, Outcome] = {"failure": "failed", "error": "error", "skipped": "skipped"}
_STATUSES: dict[str, Outcome] = {
    **dict.fromkeys(["fail", "failed", "failure"], "failed"),
    **dict.fromkeys(["notrun", "disabled", "skipped", "suppressed", "ignored", "pending"], "skipped"),
    "error": "error",
}
_ROOTS = ("testsuites", "testsuite")


@dataclass(frozen=True)
class Report:
    checks: Sequence[JUnitTest]
    time: str | None
    reread: bool = False
    """It has fewer cases to score than testcases, for a reason that the first importer did not know."""


def parse(data: bytes, name: str) -> Report:
    """The checks of one file, in its order. There may be none."""
    return _report(_root(data, name), name)


def _report(root: Element, name: str) -> Report:
    if root.tag not in _ROOTS:
        message = worded(
            f"this is not JUnit XML: it starts with <{root.tag}>. Have the runner write <testsuites>.",
            f"这不是 JUnit XML：它以 <{root.tag}> 开头。请让测试工具写出 <testsuites>。",
        )
        raise InputError(message, name)
    checks, reread = [], False
    for suite, listed in _suites(root):
        counted = as_counted(suite, listed, name)
        checks += counted
        reread |= counted != listed
    if not reread and len(checks) >= len(root.findall(".//testcase")):
        _check_totals(root, name)
    started = filter(None, (times.utc(element.get("timestamp")) for element in root.iter()))
    return Report(_numbered(checks), min(started, default=None), reread)


def read(source: Source) -> list[Batch]:
    reports = _reports(source)
    checks = [check for report in reports for check in report.checks]
    listings = Counter(test for report in reports for test in dict.fromkeys(c.test for c in report.checks))
    if source.option(MERGE_RETRIES):
        checks = without_retries(checks)
    elif again := retried_tests(checks):
        message = worded(
            "%s: tests fail and are listed again as new cases: %s. If those are retries, give %s.",
            "%s：有测试失败后又作为新用例再次出现：%s。如果那是重试，请给出 %s。",
        )
        log.warning(message, source.name, listing(again, 3), MERGE_RETRIES.flag)
    elif copied := [test for test, count in listings.items() if count > 1]:
        message = worded(
            "%s: tests are in several reports, each time as a case: %s. Remove any copied report.",
            "%s：有测试出现在多份报告中，每次都计为一个用例：%s。请删去复制出来的报告。",
        )
        log.warning(message, source.name, listing(copied, 3))
    checks = _numbered(checks)
    time = min(filter(None, (report.time for report in reports)), default=None)
    several = len({check.suite for check in checks}) > 1
    items = [
        Item(
            check.id,
            {} if check.outcome == "skipped" else {PASS: float(check.outcome == "passed")},
            stratum=check.suite if several else "",
            error="error" if check.outcome == "error" else "",
            failed="failure" if check.outcome == "failed" else "",  # Messages hold paths and addresses.
        )
        for check in checks
    ]
    retried = sum(check.retried for check in checks)
    conditions = {"passed_on_retry": retried} if retried else {}
    corrected = ["dataset"] if any(report.reread for report in reports) else []
    measures = {PASS: Measure({"from": "junit"})}
    return [Batch(items, measures, time=time, conditions=conditions, corrected=corrected)]


def _reports(source: Source) -> list[Report]:
    """A folder of reports also holds other XML, such as Failsafe's summary."""
    reports, others = [], []
    for path in source.paths(".xml"):
        root = _root(source.read(path), shown(path))
        if root.tag in _ROOTS or path == source.path:
            reports.append(_report(root, shown(path)))
        else:
            others.append(path.name)
    if others:
        log.warning(
            worded(
                "%s: passed over, as they are not JUnit XML: %s.", "%s：以下文件不是 JUnit XML，已跳过：%s。"
            ),
            source.name,
            listing(others),
        )
    return reports


def _root(data: bytes, name: str) -> Element:
    text = decode(data, name)
    refuse_conflict(text, name)
    try:
        root: Element = fromstring(text.lstrip())
    except DefusedXmlException:
        message = worded(
            "the file declares XML entities, which no test runner writes. Remove its DOCTYPE.",
            "该文件声明了 XML 实体，测试工具不会这样写。请删去它的 DOCTYPE。",
        )
        raise InputError(message, name) from None
    except ParseError as error:
        raise InputError(
            worded(
                f"not valid XML: {str(error).partition(':')[0]}. If it was cut short, run the tests again.",
                f"不是有效的 XML：{str(error).partition(':')[0]}。如果文件不完整，请重新运行测试。",
            ),
            Place(name, error.position[0]),
        ) from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def _suites(root: Element) -> Iterator[tuple[Element, list[JUnitTest]]]:
    pending: list[tuple[Element, tuple[str, ...]]] = [(root, ())]
    while pending:
        element, suites = pending.pop()
        if element.tag == "testsuite":
            suites = (*suites, names.clean(element.get("name", "")).replace("\\", "/"))
        own = [_check(case, suites) for case in element.iterfind("testcase")]
        if lists_tries(root, element, own):
            own = one_each(own)
        if element.find("error") is not None or element.find("failure") is not None:
            own.append(replace(_check(element, suites), outcome="error"))  # The suite itself broke.
        yield element, own
        pending += [(child, suites) for child in reversed(element) if child.tag.startswith("testsuite")]


def _check(case: Element, suites: tuple[str, ...]) -> JUnitTest:
    owner, name = (names.clean(case.get(key, "")) for key in ("classname", "name"))
    path = [suite for suite in suites if suite != "pytest" and suite not in owner]
    outcome, message = _outcome(case)
    retried = outcome == "passed" and any(child.tag.startswith("flaky") for child in case)
    id_ = "::".join(filter(None, [*path, owner, name or "unnamed"]))
    return JUnitTest(id_, outcome, message, suites[0] if suites else "", retried, id_)


def _outcome(case: Element) -> tuple[Outcome, str]:
    for tag, outcome in _CHILDREN.items():
        if (child := case.find(tag)) is not None:
            return outcome, names.summary(child.get("message") or child.text or "")
    stated = (_STATUSES.get(case.get(key, "").lower()) for key in ("status", "result"))
    return next(filter(None, stated), "passed"), ""


def _numbered(checks: Sequence[JUnitTest]) -> list[JUnitTest]:
    def mark(id_: str, number: int) -> str:
        owner, colons, rest = id_.partition("::")
        return f"{owner}::#{number}::{rest}" if colons else f"#{number}::{id_}"

    ids = names.distinct((check.id for check in checks), mark)
    return [replace(check, id=id_) for check, id_ in zip(checks, ids, strict=True)]


def _check_totals(root: Element, name: str) -> None:
    """Runners count subtests, hooks and reruns in their own ways, so a wrong total is no refusal."""
    summaries = [root] if "tests" in root.attrib else root.findall("testsuite")
    listed = {
        "tests": len(root.findall(".//testcase")),
        "failures": len(root.findall(".//testcase[failure]")),
        "errors": len(root.findall(".//testcase[error]")),
    }
    for key, found in listed.items():
        totals = [summary.get(key, "") for summary in summaries]
        if totals and all(map(str.isdecimal, totals)) and (stated := sum(map(int, totals))) != found:
            message = worded(
                "%s says %s=%d but lists %d (%+d). The figure counts the tests that it lists.",
                "%s 写着 %s=%d，实际列出 %d 个（%+d）。数字按实际列出的测试计算。",
            )
            log.warning(message, name, key, stated, found, found - stated)
