"""The words of `cite`."""

from evalcite.core.language import Phrase

PASSES = Phrase("passes", "通过")
FAILS = Phrase("fails", "未通过")
POINTS = Phrase("{points} points", "{points} 个百分点")
KEPT = Phrase(
    "Commit {folder}/ with the document, so that the citation outlives this branch.",
    "请连同 {folder}/ 一起提交文档，这样分支删除后引用仍然有效。",
)
NEW_DOCUMENT = Phrase("{file} is new.", "已新建 {file}。")
TO_PASTE = Phrase(
    "The footnote is in {file}. Put this in its text:", "脚注已写入 {file}。请把下面这一行写进正文："
)
HOLDS_ITS_NOTE = Phrase(
    "A LaTeX footnote stands in the text, so {file} is unchanged. Put this in it:",
    "LaTeX 的脚注写在正文里，因此 {file} 没有改动。请把下面这一行写进正文：",
)
SAVES_NOTES = Phrase(
    "{file} now loads footnotehyper, so that a footnote in a table is printed. Put this in its text:",
    "{file} 现已加载 footnotehyper，表格中的脚注也会印出。请把下面这一行写进正文：",
)
IN_PARAGRAPH = Phrase(
    "The footnote is in paragraph {paragraph} of {file}: {words}",
    "脚注已写入 {file} 的第 {paragraph} 段：{words}",
)
ALREADY_IN_PARAGRAPH = Phrase(
    "Paragraph {paragraph} of {file} has this footnote already: {words}",
    "{file} 的第 {paragraph} 段已有这条脚注：{words}",
)
REFUSED = Phrase(
    "runs {base} and {head} are not comparable: they differ in {fields}. `{command}` says what would make "
    "them so. Where cases, scoring or setup changed, add --align.",
    "运行 {base} 和 {head} 不可比较：二者的 {fields} 不同。`{command}` 会说明如何使其可比。"
    "若用例、评分或设置有变化，请加上 --align。",
)
OTHER_ROW = Phrase(
    "`{metric}` goes by a row's position, and the runs have different rows there. Cite each figure alone.",
    "`{metric}` 按行的位置取值，而两次运行在该位置上是不同的行。请分别引用两个数字。",
)
TO_SHARE = Phrase(
    "To cite the change on the cases that both share, give: {options}",
    "若要引用共有用例上的变化，请改用：{options}",
)
UNALIGNED = Phrase("`{track}` cannot be aligned with {base}.", "`{track}` 无法与 {base} 对齐。")
ONLY_SETUP = Phrase(
    "the code is the same on both sides, and {fields} differs. To cite the effect of that, add: {options}",
    "两侧的代码相同，不同的是 {fields}。若要引用其效果，请加上：{options}",
)
CODE_ALONE = Phrase(
    "This is the effect of the code alone. {fields} changed too. To cite the effect of that, give: {options}",
    "这只是代码的效果。{fields} 也有变化，若要引用其效果，请改用：{options}",
)
ESSENTIAL = Phrase("Keep in the sentence: {qualifiers}", "句中须保留：{qualifiers}")
