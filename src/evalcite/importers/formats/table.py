"""A table of scores with a row per case: CSV, a workbook or JSON Lines."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from evalcite.core import usage
from evalcite.core.errors import InputError
from evalcite.core.language import Phrase, worded
from evalcite.core.names import suggestion
from evalcite.files.tables import header_key
from evalcite.importers.batch import Batch, Measure
from evalcite.importers.formats import ragas
from evalcite.importers.formats.aggregate_values import is_numeric
from evalcite.importers.formats.table_batches import batches, score_columns
from evalcite.importers.formats.table_corpus import FORMULA, POSITIVE, TOKENIZE, Corpus
from evalcite.importers.formats.table_paths import CASE, FIELD, SCORE, Paths
from evalcite.importers.formats.table_rows import (
    FIELDS,
    Record,
    ScoreRow,
    TableLayout,
    lines_of,
    read_records,
)
from evalcite.importers.source import Option, Source

log = logging.getLogger(__name__)

UNJUDGED = Option(
    "unjudged",
    list[str],
    "METRIC",
    Phrase(
        "its empty cells are the grader's failures, not errors.",
        "该指标的空单元格表示评判失败，而不是系统出错。",
    ),
)
OPTIONS = (CASE, SCORE, FIELD, UNJUDGED, FORMULA, TOKENIZE, POSITIVE)

_AGGREGATES = Phrase("If it holds only aggregates, give --summary", "如果其中只有汇总值，请给出 --summary")
_WANTED = Phrase(
    f"a column `case` and a column for each metric, or name yours with --case and --score. {_AGGREGATES.en}",
    f"`case` 列和每个指标各一列；也可以用 --case 和 --score 指定你自己的列。{_AGGREGATES.zh}",
)


def read(source: Source) -> list[Batch]:
    paths = Paths.of(source)
    records = read_records(
        source.read(), source.name, lambda cells: _is_header(cells, paths), worded(*_WANTED)
    )
    return batches_of(records, source)


def batches_of(records: Sequence[Record], source: Source) -> list[Batch]:
    """The records may come from a file or from memory. `source` gives only their name and the options."""
    if not records:
        return []
    paths, graded = Paths.of(source), source.option(UNJUDGED) or ()
    corpus = Corpus.of(source, records, paths.scores)
    if not (paths.scores or corpus.names) and ragas.wrote(records[0][1]):
        log.warning(
            worded(
                "%s has Ragas's columns, and is read as `import ragas` reads it.",
                "%s 具有 Ragas 的列，因此按 `import ragas` 的方式读取。",
            ),
            source.name,
        )
        return [replace(each, corrected=("dataset", "scoring")) for each in ragas.batches_of(records, source)]
    layout = TableLayout(
        [*source.metrics, *paths.scores, *corpus.statistics],
        corpus.fields,
        has_repeats="case" in paths.fields,
        graded=graded,
    )
    records = paths.followed(records, layout, source.name)
    corpus.check_columns(records)
    lines = lines_of(records, layout)
    if not any(line.fields.get("case") for line in lines):
        message = worded(
            "its rows have no `case`. Name your own fields, as in `--case id --score pass=result.ok`.",
            "它的行中没有 `case`。请指定你自己的字段，如 `--case id --score pass=result.ok`。",
        )
        raise InputError(f"{message} {worded(*_AGGREGATES)}.", lines[0].place)
    has_scores = source.metrics or not corpus.formulas
    columns = score_columns(lines, source, graded.__contains__) if has_scores and not paths.scores else []
    metrics = paths.scores or {name: name for name in columns}
    if unknown := next((name for name in graded if name not in metrics), None):
        raise InputError(
            worded(
                f"there is no metric `{unknown}`. {suggestion(unknown, metrics)}",
                f"没有指标 `{unknown}`。{suggestion(unknown, metrics)}",
            ),
            source.name,
        )
    measures = {name: _measure(name, path, name in graded) for name, path in metrics.items()}
    amounts = [name for name in measures if _is_amount(name, lines, source)]
    measures |= {name: replace(measures[name], scale=usage.AMOUNT) for name in amounts}
    found = batches(lines, measures, source, layout, corpus)
    return [replace(each, corrected=("scoring",)) for each in found] if amounts else found


def _is_amount(name: str, lines: Sequence[ScoreRow], source: Source) -> bool:
    """Whether a column such as `cost` holds numbers, and not verdicts on them. A declared range stands."""
    is_named = bool(usage.amount_named(name)) and not source.ranges.get(name)
    return is_named and any(is_numeric(line.cells.get(name)) for line in lines)


def _measure(name: str, path: str, is_graded: bool) -> Measure:
    stated = {"field": path != name and path, "empty": is_graded and "unjudged"}
    return Measure({"from": "csv"} | {key: value for key, value in stated.items() if value})


def _is_header(cells: list[str], paths: Paths) -> bool:
    has_case = not {"case", "id"}.isdisjoint(FIELDS.get(header_key(cell), "") for cell in cells)
    return sum(map(bool, cells)) > 1 and (has_case or paths.starts_in(cells) or ragas.wrote(cells))
