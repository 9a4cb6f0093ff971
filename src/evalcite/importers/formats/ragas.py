"""Ragas: the table of `evaluate(...).to_pandas()`, saved as CSV, a workbook or JSON."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from evalcite.core.language import Phrase, worded
from evalcite.core.scale import Scale
from evalcite.files.tables import header_key
from evalcite.importers.batch import UNNAMED_JUDGE, Batch, Item, Measure
from evalcite.importers.formats.table_batches import batches, score_columns
from evalcite.importers.formats.table_paths import CASE, FIELD, Paths
from evalcite.importers.formats.table_rows import (
    FIELDS,
    Record,
    TableLayout,
    as_list,
    lines_of,
    read_records,
    spelt,
)
from evalcite.importers.source import Source

OPTIONS = (CASE, FIELD)

_FIELDS = FIELDS | spelt(
    input="user_input",
    expected="ground_truth ground_truths reference_contexts reference_context_ids reference_tool_calls "
    "reference_topics rubrics",
    output="answer multi_responses",
    contexts="retrieved_contexts contexts",
    unused="retrieved_context_ids persona_name query_style query_length",
)
_OWN_METRIC = re.compile(
    r"faithfulness|answer_(relevancy|correctness|similarity)|factual_correctness|noise_sensitivity"
    r"|(llm_)?context_(precision|recall|entity_recall|utilization)|semantic_similarity|agent_goal_accuracy"
)
_RUBRIC = re.compile(r"rubrics_score|(domain_specific|instance|instance_specific)_rubrics")
_SINGLE_PRECISION = 1e-6
_WANTED = Phrase(
    "the column `user_input` or `question`, or if it holds averages use `import csv --summary`",
    "`user_input` 或 `question` 列；如果其中是平均值，请改用 `import csv --summary`",
)


def read(source: Source) -> list[Batch]:
    return batches_of(read_records(source.read(), source.name, _is_header, worded(*_WANTED)), source)


def wrote(columns: Collection[str]) -> bool:
    """Whether a table has both Ragas's name for the question and one of its metrics."""
    names = set(map(header_key, columns))
    has_inputs = "user_input" in names or {"question", "contexts"} <= names
    return has_inputs and any(map(_OWN_METRIC.match, names))


def batches_of(records: Sequence[Record], source: Source) -> list[Batch]:
    layout = TableLayout(source.metrics, _FIELDS, has_repeats=True, needs_no_id=True)
    records = [(place, _opening_apart(row)) for place, row in records]
    if not (lines := lines_of(Paths.of(source).followed(records, layout, source.name), layout)):
        return []
    metrics = score_columns(lines, source, known=_OWN_METRIC.match)
    measures = {name: Measure({"from": "ragas"}, _scale(name)) for name in metrics}
    certain = [*source.metrics, *filter(_OWN_METRIC.match, metrics)]
    found = batches(lines, measures, source, layout._replace(metrics=certain, graded=metrics))
    return [
        replace(
            batch, items=list(map(_rounded, batch.items)), conditions={**batch.conditions, **UNNAMED_JUDGE}
        )
        for batch in found
    ]


def _is_header(cells: list[str]) -> bool:
    return sum(map(bool, cells)) > 1 and any(_FIELDS.get(header_key(cell)) == "input" for cell in cells)


def _opening_apart(row: dict[str, Any]) -> dict[str, Any]:
    """A conversation holds the system's own turns, so only its first message is the question."""
    match as_list(row.get("user_input")):
        case [{"content": opening}, *rest]:
            return row | {"user_input": opening, "response": rest}
    return row


def _scale(metric: str) -> Scale:
    if _RUBRIC.match(metric):
        return Scale((1.0, 5.0))
    return Scale(better="lower" if metric.startswith("noise_sensitivity") else "higher")


def _rounded(item: Item) -> Item:
    """The cosine of two equal embeddings may come out just above 1."""
    near = {name for name, score in item.scores.items() if 1 < (score or math.nan) < 1 + _SINGLE_PRECISION}
    return replace(item, scores={**item.scores, **dict.fromkeys(near, 1.0)})
