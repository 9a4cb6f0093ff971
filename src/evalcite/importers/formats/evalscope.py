"""EvalScope: the folder of a run, or one file of its reviews."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from evalcite.core.errors import InputError, Place
from evalcite.core.identity import digest, short
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.core.scale import Scale
from evalcite.importers import tasks, times
from evalcite.importers.batch import Batch, Headline, Item, Measure, Prompt, Shortfall, response
from evalcite.importers.formats import evalscope_files as stored
from evalcite.importers.formats.evalscope_files import Config, Output, Report, Review, Score
from evalcite.importers.scores import as_number
from evalcite.importers.settings import fingerprint, kept
from evalcite.importers.source import Source
from evalcite.scoring.response import unfinished

_USABLE = ("success", "fallback", "degraded")
_NO_VERDICT = re.compile(r"LLM judge:\s*(\[ERROR\].*)?", re.DOTALL)
"""Before scores had a status, a judge that could not be reached gave 0, with this explanation."""
_LOWER = re.compile("is_incorrect|is_not_attempted|[wc]er", re.IGNORECASE)
_TRANSPORT = ("batch_size", "timeout", "retries", "retry_interval", "stream")
_FOUR_DECIMALS = 0.000051


def read(source: Source) -> list[Batch]:
    folders: dict[Path, list[Path]] = {}
    for path in map(Path.resolve, source.paths(".jsonl")):
        if path.parent.parent.name == "reviews" or not source.path.is_dir():
            folders.setdefault(path.parent, []).append(path)
    if not folders:
        raise InputError(
            worded(
                "it has no reviews/MODEL/*.jsonl. Give the folder of an EvalScope run.",
                "其中没有 reviews/MODEL/*.jsonl。请给出一次 EvalScope 运行的目录。",
            ),
            source.name,
        )
    if len({folder.parent for folder in folders}) > 1:
        raise InputError(
            worded(
                "it holds several runs. Give the folder of one, such as outputs/TIME.",
                "其中有多次运行。请给出其中一次的目录，如 outputs/TIME。",
            ),
            source.name,
        )
    return [_model(source, folder, paths) for folder, paths in sorted(folders.items())]


def _model(source: Source, folder: Path, paths: Sequence[Path]) -> Batch:
    if folder.parent.name != "reviews":  # A file that was copied out of its run.
        return _benchmark(source, paths[0].stem, {"": paths[0]}, Report(), Config())
    root, model = folder.parent.parent, folder.name
    configs = [each for each in stored.configs(source, root / "configs") if each.model_id in (model, None)]
    settings = {name: config for config in configs for name in config.datasets}
    reports = root / "reports" / model
    known = sorted({*settings, *(path.stem for path in reports.glob("*.json"))}, key=len, reverse=True)
    benchmarks: dict[str, dict[str, Path]] = {}
    for path in paths:
        name = next((name for name in known if path.stem.startswith(f"{name}_")), path.stem)
        benchmarks.setdefault(name, {})[path.stem[len(name) + 1 :]] = path
    batches = {}
    for name in source.tasks or benchmarks:
        if name not in benchmarks:
            raise InputError(
                worded(
                    f"{model} has no reviews of `{name}`. {suggestion(name, benchmarks)}",
                    f"{model} 没有 `{name}` 的评审记录。{suggestion(name, benchmarks)}",
                ),
                source.name,
            )
        report = stored.report(source, reports / f"{name}.json")
        batch = _benchmark(source, name, benchmarks[name], report, settings.get(name, Config()))
        batches[name] = replace(batch, model=model, time=times.utc(root.name.replace("_", "T")))
    return tasks.join(batches)


def _benchmark(
    source: Source, name: str, subsets: Mapping[str, Path], report: Report, config: Config
) -> Batch:
    reviews = {subset: _reviews(source, path) for subset, path in sorted(subsets.items())}
    scores = [review.sample_score.score for rows in reviews.values() for _, review in rows]
    main = filter(None, (score.main_score_name for score in scores if score.main_score_name in score.value))
    metrics = list(dict.fromkeys([*main, *(metric for score in scores for metric in score.value)]))
    items, served = [], set()
    for subset, rows in reviews.items():
        outputs, uses = _outputs(source, subsets[subset]), Counter[str]()
        served |= {output.model for output in outputs.values() if output.model}
        for place, review in rows:
            item = _item(review, outputs.get(review.index, Output()), metrics)
            case = "/".join(filter(None, [subset, item.case]))
            stratum = subset if len(subsets) > 1 else ""
            items.append(replace(item, case=case, repeat=uses[case], stratum=stratum, place=place))
            uses[case] += 1
    asked = digest(sorted({_question(review) for rows in reviews.values() for _, review in rows}))
    counts = {subset: len(rows) for subset, rows in reviews.items()}
    expected = _expected(report, None if source.path.is_dir() else next(iter(subsets)))
    definition = {"from": "evalscope", **_rules(name, config), **_judge(scores, config)}
    return Batch(
        items,
        {
            metric: Measure(definition, Scale(better="lower" if _LOWER.fullmatch(metric) else "higher"))
            for metric in metrics
        },
        prompt=Prompt(short(asked), asked),
        dataset=name,
        seed=config.seed,
        served_model=tuple(served),
        sampling=kept(config.generation_config or {}, without=_TRANSPORT),
        params=kept(config.model_args or {}),
        headlines=list(_headlines(report, counts)),
        shortfall=Shortfall(len(items), expected) if expected > len(items) else None,
    )


def _reviews(source: Source, path: Path) -> list[tuple[Place, Review]]:
    """In the order of the samples. Of one that a resumed run reviewed twice, the last review."""
    last = {review.index: (place, review) for place, review in stored.rows(source, path, Review)}
    return [last[index] for index in sorted(last)]


def _outputs(source: Source, reviews: Path) -> dict[int, Output]:
    path = reviews.parent / ".." / ".." / "predictions" / reviews.parent.name / reviews.name
    rows = stored.rows(source, path.resolve(), stored.Prediction) if path.is_file() else ()
    return {row.index: row.model_output for _, row in rows if row.model_output}


def _item(review: Review, output: Output, metrics: Sequence[str]) -> Item:
    score, group = review.sample_score.score, review.sample_score.group_id
    scores = {
        name: as_number(value) for name, value in score.value.items() if not isinstance(value, dict | list)
    }
    if score.status not in _USABLE or _NO_VERDICT.fullmatch(score.explanation or ""):
        unjudged = list(metrics)
    else:
        unjudged = [name for name in metrics if name not in scores and score.status != "success"]
    targets = [review.target] if isinstance(review.target, str) else review.target or []
    expected = sorted({target.strip() for target in targets} - {""})
    stop = next((choice.stop_reason for choice in output.choices), None)
    return Item(
        str(review.index if group is None else group),
        scores or dict.fromkeys(metrics),
        error="error" if output.error else "",
        content=digest(expected) if expected else "",
        reply=unfinished(stop),
        unjudged=unjudged,
        response=response(score.prediction, input=_question(review), expected=expected, finish_reason=stop),
    )


def _question(review: Review) -> str:
    """As the model was asked it, template and all."""
    opening = takewhile(lambda message: message.role != "assistant", review.messages)
    parts = (each.content if isinstance(each.content, str) else fingerprint(each.content) for each in opening)
    return review.input or "\n\n".join(parts)


def _rules(benchmark: str, config: Config) -> dict[str, Any]:
    """The filters that pick the answer out of a reply, and any options of the metrics."""
    own = (config.dataset_args or {}).get(benchmark)
    if not isinstance(own, dict):
        return {}
    listed = own.get("metric_list")
    options = [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []
    return kept({"filters": own.get("filters"), "options": options})


def _judge(scores: Sequence[Score], config: Config) -> dict[str, Any]:
    notes = (score.metadata or {} for score in scores)
    models = {
        str(note.get("model")) for note in notes if note.get("source") == "llm_judge" and "model" in note
    }
    models |= {model for score in scores if score.judge_summary for model in score.judge_summary.judge_models}
    settings = kept(config.judge or config.judge_model_args or {})
    return {"judge": sorted(models), "judge_settings": settings} if models else {}


def _expected(report: Report, subset: str | None) -> int:
    """How many reviews the report counts. Some metrics count the parts of a reply, hence the least."""
    if subset is not None:
        subsets = (each for metric in report.metrics for group in metric.categories for each in group.subsets)
        return min((each.num for each in subsets if each.name == subset), default=0)
    requested = report.execution_summary.requested if report.execution_summary else 0
    return requested or min((metric.num for metric in report.metrics), default=0)


def _headlines(report: Report, counts: Mapping[str, int]) -> Iterator[Headline]:
    for metric in report.metrics:
        for subset in (subset for category in metric.categories for subset in category.subsets):
            if metric.mean_of and subset.name in counts and subset.score is not None:
                stratum = subset.name if len(counts) > 1 else ""
                yield Headline(metric.mean_of, subset.score, stratum, rounding=_FOUR_DECIMALS)
