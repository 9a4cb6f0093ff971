"""OpenCompass: summary_TIME.csv, which has a row for each task and metric, and a column for each model."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from evalcite.core.aggregators.reported import Reported
from evalcite.core.errors import InputError, Place
from evalcite.core.language import worded
from evalcite.core.names import listing
from evalcite.core.scale import REPORTED
from evalcite.files import shown
from evalcite.files.tables import header_key, read_tables
from evalcite.importers import summary, tasks, times
from evalcite.importers.batch import Batch, Measure, Prompt
from evalcite.importers.formats.opencompass_config import Config, config_of, model_name, task_name
from evalcite.importers.scores import read_score, shows_decimal_comma
from evalcite.importers.settings import fingerprint, kept
from evalcite.importers.source import Source

log = logging.getLogger(__name__)

_COLUMNS = ("dataset", "version", "metric", "mode")
_TIME = re.compile(r"(\d{8})_(\d{6})")
_FIGURE = re.compile(r"\W*\d")
_SAMPLING = ("generation_kwargs", "gen_config", "temperature", "max_out_len", "stop_words")
_TRANSPORT = ("batch_size", "run_cfg", "query_per_second", "retry", "rpm_verbose", "verbose")
_NOT_PARAMS = ("abbr", "summarizer_abbr", "path", "tokenizer_path", *_TRANSPORT)


class SummaryRow(NamedTuple):
    place: Place
    task: str
    version: str
    """OpenCompass's hash of the prompt and of how examples are chosen. A group has `-`."""
    metric: str
    mode: str
    cells: Mapping[str, str]
    """By model."""


def read(source: Source) -> list[Batch]:
    path = _summary_file(source)
    lines: dict[str, list[SummaryRow]] = {}
    for table in read_tables(
        source.read(path),
        shown(path),
        _is_header,
        worded(f"the columns {', '.join(_COLUMNS)}", f"{', '.join(_COLUMNS)} 各列"),
    ):
        for place, record in table.records():
            own = {header_key(column): cell.strip() for column, cell in record.items()}
            cells = {column: cell for column, cell in record.items() if header_key(column) not in _COLUMNS}
            task, version, metric, mode = (own.get(column, "") for column in _COLUMNS)
            if task.strip("-") and not task.startswith("--"):  # `--- Exam ---` is a heading.
                lines.setdefault(task, []).append(SummaryRow(place, task, version, metric, mode, cells))
    # A group of OpenCompass's own may be called `average`, and names its metric.
    totals = [
        task for task, rows in lines.items() if summary.is_total(task) and not rows[0].metric.strip("-")
    ]
    summary.warn_of_sums(shown(path), totals)
    lines = {task: rows for task, rows in lines.items() if task not in totals}
    config, chosen = config_of(path, source), tasks.chosen(lines, source)
    time = times.utc("T".join(written.groups())) if (written := _TIME.search(path.name)) else None
    columns = {
        model: {task: _task(task, model, lines, config) for task in lines if task in chosen}
        for model in _models(lines, path)
    }
    # The prompts are the table's, so a row that is empty for one model does not rename its track.
    asked = {
        task: part
        for parts in columns.values()
        for task, part in parts.items()
        if part.metrics or lines[task][0].metric.strip("-")
    }
    prompted = {task: part for task, part in asked.items() if lines[task][0].mode.strip("-")}
    batches = []
    for model, parts in columns.items():
        summary.warn_of_missing(
            f"{shown(path)}: {model}", [task for task in parts if not parts[task].metrics]
        )
        if scored := {task: part for task, part in parts.items() if part.metrics}:
            batch = replace(summary.join(scored), time=time, prompt=summary.join(prompted or asked).prompt)
            batches.append(_with_model(batch, model, config))
    return batches


def _models(lines: Mapping[str, Sequence[SummaryRow]], path: Path) -> list[str]:
    columns = dict.fromkeys(column for found in lines.values() for column in found[0].cells)
    totals = [column for column in columns if summary.is_total(column.removesuffix("_count"))]
    summary.warn_of_totals(shown(path), totals)
    rows = [row for found in lines.values() for row in found]
    if notes := [name for name in columns if _is_text([row.cells.get(name, "") for row in rows])]:
        message = worded(
            "%s: left out, as they hold text and no figure: columns %s.",
            "%s：以下各列只有文字而没有数字，未计入：%s。",
        )
        log.warning(message, shown(path), listing(notes))
    return [column for column in columns if column not in totals + notes]


def _is_text(cells: Sequence[str]) -> bool:
    return any(map(str.isalpha, "".join(cells))) and not any(map(_FIGURE.match, cells))


def _summary_file(source: Source) -> Path:
    if not source.path.is_dir():
        return source.path
    found = [path for path in source.paths(".csv") if path.name.startswith("summary")]
    if len(found) != 1:
        raise InputError(
            worded(
                f"this folder holds {len(found)} files summary_*.csv. Name one.",
                f"该目录中有 {len(found)} 个 summary_*.csv 文件。请指定其中一个。",
            ),
            source.name,
        )
    return found[0]


def _is_header(cells: list[str]) -> bool:
    return {"dataset", "version", "metric"} <= set(map(header_key, cells))


def _task(task: str, model: str, lines: Mapping[str, Sequence[SummaryRow]], config: Config) -> Batch:
    reported: dict[str, Reported] = {}
    for line in lines[task]:
        if (value := _number(line, model)) is None:
            continue
        if reported.setdefault(line.metric, Reported(value)).value != value:
            raise InputError(
                worded(
                    f"an earlier row gives another `{line.metric}` for {task}. Keep one.",
                    f"前面已有一行给出了 {task} 的另一个 `{line.metric}`。请只保留一行。",
                ),
                line.place,
            )
    groups = {str(group.get("name")): group for group in config.summarizer.summary_groups or ()}
    # The table does not say which tasks a group averages, so a group rests on all of them.
    is_group = lines[task][0].version in ("-", "")
    entries = [entry for entry in config.datasets if is_group or task_name(entry) == task]
    members = [name for name in lines if lines[name][0].metric.strip("-")] if is_group else [task]
    versions = {name: (lines[name][0].version, lines[name][0].mode) for name in members}
    scorer = {"tasks": [entry.get("eval_cfg") for entry in entries], "group": groups.get(task)}
    scorer |= {"judges": [kept(judge, _TRANSPORT) for judge in config.judge_models]}
    measure = Measure({"from": "opencompass", "scorer": fingerprint(kept(scorer))}, REPORTED)
    data = [{key: entry[key] for key in entry if key not in ("infer_cfg", "eval_cfg")} for entry in entries]
    return Batch(
        (),
        dict.fromkeys(reported, measure),
        prompt=Prompt(lines[task][0].mode or "default", fingerprint(versions)),
        dataset=task,
        reported=reported,
        described={"tasks": sorted(versions), "data": fingerprint(data)},
    )


def _number(line: SummaryRow, model: str) -> float | None:
    cell = line.cells.get(model, "")
    try:
        value = read_score(cell, decimal_comma=shows_decimal_comma(cell), whole=100)
    except InputError:
        raise InputError(
            worded(
                f"`{cell[:40]}` under `{model}` is neither a number nor `-`. Correct it, or drop the column.",
                f"`{model}` 列下的 `{cell[:40]}` 既不是数字，也不是 `-`。请修正，或删去该列。",
            ),
            line.place,
        ) from None
    return value if summary.is_number(value) else None


def _with_model(batch: Batch, model: str, config: Config) -> Batch:
    own: dict[str, Any] = next((entry for entry in config.models if model_name(entry) == model), {})
    if config.models and not own:
        log.warning(
            worded(
                "the config has no model `%s`, so a change of its sampling goes unseen.",
                "配置中没有模型 `%s`，因此无法发现其采样参数的变化。",
            ),
            model,
        )
    weights = kept({"path": own.get("path")})
    return replace(
        batch,
        model=model,
        served_model=tuple(map(str, weights.values())),
        sampling=kept({name: own.get(name) for name in _SAMPLING}),
        params=kept(own, _SAMPLING + _NOT_PARAMS),
    )
