"""lm-evaluation-harness: a results file, and beside it the samples that `--log_samples` wrote."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from evalcite.core.errors import InputError, Place
from evalcite.core.language import Phrase, worded
from evalcite.core.names import listing
from evalcite.files import jsonio, shown
from evalcite.files.text import decode
from evalcite.importers import tasks, typed_json
from evalcite.importers.batch import Batch, Headline, Item, Shortfall, response
from evalcite.importers.formats import lm_eval_groups as groups
from evalcite.importers.formats.lm_eval_results import (
    Count,
    Results,
    Task,
    entry_of,
    load,
    measure_of,
    metric_names,
    setup_of,
    stated,
    task_of,
)
from evalcite.importers.scores import as_number
from evalcite.importers.settings import fingerprint, kept
from evalcite.importers.source import Source
from evalcite.importers.summary import ADVICE
from evalcite.scoring.response import Response

log = logging.getLogger(__name__)

_STAMP = re.compile(r"\d{4}-\d\d-\d\dT[\d.:-]+(?=\.json$)")
_NOT_MEANS = ("perplexity", "word_perplexity", "byte_perplexity", "bits_per_byte")
_UNWEIGHTED = Phrase(
    "lm-eval may weigh a group's tasks equally, and here every case weighs the same",
    "lm-eval 可能对任务组中的各任务等权平均，而这里是各用例等权",
)


Sample = tuple[Place, dict[str, Any]]


def read(source: Source) -> list[Batch]:
    results = load(source)
    lines = {task: _lines(source, task) for task in groups.chosen_tasks(results, source)}
    if not any(lines.values()):
        raise InputError(
            worded(
                f"no samples_* file with the same timestamp lies beside it. {ADVICE.en} "
                "To have them recomputed and paired, run lm_eval with --log_samples.",
                f"它旁边没有时间戳相同的 samples_* 文件。{ADVICE.zh}若要重新计算并配对比较，请带 "
                "--log_samples 运行 lm_eval。",
            ),
            source.name,
        )
    batches = {task: _batch(results, task, samples, source) for task, samples in lines.items()}
    parts = groups.parts(results, set(lines))
    is_grouped = len(parts) > 1 and any(len(members) > 1 for members in parts.values())
    joined = _by_group(results, batches, parts) if is_grouped else _pooled(results, batches)
    if not joined.metrics:
        raise InputError(
            worded(
                f"none of its metrics is a mean over documents. {ADVICE.en}",
                f"它的指标都不是对文档求得的平均值。{ADVICE.zh}",
            ),
            source.name,
        )
    return [joined]


def _pooled(results: Results, batches: Mapping[str, Batch]) -> Batch:
    joined = tasks.join(batches)
    if not (group := groups.holding(results, set(batches))):
        return joined
    return replace(joined, dataset=group, headlines=[*_headlines(results, group, joined), *joined.headlines])


def _by_group(results: Results, batches: Mapping[str, Batch], parts: Mapping[str, set[str]]) -> Batch:
    """Each part has metrics of its own, such as `mmlu.acc`, so that no figure blends two benchmarks."""
    prefixes = {task: f"{part}." for part, members in parts.items() for task in members}
    joined = tasks.join({task: _prefixed(batch, prefixes[task]) for task, batch in batches.items()})
    own = [headline for part in parts for headline in _headlines(results, part, joined, f"{part}.")]
    return replace(
        joined,
        dataset=groups.holding(results, set(batches)) or joined.dataset,
        headlines=[*own, *joined.headlines],
        conditions={},
        params={**joined.params, "groups": sorted(parts)},
        corrected={*joined.corrected, "params"},
    )


def _prefixed(batch: Batch, prefix: str) -> Batch:
    return replace(
        batch,
        items=[replace(item, scores={prefix + k: v for k, v in item.scores.items()}) for item in batch.items],
        metrics={prefix + name: measure for name, measure in batch.metrics.items()},
        headlines=[headline._replace(metric=prefix + headline.metric) for headline in batch.headlines],
    )


def _headlines(results: Results, group: str, joined: Batch, prefix: str = "") -> list[Headline]:
    return [
        Headline(prefix + name, value, why=_UNWEIGHTED)
        for key, value in (stated(results, group) if results.group_subtasks.get(group) else {}).items()
        for name in (",".join(key), key[0])
        if prefix + name in joined.metrics and isinstance(value, int | float)
    ]


def _lines(source: Source, task: str) -> list[Sample]:
    stamp = _STAMP.search(source.path.name)
    stem = f"samples_{task}_{stamp[0]}" if stamp else f"samples_{task}"
    for path in (source.path.parent / f"{stem}{ending}" for ending in (".jsonl", ".json")):
        if path.is_file():
            try:
                data = source.read(path)
            except InputError as error:
                raise InputError(
                    worded(
                        f"{error} Or give --summary, which needs no samples.",
                        f"{error}也可以给出 --summary，它不需要样本。",
                    )
                ) from None
            rows = jsonio.values(decode(data, shown(path)), shown(path))
            return [
                (at, typed_json.convert(row, at, dict[str, Any], worded("a sample", "lm-eval 的样本")))
                for at, row in rows
            ]
    return []


def _batch(results: Results, task: str, lines: list[Sample], source: Source) -> Batch:
    typed, figures, names = task_of(results, task, source), stated(results, task), metric_names(results, task)
    filters = list(dict.fromkeys(filter_ for _, filter_ in figures))
    docs = _by_document(lines, filters)
    usable = {key: name for key, name in names.items() if _is_mean(*key, typed, docs)}
    if docs and (others := [name for key, name in names.items() if key not in usable]):
        log.warning(
            worded(
                "%s: left out, as the samples give no score to average: %s.",
                "%s：样本中没有可供平均的得分，以下指标未计入：%s。",
            ),
            task,
            listing(others),
        )
    expected = results.counts.get(task, Count()).effective
    rows = sum(map(len, docs.values()))
    shortfall = Shortfall(
        len(docs),
        expected,
        "" if docs else worded(f"there is no samples file for {task}", f"没有 {task} 的样本文件"),
    )
    if len(docs) == expected and rows < expected * len(filters):
        shortfall = Shortfall(
            rows,
            expected * len(filters),
            worded("there is a row for each document and filter", "每个文档的每个过滤器各有一行"),
        )
    return replace(
        setup_of(results, results.configs.get(task, {})),
        items=list(_items(docs, usable)),
        metrics={name: measure_of(results, task, typed, *key) for key, name in usable.items()},
        dataset=task,
        sampling=kept(typed.generation_kwargs or {}),
        headlines=[
            Headline(n, figures[key]) for key, n in usable.items() if isinstance(figures[key], int | float)
        ],
        shortfall=shortfall if not docs or shortfall.found < (shortfall.expected or 0) else None,
    )


def _by_document(lines: list[Sample], filters: list[str]) -> dict[str, dict[str, Sample]]:
    """Each document's row for each filter. Older files do not name the filter, but keep to its order."""
    docs: dict[str, dict[str, Sample]] = {}
    seen = Counter[str]()
    for place, row in lines:
        if "doc_id" not in row:
            raise InputError(
                worded(
                    "this is not a sample of lm-eval: it has no `doc_id`. Check the file.",
                    "这不是 lm-eval 的样本：它没有 `doc_id`。请检查文件。",
                ),
                place,
            )
        doc = str(row["doc_id"])
        filter_ = str(row.get("filter") or (filters[seen[doc] % len(filters)] if filters else ""))
        seen[doc] += 1
        if filter_ in docs.setdefault(doc, {}):
            raise InputError(
                worded(
                    f"document {doc} is here twice. Keep the rows of one run.",
                    f"文档 {doc} 出现了两次。请只保留一次运行的行。",
                ),
                place,
            )
        docs[doc][filter_] = (place, row)
    return docs


def _is_mean(metric: str, filter_: str, task: Task, docs: Mapping[str, Mapping[str, Sample]]) -> bool:
    """Corpus metrics, such as F1 and BLEU, keep a pair for each document and have no value for it."""
    values = [rows[filter_][1].get(metric) for rows in docs.values() if filter_ in rows]
    default = metric if metric in _NOT_MEANS else "mean"
    aggregation = entry_of(task, metric).get("aggregation", default)
    is_scalar = all(isinstance(value, int | float | None) for value in values)
    return aggregation in ("mean", "nanmean") and is_scalar and any(value is not None for value in values)


def _items(docs: Mapping[str, Mapping[str, Sample]], names: Mapping[tuple[str, str], str]) -> Iterator[Item]:
    for doc, rows in docs.items() if names else ():
        place, first = next(iter(rows.values()))
        values = {name: rows[f][1].get(metric) for (metric, f), name in names.items() if f in rows}
        scores = {name: as_number(value) for name, value in values.items()}
        content = first.get("doc_hash") or first.get("doc")
        hashed = fingerprint(content) if content else ""
        yield Item(doc, scores, content=hashed, place=place, response=_response(first))


def _response(row: Mapping[str, Any]) -> Response | None:
    """A task that ranks its choices has likelihoods here, and no reply."""
    match row.get("resps"):
        case [[str(), *_] as texts]:
            return response(texts, input=row.get("doc"), expected=row.get("target"))
    return None
