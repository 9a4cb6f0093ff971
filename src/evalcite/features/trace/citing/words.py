"""The words of `trace --cite`."""

from evalcite.core.language import Phrase

CITED = Phrase(
    "Numbers cited now: {added}. Cited before: {already}. Current but not cited: {left}.",
    "本次为 {added} 个数字添加了引用，原有 {already} 个；另有 {left} 个与来源一致的数字未加引用。",
)
COUNTED = Phrase("  {count} {reason}: {message}", "  {count} 个 {reason}：{message}")
NOT_CITED = Phrase("{file}:{line}: {text} not cited: {message}", "{file}:{line}: {text} 未加引用：{message}")
LISTED = Phrase("--all lists their places.", "用 --all 可列出它们的位置。")
COMMIT = Phrase(
    "Commit {files}. `evalcite audit --current` checks them from now on.",
    "请提交 {files}。此后由 `evalcite audit --current` 核查。",
)

REASONS = {
    "format": Phrase("only Markdown, LaTeX and HTML are edited", "只能编辑 Markdown、LaTeX 和 HTML"),
    "unwritable": Phrase("its document cannot take a citation: {detail}", "无法向该文档添加引用：{detail}"),
    "listing": Phrase("it is in a listing or in code", "它位于代码或示例输出中"),
    "heading": Phrase("it is in a heading", "它位于标题中"),
    "average": Phrase(
        "it is an average of cells, which no file stores", "它是单元格的平均值，没有文件记录它"
    ),
    "stale-run": Phrase(
        "the run of {detail} is not fresh. See `evalcite status`",
        "{detail} 的运行不是最新的，详见 `evalcite status`",
    ),
    "no-figure": Phrase(
        "its source is no figure that can be cited by itself, as an interval's end or a run's count is not",
        "它的来源不是可单独引用的数值，例如区间端点或运行的计数",
    ),
    "ambiguous": Phrase(
        "another key of its file has this value, and fits its words as well. Choose with `evalcite cite`",
        "同一文件中另一个键的值相同，且同样符合上下文。请用 `evalcite cite` 指定",
    ),
    "weak": Phrase(
        "it has few digits, and no word in common with its source. Pin it with an `evalcite-source` comment",
        "它的位数少，且与来源没有共同的词。请用 `evalcite-source` 注释指定来源",
    ),
    "macro": Phrase("it comes from a macro", "它来自宏"),
    "not-located": Phrase("it cannot be located exactly in the file", "无法在文件中精确定位"),
    "markup": Phrase(
        "no footnote can stand there, as in a link, a formula, a caption or raw HTML",
        "该处不能放脚注，例如链接、公式、图表标题或原始 HTML 中",
    ),
    "latex-float": Phrase(
        r"LaTeX drops a footnote in a table or figure. Load footnotehyper, and use \makesavenoteenv",
        r"LaTeX 会丢弃图表中的脚注。请加载 footnotehyper，并使用 \makesavenoteenv",
    ),
    "beside-citation": Phrase("its sentence already has a citation", "它所在的句子已有引用"),
    "audit": Phrase(
        "its sentence would fail the audit with {detail}", "加上引用后，它所在的句子会被核查判为 {detail}"
    ),
}


class UncitableError(Exception):
    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(REASONS[reason](detail=detail))
        self.reason = reason
