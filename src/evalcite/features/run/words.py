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
MISSING_ONLY = Phrase(
    "{track}: only the gold or scoring changed, so only missing attempts are made.",
    "{track}：只有标准答案或评分方式变了，因此只补做缺少的尝试。",
)
VERDICTS_ONLY = Phrase(
    "{track}: the stored responses still hold, so only missing attempts and verdicts are asked for.",
    "{track}：已有的回复仍然有效，因此只补做缺少的尝试和评判。",
)
CONFLICTS_CLEARED = Phrase(
    "Cleared the conflicts in {files}. `git add` them after this run.",
    "已清除 {files} 中的冲突。请在本次运行之后对它们执行 `git add`。",
)
