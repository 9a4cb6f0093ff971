"""The words of `run --limit`."""

from evalcite.wording.language import Phrase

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
