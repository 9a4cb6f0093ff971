"""The words of `run` and `freeze`."""

from evalcite.core.language import Phrase

HEADING = Phrase(
    "{track}: smoke test on {count} of {total} cases", "{track}：冒烟测试，{total} 条用例中的 {count} 条"
)
COLUMNS = (Phrase("case", "用例"), Phrase("result", "结果"), Phrase("time", "耗时"), Phrase("reply", "回复"))
PASSED = Phrase("passed", "通过")
FAILED = Phrase("failed", "未通过")
ANSWERED = Phrase("answered", "已回答")
ERROR = Phrase("error", "出错")
SERVED = Phrase("Served by: {models}", "实际服务的模型：{models}")
UNPUBLISHED = Phrase("Nothing was published, and this is no figure to quote.", "未发布任何结果，请勿引用。")
FROZEN = Phrase(
    "Frozen {label}: {cases} cases, {chunks} chunks, fingerprint {fingerprint}",
    "已冻结 {label}：{cases} 条用例，{chunks} 个片段，指纹 {fingerprint}",
)
STAGES_REWRITTEN = Phrase(
    "Updated evalcite's stages in {file}, so that DVC knows all their inputs. Commit it.",
    "已更新 {file} 中 evalcite 的阶段，使 DVC 知道它们的全部输入。请提交该文件。",
)
UNSEEN_CHANGES = Phrase(
    "{track}: evalcite cannot see all of this system. If it has changed since, use `evalcite run --force`.",
    "{track}：evalcite 看不到该系统的全部。如果它此后有变，请使用 `evalcite run --force`。",
)
NOT_CALLED = Phrase(
    "{tracks}: the service was not called, since nothing changed here. If it has changed: {command}",
    "{tracks}：本地没有变化，因此没有调用服务。如果服务已经变了：{command}",
)
REPLACED = Phrase(
    "DVC's run cache gave track `{track}` responses of {date}, and a later run got other replies to the same "
    "calls. To measure the system as it is now: evalcite run --force {track}",
    "DVC 的运行缓存为轨道 `{track}` 恢复了 {date} 的回复，而此后的运行对相同的调用得到了不同的回复。"
    "如需测量系统的现状：evalcite run --force {track}",
)
DRY_COLUMNS = (
    Phrase("track", "轨道"),
    Phrase("calls", "调用"),
    Phrase("reused", "沿用"),
    Phrase("likely cost", "预计费用"),
)
JUDGE_OF = Phrase("{track}, judge of {metric}", "{track}，{metric} 的评判模型")
IN_ALL = Phrase("in all", "合计")
WITH_RETRIES = Phrase("{calls} (up to {most} with retries)", "{calls}（含重试至多 {most}）")
UNKNOWN = Phrase("unknown", "未知")
NO_PRICE = Phrase(
    "No price for {names}. Give each one such as {example}, per million tokens.",
    "{names} 没有价格。请为其写明每百万 token 的价格，如 {example}。",
)
NO_TOKENS = Phrase(
    "No run of {names} has reported its tokens yet.", "{names} 还没有任何一次运行报告过 token 用量。"
)
UPSTREAM_FIRST = Phrase(
    "{track}: {stages} would run first and may change it, so every call is counted.",
    "{track}：{stages} 会先运行，并可能改变它，因此按全部调用计。",
)
UNLESS_MOVED = Phrase(
    "If the new calls show another served model or library version, the reused ones are made again.",
    "如果新的调用表明实际服务的模型或库的版本已变，沿用的那些也会重新调用。",
)
NOTHING_CALLED = Phrase("Nothing was called.", "未进行任何调用。")
CONFLICTS_CLEARED = Phrase(
    "Cleared the conflicts in {files}. `git add` them after this run.",
    "已清除 {files} 中的冲突。请在本次运行之后对它们执行 `git add`。",
)
