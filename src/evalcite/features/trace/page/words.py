"""The words of the page."""

from evalcite.core.language import Phrase

TITLE = Phrase("The numbers of {name}", "{name} 的数字核查")
WRITTEN = Phrase("Wrote {file}.", "已写入 {file}。")
STATUSES = {
    "contradicted": Phrase("contradicted", "与来源矛盾"),
    "stale": Phrase("stale", "已过时"),
    "old": Phrase("stale, and allowed to be", "历史记录"),
    "current": Phrase("current", "与来源一致"),
    "untraced": Phrase("untraced", "未找到来源"),
}
MEANINGS = {
    "contradicted": Phrase(
        "Its source says otherwise, and no version at hand said this.",
        "来源不是这个值，已有的历史版本也不是。",
    ),
    "stale": Phrase("Its source once said this, and says otherwise now.", "来源曾是这个值，现在已经变了。"),
    "old": Phrase(
        "Its source has changed since, which is no error here.", "来源后来变了，但在此处不算错误。"
    ),
    "current": Phrase("Its source says this, at the precision written.", "在所写的精度下与来源一致。"),
    "untraced": Phrase("No source was identified, so it is unchecked.", "没有找到来源，因此未经核查。"),
}
SEVERITIES = {"error": Phrase("error", "错误"), "warning": Phrase("warning", "警告")}
ERRORS, WARNINGS = Phrase("errors: {count}", "错误 {count}"), Phrase("warnings: {count}", "警告 {count}")
DOCUMENTS = Phrase("Documents, worst first", "文档（问题多的在前）")
WITHOUT_NUMBERS = Phrase("Documents with no results in them: {count}", "不含结果数字的文档：{count} 个")
NOTHING = Phrase("No document holds a number that looks like a result.", "没有文档含有像是结果的数字。")
UNREAD = Phrase("Not read", "未能读取")
UNREAD_MEANS = Phrase(
    "No number in these was checked, or used as a source.", "这些文件中的数字未经核查，也没有用作来源。"
)
SKIP = Phrase("Skip to the document", "跳到文档")
HINT = Phrase("Select a number to see its source.", "点击数字可查看来源。")
NEXT, PREVIOUS = Phrase("Next finding", "下一个问题"), Phrase("Previous", "上一个")
CLOSE = Phrase("Close", "关闭")
TABLE = Phrase("Table", "表格")
SOURCE, KEY, NOW = Phrase("Source", "来源"), Phrase("Key", "键"), Phrase("Says now", "现在的值")
LAST_TRUE, REPLACED = Phrase("Last true at", "最后成立于"), Phrase("Changed by", "改变于")
EVIDENCE, PLACE = Phrase("Evidence", "依据"), Phrase("Written at", "位置")
