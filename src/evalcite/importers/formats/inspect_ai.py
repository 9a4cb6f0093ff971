"""Inspect AI: one log, or a folder of them, in which tasks become strata and models become tracks."""

import logging
import math
from collections.abc import Iterator
from string import ascii_uppercase
from typing import Any

from evalcite.core.errors import InputError, Place
from evalcite.core.language import Phrase, worded
from evalcite.core.names import listing
from evalcite.core.run import CUT_OFF
from evalcite.files import shown
from evalcite.importers import tasks, times
from evalcite.importers.batch import Batch, Headline, Item, Measure, Prompt, Shortfall, response, with_choices
from evalcite.importers.formats.inspect_log import Log, Sample, Score, read_log
from evalcite.importers.formats.inspect_templates import portable, templates
from evalcite.importers.scores import as_number
from evalcite.importers.settings import fingerprint, kept
from evalcite.importers.source import Source
from evalcite.scoring.response import Response, unfinished

log = logging.getLogger(__name__)

_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_LIMITS = ("message_limit", "token_limit", "turn_limit", "time_limit", "working_limit", "cost_limit")
_NOT_SAMPLING = (
    *("seed", "system_message", "max_connections", "adaptive_connections", "max_retries", "batch", "cache"),
    *("cache_prompt", "timeout", "attempt_timeout", "stream_idle_timeout"),
)
_MODELS_FAULT = ("invalid_response_format", "refusal", "no_response")
"""The reasons for a missing score that Inspect lays at the model's door, and not the grader's."""
_GRADERS_FAULT = ("grader_failed", "scoring_failed")
# English: Inspect's own words.
_NO_GRADE = "Grade not found in model output"
"""Older releases score such a sample `I`, and say so only in its explanation."""
_NOT_LOGS = ("logs.json", "listing.json", "eval-set.json")


def read(source: Source) -> list[Batch]:
    models: dict[str, dict[str, Batch]] = {}
    for path in source.paths(".eval", ".json"):
        if path != source.path and path.name in _NOT_LOGS:
            continue
        found = read_log(source.read(path), shown(path))
        by_task, task = models.setdefault(found.eval.model, {}), found.eval.task.rpartition("/")[2]
        if task in by_task:
            message = worded(
                f"another log in the folder also runs {task} on {found.eval.model}. Import one of them.",
                f"目录中另有一份日志也是 {found.eval.model} 在 {task} 上的结果。请只导入其中一份。",
            )
            raise InputError(message, shown(path))
        by_task[task] = _batch(found, source, shown(path))
    return [tasks.join(by_task) for _, by_task in sorted(models.items())]


def _batch(found: Log, source: Source, name: str) -> Batch:
    if not (samples := found.samples):
        message = worded(
            "the log has no samples, and figures are recomputed from them.",
            "日志中没有样本，而数字要由样本重新计算。",
        )
        raise InputError(
            worded(
                f"{message} Run the eval again without --no-log-samples.",
                f"{message}请去掉 --no-log-samples 重新评测。",
            ),
            name,
        )
    scorers = _scorers(samples)
    if not scorers:
        remedy = (
            worded("Mend the errors", "请解决其中的错误")
            if all(sample.error for sample in samples)
            else worded("Run `inspect score` on it", "请对它运行 `inspect score`")
        )
        raise InputError(
            worded(
                f"the log has no scores. {remedy}, and import again.",
                f"日志中没有得分。{remedy}，然后重新导入。",
            ),
            name,
        )
    _warn_of_silent_scorers(found, samples)
    spec, config = found.eval, found.eval.model_generate_config | found.plan.config
    wanted = [metric for metric in scorers if source.wants(metric)]
    steps = [[step.solver, step.params] for step in found.plan.steps]
    solvers = "+".join(dict.fromkeys(step.solver.rpartition("/")[2] for step in found.plan.steps))
    texts, unseen = templates(found)
    prompt = fingerprint([portable(steps), config.get("system_message"), *texts])
    options = [_options(scorer, found) for scorer in scorers.values()]
    corrected = {"prompt": texts or portable(steps) != steps, "scoring": portable(options) != options}
    return Batch(
        items=[_item(sample, wanted, Place(name)) for sample in samples],
        metrics={metric: _measure(scorer, found) for metric, scorer in scorers.items()},
        model=spec.model,
        prompt=Prompt(solvers, prompt) if steps else None,
        dataset=spec.dataset.name or spec.task,
        seed=seed if isinstance(seed := config.get("seed"), int | str) else None,
        time=times.utc(spec.created),
        served_model=tuple({s.output.model for s in samples if s.output.choices and s.output.model}),
        sampling=kept(config, _NOT_SAMPLING),
        params=_params(found),
        headlines=list(_headlines(found)),
        shortfall=_shortfall(found, len(samples)),
        unseen=unseen,
        corrected=[name for name, applies in corrected.items() if applies],
    )


def _values(sample: Sample) -> Iterator[tuple[str, str, Any]]:
    """Each metric of a sample, with its scorer and value. A mapping gives a metric for each of its keys."""
    for scorer, score in (sample.scores or {}).items():
        if isinstance(score.value, dict):
            yield from ((f"{scorer}.{key}", scorer, value) for key, value in score.value.items())
        else:
            yield scorer, scorer, score.value


def _scorers(samples: list[Sample]) -> dict[str, str]:
    """The scorer of each metric that has a number or a grade anywhere."""
    scorers, lists = {}, set()
    for sample in sorted(samples, key=lambda sample: (str(sample.id), sample.epoch)):
        for metric, scorer, value in _values(sample):
            if isinstance(value, list):
                lists.add(metric)
            elif value is not None and value == value:
                scorers[metric] = scorer
    if lists := lists - scorers.keys():
        log.warning(
            worded("left out, as their scores are lists: %s.", "以下评分器的得分是列表，未计入：%s。"),
            listing(sorted(lists)),
        )
    return scorers


def _warn_of_silent_scorers(found: Log, samples: list[Sample]) -> None:
    values = [(scorer, value) for sample in samples for _, scorer, value in _values(sample)]
    named = {scorer.name.rpartition("/")[2] for scorer in found.eval.scorers or ()} | {s for s, _ in values}
    if silent := named - {scorer for scorer, value in values if value is not None and value == value}:
        log.warning(
            worded("left out, as they scored no sample: %s.", "以下评分器没有为任何样本评分，未计入：%s。"),
            listing(sorted(silent)),
        )


def _item(sample: Sample, metrics: list[str], place: Place) -> Item:
    values = {metric: value for metric, _, value in _values(sample)}
    scores = {}
    for metric in metrics:
        value = values.get(metric)
        try:
            scores[metric] = as_number(_GRADES.get(value, value) if isinstance(value, str) else value)
        except InputError as error:
            message = worded(
                f"sample {sample.id}, `{metric}`: {error} Or name the metrics to import with --metric.",
                f"样本 {sample.id}，`{metric}`：{error}也可以用 --metric 指定要导入的指标。",
            )
            raise InputError(message, place) from None
    crashed = bool(sample.error) and not _failed_in_scoring(sample)
    question = sample.input
    if isinstance(question, list):  # Each run gives its messages new ids.
        question = [[m.get("role"), m.get("content")] if isinstance(m, dict) else m for m in question]
    return Item(
        str(sample.id),
        scores,
        sample.epoch - 1,
        error="error" if crashed else "invalidated" if sample.invalidation else "",
        content=fingerprint({"input": question, "choices": sample.choices, "target": sample.target}),
        place=place,
        reply=_ending(sample),
        unjudged=[metric for metric, score in scores.items() if _is_unscored(sample, metric, score)],
        response=_response(sample),
    )


def _response(sample: Sample) -> Response | None:
    """A message's content is text, or a list of parts."""
    match sample.output.choices:
        case [{"message": {"content": content}} as choice, *_]:
            parts = content if isinstance(content, list) else [{"text": content}]
            text, reasoning = (
                "\n".join(str(part[key]) for part in parts if isinstance(part, dict) and part.get(key))
                for key in ("text", "reasoning")
            )
            ending, question = choice.get("stop_reason"), _question(sample)
            return response(
                text, reasoning=reasoning, finish_reason=ending, input=question, expected=sample.target
            )
    return None


def _question(sample: Sample) -> str:
    asked, choices = sample.input, sample.choices if isinstance(sample.choices, list) else []
    if isinstance(asked, list):
        asked = [
            {key: m.get(key) for key in ("role", "content")} if isinstance(m, dict) else m for m in asked
        ]
    return with_choices(asked, dict(zip(ascii_uppercase, choices, strict=False)))


def _failed_in_scoring(sample: Sample) -> bool:
    """Whether the scorers had begun before the first error, so that the model had given its answer."""
    marks = (
        event for event in sample.events if event.event == "error" or event.type in ("scorers", "scorer")
    )
    return next((event.event != "error" for event in marks), False)


def _is_unscored(sample: Sample, metric: str, score: float | None) -> bool:
    given = sample.scores or {}
    own = given.get(metric) or given.get(metric.partition(".")[0]) or Score()
    if score is None or math.isnan(score):
        return own.reason not in _MODELS_FAULT
    return not score and (own.reason in _GRADERS_FAULT or str(own.explanation).startswith(_NO_GRADE))


def _ending(sample: Sample) -> str:
    """A sample that reached one of the task's limits was cut off too."""
    reasons = [choice.get("stop_reason") for choice in sample.output.choices[:1] if isinstance(choice, dict)]
    return unfinished(reasons and reasons[0]) or (CUT_OFF if sample.limit else "")


def _options(scorer: str, found: Log) -> dict[str, Any]:
    summaries = found.results.scores if found.results else []
    stated = [summary.params for summary in summaries if (summary.scorer or summary.name) == scorer]
    stated += [
        used.options or {} for used in found.eval.scorers or () if used.name.rpartition("/")[2] == scorer
    ]
    return stated[0] if stated else {}


def _measure(scorer: str, found: Log) -> Measure:
    spec, options = found.eval, portable(_options(scorer, found))
    role = (spec.model_roles or {}).get(options.get("model_role") or "grader")
    judge = kept(role) if isinstance(role, dict) else role
    if scorer.startswith("model_graded") and not judge and not options.get("model"):
        judge = spec.model  # The model grades itself, so another model is another ruler.
    return Measure({"from": "inspect", "scorer": fingerprint([scorer, options, spec.task_version, judge])})


def _params(found: Log) -> dict[str, Any]:
    spec = found.eval
    limits = {name: spec.config.get(name) for name in _LIMITS}
    roles = {name: role for name, role in (spec.model_roles or {}).items() if name != "grader"}
    model_args = kept(spec.model_args, ("device", "batch_size", "custom_outputs"))
    return kept({"task_args": spec.task_args, "model_args": model_args, "model_roles": roles, **limits})


def _headlines(found: Log) -> Iterator[Headline]:
    has_epochs = (found.eval.config.get("epochs") or 1) != 1
    for summary in found.results.scores if found.results else ():
        metric = summary.name if summary.scorer in ("", summary.name) else f"{summary.scorer}.{summary.name}"
        reducer = summary.reducer if has_epochs and summary.reducer != "mean" else None
        why = (
            Phrase(
                f"Inspect reduces epochs by `{reducer}`, and here they are averaged",
                f"Inspect 用 `{reducer}` 合并各 epoch，而这里取平均",
            )
            if reducer
            else None
        )
        means = [score.value for name, score in summary.metrics.items() if name in ("accuracy", "mean")]
        if means and isinstance(means[0], int | float):
            yield Headline(metric, means[0], why=why)


def _shortfall(found: Log, count: int) -> Shortfall | None:
    epochs = found.eval.config.get("epochs")
    planned = len(found.eval.dataset.sample_ids or ()) * (epochs if isinstance(epochs, int) else 1)
    expected = (found.results and found.results.total_samples) or planned
    if found.status != "success":
        return Shortfall(
            count,
            expected or None,
            worded(f"the log's status is `{found.status}`", f"日志的状态为 `{found.status}`"),
        )
    return Shortfall(count, expected) if count < expected else None
