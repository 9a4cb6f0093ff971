"""The words of `freeze`, `show` and `status`."""

from evalcite.wording.language import Phrase

FROZEN = Phrase(
    "Frozen {label}: {cases} cases, {chunks} chunks, fingerprint {fingerprint}",
    "已冻结 {label}：{cases} 条用例，{chunks} 个片段，指纹 {fingerprint}",
)
METRIC = Phrase("metric", "指标")
STRATUM = Phrase("stratum", "分层")
VALUE = Phrase("value", "数值")
INTERVAL = Phrase("95% CI", "95% 置信区间")
CASES = Phrase("cases", "用例")
ERRORS = Phrase("errors", "出错")
EVIDENCE = Phrase("evidence", "证据")
STATES = {
    "fresh": Phrase("fresh", "最新"),
    "stale": Phrase("stale", "已过期"),
    "altered": Phrase("altered", "被改动"),
}
HEADING = Phrase("{track}: run {run}, {state}", "{track}：运行 {run}，{state}")
HEADING_WITHOUT_RUN = Phrase("{track}: {state}", "{track}：{state}")
CHANGED = Phrase("changed since the run: {fields}", "运行之后有变化：{fields}")
LAGS = Phrase("{reason} (a live track may lag)", "{reason}（在线轨道允许滞后）")
NOT_RUN = Phrase("not run yet", "尚未运行")
TRACKS_NOT_RUN = Phrase("Not run yet: {tracks}", "尚未运行：{tracks}")
TO_REFRESH = Phrase("To bring it up to date:", "更新方法：")
GIVEN = Phrase("Among the cases that passed {metric} only.", "仅限通过 {metric} 的用例。")
NONE_GIVEN = Phrase("No case passed {metric}.", "没有用例通过 {metric}。")
LACKING_GIVEN = Phrase(
    "Left out, as they do not report that metric: {tracks}", "未报告该指标，故未列出：{tracks}"
)
SEVERAL_SERVED = Phrase(
    "This run was served by several models: {models}", "本次运行由多个模型提供服务：{models}"
)
BY_STRATUM = Phrase("By stratum", "按分层")
LATENCY = Phrase(
    "Latency per case: mean {mean}, 95th percentile {p95} (n = {n})",
    "每条用例的延迟：平均 {mean}，第 95 百分位 {p95}（n = {n}）",
)
TOKENS = {
    "input_tokens": Phrase("{mean:,.1f} in (n = {n})", "输入 {mean:,.1f}（n = {n}）"),
    "output_tokens": Phrase("{mean:,.1f} out (n = {n})", "输出 {mean:,.1f}（n = {n}）"),
}
TOKEN_USE = Phrase("Tokens per case: {counts}", "每条用例的 token：{counts}")
FAILED_CASES = Phrase("Failed cases: {count}", "未通过的用例：{count}")
REPEAT = Phrase("{case} (repeat {repeat})", "{case}（重复 {repeat}）")
ERROR = Phrase("error: {kind}", "出错：{kind}")
