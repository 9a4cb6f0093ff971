"""Words for `reconcile`. They describe conditions, and never anyone's motives."""

from evalcite.core.language import Phrase

TITLE = Phrase("{claim} beside {track} {metric}", "{claim} 与 {track} {metric} 对照")
THEIRS = Phrase("theirs", "对方")
OURS = Phrase("ours", "我方")
GAP = Phrase("gap", "差距")
CONDITIONS = Phrase("conditions", "条件")
REPORTED = Phrase("{value}, as reported in {source}, read {day}", "{value}，引自 {source}，{day} 读取")
TAKEN_AS = Phrase("{written} (taken as {number})", "{written}（按 {number} 计）")
MEASURED = Phrase("{figure}, lower bound {low}", "{figure}，下界 {low}")
POINTS = Phrase("{points:+z.1f} points", "{points:+z.1f} 个百分点")
DIFFERENCE = Phrase("{gap} (theirs minus ours)", "{gap}（对方减我方）")
USERS_WORDS = Phrase("{text} (not the source's words)", "{text}（非来源原文）")

STATES = {
    "stale": Phrase(
        "Our figure is stale: the project has changed since that run.",
        "我方数值已过时：该次运行之后项目已有改动。",
    ),
    "unpublished": Phrase(
        "The track has no fresh result, so our figure comes from a run made now and not published.",
        "该轨道没有最新结果，我方数值来自刚才的一次运行，未发布。",
    ),
}
CLAIM_ALERT = Phrase("The last check of this claim found {status}.", "该声明最近一次检查的结果为 {status}。")
CLAIM_EXPIRED = Phrase("The claim expired after {day}.", "该声明的有效期已于 {day} 结束。")
WITHIN = Phrase(
    "The claimed value is within our 95% interval ({interval}): the gap may be chance.",
    "对方数值在我方 95% 置信区间（{interval}）内：差距可能出于偶然。",
)
OUTSIDE = Phrase(
    "The claimed value is outside our 95% interval ({interval}).",
    "对方数值在我方 95% 置信区间（{interval}）之外。",
)
NO_INTERVAL = Phrase("This metric has no interval to hold the gap against.", "该指标没有置信区间可供对照。")
NARROW = Phrase(
    "The gap is no more than {threshold:g} points. To go through the conditions anyway, give --threshold 0.",
    "差距不超过 {threshold:g} 个百分点。如仍需逐项核对条件，请加 --threshold 0。",
)

WALK = Phrase("Conditions", "条件核对")
CONDITION = Phrase("condition", "条件")
# English: a value in JSON.
MARKS = {
    "same": Phrase("same", "相同"),
    "different": Phrase("different", "不同"),
    "not stated": Phrase("not stated", "未说明"),
    "unknown": Phrase("cannot be compared", "无法比较"),
}
TO_RERUN = Phrase("To measure what these differences explain:", "测量这些差异能解释多少差距：")

RERUNS = Phrase("Our suite under their conditions (not published)", "在对方条件下运行我方测试集（不发布）")
RERUN_HEADER = (
    Phrase("with their", "采用对方的"),
    Phrase("figure", "数值"),
    Phrase("change [95% CI]", "变化 [95% 置信区间]"),
    Phrase("share of gap", "占差距"),
)
TOGETHER = Phrase("all together", "全部条件")
FAILED = Phrase("failed", "失败")
NOTHING_TO_RERUN = Phrase(
    "No stated condition that a run can take differs from ours, so nothing was rerun.",
    "对方说明的条件中，没有可用于重跑且与我方不同的，因此未重跑。",
)
EXPLAINS = Phrase(
    "The difference in {condition} explains {share} of the gap.", "{condition} 的差异可解释 {share} 的差距。"
)
EXPLAINS_ALL = Phrase(
    "The difference in {condition} is enough to explain the whole gap.",
    "{condition} 的差异足以解释全部差距。",
)
EXPLAINS_NOTHING = Phrase(
    "No single condition narrows the gap by more than chance could.",
    "没有任何单项条件对差距的缩小超出偶然范围。",
)
LEFT = Phrase("Under their conditions the gap is {gap}.", "在对方条件下，差距为 {gap}。")
UNTESTED = Phrase(
    "Not tested, and so still possible causes: {conditions}.",
    "以下条件未经检验，仍可能是原因：{conditions}。",
)
WITH_THEIRS = Phrase("{track}: running with their {settings}.", "{track}：正在按对方的 {settings} 运行。")
WITH_OURS = Phrase("{track}: running with our own setup.", "{track}：正在按我方的设置运行。")
RESUMING_RERUN = Phrase(
    "{track}: resuming with the responses of {time}.", "{track}：沿用 {time} 的回复继续运行。"
)
