"""The words of `gate`. Verdicts stay in English capitals, as scripts and CI logs show them."""

from evalcite.core.language import Phrase

TITLE = Phrase("evalcite gate: {verdict}", "evalcite 门禁：{verdict}")
AGAINST = Phrase(
    "Against the merge base with {base} ({commit}): {counts}.",
    "对照与 {base} 的合并基（{commit}）：{counts}。",
)
NO_COMMITS = Phrase("There is no commit to compare with yet: {counts}.", "还没有可比较的提交：{counts}。")
NO_CHECKS = Phrase("no checks", "没有检查项")
NO_GATES = Phrase(
    "No track has gates, so nothing can block. Add them under `gates` in params.yaml.",
    "没有任何轨道设置门禁，因此不会阻止合并。可在 params.yaml 的 `gates` 下添加。",
)
STRICT = Phrase("Under --strict, INCONCLUSIVE blocks.", "在 --strict 下，INCONCLUSIVE 也会阻止合并。")
MONITORED = Phrase("Without gates, so never blocking: {tracks}", "未设门禁，不会阻止合并：{tracks}")
CHECK = Phrase("check", "检查")
MEASURED = Phrase("measured", "实测")
IN_STRATUM = Phrase("{metric} in {stratum}", "{stratum} 分层的 {metric}")
RULES = {
    "margin": Phrase("margin {threshold:g}", "容差 {threshold:g}"),
    "min": Phrase("min {threshold:g}", "下限 {threshold:g}"),
    "max": Phrase("max {threshold:g}", "上限 {threshold:g}"),
    "no_new_failures": Phrase("no new failures", "无新增失败"),
}
DIRECTIONS = {
    "higher": Phrase("{gate}, higher is better", "{gate}，越高越好"),
    "lower": Phrase("{gate}, lower is better", "{gate}，越低越好"),
}
EITHER_WAY = Phrase("{gate}, either way", "{gate}，双向")
BY_VALUE = Phrase(
    "These checks go by value. Without per-case scores they cannot tell noise from change.",
    "这些检查只按数值判定。没有逐条用例的得分，无法区分变化与噪声。",
)
FILES = Phrase("All metrics, and what changed", "全部指标及改动")
NEW_BASELINE = Phrase(
    "If this is to be the new baseline, have it reviewed and merge it over the refusal. "
    "Later changes are then held to it.",
    "若要以此作为新的基线，请经评审后越过此次拒绝直接合并。之后的改动将以它为准。",
)
NO_DIRECTION = Phrase(
    "Nothing says which way {metric} is better, so its margin holds both ways. "
    "Give the gate `better: higher` or `better: lower`.",
    "没有声明 {metric} 越高越好还是越低越好，因此容差对两个方向都生效。"
    "请给门禁加上 `better: higher` 或 `better: lower`。",
)
EFFECTS = {
    "code": Phrase("{gate} (code)", "{gate}（代码）"),
    "setup": Phrase("{gate} (setup)", "{gate}（设置）"),
}
READINGS = {
    "base_cases": Phrase("{gate}, on the base's cases", "{gate}，按基线的用例"),
    "unedited": Phrase("{gate}, without the edited golds", "{gate}，不计修改过标准答案的用例"),
    "base_scoring": Phrase("{gate}, by the base's scoring", "{gate}，按基线的评分"),
}
NOT_RESCORED = Phrase("the responses cannot be rescored", "无法对回复重新评分")
REMOVED_FAIL = Phrase("A case that was removed counts as failed.", "被删除的用例按失败计。")
EDITED = Phrase("cases edited: {count}", "修改的用例：{count}")
EDITED_FAIL = Phrase(
    "A case that was edited is not shared, so it counts as it scored before and as it scores now.",
    "被修改的用例不属于共有用例，按其修改前后各自的得分计。",
)
NONE_SHARED = Phrase("no case is shared", "没有共有的用例")
NOT_MEASURED_AGAIN = Phrase("not measured again", "未重新测量")
TOO_FEW_SHARED = Phrase(
    "{gate} cannot pass: too few of its cases are shared. Merge the change to the cases first, and the "
    "change to the system after it.",
    "“{gate}”的共有用例太少，无法通过。请先合并对用例的改动，再合并对系统的改动。",
)
LEVELS = Phrase(
    "The checks share one error rate, so their confidence level is {levels}.",
    "各项检查分摊同一个错误率，因此其区间的置信水平为 {levels}。",
)
LEVEL_KEPT = Phrase(
    "Adding checks widens every interval, so the checks that the base has keep its level.",
    "增加检查项会使每个区间变宽，因此基线已有的检查沿用基线的置信水平。",
)
NOTHING_MOVED = Phrase("no case moved (n = {n})", "没有用例变动（n = {n}）")
BROKE = Phrase("{count} of {n} broke", "{n} 条中有 {count} 条新失败")
REMOVED = Phrase("cases removed: {count}", "删除的用例：{count}")
BEHIND = Phrase("Behind {gate}: {cases}", "“{gate}”涉及的用例：{cases}")
UNDEFINED = Phrase("not defined on these cases", "在这些用例上没有定义")
NO_BASE = Phrase("no base result", "没有基线结果")
NOT_COMPARABLE = Phrase("not comparable", "不可比较")
NO_FRESH_RESULT = Phrase("no fresh result", "没有最新结果")
MAY_FLAKE = Phrase(
    "{gate} lies within its interval, so it may flake. Move it, add cases, or use a `margin`.",
    "“{gate}”的阈值落在区间之内，结论可能不稳定。请调整阈值、增加用例，或改用 `margin`。",
)
NONE_JUDGED = Phrase("nothing to read: {count} unjudged", "无从判定：未评判 {count} 条")
UNCORRECTED = Phrase(
    "{gate} is skipped: no labels correct its judge, so it only monitors. Label a sample with `evalcite "
    "label sample {track} {metric}`, or give the gate `uncorrected: true`.",
    "已跳过“{gate}”：其评判模型未经标注校正，因此只作监控。请用 `evalcite label sample {track} {metric}` "
    "抽样标注，或为该门禁加上 `uncorrected: true`。",
)
JUDGES_WORD = Phrase(
    "{gate} is skipped: which cases fail is the judge's word alone. To gate on that, give the gate "
    "`uncorrected: true`.",
    "已跳过“{gate}”：哪些用例未通过只凭评判模型的判断。如需据此把关，请为该门禁加上 `uncorrected: true`。",
)
RESTS_ON_BASE_UNJUDGED = Phrase(
    "{gate} may not hold if the base's unjudged rows ({count}) are passes. Grade them again, on the base.",
    "若基线中未评判的行（{count}）实为通过，{gate} 可能不成立。请在基线上重新评判。",
)
RESTS_ON_UNJUDGED = Phrase(
    "{gate} may not hold if the unjudged rows ({count}) are failures. Grade them again.",
    "若未评判的行（{count} 条）实为失败，“{gate}”可能不成立。请重新评分。",
)
NONE_METERED = Phrase("nothing to read: {count} without usage", "无从判定：{count} 条未报告用量")
RESTS_ON_UNMETERED = Phrase(
    "{gate} cannot pass while replies give no usage ({count}). Have the system report it.",
    "有回复未报告用量（{count} 条），“{gate}”无法通过。请让系统报告用量。",
)
TO_SIZE = Phrase("To see how many cases would settle it:", "查看需要多少用例才能得出结论：")
TO_ALIGN = Phrase("To make the base's result and judge the change:", "生成基线结果并据此判定：")

WEAKENS = Phrase("This change weakens its gates", "此改动削弱了门禁")
ACCEPTED = Phrase("Gate changes accepted", "已接受的门禁改动")
TO_ACCEPT = Phrase(
    "The base's gates still apply. If the change is meant:", "基线的门禁仍然生效。若确有此意："
)
LOSSES = {
    "track_gone": Phrase("the track or its results are gone", "轨道或其结果已不存在"),
    "metric_gone": Phrase("the metric is no longer reported", "该指标不再报告"),
    "stratum_gone": Phrase("the stratum is gone", "该分层已不存在"),
    "rescaled": Phrase("the metric's range or direction changed", "指标的范围或方向已改变"),
}
LOOSENINGS = LOSSES | {
    "deleted": Phrase("deleted", "已删除"),
    "loosened": Phrase("loosened to {now:g}", "放宽为 {now:g}"),
    "redirected": Phrase("a move that it held is now called better", "原本受限的变动方向现被声明为更好"),
    "monitored": Phrase(
        "`uncorrected` is gone, so it may only monitor", "去掉了 `uncorrected`，可能只作监控"
    ),
    "made_live": Phrase("moved under `live`, which CI does not rerun", "已移到 `live` 下，CI 不会重跑"),
    "redefined": Phrase("the metric is defined differently", "指标的定义已改变"),
    "cases_left": Phrase("cases left it ({count}): {cases}", "移出的用例（{count}）：{cases}"),
    "regrouped": Phrase("cases changed group ({count}): {cases}", "改变分组的用例（{count}）：{cases}"),
}

NOT_WATCHED = Phrase("Not watched: {reasons}", "未能监测：{reasons}")
UNWATCHED = {
    "service": Phrase("a service", "外部服务"),
    "outside": Phrase("files outside the repository", "仓库之外的文件"),
    "program": Phrase("what {detail} opens", "{detail} 打开的文件"),
    "compiled": Phrase("what {detail} opens", "{detail} 打开的文件"),
    "rewritten": Phrase("{detail}, which it also writes", "{detail}（系统也会写入）"),
    "workspace": Phrase("{detail}, read from the workspace", "{detail}（读自工作区）"),
    "scorer": Phrase("what the scorer {detail} calls", "评分器 {detail} 调用的内容"),
    "ignored": Phrase("{detail}, which is not here", "{detail}（不在本机）"),
    "variable": Phrase("{detail}, which is not set", "{detail}（未设置）"),
    "upstream": Phrase("{detail}, which cannot be checked", "{detail}（无法核对）"),
    "unrecorded": Phrase(
        "files outside `code`, until it is run again", "`code` 之外的文件（重新运行后即可监测）"
    ),
}
_A_PROGRAM = Phrase("another program", "其他程序")


def percent(share: float) -> str:
    """Enough digits that a confidence level never reads as 100%."""
    digits = 1 if share < 0.999 else 3
    return f"{round(share * 100, digits):g}%"


def unwatched(reason: str) -> str:
    """`program: node` reads "what node opens". A reason from a later version is given as it is."""
    kind, _, detail = reason.partition(": ")
    return UNWATCHED[kind](detail=detail or _A_PROGRAM()) if kind in UNWATCHED else reason
