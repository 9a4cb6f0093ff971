"""The metrics of an import that are in no column, and are worked out from those that are."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from evalcite.core import pass_k, usage
from evalcite.core.errors import InputError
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
                f"`{name}` is worked out from `{lacking}`, which is not among {listing(batch.metrics)}. "
                f"In a table, name its column with --score {lacking}=FIELD.",
                source.name,
            )
    return {name: Measure({_FROM: batch.metrics[PASS].definition}) for name in wanted if pass_k.tries(name)}


def metered(run: Run, named: Sequence[str]) -> Run:
    """With `latency_p95` and `cost_per_success` where its columns give them, or where --metric names them."""
    run = usage.reporting(run, named or usage.SOURCES)
    for name in named:
        if name in usage.SOURCES and name not in run.record.metrics:
            sources = " and ".join(f"`{each}`" for each in needs(name))
            raise InputError(
                f"`{name}` cannot be worked out from {sources} as declared. Leave out their --range."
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
            fault = f"case {case}: `{most}` needs a `{PASS}` of 0 or 1, not {partly[0]:g}."
            raise InputError(f"{fault} Give each repeat's verdict.")
        if len(own) < pass_k.tries(most) and not all(row.error for row in own):
            within = f" in replicate {own[0].replicate}" if own[0].replicate else ""
            raise InputError(
                f"`{most}` needs {pass_k.tries(most)} repeats of every case, and case {case} has "
                f"{len(own)}{within}. Ask for a smaller K, or add its rows, numbered in a column `repeat`."
            )
    return pass_k.scored(rows, metrics)
