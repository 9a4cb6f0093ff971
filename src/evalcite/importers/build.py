"""Turn a batch of items into an ordinary run."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any

from evalcite.core.aggregators import reported
from evalcite.core.clock import now
from evalcite.core.errors import InputError
from evalcite.core.identity import digest, digest_lines, short
from evalcite.core.language import worded
from evalcite.core.names import listing
from evalcite.core.recipe import COVERED, Recipe
from evalcite.core.run import NO_SCORE, SKIPPED, Labels, Record, Row, Run, stored_score
from evalcite.core.scale import REPORTED, Scale
from evalcite.importers import derived
from evalcite.importers.batch import Batch, Item, Measure
from evalcite.importers.names import as_label, clean
from evalcite.importers.provenance import Provenance
from evalcite.runs.publish import stamp_for

CODE = digest("imported")
"""Another harness's code cannot be hashed. One value for all lets `--vary` hold between two imports."""


def build_run(
    batch: Batch, provenance: Provenance, track: str, origin: Mapping[str, Any], *, kind: str | None = None
) -> Run:
    """`origin` says where the items came from. The run is dated now if the batch has no time."""
    scales = {name: measure.scale for name, measure in batch.metrics.items()}
    later = derived.from_repeats(batch.metrics)
    given = {name: scale for name, scale in scales.items() if name not in later}
    rows = [_reported_row(batch)] if batch.reported else derived.scored(_rows(batch.items, given), later)
    counted = [row for row in rows if not row.is_skipped]
    has_content = all(row.case_hash for row in counted)
    served = batch.served_model or ([str(own)] if (own := provenance.overridden.get("model")) else [])
    dataset = _dataset(counted, None if has_content else provenance.dataset)
    recipe = Recipe(
        track=kind or track,
        dataset=digest([dataset, batch.described]) if batch.reported else dataset,
        scoring={name: _definition(name, measure, counted) for name, measure in batch.metrics.items()},
        model=provenance.model,
        prompt=f"sha256:{provenance.prompt.hash}" if provenance.prompt.hash else provenance.prompt.label,
        seed=provenance.seed,
        served_model=tuple(sorted(set(map(as_label, served)))),
        sampling=batch.sampling,
        repeats=max(Counter((row.case, row.replicate) for row in rows).values()),
        replicates=len({row.replicate for row in rows}),
        params=batch.params,
    )
    hashed = {"model": False, "prompt": provenance.prompt.hash, "dataset": has_content, "seed": False}
    described = {
        "declared": [name for name, is_hashed in hashed.items() if not is_hashed],
        "given_by": provenance.given_by,
        "conditions": _conditions(batch, provenance, len({r.case for r in rows} - {r.case for r in counted})),
    }
    time, labels = batch.time or now(), Labels(track, provenance.prompt.label, provenance.dataset)
    return Run(Record(stamp_for(time), time, recipe, labels, CODE, scales, {**origin, **described}), rows)


def _reported_row(batch: Batch) -> Row:
    values = {name: batch.reported[name] for name in batch.metrics}
    if not values:
        raise InputError(
            worded(
                "there is no figure to import: a model has none of the metrics that were named.",
                "没有可导入的数字：有模型不含任何一个指定的指标。",
            )
        )
    for name, found in values.items():
        if (bounds := batch.metrics[name].scale.range) and not bounds[0] <= found.value <= bounds[1]:
            raise InputError(
                worded(
                    f"`{name}` is {found.value:.12g}, outside its --range. Correct the range.",
                    f"`{name}` 为 {found.value:.12g}，超出了它的 --range。请修正取值范围。",
                )
            )
    row = reported.row(values)
    return replace(row, scores={name: stored_score(number) for name, number in row.scores.items()})


def _rows(items: Sequence[Item], scales: Mapping[str, Scale]) -> list[Row]:
    rows = sorted((_row(item, scales) for item in items), key=lambda row: (row.case, row.repeat))
    _check(rows)
    _check_replicates(rows)
    return rows


def _row(item: Item, scales: Mapping[str, Scale]) -> Row:
    scores, lacking = dict[str, float](), []
    named = {*item.scores, *item.unjudged} or (scales.keys() if item.error else set())
    unjudged = tuple(name for name in scales if name in item.unjudged and not item.error)
    for name, scale in scales.items():
        if scale.is_corpus:
            scores |= _counted(item, name)
        if scale.is_corpus or name not in named or name in unjudged:
            continue
        score = None if item.error else item.scores[name]
        if score is None or not math.isfinite(score):
            lacking.append(name)
            score = scale.worst
        if score is not None:
            scores[name] = _within(stored_score(score), name, scale, item)
    error = clean(item.error) or (NO_SCORE + ", ".join(lacking) if lacking else "")
    case_hash = short(item.content) if scores or error or unjudged else SKIPPED
    stratum, group, failed = clean(item.stratum), clean(item.group), clean(item.failed)
    reply = item.reply if scores and not item.error else ""
    return Row(
        clean(item.case),
        scores,
        item.repeat,
        stratum,
        group,
        error,
        failed,
        case_hash,
        reply,
        unjudged,
        item.replicate,
    )


def _counted(item: Item, metric: str) -> Mapping[str, float]:
    if metric not in item.counted and not item.is_skipped:
        raise InputError(
            worded(
                f"case {clean(item.case)} is missing or skipped, and `{metric}` cannot count it as failed "
                "without its answer. Give it a row with an empty prediction.",
                f"用例 {clean(item.case)} 缺失或被跳过，而没有它的答案，`{metric}` 就无法把它计为未通过。"
                "请为它添加一行，预测留空。",
            )
        )
    return item.counted.get(metric, {})


def _within(score: float, metric: str, scale: Scale, item: Item) -> float:
    if scale.range and not scale.range[0] <= score <= scale.range[1]:
        raise InputError(
            worded(
                f"case {clean(item.case)}: `{metric}` is {score:.12g}, outside {scale.range[0]:g} to "
                f"{scale.range[1]:g}. Declare its range with --range {metric}=LOW:HIGH, or --range "
                f"{metric}=none if it has none, or name the metrics to import with --metric.",
                f"用例 {clean(item.case)}：`{metric}` 为 {score:.12g}，不在 {scale.range[0]:g} 到 "
                f"{scale.range[1]:g} 之间。请用 --range {metric}=LOW:HIGH 声明取值范围，没有范围则用 "
                f"--range {metric}=none；也可以用 --metric 指定要导入的指标。",
            ),
            item.place,
        )
    return score


def _check(rows: Sequence[Row]) -> None:
    if not any(row.scores for row in rows):
        if any(row.unjudged for row in rows):
            raise InputError(
                worded(
                    "there is no figure to import: the grader failed on every row. Grade again.",
                    "没有可导入的数字：每一行的评判都失败了。请重新评判。",
                )
            )
        found = (
            worded(f"none of its {len(rows)} results has a score", f"它的 {len(rows)} 条结果都没有得分")
            if rows
            else worded("it lists no results", "它没有列出任何结果")
        )
        raise InputError(
            worded(
                f"there is no figure to import: {found}. Check that the run tested something.",
                f"没有可导入的数字：{found}。请确认这次运行确实测试了内容。",
            )
        )
    for row, after in pairwise(rows):
        if row.case != after.case:
            continue
        if row.repeat == after.repeat:
            raise InputError(
                worded(
                    f"case {row.case} has two results for one repeat. Keep one, or number them.",
                    f"用例 {row.case} 的同一次重复有两条结果。请只保留一条，或为它们编号。",
                )
            )
        if (row.stratum, row.group) != (after.stratum, after.group):
            raise InputError(
                worded(
                    f"the repeats of case {row.case} differ in stratum or group. Make them agree.",
                    f"用例 {row.case} 的各次重复在分层或分组上不一致。请统一。",
                )
            )


def _check_replicates(rows: Sequence[Row]) -> None:
    """Copies that answered other cases would seem to differ for that alone."""
    answered: dict[str, set[str]] = {row.replicate: set() for row in rows}
    for row in rows:
        answered[row.replicate].update(() if row.is_skipped else [row.case])
    every = set().union(*answered.values())
    for replicate, cases in answered.items():
        if lacking := sorted(every - cases):
            raise InputError(
                worded(
                    f"replicate {replicate or '(unnamed)'} lacks cases that others have: {listing(lacking)}. "
                    "Add its rows, with ERROR where it gave no answer, or leave that replicate out.",
                    f"副本 {replicate or '（未命名）'} 缺少其他副本都有的用例：{listing(lacking)}。"
                    "请补上这些行，没有给出答案的写 ERROR；或者去掉该副本。",
                )
            )


def _dataset(counted: Sequence[Row], name: str | None) -> str:
    """The hash of the cases that were not skipped, so that a run that skips one more is not compared."""
    cases = dict.fromkeys((row.case, row.stratum, row.group, row.case_hash) for row in counted)
    return digest_lines(chain([name], cases))


def _definition(name: str, measure: Measure, counted: Sequence[Row]) -> dict[str, Any]:
    """The metric's identity. If it covers only some of the cases, that includes which."""
    if measure.scale.is_reported:  # What is declared of its scale does not move the source's value.
        return {**measure.definition, **REPORTED.definition()}
    cases = list(dict.fromkeys(row.case for row in counted if name in row.metrics))
    is_whole = not measure.scale.range or len(cases) == len({row.case for row in counted})
    return {
        **measure.definition,
        **measure.scale.definition(),
        **({} if is_whole else {COVERED: digest(cases)}),
    }


def _conditions(batch: Batch, provenance: Provenance, skipped: int) -> dict[str, Any]:
    found = dict(batch.conditions) | ({"skipped": skipped} if skipped else {})
    if batch.unseen:
        found["unseen_files"] = len(batch.unseen)
    if batch.shortfall:
        found["partial"] = f"{batch.shortfall.found}/{batch.shortfall.expected or '?'}"
    return found | {f"source_{name}": value for name, value in provenance.overridden.items()}
