"""What people's labels say of a judge, in words."""

from collections.abc import Iterator, Mapping

from evalcite.core.change import Change
from evalcite.core.figure import Figure
from evalcite.core.language import Phrase
from evalcite.core.scale import Scale
from evalcite.output.blocks import Text, Tone
from evalcite.output.figures import VERDICTS, number

_CORRECTED = Phrase(
    "{metric} is corrected by {labels} labels. The judge alone gives {raw}, and its agreement with people is "
    "{agreement} (kappa {kappa}).",
    "{metric} 已用 {labels} 条人工标注校正。评判模型单独给出 {raw}，"
    "与人工的一致率为 {agreement}（kappa {kappa}）。",
)
_UNCORRECTED = Phrase(
    "{metric} is uncorrected: its interval does not allow for the judge's mistakes. "
    "That takes labels on 20 cases or groups from `evalcite label sample`, and it has {labels}.",
    "{metric} 未校正：其区间未计入评判模型的误判。"
    "校正需要 `evalcite label sample` 抽取的 20 个用例或分组的标注，"
    "现有 {labels} 条。",
)
STRATA = Phrase(
    "The mean over strata of {metric} is uncorrected, as is a stratum with under 20 labelled cases "
    "or groups.",
    "{metric} 的各分层均值未校正；已标注用例或分组不足 20 个的分层也未校正。",
)
_RATERS = Phrase(
    "The raters' agreement on {metric} is {share}.", "标注者之间在 {metric} 上的一致率为 {share}。"
)
_PICKED = Phrase(
    "{count} labelled cases of {metric} are outside the random sample, and correct nothing. "
    "The judge's agreement on them is {share}.",
    "{metric} 有 {count} 个已标注用例不在随机样本内，不用于校正。评判模型在其上的一致率为 {share}。",
)
_CHANGE = Phrase(
    "The change in {metric} is corrected by {labels} cases that are labelled on both sides. "
    "The judge alone gives {raw} (n = {n}), and single cases go by its verdicts.",
    "{metric} 的变化已用两侧均有标注的 {labels} 个用例校正。"
    "评判模型单独给出 {raw}（n = {n}），单个用例仍以其判定为准。",
)
_JUDGES_CHANGE = Phrase(
    "The change in {metric} is the judge's alone, and a judge may favour one side. "
    "To correct it, label the same sample on both. Cases with both labels so far: {labels}.",
    "{metric} 的变化仅出自评判模型，而它可能偏向一侧。要校正，请在两侧标注同一样本；目前有 {labels} 个用例。",
)
_ONE_SIDE = Phrase(
    "Labels correct {metric} on one side, so `show` gives another figure for it. A committed base takes "
    "labels by `label sample --at REV` and `label add --at REV`, and is then compared with --align.",
    "有一侧的 {metric} 已用标注校正，因此 `show` 给出的数字不同。已提交的基线可用 "
    "`label sample --at REV` 和 `label add --at REV` 标注，再用 --align 比较。",
)
_UNJUDGED = Phrase(
    "On the rows that both sides judged, the verdict on {metric} is: {verdict}. The unjudged ones could "
    "overturn that, so have them judged.",
    "在两侧均已评判的行上，{metric} 的结论是：{verdict}。未评判的行可能推翻该结论，请补做评判。",
)
BY_VERDICTS = Phrase(
    "For {metric} this goes by the judge's verdicts, which may be wrong. People's labels correct figures and "
    "changes, and not single cases.",
    "对于 {metric}，此处以评判模型的判定为准，而判定可能有误。人工标注只校正数字及其变化，不校正单个用例。",
)
_MORE = Phrase(
    "About {more} more labels would settle {what}, if they are like these: `label sample -n {total}`.",
    "若新标注与现有的相似，再标注约 {more} 条即可判定 {what}：`label sample -n {total}`。",
)
_MORE_ON_BOTH = Phrase(
    "About {more} more labels on each side would settle {what}, if they are like these: "
    "`label sample -n {total}`.",
    "若新标注与现有的相似，两侧各再标注约 {more} 条即可判定 {what}：`label sample -n {total}`。",
)
_NO_MORE = Phrase(
    "Labels like these would not settle {what} even on every case. That takes more cases.",
    "即使标注全部用例，与现有相似的标注也无法判定 {what}，需要更多用例。",
)


def share(value: float | None) -> str:
    return "–" if value is None else f"{value:z.2f}"


def of_figure(metric: str, figure: Figure, scale: Scale) -> Iterator[tuple[Phrase, dict[str, str], Tone]]:
    """Each remark with its fields, which a format may set off."""
    if not (judged := figure.judged):
        return
    fields = {"metric": metric, "labels": str(judged.labels)}
    if judged.corrected:
        agreed = {"agreement": share(judged.agreement), "kappa": share(judged.kappa)}
        yield _CORRECTED, {**fields, "raw": number(judged.raw, scale), **agreed}, "plain"
    else:
        yield _UNCORRECTED, fields, "warn"
    if judged.rater_agreement is not None:
        yield _RATERS, {"metric": metric, "share": share(judged.rater_agreement)}, "plain"
    if judged.picked:
        picked = {"count": str(judged.picked), "share": share(judged.picked_agreement)}
        yield _PICKED, {"metric": metric, **picked}, "plain"


def of_changes(changes: Mapping[str, Change], scales: Mapping[str, Scale]) -> Iterator[Text]:
    for metric, change in changes.items():
        if change.among_judged:
            yield Text(_UNJUDGED(metric=metric, verdict=VERDICTS[change.among_judged]()), "warn")
        if not (judged := change.judged) or (change.verdict == "unchanged" and not judged.is_outranked):
            continue
        if not judged.corrected:
            yield Text(_JUDGES_CHANGE(metric=metric, labels=judged.labels), "warn")
            yield from [Text(_ONE_SIDE(metric=metric), "warn")] if judged.is_outranked else []
            continue
        raw = number(judged.raw, scales[metric], signed=True)
        yield Text(_CHANGE(metric=metric, labels=judged.labels, raw=raw, n=change.n))
        if change.verdict == "inconclusive" and judged.more_labels != 0 and not change.among_judged:
            yield to_settle(metric, judged.labels, judged.more_labels, is_paired=True)


def to_settle(what: str, labels: int, more: int | None, *, is_paired: bool) -> Text:
    if more is None:
        return Text(_NO_MORE(what=what))
    return Text((_MORE_ON_BOTH if is_paired else _MORE)(what=what, more=more, total=labels + more))
