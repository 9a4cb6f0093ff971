"""The metrics of an import that are in no column, and are worked out from those that are."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from evalcite.core import pass_k, usage
from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.core.names import listing
from evalcite.core.run import PASS, Row, Run
from evalcite.importers.batch import Batch, Measure
from evalcite.importers.source import Source
from evalcite.scoring.derived import needs

_FROM = "from_repeats_of"


def with_named(batches: Sequence[Batch], source: Source) -> tuple[list[Batch], Source]:
    """Add those that --metric names and the file lacks. What they are worked out from is imported too."""
    given = {name for batch in batches for name in batch.metrics}
    wanted = [name for name in source.metrics if needs(name) and name not in given]
    if not wanted or source.summary:
        return list(batches), source
    named = (each for name in source.metrics for each in (*(needs(name) if name in wanted else ()), name))
    added = [
        replace(batch, metrics={**batch.metrics, **_measures(batch, wanted, source)}) for batch in batches
    ]
    scored = (name for name in named if name not in wanted or pass_k.tries(name))
    return added, replace(source, metrics=list(dict.fromkeys(scored)))


def _measures(batch: Batch, wanted: Sequence[str], source: Source) -> dict[str, Measure]:
    for name in wanted:
        if lacking := next((each for each in needs(name) if each not in batch.metrics), None):
            raise InputError(
                worded(
                    f"`{name}` is worked out from `{lacking}`, which is not among {listing(batch.metrics)}. "
                    f"In a table, name its column with --score {lacking}=FIELD.",
                    f"`{name}` 由 `{lacking}` 算出，而后者不在 {listing(batch.metrics)} 之中。"
                    f"如果是表格，请用 --score {lacking}=FIELD 指定它所在的列。",
                ),
                source.name,
            )
    return {name: Measure({_FROM: batch.metrics[PASS].definition}) for name in wanted if pass_k.tries(name)}


def metered(run: Run, named: Sequence[str]) -> Run:
    """With `latency_p95` and `cost_per_success` where its columns give them, or where --metric names them."""
    run = usage.reporting(run, named or usage.SOURCES)
    for name in named:
        if name in usage.SOURCES and name not in run.record.metrics:
            sources = worded(" and ", " 和 ").join(f"`{each}`" for each in needs(name))
            raise InputError(
                worded(
                    f"`{name}` cannot be worked out from {sources} as declared. Leave out their --range.",
                    f"按所声明的范围，无法由 {sources} 算出 `{name}`。请去掉它们的 --range。",
                )
            )
    return run


def from_repeats(metrics: Mapping[str, Measure]) -> list[str]:
    return [name for name, measure in metrics.items() if _FROM in measure.definition]


def scored(rows: Sequence[Row], metrics: Sequence[str]) -> Sequence[Row]:
    """The rows with their scores on the metrics `from_repeats`. A case with too few repeats raises."""
    if not metrics:
        return rows
    most = max(metrics, key=pass_k.tries)
    for (case, _), own in pass_k.verdicts_by_case(rows).items():
        if partly := [row.scores[PASS] for row in own if row.scores.get(PASS) not in (None, 0, 1)]:
            fault = worded(
                f"case {case}: `{most}` needs a `{PASS}` of 0 or 1, not {partly[0]:g}.",
                f"用例 {case}：`{most}` 要求 `{PASS}` 为 0 或 1，而不是 {partly[0]:g}。",
            )
            raise InputError(worded(f"{fault} Give each repeat's verdict.", f"{fault}请给出每次重复的结论。"))
        if len(own) < pass_k.tries(most) and not all(row.error for row in own):
            within = (
                worded(f" in replicate {own[0].replicate}", f"（副本 {own[0].replicate}）")
                if own[0].replicate
                else ""
            )
            raise InputError(
                worded(
                    f"`{most}` needs {pass_k.tries(most)} repeats of every case, and case {case} has "
                    f"{len(own)}{within}. Ask for a smaller K, or add its rows, numbered in a column "
                    "`repeat`.",
                    f"`{most}` 要求每个用例有 {pass_k.tries(most)} 次重复，而用例 {case} 只有 {len(own)} "
                    f"次{within}。请改用更小的 K，或补上它的行，并在 `repeat` 列中编号。",
                )
            )
    return pass_k.scored(rows, metrics)
