"""Turn a table's lines into a batch for each model, prompt and seed."""

import logging
import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from evalcite.core.errors import InputError, Problems
from evalcite.core.identity import digest
from evalcite.core.language import worded
from evalcite.core.names import listing
from evalcite.importers import names, tasks
from evalcite.importers.batch import Batch, Item, Measure, Prompt, response
from evalcite.importers.cases import as_repeats, by_replicate, kept_apart
from evalcite.importers.formats.table_checks import check_one_system, check_rows
from evalcite.importers.formats.table_corpus import Corpus
from evalcite.importers.formats.table_rows import CONTENT, SETUP, ScoreRow, TableLayout
from evalcite.importers.scores import Mark, read_score, shows_decimal_comma
from evalcite.importers.source import Source

log = logging.getLogger(__name__)


def batches(
    lines: Sequence[ScoreRow],
    metrics: Mapping[str, Measure],
    source: Source,
    layout: TableLayout,
    corpus: Corpus | None = None,
) -> list[Batch]:
    check_rows(corpus.without_statistics(lines) if corpus and corpus.formulas else lines, source.name)
    setups: dict[tuple[str, ...], dict[str, list[ScoreRow]]] = {}
    for line in lines:
        datasets = setups.setdefault(tuple(line.fields.get(name, "") for name in SETUP), {})
        datasets.setdefault(line.fields.get("dataset", ""), []).append(line)
    return [
        tasks.join(
            {dataset: _batch(rows, metrics, source, layout, corpus) for dataset, rows in datasets.items()}
        )
        for _, datasets in sorted(setups.items())
    ]


def score_columns(
    lines: Sequence[ScoreRow], source: Source, known: Callable[[str], object] = lambda _: False
) -> list[str]:
    """The columns that hold any score, or are `known` to be meant to."""
    columns = list(dict.fromkeys(column for line in lines for column in line.cells))
    if source.metrics:
        return columns
    metrics = [
        column
        for column in columns
        if known(column) or any(_is_score(line.cells.get(column)) for line in lines)
    ]
    if not metrics:
        found = (
            worded(
                f"none of {listing(columns)} holds a number, PASS or FAIL",
                f"{listing(columns)} 中都没有数字、PASS 或 FAIL",
            )
            if columns
            else worded("it has none", "表中没有这样的列")
        )
        computed = worded(
            "For predictions and answers, name a metric to compute, as in --metric bleu.",
            "如果是预测和答案，请指定要计算的指标，如 --metric bleu。",
        )
        raise InputError(
            worded(f"add a column of scores: {found}. {computed}", f"请添加一列得分：{found}。{computed}"),
            source.name,
        )
    if others := [column for column in columns if column not in metrics]:
        message = worded(
            "%s: left out, as they hold no scores: %s. To slice by one, name it `stratum`.",
            "%s：以下列不含得分，未计入：%s。若要按某一列分层，请把它命名为 `stratum`。",
        )
        log.warning(message, source.name, listing(others))
    return metrics


def _is_score(cell: object) -> bool:
    for decimal_comma in (False, True):
        with suppress(InputError):
            score = read_score(cell, decimal_comma=decimal_comma)
            return score == "unjudged" or (isinstance(score, float) and not math.isnan(score))
    return False


def _batch(
    lines: Sequence[ScoreRow],
    metrics: Mapping[str, Measure],
    source: Source,
    layout: TableLayout,
    corpus: Corpus | None,
) -> Batch:
    check_one_system(lines, layout.metrics)
    wanted, problems, items = [metric for metric in metrics if source.wants(metric)], Problems(), []
    comma = any(shows_decimal_comma(line.cells.get(metric)) for line in lines for metric in wanted)
    for line in lines:
        with problems.caught(line.place):
            items.append(_item(line, {metric: _score(line, metric, source, comma) for metric in wanted}))
    problems.raise_any()
    if corpus and corpus.names:
        items, counted = corpus.counted(lines, items, may_skip=bool(wanted))
        metrics = {**metrics, **counted}
    if layout.graded:
        items = _blanks_unjudged(items, layout.graded)
    unexplained = (item for item in items if not item.error and not item.unjudged)
    if blank := [item.case for item in unexplained if set(item.scores.values()) == {None}]:
        log.warning(
            worded("%s: rows without any score count as errors: %s.", "%s：没有任何得分的行计为出错：%s。"),
            source.name,
            listing(blank),
        )
    if voided := [item.case for item in items if item.error and any(item.scores.values())]:
        log.warning(
            worded(
                "%s: rows with an error fail, whatever their scores: %s.",
                "%s：出错的行无论得分如何都计为未通过：%s。",
            ),
            source.name,
            listing(voided),
        )
    shared = lines[0].fields
    settle = as_repeats if layout.has_repeats and "repeat" not in shared else kept_apart
    return Batch(
        by_replicate(items, lambda own: settle(own, source.name)),
        metrics,
        model=shared.get("model"),
        prompt=_prompt(shared["prompt"]) if "prompt" in shared else None,
        dataset=shared.get("dataset"),
        seed=shared.get("seed"),
    )


def _blanks_unjudged(items: Sequence[Item], graded: Collection[str]) -> list[Item]:
    """A blank stays the system's failure if the table holds replies, and that row has none."""
    answered = [bool(item.response and item.response.text.strip()) for item in items]
    has_replies, found = any(answered), []
    for item, has_reply in zip(items, answered, strict=True):
        blank = [name for name, score in item.scores.items() if score is None or math.isnan(score)]
        unjudged = {*item.unjudged, *(name for name in blank if name in graded)}
        found.append(replace(item, unjudged=unjudged) if has_reply or not has_replies else item)
    return found


def _prompt(cell: str) -> Prompt:
    """One word is a prompt's name, and more are its text."""
    is_name = len(cell) <= 40 and len(cell.split()) == 1
    return Prompt(names.summary(cell, 40), "" if is_name else digest(cell))


def _item(line: ScoreRow, cells: Mapping[str, float | Mark | None]) -> Item:
    fields = line.fields
    if not (repeat := re.fullmatch(r"([0-9]{1,9})([.,]0+)?", fields.get("repeat") or "0")):
        raise InputError(
            worded(
                f"`repeat` must be a whole number, not `{fields['repeat']}`.",
                f"`repeat` 必须是整数，而不是 `{fields['repeat']}`。",
            )
        )
    error = "error" if "error" in cells.values() or _says_error(fields.get("error", "")) else ""
    is_skipped = "skipped" in cells.values() and set(cells.values()) <= {"skipped", None}
    scores = {
        metric: None if isinstance(cell, str) else cell
        for metric, cell in cells.items()
        if not is_skipped and cell != "skipped"
    }
    content = {name: fields[name] for name in CONTENT if fields.get(name)}
    asked = dict(line.texts)
    return Item(
        names.clean(fields["case"]),
        scores,
        int(repeat[1]),
        stratum=fields.get("stratum", ""),
        group=fields.get("group", ""),
        error=error,
        content=digest(content) if content else "",
        place=line.place,
        unjudged=[metric for metric, cell in cells.items() if cell == "unjudged"],
        response=response(asked.pop("output", None), **asked),
        replicate=names.clean(fields.get("replicate", "")),
    )


def _score(line: ScoreRow, metric: str, source: Source, decimal_comma: bool) -> float | Mark | None:
    whole = 100 if source.ranges.get(metric) == (0, 100) else 1
    try:
        return read_score(line.cells.get(metric), decimal_comma=decimal_comma, whole=whole)
    except InputError as error:
        raise InputError(
            worded(
                f"column `{metric}`: {error} Or name the columns of scores with --metric.",
                f"`{metric}` 列：{error}也可以用 --metric 指定得分所在的列。",
            )
        ) from None


def _says_error(cell: str) -> bool:
    with suppress(InputError):
        return read_score(cell) not in (None, 0) and cell.casefold() not in ("ok", "success")
    return cell != "无"
