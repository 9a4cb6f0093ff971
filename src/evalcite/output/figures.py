"""Figures and their footnotes in words. No number leaves here without its denominator or interval."""

import json
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal

from evalcite.core import usage
from evalcite.core.change import Change
from evalcite.core.correction import Judged
from evalcite.core.figure import Figure
from evalcite.core.identity import short
from evalcite.core.judges import judge_of
from evalcite.core.language import COMMA, Phrase
from evalcite.core.pipeline import COMMAND, quoted
from evalcite.core.recipe import NONE
from evalcite.core.run import FIRST_ATTEMPT, PASS, Run, stored_score
from evalcite.core.scale import Scale
from evalcite.core.shared import Shared
from evalcite.scoring.rules import QUOTED_OPTIONS

EVIDENCE = {
    "solid": Phrase("solid", "充分"),
    "directional": Phrase("directional", "仅供参考"),
    "insufficient": Phrase("insufficient", "不足"),
}
VERDICTS = {
    "improved": Phrase("improved", "改善"),
    "regressed": Phrase("regressed", "退步"),
    "inconclusive": Phrase("inconclusive", "无定论"),
    "unchanged": Phrase("unchanged", "未变"),
    "higher": Phrase("higher", "较高"),
    "lower": Phrase("lower", "较低"),
}
_WITH_INTERVAL = Phrase("{value} [{interval}] ({count})", "{value} [{interval}]（{count}）")

# The audit reads footnotes back (features/audit/evidence), and must go on reading every wording ever used.
_FOOTNOTE = Phrase("{scope}, {metric} = {value} ({details})", "{scope}，{metric} = {value}（{details}）")
REPORTED = Phrase("reported, not recomputed", "报告值，未重新计算")
_SOURCE_INTERVAL = Phrase("source's 95% CI {interval}", "来源的 95% 置信区间 {interval}")
_TRACK = Phrase("{track} track", "{track} 轨道")
_STRATUM = Phrase("stratum {stratum}", "分层 {stratum}")
_GIVEN = Phrase("among cases that passed {metric}", "仅限通过 {metric} 的用例")
_CASE = Phrase("case {case}", "用例 {case}")
MACRO = Phrase("mean over strata", "各分层均值")
_SHARED_WITH = Phrase("on the cases shared with run {run}", "仅限与运行 {run} 共有的用例")
_ON_SHARED = Phrase("on shared cases", "仅限共有的用例")
_UNSHARED = Phrase("unshared = {count}", "非共有 = {count}")
_SINCE = Phrase("change since run {run}", "较运行 {run} 的变化")
_VARIED = Phrase("varying {field} from {old}", "变量 {field} 原为 {old}")
_ALIGNED = Phrase("aligned: earlier code measured again", "已对齐：重新测量了较早的代码")
_ALIGNED_TO = Phrase(
    "aligned: earlier code measured again with the later {fields}",
    "已对齐：按较新的 {fields} 重新测量了较早的代码",
)
INTERVAL = Phrase("95% CI {interval}", "95% 置信区间 {interval}")
_APPROXIMATELY = Phrase("{interval}, approximate", "{interval}，近似")
_AT_LEAST = Phrase("at least {low}", "至少 {low}")
_NO_UPPER_BOUND = Phrase("no upper bound: {why}", "无上界：{why}")
_NO_INTERVAL = Phrase("no interval: {why}", "无区间：{why}")
_LACKS = {
    "macro": Phrase("a mean over strata has none for this metric", "该指标的各分层均值没有区间"),
    "few_clusters": Phrase("fewer than 20 independent cases", "独立用例不足 20 个"),
    "few_denominators": Phrase("fewer than 10 cases add to the denominator", "计入分母的用例不足 10 个"),
    "few_numerators": Phrase("fewer than 2 cases add to the numerator", "计入分子的用例不足 2 个"),
    "few_counted": Phrase(
        "fewer than 20 cases add to a sum that it divides by", "计入其某个分母的用例不足 20 个"
    ),
    "small_class": Phrase("a class has fewer than 5 cases", "有类别的用例不足 5 个"),
    "small_side": Phrase("fewer than 6 cases are positive or negative", "正例或负例不足 6 个"),
    "unwanted_class": Phrase("a class is predicted that no case has", "预测中出现了用例中没有的类别"),
    "one_cluster": Phrase("the figure rests on one case or group", "该数字取决于单个用例或分组"),
    "no_range": Phrase(
        "its formula has no range and is no plain ratio", "其公式未声明取值范围且不是简单比值"
    ),
    "negative": Phrase("a case's amount is below 0", "有用例的用量小于 0"),
    "unbounded": Phrase("it takes 72 independent cases or more", "至少需要 72 个独立用例"),
    "outside_range": Phrase("the figure is outside its declared range", "该数字超出了声明的取值范围"),
}
_ERRORS = Phrase("errors = {count}", "出错 = {count}")
_REPLIES = {
    "cut_off": Phrase("cut_off = {count}", "截断 = {count}"),
    "filtered": Phrase("filtered = {count}", "被过滤 = {count}"),
    "unreadable": Phrase("unreadable = {count}", "无法判读 = {count}"),
    "unjudged": Phrase("unjudged = {count}", "未评判 = {count}"),
    "unmetered": Phrase("unmetered = {count}", "未计量 = {count}"),
}
_REUSED = Phrase("reused = {reused}, oldest = {oldest}", "沿用 = {reused}，最早 = {oldest}")
_UNCORRECTED = Phrase("uncorrected", "未校正")
_IS_CORRECTED = Phrase("corrected", "已校正")
_CORRECTED = Phrase("corrected by {count} labels", "经 {count} 条人工标注校正")
_BESIDE = Phrase("{count}, {unjudged} unjudged", "{count}，未评判 {unjudged} 条")


def number(value: float, scale: Scale, *, signed: bool = False) -> str:
    """The value to three decimals, or more where it would round to an end of its range: 0.9996, not 1.000."""
    ends = (0, *(scale.range or ((1, 100) if scale.is_reported else ())))
    digits = _reported_decimals(value) if scale.is_reported else 1 if abs(value) >= 1000 else 3
    if scale.is_amount and round(value, 12):  # A call may cost 0.00002 and take 20,000 tokens.
        digits = max(3 - Decimal(f"{value:.4g}").adjusted(), 0)
    while digits < 9 and round(value, digits) in ends and round(value, 9) not in ends:
        digits += 1
    exact = Decimal(repr(value)) if abs(value) > 2**53 else value  # A float would invent further digits.
    return f"{exact:{'+' if signed else ''}z.{digits}f}"


def _reported_decimals(value: float) -> int:
    """Enough for four significant digits, but none that the source did not write: 0.7068, 55.28 and 0.5."""
    written = Decimal(repr(stored_score(value))).normalize()
    return max(min(3 - written.adjusted(), -int(written.as_tuple().exponent)), 0)


def value(figure: Figure, scale: Scale) -> str:
    return f"{number(figure.value, scale)} {scale.unit}".rstrip()


def interval(figure: Figure, scale: Scale) -> str:
    if figure.low is None:
        return ""
    if figure.high is None:
        return _qualified(_AT_LEAST(low=number(figure.low, scale)), figure)
    joint = " to " if figure.low < 0 else "–"  # English: footnotes are read back by it.
    return _qualified(f"{number(figure.low, scale)}{joint}{number(figure.high, scale)}", figure)


def no_interval(figure: Figure | Change) -> str:
    """Why these cases allow no interval. Empty if they do, or if the metric never has one."""
    phrase = _NO_INTERVAL if figure.low is None else _NO_UPPER_BOUND
    return phrase(why=_LACKS[figure.no_interval]()) if figure.no_interval else ""


def _qualified(bounds: str, figure: Figure | Change) -> str:
    return _APPROXIMATELY(interval=bounds) if figure.approximate else bounds


def labelled_interval(figure: Figure, scale: Scale) -> str:
    """Such as "95% CI 0.890–0.961". One that rests on a source's count or error is called the source's."""
    phrase = _SOURCE_INTERVAL if scale.is_reported else INTERVAL
    return phrase(interval=bounds) if (bounds := interval(figure, scale)) else ""


def count(figure: Figure) -> str:
    """Empty for a reported figure whose source gives none."""
    if figure.n is None:
        return ""
    cases = f"n = {figure.n}" if figure.passed is None else f"{figure.passed}/{figure.n}"
    return with_correction(with_unjudged(cases, figure.unjudged), figure.judged)


def correction(judged: Judged | None) -> str:
    """Such as "corrected by 50 labels" or "uncorrected". Empty for a metric that has no judge."""
    if not judged:
        return ""
    return _CORRECTED(count=judged.labels) if judged.corrected else _UNCORRECTED()


def with_correction(count: str, judged: Judged | None) -> str:
    """Such as "n = 200, corrected"."""
    return _joined([count, judged and (_IS_CORRECTED if judged.corrected else _UNCORRECTED)()])


def with_unjudged(count: str, *sides: int) -> str:
    """Such as "3/3, 5 unjudged", or "n = 3, 0→5 unjudged" for a base and a head."""
    return _BESIDE(count=count, unjudged="→".join(map(str, sides))) if any(sides) else count


def brief(figure: Figure, scale: Scale) -> str:
    return value(figure, scale) + (f" ({cases})" if (cases := count(figure)) else "")


def with_interval(figure: Figure, scale: Scale) -> str:
    if not (bounds := interval(figure, scale)):
        return brief(figure, scale)
    if not (cases := count(figure)):
        return f"{value(figure, scale)} [{bounds}]"
    return _WITH_INTERVAL(value=value(figure, scale), interval=bounds, count=cases)


def delta(change: Change, scale: Scale) -> str:
    moved = number(change.delta, scale, signed=True)
    if change.low is None or change.high is None:
        return moved
    bounds = ", ".join(number(bound, scale, signed=True) for bound in (change.low, change.high))
    return f"{moved} [{_qualified(bounds, change)}]"


def rank_range(rank: tuple[int, int]) -> str:
    """Such as "1" or "2–3"."""
    return "–".join(map(str, dict.fromkeys(rank)))


def footnote_label(run: Run, metric: str, *scope: str) -> str:
    name = metric if run.record.pipeline else re.sub(r"\W", "", metric.replace("^", "all"))
    parts = [
        run.record.labels.track,
        name,
        *scope,
        *filter(None, [usage.proof(run.record, metric)]),
        short(run.digest),
    ]
    return "-".join(map(slug, parts))


def shared_scope(run: Run, shared: Shared | None) -> list[str]:
    """What the label of a figure on shared cases has beside that of the whole run's."""
    return ["shared", short(shared.other_than(run).digest)] if shared else []


def slug(name: str) -> str:
    """A name as part of a label or as a folder: `eval/metrics.json` gives `eval-metrics-json`."""
    return re.sub(r"[^\w-]+", "-", name).strip("-")


def footnote_text(
    run: Run,
    metric: str,
    figure: Figure,
    *,
    stratum: str | None = None,
    given: str | None = None,
    case: str | None = None,
    macro: bool = False,
    shared: Shared | None = None,
) -> str:
    """A figure's footnote, up to the run's tag."""
    scale = run.record.metrics[metric]
    scope = [stratum and _STRATUM(stratum=stratum), given and _GIVEN(metric=given), case and _CASE(case=case)]
    among = shared and _SHARED_WITH(run=shared.other_than(run).id)
    details = [
        not case and labelled_interval(figure, scale),
        figure.n is not None and f"n = {figure.n}",
        shared and _UNSHARED(count=shared.left_out),
        correction(figure.judged),
        not case and no_interval(figure),
        figure.errors and _ERRORS(count=figure.errors),
        *(_REPLIES[kind](count=count) for kind, count in figure.counts.items()),
        figure.s is not None and f"s = {spread(figure)}",
        alignment(run),
    ]
    return _footnote(run, metric, value(figure, scale), [among, *scope, macro and MACRO()], details)


def change_text(
    base: Run,
    head: Run,
    metric: str,
    change: Change,
    *,
    stratum: str | None,
    varied: Sequence[str],
    replies: Mapping[str, str],
    macro: bool = False,
    shared: Shared | None = None,
) -> str:
    """A change's footnote, up to the head's tag."""
    scale = head.record.metrics[metric]
    bounds = [number(bound, scale, signed=True) for bound in (change.low, change.high) if bound is not None]
    details = [
        bounds and INTERVAL(interval=_qualified(" to ".join(bounds), change)),  # English: as above.
        change.n is not None and f"n = {change.n}",
        shared and _UNSHARED(count=shared.left_out),
        correction(change.judged),
        no_interval(change),
        *(
            _REPLIES[kind](count=text) if kind in _REPLIES else f"{kind} = {text}"
            for kind, text in replies.items()
        ),
        alignment(base, head),
        *(f"{name} = {setting}" for name, setting in base_conditions(base, metric).items()),
        *(_VARIED(field=field, old=setting(base, field)) for field in varied),
    ]
    moved = f"{number(change.delta, scale, signed=True)} {scale.unit}".rstrip()
    scope = [
        shared and _ON_SHARED(),
        stratum and _STRATUM(stratum=stratum),
        macro and MACRO(),
        _SINCE(run=base.id),
    ]
    return _footnote(head, metric, moved, scope, details)


def alignment(*runs: Run) -> str:
    """What a footnote says of runs that aligning made. Empty if it made none of them."""
    if not (made := [run.record.aligned for run in runs if run.record.aligned is not None]):
        return ""
    return _ALIGNED_TO(fields=" + ".join(made[0])) if made[0] else _ALIGNED()


def moved_replies(base: Figure, head: Figure) -> dict[str, str]:
    """Both sides' counts, as `0→20`, of each kind of row that either has. Likewise `s`, with replicates."""
    kinds = (kind for kind in _REPLIES if kind in base.counts or kind in head.counts)
    counts = {kind: f"{base.counts.get(kind, 0)}→{head.counts.get(kind, 0)}" for kind in kinds}
    return counts | ({"s": spread(base, head)} if (base.s, head.s) != (None, None) else {})


def spread(*sides: Figure) -> str:
    """The s of a figure's replicates, or of a base's and a head's, to two significant digits."""
    return "→".join(NONE if side.s is None else f"{Decimal(f'{side.s:#.2g}'):f}" for side in sides)


def setting(run: Run, field: str) -> str:
    """The value of a setup field, or of a plain DVC run's param, as a footnote gives it."""
    if pipeline := run.record.pipeline:
        commands = " && ".join(pipeline.commands.values())
        return quoted(run.record.recipe.params.get(field, commands if field == COMMAND else None))
    recipe = {"replicates": 1} | run.record.recipe.as_dict()
    found = run.record.labels.prompt if field == "prompt" else recipe.get(field)
    return found if isinstance(found, str) else json.dumps(found, ensure_ascii=False, sort_keys=True)


def conditions(run: Run, metric: str) -> dict[str, object]:
    """The settings that a footnote must state because the tag does not, such as `retries`."""
    recipe = run.record.recipe
    definition = recipe.scoring.get(PASS if metric == FIRST_ATTEMPT else metric, {})
    found: dict[str, object] = {"repeats": recipe.repeats} if recipe.repeats > 1 else {}
    found |= {"replicates": recipe.replicates} if recipe.replicates > 1 else {}
    found |= {"retries": recipe.retries} if recipe.retries else {}
    found |= {name: definition[name] for name in QUOTED_OPTIONS if name in definition}
    found |= {"judge": judge} if (judge := judge_of(definition)) else {}
    if recipe.price and metric in (usage.COST, usage.PER_SUCCESS) and metric in run.record.metered:
        found["price"] = "/".join(f"{recipe.price[part]:.12g}" for part in usage.TOKENS)
    found |= {"usage": proof} if (proof := usage.proof(run.record, metric)) else {}
    found |= {"gold_visible": "yes"} if run.record.inputs.gold else {}
    found |= {"declared": "no"} if run.record.pipeline and run.record.pipeline.undeclared else {}
    return found | dict(run.record.origin.get("conditions", {}))


def age(run: Run) -> dict[str, str]:
    """What a footnote must state where some responses are older than the date that it gives."""
    reused = run.record.reused
    if not reused or (oldest := reused["oldest"][:10]) >= run.record.date:
        return {}
    return {"reused": f"{reused['responses']}/{reused['of']}", "oldest": oldest}


def base_conditions(base: Run, metric: str) -> dict[str, object]:
    """What the footnote of a change must state of its base, because the run id does not prove it."""
    return {"base_usage": proof} if (proof := usage.proof(base.record, metric)) else {}


def _footnote(run: Run, metric: str, value: str, scope: Sequence[object], details: Sequence[object]) -> str:
    stated = [f"{name} = {setting}" for name, setting in conditions(run, metric).items()]
    stated += [_REUSED(**older)] if (older := age(run)) else []
    text = _FOOTNOTE(
        scope=_joined([_TRACK(track=run.record.labels.track), *scope]),
        metric=metric,
        value=value,
        details=_joined([run.record.metrics[metric].is_reported and REPORTED(), *details, *stated]),
    )
    return _joined([text, run.record.date])


def _joined(parts: Sequence[object]) -> str:
    return COMMA().join(str(part) for part in parts if part)
