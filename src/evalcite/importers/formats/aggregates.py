"""Any file of aggregates: JSON, YAML, TOML, or a table with a row for each task, metric or model."""

import logging
import math
import re
from collections.abc import Iterator
from typing import Any

from evalcite.core.errors import InputError, Place
from evalcite.core.language import worded
from evalcite.core.names import listing
from evalcite.files import jsonio
from evalcite.files.tables import header_key, is_workbook, read_tables
from evalcite.files.text import decode
from evalcite.importers import summary, tasks, times
from evalcite.importers.batch import Batch, Measure, Prompt
from evalcite.importers.formats.aggregate_keys import SETUP, role_of
from evalcite.importers.formats.aggregate_values import (
    Aggregates,
    case_of,
    figures_of,
    is_numeric,
    name_of,
    text_of,
)
from evalcite.importers.settings import fingerprint, kept
from evalcite.importers.source import Source
from evalcite.vcs.dvc_stages import parse_values

log = logging.getLogger(__name__)

Record = tuple[Place, Any]

_NAME = re.compile(r"metric(_name)?|key|指标")
_OF_A_RUN = (*SETUP, "dataset", "label")
_ROUNDED = 0.01


def read(source: Source) -> list[Batch]:
    """A batch for each model, prompt and seed."""
    records = _without_totals(_widened(_without_sums(_mappings(source), source)), source)
    by_setup: dict[tuple[str, ...], Aggregates] = {}
    datasets = {_own(record, "dataset") for _, record in records}
    if len({case_of(record) for _, record in records}) > 1:
        raise InputError(
            worded(
                "this table has a row for each case. Leave out --summary.",
                "该表每个用例一行。请去掉 --summary。",
            ),
            source.name,
        )
    for place, record in records:
        found = by_setup.setdefault(_setup(record), Aggregates())
        found.add(record, place, is_row=len(records) > 1, by_dataset=len(datasets) > 1)
    chosen = tasks.chosen({task for found in by_setup.values() for task in found.tasks}, source)
    runs = {setup: found.of_tasks(chosen) if source.tasks else found for setup, found in by_setup.items()}
    if not any(found.values for found in runs.values()):
        message = worded(
            "it holds no number under a metric's name. For a row for each case, leave out --summary.",
            "其中没有以指标命名的数字。如果每个用例一行，请去掉 --summary。",
        )
        raise InputError(message, source.name)
    summary.warn_of_missing(source.name, [summary.dotted(*setup) for setup in runs if not runs[setup].values])
    return [_batch(found, source) for found in runs.values() if found.values]


def _mappings(source: Source) -> list[tuple[Place, dict[str, Any]]]:
    records = list(_records(source))
    for place, record in records:
        if not isinstance(record, dict):
            raise InputError(
                worded(
                    'a summary must name its figures, as {"accuracy": 0.9} does.',
                    '汇总必须为各数字命名，如 {"accuracy": 0.9}。',
                ),
                place,
            )
    return records


def _without_sums(records: list[Record], source: Source) -> list[Record]:
    """A row `Total` that adds up its columns is no result. One that averages them is."""
    totals = {at: name for at, (_, row) in enumerate(records) if summary.is_total(name := name_of(row))}
    if not totals:
        return records
    sums: dict[tuple[str, ...], list[float]] = {}
    for _, row in (record for at, record in enumerate(records) if at not in totals):
        for key, value in figures_of(row).items():
            sums.setdefault((*_setup(row), key), []).append(value)

    def is_sum(row: dict[str, Any]) -> bool:
        columns = [(value, sums.get((*_setup(row), key), [])) for key, value in figures_of(row).items()]
        added = (len(own) > 1 and math.isclose(value, sum(own), rel_tol=_ROUNDED) for value, own in columns)
        return any(value for value, _ in columns) and all(added)

    left_out = {at: name for at, name in totals.items() if is_sum(records[at][1])}
    summary.warn_of_sums(source.name, left_out.values())
    return [record for at, record in enumerate(records) if at not in left_out]


def _widened(records: list[Record]) -> list[Record]:
    """Rows of a name and a value become one record, so that a row `n` or `model` is known for what it is."""
    wide: dict[str, Record] = {}
    for place, record in records:
        names = [key for key in record if _NAME.fullmatch(header_key(key))]
        values = [key for key in record if role_of(key) == "value"]
        rest = {key: record[key] for key in record if key not in names + values}
        if len(names) != 1 or len(values) != 1 or any(role_of(key) not in _OF_A_RUN for key in rest):
            return records
        _, row = wide.setdefault(repr(rest), (place, rest))
        if not (name := text_of(record[names[0]])) or name in row:
            return records
        row[name] = record[values[0]]
    return list(wide.values())


def _without_totals(records: list[Record], source: Source) -> list[Record]:
    """A row whose model, prompt or seed is `Total` or `mean` is no run."""
    for role in SETUP:
        names = [_own(record, role) for _, record in records]
        if any(names) and not all(names):
            raise summary.unfilled(role, records[names.index("")][0])
        if not all(map(summary.is_total, names)):
            summary.warn_of_totals(source.name, dict.fromkeys(filter(summary.is_total, names)))
            records = [each for each, name in zip(records, names, strict=True) if not summary.is_total(name)]
    return records


def _setup(record: dict[str, Any]) -> tuple[str, ...]:
    return tuple(_own(record, role) for role in SETUP)


def _own(record: dict[str, Any], role: str) -> str:
    return next((text_of(value) for key, value in record.items() if role_of(key) == role), "")


def _records(source: Source) -> Iterator[Record]:
    data, name = source.read(), source.name
    if (ending := source.path.suffix.lower()) in (".yaml", ".yml", ".toml"):
        document = parse_values(data, name.removesuffix(source.path.suffix) + ending)
        yield from ((Place(name), each) for each in (document if isinstance(document, list) else [document]))
    elif is_workbook(data):
        yield from _rows(data, name, narrowest=2)
    elif (text := decode(data, name)).lstrip().startswith(("{", "[")):
        yield from jsonio.values(text, name)
    else:
        yield from _rows(text.encode(), name, narrowest=2 if set(text) & set(",;\t|") else 1)


def _rows(data: bytes, name: str, narrowest: int) -> Iterator[Record]:
    def is_header(cells: list[str]) -> bool:
        is_wide = sum(map(bool, cells)) >= narrowest or (len(cells) == 2 and not cells[0])
        return is_wide and not any(map(is_numeric, cells))

    for table in read_tables(
        data,
        name,
        is_header,
        worded("a name for each column, such as `task,accuracy,n`", "每一列的名称，如 `task,accuracy,n`"),
    ):
        is_labelled = not table.header[0] and not all(is_numeric(cells[0]) for _, cells in table.rows)
        yield from (table._replace(header=["name", *table.header[1:]]) if is_labelled else table).records()


def _batch(found: Aggregates, source: Source) -> Batch:
    summary.warn_of_missing(source.name, found.missing)
    if settings := [name for role in ("data", "scorer", "param") for name in found.settings[role]]:
        log.warning(
            worded(
                "%s: read as settings, and not as figures: %s.", "%s：以下内容按设置读取，不作为数字：%s。"
            ),
            source.name,
            listing(settings),
        )
    if found.unplaced:
        message = worded(
            "%s: not used, as they name no metric: %s. Name each as `accuracy_stderr` does.",
            "%s：以下内容没有指明指标，未被使用：%s。请仿照 `accuracy_stderr` 命名。",
        )
        log.warning(message, source.name, listing(found.unplaced))
    if found.ids:
        message = worded(
            "%s: read as ids, and not as figures: %s. Rename any that is a figure.",
            "%s：以下内容按 id 读取，不作为数字：%s。如果其中有数字，请为它改名。",
        )
        log.warning(message, source.name, listing(dict.fromkeys(found.ids)))
    if found.spreads:
        message = worded(
            "%s: what follows ± gives no interval, as it may be any spread: %s. Give it as `stderr`.",
            "%s：± 后面的值可能是任何一种离散度，因此不据此给出区间：%s。请以 `stderr` 给出。",
        )
        log.warning(message, source.name, listing(found.spreads))
    scales = found.scales()
    if bare := [
        name
        for name, value in found.values.items()
        if value.n and not (value.stderr or value.low is not None or scales[name].range or source.ranges)
    ]:
        message = worded(
            "%s: a count gives an interval only to a mean over the cases. If one of %s is, give --range.",
            "%s：只有对用例求得的平均值才能由数量得出区间。如果 %s 中有这样的值，请给出 --range。",
        )
        log.warning(message, source.name, listing(bare))
    definition = {"from": "csv", **kept(found.settings["scorer"])}
    prompt = found.stated.get("prompt")
    return Batch(
        (),
        {
            name: Measure(definition | ({"out_of": 100} if scale.range == (0, 100) else {}), scale)
            for name, scale in scales.items()
        },
        model=found.stated.get("model"),
        prompt=Prompt(prompt[:40], fingerprint(prompt)) if prompt else None,
        dataset=found.stated.get("dataset"),
        seed=found.stated.get("seed"),
        time=times.utc(found.stated.get("time")),
        params=kept(found.settings["param"]),
        reported=found.values,
        described={
            "settings": fingerprint(
                [found.stated.get("dataset"), found.settings["data"], found.settings["n"]]
            ),
            "counts": sorted(
                {(name.rpartition(".")[0], each.n) for name, each in found.values.items() if each.n}
            ),
        },
    )
