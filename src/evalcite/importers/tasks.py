"""Join the batches of one model's tasks into one, with a stratum for each task."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.identity import canonical, digest
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.importers.batch import Batch, Measure, Prompt, Shortfall
from evalcite.importers.source import Source


def chosen(known: Collection[str], source: Source) -> set[str]:
    """The tasks that the user named, or else all."""
    for task in source.tasks:
        if task not in known:
            raise InputError(
                worded(
                    f"there is no task `{task}`. {suggestion(task, sorted(known))}",
                    f"没有任务 `{task}`。{suggestion(task, sorted(known))}",
                ),
                source.name,
            )
    return set(source.tasks or known)


def join(tasks: Mapping[str, Batch]) -> Batch:
    """A setting that the tasks do not share is kept task by task."""
    tasks = dict(sorted(tasks.items()))
    batches = list(tasks.values())
    if len(batches) == 1:
        return batches[0]
    metrics = dict.fromkeys(metric for batch in batches for metric in batch.metrics)
    seeds = {batch.seed for batch in batches}
    params = _shared({task: batch.params for task, batch in tasks.items()})
    conditions = {name: value for batch in batches for name, value in batch.conditions.items()}
    pooled = sum(bool(batch.items) for batch in batches)
    return Batch(
        items=[
            replace(item, case=f"{task}/{item.case}", stratum="/".join(filter(None, [task, item.stratum])))
            for task, batch in tasks.items()
            for item in batch.items
        ],
        metrics={metric: _measure(metric, tasks) for metric in metrics},
        model=batches[0].model,
        prompt=_prompt({task: batch.prompt for task, batch in tasks.items() if batch.prompt}),
        dataset="+".join(tasks) if len(tasks) == 2 else f"{next(iter(tasks))}+{len(tasks) - 1}-more",
        seed=batches[0].seed if len(seeds) == 1 else None,
        time=min((batch.time for batch in batches if batch.time), default=None),
        served_model=tuple(served for batch in batches for served in batch.served_model),
        sampling=_shared({task: batch.sampling for task, batch in tasks.items()}),
        params=params if len(seeds) == 1 else {**params, "seeds": {t: b.seed for t, b in tasks.items()}},
        headlines=[
            headline._replace(stratum="/".join(filter(None, [task, headline.stratum])))
            for task, batch in tasks.items()
            for headline in batch.headlines
        ],
        shortfall=_shortfall(batches),
        conditions=conditions | ({"tasks": pooled} if pooled > 1 else {}),
        unseen={name for batch in batches for name in batch.unseen},
        corrected={name for batch in batches for name in batch.corrected},
    )


def _shared(by_task: Mapping[str, Mapping[str, Any]]) -> Mapping[str, Any]:
    is_shared = len({canonical(value) for value in by_task.values()}) == 1
    return next(iter(by_task.values())) if is_shared else by_task


def _measure(metric: str, tasks: Mapping[str, Batch]) -> Measure:
    measures = {task: batch.metrics[metric] for task, batch in tasks.items() if metric in batch.metrics}
    scales = {measure.scale for measure in measures.values()}
    if len(scales) > 1:
        raise InputError(
            worded(
                f"the tasks disagree on whether more `{metric}` is better. Import them one by one.",
                f"各任务对 `{metric}` 是否越高越好并不一致。请逐个导入。",
            )
        )
    return Measure(_shared({task: measure.definition for task, measure in measures.items()}), scales.pop())


def _prompt(prompts: Mapping[str, Prompt]) -> Prompt | None:
    if len(set(prompts.values())) <= 1:
        return next(iter(prompts.values()), None)
    labels = {prompt.label for prompt in prompts.values()}
    hashes = {task: prompt.hash for task, prompt in prompts.items()}
    return Prompt(labels.pop() if len(labels) == 1 else "per-task", digest(hashes))


def _shortfall(batches: list[Batch]) -> Shortfall | None:
    if not (shortfalls := [batch.shortfall for batch in batches if batch.shortfall]):
        return None
    whole = sum(len(batch.items) for batch in batches if not batch.shortfall)
    counts = [shortfall.expected or 0 for shortfall in shortfalls]
    expected = whole + sum(counts) if all(counts) else None
    why = next((shortfall.why for shortfall in shortfalls if shortfall.why), "")
    return Shortfall(whole + sum(shortfall.found for shortfall in shortfalls), expected, why)
