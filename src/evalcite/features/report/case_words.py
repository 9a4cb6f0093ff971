"""The words of a case's page, beside those that the terminal has too."""

from evalcite.core.language import Phrase

CHANGES = {
    "broke": Phrase("broke", "新失败"),
    "fixed": Phrase("fixed", "已修复"),
    "added": Phrase("added", "新增"),
    "removed": Phrase("removed", "已删除"),
    "edited": Phrase("edited", "已修改"),
}
VARIED_CHANGES = {
    "broke": Phrase("passes in the base only", "仅基线通过"),
    "fixed": Phrase("passes in the head only", "仅当前通过"),
}

EXPECTED = Phrase("What the case expects", "用例的期望")
SAME = Phrase("Both sides say the same.", "两侧的回复相同。")
OTHER_REPEAT = Phrase("Another repeat", "另一次重复")
ATTEMPT = Phrase("Attempt {number}, which failed and was made again", "第 {number} 次尝试（未通过，已重试）")
MISSED = Phrase("gold, not retrieved", "标准段落，未检索到")
CUT = Phrase(
    "[{count:,} more characters. `evalcite show --case ID --json` has them all.]",
    "[另有 {count:,} 个字符。`evalcite show --case ID --json` 可给出全文。]",
)
