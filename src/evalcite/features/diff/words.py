"""The words of `diff` and `log`."""

from evalcite.core.language import Phrase

BASE = Phrase("base", "基线")
HEAD = Phrase("head", "当前")
CHANGE = Phrase("change [95% CI]", "变化 [95% 置信区间]")
VERDICT = Phrase("verdict", "结论")
COMPARED = Phrase("{track}: {base} → {head}", "{track}：{base} → {head}")
ALIGNED = Phrase("{track}: {base} → {head}, aligned", "{track}：{base} → {head}，已对齐")
REFUSED = Phrase("{track}: not comparable", "{track}：不可比较")
UNMEASURED = Phrase("{track}: the change was not measured", "{track}：变化未经测量")
SAME_RESPONSES = Phrase(
    "The same responses would stand on both sides, so they cannot show whether the system has changed.",
    "两侧用到的会是同一批回复，因此反映不出系统是否有变化。",
)
NEW = Phrase(
    "{track}: new in {side}, with nothing to compare it to", "{track}：{side} 中新增，没有可比较的基线"
)
GONE = Phrase("{track}: no result in {side}", "{track}：{side} 中没有结果")
NOTHING = Phrase("Neither side has a result yet.", "两侧都还没有结果。")
IN_SIDE = Phrase("in {side}, {reason}", "{side} 中，{reason}")
STALE_IN = Phrase("Stale in {side}, {reason}", "{side} 中的结果已过期，{reason}")
BACKGROUND = Phrase("Background only:", "仅作背景：")
ONE_SIDE_ONLY = Phrase("on one side only", "仅一侧有")
OTHER_ROW = Phrase("another row", "不是同一行")
DISPLACED = Phrase(
    "{track}: `{row}` was {was}, and is {now} now. Figures of rows that changed places are not compared. "
    "Have the script write its rows in a fixed order, or under their names.",
    "{track}：`{row}` 原来是 {was}，现在是 {now}。换了位置的行，其数字不作比较。"
    "请让脚本按固定顺序写出各行，或以名称为键。",
)

ON_ONE_RULER = Phrase(
    "All figures are measured on the suite of {head}.", "所有数字都在 {head} 的测试集上测得。"
)
MADE_ANEW = Phrase("A stale or missing run was made anew.", "已过期或缺失的运行已重新生成。")
OF_CODE = Phrase("Effect of the code", "代码的效果")
OF_CODE_UNDER = Phrase("Effect of the code, under the setup of {head}", "代码的效果（采用 {head} 的设置）")
OF_SETUP = Phrase("Effect of {fields}, on the code of {base}", "{fields} 的效果（采用 {base} 的代码）")
OF_VARIED = Phrase("{track}: the effect of {fields}", "{track}：{fields} 的效果")
ONE_RUN = Phrase(
    "The setup, the target and every known input are the same, so one run stands for both sides.",
    "设置、目标以及所有已知的输入都相同，因此两侧共用同一次运行。",
)
SAME_CODE = Phrase("The code is the same on both sides.", "两侧的代码相同。")
NOT_VARIED = Phrase("the same on both sides", "两侧相同")
SAME_SERVED = Phrase(
    "Both sides report being served by {model}. Check that the system uses `model`.",
    "两侧报告的实际模型都是 {model}。请确认系统确实使用了 `model`。",
)
STRATUM_REGRESSED = Phrase("Stratum {stratum} regressed on {metric}.", "分层 {stratum} 的 {metric} 退步了。")
STRATUM_REGRESSED_ALONE = Phrase(
    "Stratum {stratum} regressed on {metric}, though the total did not.",
    "总体未见退步，但分层 {stratum} 的 {metric} 退步了。",
)
STRATA_UNMOVED = Phrase("No case moved in {strata}.", "以下分层没有用例变动：{strata}。")
ERRORS = Phrase(
    "Cases that ended in an error: {base} in the base, {head} in the head.",
    "出错的用例：基线 {base} 条，当前 {head} 条。",
)
FLIPS = {
    "broke": Phrase("Broke ({count})", "新失败（{count}）"),
    "fixed": Phrase("Fixed ({count})", "已修复（{count}）"),
    "still_failing": Phrase("Already failing ({count})", "原本就失败（{count}）"),
}
VARIED_FLIPS = {
    "broke": Phrase("Pass in the base only ({count})", "仅基线通过（{count}）"),
    "fixed": Phrase("Pass in the head only ({count})", "仅当前通过（{count}）"),
    "still_failing": Phrase("Pass in neither ({count})", "两侧均未通过（{count}）"),
}
CASE_CHANGES = {
    "broke": Phrase("broke", "新失败"),
    "fixed": Phrase("fixed", "已修复"),
    "still_failing": Phrase("already failing", "原本就失败"),
}
CASE_ABSENT = Phrase("The {side} has no run of this case.", "{side}一侧没有这条用例的运行结果。")
CASE_EDITED = Phrase("The case itself differs between the two sides.", "两侧的用例本身不同。")
QUESTION_IN_BASE = Phrase("Question in the base", "基线中的问题")
BROKEN_REPLIES = Phrase(
    "Replies that broke ({count} of {total})", "新失败用例的回复（{total} 条中的 {count} 条）"
)
MORE = Phrase("and {count} more; --json lists them all", "另有 {count} 条；--json 会全部列出")
RUNS = Phrase("runs", "运行")
BOTH = Phrase("both", "共同")

CASES_ADDED = Phrase("cases added: {count}", "新增用例：{count}")
CASES_REMOVED = Phrase("cases removed: {count}", "删除用例：{count}")
CASES_EDITED = Phrase("cases edited: {count}", "修改用例：{count}")
CORPUS_EDITED = Phrase("corpus edited", "语料有修改")
REDEFINED = Phrase("defined differently: {metrics}", "定义不同：{metrics}")

RUN = Phrase("run", "运行")

# What else differs between two runs.
ON_SHARED = Phrase("{heading}, on shared cases", "{heading}（仅共有用例）")
GOLDS = Phrase("{heading}; golds edited: {count}", "{heading}；修改的标准答案：{count}")
GOLDS_EDITED = Phrase(
    "The same change edited the gold of {count} of the cases: {cases}.",
    "同一改动修改了 {count} 条用例的标准答案：{cases}。",
)
WITHOUT_THEM = Phrase(
    "Without them, {metric} is {base} → {head}, a change of {change}: {verdict}.",
    "不计这些用例，{metric} 为 {base} → {head}，变化 {change}：{verdict}。",
)
NONE_LEFT = Phrase("Without them, nothing is left to compare.", "不计这些用例，就没有可比较的用例了。")
NOT_ASKED_AGAIN = Phrase(
    "{count} of the head's {total} responses were reused, the oldest from {date}. They cannot show that "
    "the service has changed since. To call it again: {command}",
    "当前一侧的 {total} 条回复中有 {count} 条是沿用的，最早的来自 {date}，反映不出服务此后的变化。"
    "如需重新调用：{command}",
)
SAME_SERVICE_RUN = Phrase(
    "Both sides have the same run. A change in the service shows only once it is called again: {command}",
    "两侧是同一次运行。服务的变化只有重新调用后才能看到：{command}",
)
VERSIONS = Phrase("Versions differ too: {versions}.", "版本也有不同：{versions}。")
ARTIFACT = Phrase("input", "输入")
UPSTREAM = Phrase("upstream", "上游参数")
LACKING = Phrase("none", "无")
FILES_DIFFER = Phrase("files differ: {files}", "文件不同：{files}")
OTHER_JUDGE = Phrase("the judge of {metric}: {changes}", "{metric} 的评判模型：{changes}")
SCORER_MOVED = Phrase(
    "the scorer moved: {metric} gave other scores to the same replies ({count}: {cases})",
    "评分器变了：{metric} 对相同的回复给出了不同的得分（{count}：{cases}）",
)

# The pull request comment.
COMMENT_TITLE = Phrase("evalcite: {verdict}", "evalcite：{verdict}")
SUMMARIES = {
    "regressed": Phrase("regressed on {tracks}", "{tracks} 退步"),
    "refused": Phrase("not comparable on {tracks}", "{tracks} 不可比较"),
    "unmeasured": Phrase("not measured on {tracks}", "{tracks} 未经测量"),
    "improved": Phrase("improved on {tracks}", "{tracks} 改善"),
    "differs": Phrase("a difference on {tracks}", "{tracks} 有差异"),
    "inconclusive": Phrase("inconclusive on {tracks}", "{tracks} 无定论"),
    "unchanged": Phrase("unchanged on {tracks}", "{tracks} 未变"),
    "alone": Phrase("nothing to compare on {tracks}", "{tracks} 没有可比较的对象"),
}
LAGGING = Phrase("stale on {tracks}", "{tracks} 已过期")
NO_RESULTS = Phrase("no results yet", "还没有结果")
BRIDGE = Phrase("base's code, head's setup", "基线代码，当前设置")
FAR_APART = Phrase(
    "These live runs are {days} days apart. The service may have changed between them.",
    "这两次在线运行相隔 {days} 天，其间服务可能已有变化。",
)
BY_STRATUM = Phrase("By stratum", "按分层")
STRATA_DOWN = Phrase("Regressed in a stratum: {places}", "有分层退步：{places}")
CASE = Phrase("case", "用例")
WHY = Phrase("what failed", "失败原因")

# Plain DVC metrics files.
BARE_CHANGE = Phrase("change", "变化")
CODE_CHANGES = Phrase("Code", "代码")
ABSENT = Phrase("(none)", "（无）")
FILE_EDITED = Phrase("{path} (edited)", "{path}（有修改）")
FILE_ADDED = Phrase("{path} (added)", "{path}（新增）")
FILE_REMOVED = Phrase("{path} (removed)", "{path}（移除）")
ONE_LOCK_ONLY = Phrase("recorded for one run only: {names}", "仅有一次运行留有记录：{names}")
NEW_STAGE = Phrase("{stage} (a new stage)", "{stage}（新增的阶段）")
OLD_STAGE = Phrase("{stage} (a stage no more)", "{stage}（已移除的阶段）")
UNRECORDED = Phrase(
    "the values changed, and no run in dvc.lock accounts for that",
    "数值有变化，但 dvc.lock 中没有能解释它的运行",
)
NO_INTERVAL = Phrase(
    "Without per-case scores there is no interval, so a change cannot be told from noise.",
    "没有逐条用例的得分，就没有置信区间，因此无法区分变化与噪声。",
)
TO_FIND_UNALTERED = Phrase(
    "`evalcite log` lists the runs that match their lock. Name one by its id:",
    "`evalcite log` 会列出与 dvc.lock 一致的运行，可按运行号指定：",
)
TO_RERUN = Phrase(
    "To measure the code alone, commit your work, check out {head} and rerun it with the code of {base}:",
    "若只衡量代码的效果，请先提交改动并检出 {head}，再用 {base} 的代码重跑：",
)
NEW_BASELINE = Phrase(
    "The code is the same, so there is no change to measure. Take {head} as the new baseline.",
    "代码相同，没有可衡量的改动。请以 {head} 作为新的基线。",
)
TO_RERUN_HERE = Phrase(
    "To measure the code alone, commit your work and rerun it with the code of {base}:",
    "若只衡量代码的效果，请先提交改动，再用 {base} 的代码重跑：",
)
