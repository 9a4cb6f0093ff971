"""Import a source: read it, settle each run's provenance, and publish the runs."""

import logging
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from evalcite.core import naming, usage
from evalcite.core.errors import InputError
from evalcite.core.figure import measure
from evalcite.core.language import worded
from evalcite.core.names import listing, suggestion
from evalcite.core.run import Run
from evalcite.importers import derived, formats, names
from evalcite.importers.batch import UNNAMED_JUDGE, Batch, Item, Measure
from evalcite.importers.build import build_run
from evalcite.importers.headlines import differing_headlines
from evalcite.importers.provenance import settle
from evalcite.importers.publishing import current, publish_imports
from evalcite.importers.responses import keep_responses, labelled, replies_hash
from evalcite.importers.source import Source
from evalcite.runs.sides import Side
from evalcite.scoring.matching import spelt_twice
from evalcite.vcs.tree import WorkTree

log = logging.getLogger(__name__)

IMPORTER = 2
"""Raised in a release whose readers make another recipe of some file. See `Batch.corrected`."""

_LONGEST_TRACK = 60


@dataclass(frozen=True)
class Request:
    format: str
    source: Source
    track: str
    kind: str | None
    flags: Mapping[str, str | None]
    """The model, prompt, dataset, seed and judge, as the user gave them."""
    partial: bool
    cases_of: Side | None


def import_runs(tree: WorkTree, request: Request) -> list[Run]:
    """Nothing is written until every run has been built."""
    naming.track_name(request.track)
    if request.source.summary and request.cases_of:
        raise InputError(
            worded(
                "a summary has no cases to choose from. Leave out --cases-of, or --summary.",
                "汇总中没有可供选择的用例。请去掉 --cases-of 或 --summary。",
            )
        )
    if not (batches := formats.read(request.format, request.source)):
        raise InputError(
            worded(
                "it lists no results. Check that the run tested something.",
                "它没有列出任何结果。请确认这次运行确实测试了内容。",
            ),
            request.source.name,
        )
    named = request.source.metrics
    batches, source = derived.with_named(batches, request.source)
    request = replace(request, source=source)
    _check_metrics(batches, request.source)
    _warn_of_spellings(request.track, models=(batch.model or "" for batch in batches))
    varied = _varied(batches)
    for name in varied:
        if request.flags.get(name):
            log.warning(
                worded(
                    "--%s is not used: the file has several, and each track keeps its own.",
                    "未使用 --%s：文件中有多个取值，每条轨道各自保留。",
                ),
                name,
            )
    request = replace(request, flags={**request.flags, **dict.fromkeys(varied)})
    tracks = _track_names(request.track, batches, varied)
    runs = [_run(tree, request, batch, track) for batch, track in zip(batches, tracks, strict=True)]
    runs = [labelled(tree, batch, run) for batch, run in zip(batches, runs, strict=True)]
    published = publish_imports(tree, [derived.metered(run, named) for run in runs])
    for batch, run in zip(batches, published, strict=True):
        keep_responses(tree, batch, run)
    return published


def _run(tree: WorkTree, request: Request, batch: Batch, track: str) -> Run:
    source = request.source
    if batch.shortfall and not request.partial:
        found, expected, why = batch.shortfall
        count = (
            worded(f"{found:,} of {expected:,} results", f"{expected:,} 条结果中的 {found:,} 条")
            if expected
            else worded(f"{found:,} results", f"{found:,} 条结果")
        )
        raise InputError(
            worded(
                f"this is not the whole run: it holds {count}{why and f' ({why})'}. "
                "Import the complete output, or give --partial for a run that is labelled so.",
                f"这不是完整的运行：只有 {count}{why and f'（{why}）'}。"
                "请导入完整的输出；或给出 --partial，该运行会被标明为不完整。",
            ),
            source.name,
        )
    provenance = settle(batch, request.flags)
    origin: dict[str, object] = {"format": request.format, **source.described(), "track": request.track}
    origin |= {"importer": IMPORTER} | ({"corrected": sorted(batch.corrected)} if batch.corrected else {})
    earlier = current(tree, track)
    if not batch.time and earlier and earlier.record.origin.get("sha256") == origin["sha256"]:
        batch = replace(batch, time=earlier.record.time)
    batch = _judged_by(request.flags.get("judge"), replace(batch, metrics=_declared(batch, source)), track)
    if (side := request.cases_of) and (side.track or track) in side.results:
        theirs = side.run(side.track or track)
        theirs.require_cases("--cases-of")
        batch = _on_cases_of(batch, theirs)
    elif side:
        log.warning(
            worded(
                "%s has no track `%s`, so all of the cases are imported.",
                "%s 没有轨道 `%s`，因此导入了全部用例。",
            ),
            side.name,
            track,
        )
    kind = naming.label(request.kind or request.track, "kind")
    run = build_run(batch, provenance, track, origin, kind=kind)
    _check_defined(run)
    if tasks := batch.conditions.get("tasks"):
        log.warning(
            worded(
                "%s: the overall figures pool the cases of %d tasks. Quote a task by its stratum.",
                "%s：总体数字合并了 %d 个任务的用例。引用单个任务时请使用它的分层。",
            ),
            track,
            tasks,
        )
    if batch.unseen:
        message = worded(
            "%s: the source only names these files, so a change in them will not be seen: %s.",
            "%s：来源只给出了这些文件的名称，因此无法发现其内容的变化：%s。",
        )
        log.warning(message, track, listing(sorted(batch.unseen)))
    _warn_of_spellings(track, strata=run.strata, groups=(row.group for row in run.rows))
    if earlier:
        _warn_of_other_cases(earlier, run)
    more = {"replies": replies_hash(batch, run), "source_figures": differing_headlines(batch, run)}
    origin = {**run.record.origin, **{name: value for name, value in more.items() if value}}
    return Run(replace(run.record, origin=origin), run.rows)


def _check_defined(run: Run) -> None:
    for name, scale in run.record.metrics.items():
        if scale.is_corpus and not measure(run.rows, name, scale):
            raise InputError(
                worded(
                    f"`{name}` is not defined on these cases, as it would divide by 0. Leave it out.",
                    f"`{name}` 在这些用例上没有定义，因为除数为 0。请去掉它。",
                )
            )


def _check_metrics(batches: Sequence[Batch], source: Source) -> None:
    known = dict.fromkeys(metric for batch in batches for metric in batch.metrics)
    for name in (*source.metrics, *source.ranges, *source.lower):
        if known and not _meant(name, known):
            raise InputError(
                worded(
                    f"there is no metric `{name}`. {suggestion(name, known)}",
                    f"没有指标 `{name}`。{suggestion(name, known)}",
                ),
                source.name,
            )


def _declared(batch: Batch, source: Source) -> dict[str, Measure]:
    """The metrics that the user chose, in that order and on the scales that they declared."""
    known = batch.metrics
    ranges = {metric: bounds for name, bounds in source.ranges.items() for metric in _meant(name, known)}
    lower = {metric for name in source.lower for metric in _meant(name, known)}
    measures = {}
    for name in (metric for named in source.metrics or known for metric in _meant(named, known)):
        scale = replace(known[name].scale, range=ranges.get(name, known[name].scale.range))
        scale = replace(scale, better="lower") if name in lower else scale
        if scale != known[name].scale and scale.is_corpus and not scale.formula:
            raise InputError(
                worded(
                    f"`{name}` is built in, with its range and direction. Leave out --range and --lower.",
                    f"`{name}` 是内置指标，已有取值范围和方向。请去掉 --range 和 --lower。",
                )
            )
        measures[naming.label(name, "metric")] = replace(known[name], scale=usage.as_amount(name, scale))
    return measures


def _meant(name: str, metrics: Collection[str]) -> list[str]:
    """The metric of that name, or else that of each task: `acc` stands for `arc.acc` and `piqa.acc`."""
    return [name] if name in metrics else [metric for metric in metrics if metric.endswith(f".{name}")]


def _judged_by(judge: str | None, batch: Batch, track: str) -> Batch:
    """The judge that the user names is part of every metric's definition, and of every footnote."""
    if not judge:
        if UNNAMED_JUDGE.items() <= batch.conditions.items():
            log.warning(
                worded(
                    "%s: the file does not name its judge. Give --judge, so that a new one is noticed.",
                    "%s：文件没有写明评判模型。请给出 --judge，以便在更换时能够发现。",
                ),
                track,
            )
        return batch
    judge = naming.label(judge, "judge")
    metrics = {
        name: replace(measure, definition={**measure.definition, "judged_by": judge})
        for name, measure in batch.metrics.items()
    }
    return replace(batch, metrics=metrics, conditions={**batch.conditions, "judge": judge})


def _varied(batches: Sequence[Batch]) -> list[str]:
    return [name for name in ("model", "prompt", "seed") if len({getattr(b, name) for b in batches}) > 1]


def _track_names(track: str, batches: Sequence[Batch], varied: Sequence[str]) -> list[str]:
    """The track, followed by whatever tells its batches apart."""
    wanted = []
    for batch in batches:
        parts = {"model": batch.model, "prompt": batch.prompt and batch.prompt.label, "seed": batch.seed}
        words = [names.slug(str(parts[name])) for name in varied if parts[name] is not None]
        wanted.append("-".join([track, *filter(None, words)]))
    if len(batches) == 1:
        return wanted
    return names.distinct((name[:_LONGEST_TRACK].rstrip("-") for name in wanted), "{}-{}".format)


def _on_cases_of(batch: Batch, base: Run) -> Batch:
    """A case that the base scored counts as an error if it is gone or skipped. Any other is left out."""
    wanted = {row.case: row for row in base.rows if not row.is_skipped}
    ours = [replace(item, case=names.clean(item.case)) for item in batch.items]
    skipped = {item.case for item in ours if item.is_skipped}
    items = [
        replace(item, stratum=wanted[item.case].stratum, group=wanted[item.case].group)
        for item in ours
        if item.case in wanted and not item.is_skipped
    ]
    scored, replicates = {item.case for item in items}, sorted({item.replicate for item in ours} or {""})
    for case, row in wanted.items():
        if case not in scored:
            error = "skipped" if case in skipped else "missing"
            scores = dict.fromkeys(row.metrics)
            item = Item(case, scores, 0, row.stratum, row.group, error, content=row.case_hash)
            items += [replace(item, repeat=at, replicate=name) for at, name in enumerate(replicates)]
    others = [item for item in ours if item.case not in wanted]
    left_out = len({item.case for item in others if not item.is_skipped})
    return replace(
        batch,
        items=items + [item for item in others if item.is_skipped],
        conditions={**batch.conditions, **({"left_out": left_out} if left_out else {})},
    )


def _warn_of_spellings(track: str, **kinds: Iterable[str]) -> None:
    """A gate on `lookup` would miss the cases of `LOOKUP`, and a group in two narrows the interval."""
    for what, found in kinds.items():
        if pairs := [
            worded(f"`{first}` and `{name}`", f"`{first}` 和 `{name}`")
            for name, first in spelt_twice(found).items()
        ]:
            message = worded(
                "%s: the %s %s are counted apart. Check the spelling.", "%s：%s %s 会分开统计。请检查拼写。"
            )
            log.warning(
                message,
                track,
                worded(what, {"models": "模型", "strata": "分层", "groups": "分组"}[what]),
                listing(pairs),
            )


def _warn_of_other_cases(earlier: Run, run: Run) -> None:
    before, after = ({row.case for row in side.rows if not row.is_skipped} for side in (earlier, run))
    changes = {
        worded("no longer scored", "不再评分"): sorted(before - after),
        worded("newly scored", "新增评分"): sorted(after - before),
    }
    if before != after and before & after:
        log.warning(
            worded(
                "%s cannot be compared with the run that it replaces (%s). "
                "To import on the cases of an earlier run, give --cases-of HEAD.",
                "%s 无法与它所替换的运行比较（%s）。若要按先前运行的用例导入，请给出 --cases-of HEAD。",
            ),
            run.record.labels.track,
            "; ".join(f"{what}: {listing(cases, 3)}" for what, cases in changes.items() if cases),
        )
