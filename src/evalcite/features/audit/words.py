"""The words of `audit`. Each rule keeps its own message, so that a rule is one file."""

from evalcite.core.language import Phrase

SUMMARY = Phrase(
    "Documents: {documents}. Citations: {citations}. Errors: {errors}. Warnings: {warnings}.",
    "文档 {documents} 份，引用 {citations} 处，错误 {errors} 个，警告 {warnings} 个。",
)
SILENCED = Phrase(" Silenced: {count}.", "已忽略 {count} 个。")
FIXED = Phrase("{place}: footnote regenerated", "{place}：已重新生成脚注")
REPLAYED = Phrase("{run}: replayed, {verdict}", "{run}：已重放，{verdict}")
UNREAD = Phrase("{file}: unread: {reason}", "{file}：未审计：{reason}")
UNREAD_COUNT = Phrase(" Unread: {count}.", "未审计 {count} 份。")
UNCITED = Phrase(
    "it holds no citation. Name it to audit it all the same, or check its numbers with `evalcite trace`.",
    "其中没有引用。如仍要审计，请直接指定该文件；也可用 `evalcite trace` 核对其中的数字。",
)
UNTIED = Phrase(
    "no marker leads to the generated note at line {line}, so its number is unchecked. "
    "Audit the file that this one was made from, or paste what `evalcite cite --format text` prints.",
    "第 {line} 行的脚注没有对应的标记，其数字未经核对。请审计生成本文件的源文件，"
    "或粘贴 `evalcite cite --format text` 的输出。",
)
