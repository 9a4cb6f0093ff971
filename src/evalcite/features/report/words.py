"""The words of `report`."""

from evalcite.core.language import Phrase

TITLE = Phrase("Evaluation report", "评测报告")
TITLE_OF = Phrase("Evaluation report: {dataset}", "评测报告：{dataset}")
AS_OF = Phrase("Results as of {date}.", "结果截至 {date}。")
OF_WORKSPACE = Phrase("From the workspace.", "取自工作区。")
OF_RUN = Phrase("From run {side}.", "取自运行 {side}。")
OF_COMMIT = Phrase("From {side}, commit {commit}.", "取自 {side}（提交 {commit}）。")
OF_BASE = Phrase("The base is {base}.", "基线为 {base}。")
OF_BASE_COMMIT = Phrase("The base is {base}, commit {commit}.", "基线为 {base}（提交 {commit}）。")

SUMMARY = Phrase("Summary", "摘要")
APART = Phrase(
    "Tracks measure different things, so their figures are never combined.",
    "各轨道衡量的对象不同，数字不作合并。",
)
WITH_RECIPE = Phrase("Recipe: {fields}", "配方：{fields}")
TRACK = Phrase("The {track} track", "{track} 轨道")
RUN = Phrase("Run {run}, made on {date}.", "运行 {run}，日期 {date}。")
UNDATED_RUN = Phrase("Run {run}.", "运行 {run}。")
BARE_CONCLUSION = Phrase(
    "On the {track} track, {metric} is {value} ({details}).",
    "{track} 轨道的 {metric} 为 {value}（{details}）。",
)
CONCLUSION = Phrase(
    "On the {track} track, {metric} is {value} ({details}). The evidence is {evidence}.",
    "{track} 轨道的 {metric} 为 {value}（{details}）。证据：{evidence}。",
)
EVIDENCE = Phrase("{evidence} evidence", "证据{evidence}")
CHANGE = Phrase("Change in {metric}: {change}, {verdict}.", "{metric} 的变化：{change}，{verdict}。")
EFFECT = Phrase(
    "Effect of {fields} on {metric}: {change}, {verdict}.",
    "{fields} 对 {metric} 的影响：{change}，{verdict}。",
)
IN_STRATUM = Phrase("{metric} in the stratum {stratum}", "分层 {stratum} 的 {metric}")
NO_FIGURE = Phrase("The {track} track has no figure.", "{track} 轨道没有可用的数字。")
NOT_RUN = Phrase("Not run yet: {tracks}.", "尚未运行：{tracks}。")
GONE = Phrase("Only in the base: {tracks}.", "仅基线中有：{tracks}。")

ERRORS = Phrase("cases in error: {count}", "出错用例：{count}")
UNJUDGED = Phrase("some rows unjudged", "部分行未评判")
LIVE = Phrase("live", "在线")
PARTIAL = Phrase("partial run", "运行不完整")
NO_BASELINE = Phrase("no comparable baseline", "没有可比较的基线")
OUTDATED = Phrase("recipe changed since", "配方此后已变更")
WITHHELD = Phrase(
    "Its files were altered, so its figures are withheld: {fault}.",
    "结果文件被改动，因此不展示其数字：{fault}。",
)
STALE = Phrase(
    "Stale: these figures were measured before a change in {fields}.",
    "已过期：这些数字是在 {fields} 变更之前测得的。",
)
LAGS = Phrase("A live track may lag.", "在线轨道允许滞后。")
OUTDATED_BY = Phrase(
    "The recipe has changed since this run, in {fields}. Review these figures before you quote them.",
    "本次运行之后，配方中的 {fields} 已变更，引用这些数字前请先复核。",
)
BASE_OUTDATED_BY = Phrase(
    "The recipe has changed since the base's run, in {fields}.", "基线运行之后，配方中的 {fields} 已变更。"
)

AGAINST = Phrase("Against the base", "与基线对照")
NEW = Phrase("The base has no run of this track.", "基线中没有该轨道的运行。")
ALIGNED = Phrase(
    "Aligned: the base's code was measured again on the suite of this run. The change is the code's alone.",
    "已对齐：基线的代码已在本次的测试集上重新测量，所列变化只来自代码。",
)
ALIGNED_BADGE = Phrase("aligned", "已对齐")
OF_SETUP = Phrase(
    "{fields} changed too. Its effect on the base's code:", "{fields} 也有变化，它对基线代码的影响："
)
SAME_RUN = Phrase(
    "The base holds this same run, so nothing was compared.", "基线中是同一次运行，因此未作比较。"
)
REFUSED = Phrase(
    "The two runs are not comparable, so their figures are background only.",
    "两次运行不可比较，数字仅作背景。",
)
FIELD = Phrase("what differs", "不同之处")
HOW = Phrase("how", "具体差异")
DAYS_APART = Phrase(
    "These live runs are {days} days apart, and the service may have changed between them.",
    "这两次在线运行相隔 {days} 天，其间服务可能已有变化。",
)
NOT_PAIRED = Phrase(
    "These are differences of reported values. Without per-case scores, noise cannot be told from change.",
    "以上是报告值之差。没有逐条用例的得分，无法区分噪声与真实变化。",
)
HEAD = Phrase("this run", "本次")
BROKE = Phrase("Cases that broke ({count}): {cases}", "新失败的用例（{count}）：{cases}")
FIXED = Phrase("Cases that were fixed ({count}): {cases}", "已修复的用例（{count}）：{cases}")

PLOT = Phrase("A dot is the value, and a bar its 95% interval.", "圆点为数值，横线为其 95% 置信区间。")
PLOT_WHOLE = Phrase("The dashed line is the whole track.", "虚线为整条轨道的数值。")
PLOT_BASE = Phrase("A ring is the base.", "空心圆为基线。")

CHOICE = Phrase("The {kind} tracks side by side: {metric}", "{kind} 类轨道对照：{metric}")
COST_PLOT = Phrase(
    "Each track's {metric} against its {cost}. A bar is a 95% interval, and that of {cost} is approximate.",
    "各轨道的 {metric} 与 {cost}。线段为 95% 置信区间，其中 {cost} 的区间是近似的。",
)
UPPER_LEFT = Phrase("The upper left is better.", "越靠左上越好。")
LOWER_LEFT = Phrase("The lower left is better.", "越靠左下越好。")
COST_AXIS = Phrase("cost per case", "每条用例的成本")
LATENCY_AXIS = Phrase("latency per case", "每条用例的延迟")
LOGARITHMIC = Phrase(", on a logarithmic scale", "，对数刻度")

HISTORY = Phrase("History", "历史")
HISTORY_PLOT = Phrase(
    "Each run's {metric}, with 95% intervals. The line breaks wherever the recipe changed, "
    "and runs on either side of a break cannot be compared.",
    "{metric} 的历次运行及 95% 置信区间。配方每变更一次，连线就断开一次，断点两侧的运行不可比较。",
)
REPORTED_PLOT = Phrase(
    "Each run's {metric}, as reported. The line breaks wherever the recipe changed, "
    "and runs on either side of a break cannot be compared.",
    "{metric} 历次运行的报告值。配方每变更一次，连线就断开一次，断点两侧的运行不可比较。",
)
LATEST_RUNS = Phrase("The latest {count} runs are drawn.", "图中为最近 {count} 次运行。")
SERIES = Phrase("series", "序列")
RUNS = Phrase("runs", "运行次数")
DATES = Phrase("dates", "日期")
BEGAN = Phrase("what changed in the recipe", "配方变更")
FIRST = Phrase("the first recipe", "最初的配方")

CASES = Phrase("Cases", "用例")
CASE = Phrase("case", "用例")
RESULT = Phrase("result", "结果")
WHY = Phrase("why", "原因")
SEARCH = Phrase("Search the cases", "搜索用例")
ALL_STRATA = Phrase("All strata", "全部分层")
ALL_RESULTS = Phrase("All results", "全部结果")
SHOWING = Phrase("Showing {shown} of {count}", "共 {count} 条，显示 {shown} 条")
SHOW_MORE = Phrase("Show more", "显示更多")
OUTCOMES = {
    "broke": Phrase("broke", "新失败"),
    "error": Phrase("error", "出错"),
    "failed": Phrase("failed", "未通过"),
    "fixed": Phrase("fixed", "已修复"),
    "passed": Phrase("passed", "通过"),
    "scored": Phrase("scored", "已评分"),
    "unscored": Phrase("not scored", "未评分"),
}

OPEN_A_CASE = Phrase("A case's id opens its replies.", "点击用例 id 可查看其回复。")
SOME_REPLIES = Phrase(
    "To keep this file small, only the first {count} cases have their replies. `evalcite view` has them all.",
    "为控制文件大小，只有前 {count} 条用例附有回复。`evalcite view` 可查看全部。",
)
CLOSE = Phrase("Close", "关闭")
PREVIOUS = Phrase("Previous", "上一条")
NEXT = Phrase("Next", "下一条")

NOTES = Phrase("Footnotes", "脚注")
READING = Phrase("How to read this report", "阅读说明")
ON_INTERVALS = Phrase(
    "An interval says where the value would lie on new cases like these. A change is paired case by case, "
    "and is inconclusive when its interval holds zero.",
    "置信区间表示在同类的新用例上数值可能落入的范围。变化按用例逐条配对计算，区间包含零时即为无定论。",
)
ON_EVIDENCE = Phrase(
    "Evidence is solid when the interval is narrow, directional when it is wide, and insufficient when it is "
    "very wide or there are too few independent cases.",
    "区间窄则证据充分，区间宽则仅供参考，区间很宽或独立用例太少则证据不足。",
)
ON_REPORTED = Phrase(
    "A reported figure is what another program wrote. It was not worked out again from cases, and any count "
    "or interval beside it rests on that program's word.",
    "报告值由其他程序写出，未依据用例重新计算；其用例数和置信区间（如有）均以该程序的记录为准。",
)
ON_REPLAY = Phrase(
    "Each footnote names its run. To make a run again from the repository: {command}",
    "每条脚注都注明了所属的运行。从仓库重放某次运行：{command}",
)

WRITTEN = Phrase("Wrote {file}", "已写入 {file}")
HOLDS_REPLIES = Phrase(
    "It holds questions, replies and passages. Share it only with those who may read them.",
    "其中含有问题、回复和段落，请只分享给有权阅读的人。",
)
REPLIES_NEED_HTML = Phrase(
    "only an HTML report has pages for replies. End the name in .html, or drop --replies.",
    "只有 HTML 报告才有回复页面。请把文件名改为以 .html 结尾，或去掉 --replies。",
)
KEPT = Phrase(
    "Commit {folder}/ with it, so that its citations outlive this branch.",
    "请连同 {folder}/ 一起提交，这样分支删除后引用仍然有效。",
)
