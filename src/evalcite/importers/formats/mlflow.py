"""MLflow: the eval_results_table.json of `mlflow.evaluate`, or a saved `result_df` of `genai.evaluate`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.language import Phrase, worded
from evalcite.core.scale import Scale
from evalcite.files.tables import header_key
from evalcite.importers.batch import UNNAMED_JUDGE, Batch, Measure
from evalcite.importers.formats.table_batches import batches, score_columns
from evalcite.importers.formats.table_paths import CASE, FIELD, Paths
from evalcite.importers.formats.table_rows import (
    FIELDS,
    Record,
    ScoreRow,
    TableLayout,
    as_list,
    lines_of,
    read_records,
    spelt,
)
from evalcite.importers.source import Source

OPTIONS = (CASE, FIELD)

_FIELDS = FIELDS | spelt(
    input="inputs questions request",
    expected="ground_truth targets expected_response/value expected_facts/value "
    "expected_retrieved_context/value",
    output="outputs predictions",
    contexts="context retrieved_context source_documents",
)
_SCORE = re.compile(r"(?P<name>.+?)(/(?P<version>v\d+))?/(score|value)")
_EXPLANATION = ("/justification", "/rationale")
_RATED = ("answer_similarity", "answer_correctness", "answer_relevance", "faithfulness", "relevance")
_USAGE = {"latency": Scale(None, "lower", "s"), "token_count": Scale(None)}
_SCALES = _USAGE | {
    "toxicity/v1/score": Scale(better="lower"),
    "flesch_kincaid_grade_level/v1/score": Scale(None, "lower"),
    "ari_grade_level/v1/score": Scale(None, "lower"),
    **{f"{name}/v1/score": Scale((1.0, 5.0)) for name in _RATED},
}
_WANTED = Phrase(
    "a column such as `exact_match/v1/score` or `correctness/value`",
    "`exact_match/v1/score` 或 `correctness/value` 这样的列",
)


def read(source: Source) -> list[Batch]:
    if not (records := read_records(source.read(), source.name, _is_header, worded(*_WANTED))):
        return []
    header = list(dict.fromkeys(column for _, row in records for column in row))
    if not _is_header(header):
        raise InputError(
            worded(
                f"this is not MLflow's table of results, which has {_WANTED.en}.",
                f"这不是 MLflow 的结果表，该表应有 {_WANTED.zh}。",
            ),
            source.name,
        )
    expectations, judges = _assessments(records)
    explained = {column.rpartition("/")[0] for column in header if column.endswith(_EXPLANATION)}
    fields = _FIELDS | {header_key(column): "expected" for column in expectations}
    columns = _metrics([name for name in header if header_key(name) not in fields], explained)
    layout = TableLayout(list(columns), fields, has_repeats=True, needs_no_id=True, graded=columns)
    lines = lines_of(_renamed(Paths.of(source).followed(records, layout, source.name), columns), layout)
    scores = [line._replace(cells={name: line.cells.get(name) for name in columns}) for line in lines]
    metrics = score_columns(scores, source, known=lambda name: name not in _USAGE and _is_blank(name, scores))
    found = batches(lines, {name: _measure(columns[name], judges) for name in metrics}, source, layout)
    # Only `assessments` can show that no model graded a `/value`.
    may_be_judged = explained or any(columns[name].endswith("/value") for name in metrics)
    unnamed = UNNAMED_JUDGE if may_be_judged and not judges else {}
    return [replace(batch, conditions={**batch.conditions, **unnamed}) for batch in found]


def _assessments(records: Sequence[Record]) -> tuple[set[str], dict[str, set[str]]]:
    """The columns that hold expectations, though they are named as scores are, and each score's judges."""
    expectations: set[str] = set()
    judges: dict[str, set[str]] = {}
    for assessment in (each for _, row in records for each in as_list(row.get("assessments"))):
        match assessment:
            case {"assessment_name": name, "expectation": dict()}:
                expectations.add(f"{name}/value")
            case {"assessment_name": name, "source": {"source_type": kind, "source_id": model}}:
                has_failed = isinstance(own := assessment.get("feedback"), dict) and own.get("error")
                named = [str(model)] if kind == "LLM_JUDGE" and not has_failed else []
                judges.setdefault(f"{name}/value", set()).update(named)
    return expectations, judges


def _is_header(cells: list[str]) -> bool:
    return len(cells) > 1 and any(map(_SCORE.fullmatch, cells))


def _is_blank(name: str, lines: Sequence[ScoreRow]) -> bool:
    return all(line.cells[name] in (None, "") for line in lines)


def _metrics(header: list[str], judged: set[str]) -> dict[str, str]:
    """Each metric's column. The first is the headline, so a judge's comes before a reading grade."""
    scores = [found for column in header if (found := _SCORE.fullmatch(column))]
    scores.sort(key=lambda found: (found[0].rpartition("/")[0] not in judged, not _scale(found[0]).range))
    short = [found["name"] for found in scores]
    named = {found["name"] if short.count(found["name"]) == 1 else found[0]: found[0] for found in scores}
    return named | {name: name for name in _USAGE if name in header and name not in named}


def _renamed(records: Sequence[Record], columns: dict[str, str]) -> list[Record]:
    """The records with each metric under its name, and a trace that ended in an error marked so."""
    renamed = []
    for place, row in records:
        rest: dict[str, Any] = {key: row[key] for key in sorted(row) if key not in columns.values()}
        failed = {"error": "error"} if "trace_id" in row and str(row.get("state")).endswith("ERROR") else {}
        renamed.append((place, rest | failed | {name: row.get(column) for name, column in columns.items()}))
    return renamed


def _measure(column: str, judges: Mapping[str, set[str]]) -> Measure:
    judge = {"judge": sorted(judges[column])} if judges.get(column) else {}
    return Measure({"from": "mlflow", "column": column, **judge}, _scale(column))


def _scale(column: str) -> Scale:
    return _SCALES.get(column, Scale())
