"""SWE-bench: the harness's run report, or a leaderboard submission's results.json."""

from pathlib import Path

from msgspec import Struct

from evalcite.core.errors import InputError
from evalcite.core.language import Phrase, worded
from evalcite.core.names import listing
from evalcite.core.run import PASS
from evalcite.files import shown
from evalcite.files.text import decode
from evalcite.importers import typed_json
from evalcite.importers.batch import Batch, Headline, Item, Measure, Shortfall
from evalcite.importers.source import Option, Source

OPTIONS = (
    INSTANCES := Option(
        "instances",
        Path,
        "FILE",
        Phrase("the id of every instance, one a line.", "所有实例的 id，每行一个。"),
    ),
)


class Report(Struct):
    total_instances: typed_json.Tally | None = None
    resolved_instances: typed_json.Tally | None = None
    resolved_ids: set[str] | None = None
    unresolved_ids: set[str] = set()
    completed_ids: set[str] = set()
    empty_patch_ids: set[str] = set()
    incomplete_ids: set[str] = set()
    error_ids: set[str] = set()
    # The leaderboard's keys.
    resolved: set[str] | None = None
    generated: set[str] | None = None
    no_generation: set[str] = set()
    no_logs: set[str] = set()
    install_fail: set[str] = set()
    reset_failed: set[str] = set()
    test_errored: set[str] = set()
    test_timeout: set[str] = set()


def read(source: Source) -> list[Batch]:
    report = typed_json.load(
        source.read(), source.name, Report, worded("a SWE-bench report", "SWE-bench 的报告")
    )
    resolved = report.resolved if report.resolved_ids is None else report.resolved_ids
    if resolved is None:
        message = worded(
            "it has neither `resolved_ids` nor `resolved`. Give the report of the whole run.",
            "它既没有 `resolved_ids`，也没有 `resolved`。请给出整次运行的报告。",
        )
        raise InputError(
            worded(f"this is not a SWE-bench report: {message}", f"这不是 SWE-bench 的报告：{message}"),
            source.name,
        )
    errors = _errors(report)
    # `submitted_ids` is of no use: it lists every prediction, in the evaluated set or not.
    ids = resolved.union(errors, report.unresolved_ids, report.completed_ids, report.generated or ())
    ids |= report.empty_patch_ids | report.no_generation
    if listed := source.option(INSTANCES):
        ids = _instances(source, listed, ids)
    elif not (report.total_instances or report.generated or report.unresolved_ids):
        raise InputError(
            worded(
                f"it lists {len(resolved)} resolved instances, but not all that were tried, so there is no "
                "denominator. Give every instance's id, one a line, with --instances FILE.",
                f"它列出了 {len(resolved)} 个已解决的实例，却没有列出所有尝试过的实例，因此没有分母。"
                "请用 --instances FILE 给出所有实例的 id，每行一个。",
            ),
            source.name,
        )
    # English: stored in runs.
    items = [
        Item(
            id_,
            {PASS: float(id_ in resolved)},
            stratum=id_.rpartition("-")[0].replace("__", "/") if "__" in id_ else "",
            error="" if id_ in resolved else errors.get(id_, ""),
            failed="no patch" if id_ in report.empty_patch_ids or id_ in report.no_generation else "",
        )
        for id_ in ids
    ]
    total, count = report.total_instances or len(ids), report.resolved_instances
    headlines = [Headline(PASS, (len(resolved) if count is None else count) / total)] if total else []
    shortfall = (
        Shortfall(
            len(ids),
            total,
            worded("--instances FILE can name the rest", "可用 --instances FILE 指明其余实例"),
        )
        if len(ids) < total
        else None
    )
    return [Batch(items, {PASS: Measure({"from": "swebench"})}, headlines=headlines, shortfall=shortfall)]


def _errors(report: Report) -> dict[str, str]:
    broken = report.error_ids | report.no_logs | report.install_fail | report.reset_failed
    # English: stored in runs.
    return (
        dict.fromkeys(broken | report.test_errored, "error")
        | dict.fromkeys(report.test_timeout, "timeout")
        | dict.fromkeys(report.incomplete_ids, "no prediction")
    )


def _instances(source: Source, path: Path, named: set[str]) -> set[str]:
    ids = set(decode(source.read(path), shown(path)).split())
    if strays := sorted(named - ids):
        message = worded(
            f"the report names instances that are not here: {listing(strays)}.",
            f"报告中有这里没有的实例：{listing(strays)}。",
        )
        raise InputError(
            worded(
                f"{message} List the ids of the right split, one a line.",
                f"{message}请列出正确的数据划分中的 id，每行一个。",
            ),
            shown(path),
        )
    return ids
