"""lm-evaluation-harness's results file alone: each task's and each group's own figures."""

import logging
from dataclasses import replace

from evalcite.core.aggregators.reported import Reported
from evalcite.core.language import worded
from evalcite.core.names import listing
from evalcite.core.scale import REPORTED
from evalcite.importers import summary
from evalcite.importers.batch import Batch, Measure, Prompt
from evalcite.importers.formats import lm_eval_groups as groups
from evalcite.importers.formats.lm_eval_results import (
    Count,
    Results,
    entry_of,
    load,
    measure_of,
    metric_names,
    setup_of,
    stated,
    task_of,
)
from evalcite.importers.settings import fingerprint, kept
from evalcite.importers.source import Source

log = logging.getLogger(__name__)

_DATA = ("dataset_path", "dataset_name", "dataset_kwargs", "test_split", "validation_split", "process_docs")


def read(source: Source) -> list[Batch]:
    results = load(source)
    parts = {task: _task(results, task, source) for task in groups.chosen_tasks(results, source)}
    if not any(part.reported for part in parts.values()):
        return []
    joined, metrics, reported = summary.join(parts), {}, {}
    for group, members in groups.groups_of(results).items():
        if members and members <= parts.keys():
            for key, name in metric_names(results, group).items():
                if found := _of_group(results, group, key, {task: parts[task] for task in sorted(members)}):
                    metrics[summary.dotted(group, name)], reported[summary.dotted(group, name)] = found
    named = [summary.dotted(task, name) for task in parts for name in metric_names(results, task).values()]
    summary.warn_of_missing(source.name, [name for name in named if name not in joined.reported])
    whole = [group for group, members in groups.groups_of(results).items() if members <= parts.keys()]
    if bare := [group for group in whole if not stated(results, group)]:
        message = worded(
            "%s: these groups have no figure, as lm-eval gave them none: %s. Cite their tasks.",
            "%s：lm-eval 没有给出这些任务组的数字：%s。请引用其中的任务。",
        )
        log.warning(message, source.name, listing(bare))
    limit = results.config.limit
    return [
        replace(
            joined,
            metrics={**metrics, **joined.metrics},
            reported={**reported, **joined.reported},
            dataset=groups.holding(results, set(parts)) or joined.dataset,
            params={**joined.params, **kept({"backend": results.config.model})},
            conditions={"limit": f"{limit:g}"} if limit else {},
        )
    ]


def _task(results: Results, task: str, source: Source) -> Batch:
    config = results.configs.get(task) or {"num_fewshot": results.config.num_fewshot}
    typed, n = task_of(results, task, source), results.counts.get(task, Count()).effective
    metrics, reported = {}, {}
    for key, name in metric_names(results, task).items():
        if not (found := _figure(results, task, key, n)):
            continue
        is_mean = entry_of(typed, key[0]).get("aggregation", summary.is_share(key[0]) and "mean") == "mean"
        is_better = (results.higher_is_better.get(task) or {}).get(key[0])
        scale = replace(
            REPORTED,
            range=(0.0, 1.0) if is_mean and 0 <= found.value <= 1 else None,
            better=None if is_better is None else "higher" if is_better else "lower",
        )
        metrics[name], reported[name] = replace(measure_of(results, task, typed, *key), scale=scale), found
    setup = setup_of(results, config)
    # It covers each document with its prompt, and so a chat template too, which comes with the model.
    content = None if results.chat_template else results.task_hashes.get(task)
    return replace(
        setup,
        metrics=metrics,
        reported=reported,
        dataset=task,
        prompt=setup.prompt and Prompt(setup.prompt.label, fingerprint([setup.prompt.hash, content])),
        sampling=kept(typed.generation_kwargs or {}),
        described={
            "data": fingerprint({key: config.get(key) for key in _DATA}),
            "n": n or results.config.limit,
        },
        corrected=(),
    )


def _figure(results: Results, task: str, key: tuple[str, str], n: float | None) -> Reported | None:
    value = stated(results, task)[key]
    stderr = results.results[task].get(f"{key[0]}_stderr,{key[1]}".removesuffix(","))
    if not summary.is_number(value):
        return None
    return Reported(value, n, stderr if summary.is_number(stderr) else None)


def _of_group(
    results: Results, group: str, key: tuple[str, str], members: dict[str, Batch]
) -> tuple[Measure, Reported] | None:
    """Its tasks may weigh equally, so their count is not enough for an interval."""
    names = {task: metric_names(results, task).get(key, "") for task in members}
    scored = {task: name for task, name in names.items() if name in members[task].reported}
    if not (found := _figure(results, group, key, None)):
        return None
    counts = [members[task].reported[name].n or 0 for task, name in scored.items()]
    measures = {task: members[task].metrics[name] for task, name in scored.items()}
    scales = {measure.scale for measure in measures.values()}
    scorer = fingerprint({task: measure.definition for task, measure in measures.items()})
    return (
        Measure({"from": "lm-eval", "scorer": scorer}, scales.pop() if len(scales) == 1 else REPORTED),
        found._replace(n=sum(counts) if found.stderr and counts and all(counts) else None),
    )
