"""The words of `show`."""

from evalcite.core.language import Phrase

METRIC = Phrase("metric", "指标")
STRATUM = Phrase("stratum", "分层")
VALUE = Phrase("value", "数值")
INTERVAL = Phrase("95% CI", "95% 置信区间")
CASES = Phrase("cases", "用例")
ERRORS = Phrase("errors", "出错")
EVIDENCE = Phrase("evidence", "证据")
HEADING = Phrase("{track}: run {run}, {state}", "{track}：运行 {run}，{state}")
TRACKS_NOT_RUN = Phrase("Not run yet: {tracks}", "尚未运行：{tracks}")
GIVEN = Phrase("Only the cases that passed `{metric}` are counted.", "仅限通过 {metric} 的用例。")
NONE_GIVEN = Phrase("No case passed {metric}.", "没有用例通过 {metric}。")
LACKING_GIVEN = Phrase(
    "Left out, as they lack that metric or any other: {tracks}",
    "没有该指标或没有其他指标，故未列出：{tracks}",
)
SEVERAL_SERVED = Phrase(
    "This run was served by several models: {models}", "本次运行由多个模型提供服务：{models}"
)
IMPORTED = Phrase("imported", "导入")
IMPORTED_RUN = Phrase("Imported from another tool.", "由其他工具导入。")
IMPORTED_FROM = Phrase("Imported from {source}.", "导入自 {source}。")
REPORTED = Phrase(
    "Reported, not recomputed. Per-case scores would add paired comparisons and the cases behind them.",
    "报告值，未重新计算。有了逐条用例的得分，才能配对比较并查看具体用例。",
)
SOURCE_INTERVAL = Phrase("source's 95% CI", "来源的 95% 置信区间")
UNRECORDED = Phrase(
    "dvc.lock has no param for {fields}, so the tag says `unrecorded`. If a stage's param holds one, name it "
    "in params.yaml, as in `{example}`.",
    "dvc.lock 中没有对应 {fields} 的参数，标签记为 `unrecorded`。若某个阶段的参数记录了它，"
    "请在 params.yaml 中指明，例如 `{example}`。",
)
NOT_LOCKED = Phrase(
    "`provenance` takes the {field} from `{param}`, but dvc.lock has no single value of it for {files}, "
    "so the tag says `unrecorded`. Check the name, and that a stage lists it under `params`.",
    "`provenance` 指定 {field} 取自 `{param}`，但 dvc.lock 中没有 {files} 对应的该参数的唯一取值，"
    "标签记为 `unrecorded`。请核对名称，并确认某个阶段的 `params` 列出了它。",
)
NO_DATA = Phrase(
    "dvc.lock records no data behind {files}, so the tag says `d=unrecorded`, and another test set would go "
    "unseen. List the data under the `deps` of its stage.",
    "dvc.lock 中没有 {files} 所用数据的记录，标签记为 `d=unrecorded`，更换测试集也无法察觉。"
    "请把数据列入相应阶段的 `deps`。",
)
DECLARED = Phrase(
    "Known by name only, so a change in content would go unseen: {fields}",
    "以下各项只有名称，内容即使变化也无法察觉：{fields}",
)
CONDITION = Phrase("Condition: {value}", "条件：{value}")
CONDITIONS = {
    "partial": Phrase(
        "A partial run. Results found, of those planned: {value}", "运行不完整。已有结果数/计划数：{value}"
    ),
    "skipped": Phrase(
        "Skipped cases, which no figure counts: {value}", "跳过的用例（不计入任何数字）：{value}"
    ),
    "source_model": Phrase(
        "The file itself names another model: {value}", "文件自身记录的是另一个模型：{value}"
    ),
    "source_seed": Phrase(
        "The file itself names another seed: {value}", "文件自身记录的是另一个种子：{value}"
    ),
}
REFERENCE = Phrase("reported by others", "他人报告")
CLAIM_CHANGED = Phrase("source changed", "来源已变")
CLAIM_EXPIRED = Phrase("expired", "已过期")
WITHOUT_INTERVAL = Phrase("For {names} there is {why}.", "{names} {why}。")
UNDEFINED = Phrase(
    "For {names} there is no figure, as it would divide by 0.",
    "{names} 的分母为 0，因此没有数值。",
)
METRIC_BY_STRATUM = Phrase("{metric} by stratum", "{metric} 分层结果")
LATENCY = Phrase(
    "Latency per case: mean {mean}, 95th percentile {p95} (n = {n})",
    "每条用例的延迟：平均 {mean}，第 95 百分位 {p95}（n = {n}）",
)
TOKENS = {
    "input_tokens": Phrase("{mean:,.1f} in (n = {n})", "输入 {mean:,.1f}（n = {n}）"),
    "output_tokens": Phrase("{mean:,.1f} out (n = {n})", "输出 {mean:,.1f}（n = {n}）"),
}
TOKEN_USE = Phrase("Tokens per case: {counts}", "每条用例的 token：{counts}")
RESENDS = Phrase(
    "Resent after transport faults: {total} (these are not retries)",
    "因传输故障重发：{total} 次（不计入重试）",
)
FAILED_CASES = Phrase("Failed cases: {count}", "未通过的用例：{count}")
TO_READ = Phrase("To read a case's replies:", "查看一条用例的回复：")
CASE = Phrase("Case {case}", "用例 {case}")
REPEAT = Phrase("{case} (repeat {repeat})", "{case}（重复 {repeat}）")
SEEN_GOLD = Phrase(
    "The system opened {files}, so it could see the gold.", "被测系统打开过 {files}，因此可能看到了标准答案。"
)
REUSED = Phrase(
    "{count} of {total} responses were reused from earlier runs, the oldest from {date}.",
    "{total} 条回复中有 {count} 条沿用自先前的运行，最早的来自 {date}。",
)
TRIES = Phrase(
    "{count} runs of this plan were made on one machine, and this is the last.",
    "同一计划在一台机器上运行了 {count} 次，这是最后一次。",
)
