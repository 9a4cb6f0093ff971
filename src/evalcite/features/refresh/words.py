"""The words of `refresh`."""

from evalcite.core.language import Phrase

_KEEP = Phrase(
    "To keep it as history, add a comment: `evalcite-ignore superseded: the reason`.",
    "若是历史数据，请加注释 `evalcite-ignore superseded: 理由`。",
)
_REASONS = {
    "base": Phrase("it is the base of a comparison.", "它是比较的基线。"),
    "silenced": Phrase("a comment keeps it as history.", "注释表明它是历史数据。"),
    "earlier": Phrase(
        "it reads as history. If it is meant as today's, cite it anew. {keep}",
        "这一处像是历史数据。若指的是当前结果，请重新引用。{keep}",
    ),
    "model": Phrase(
        "the text names {old}, and today's run is of {new}. Cite it anew. {keep}",
        "文中写的是 {old}，而当前运行用的是 {new}。请重新引用。{keep}",
    ),
    "row": Phrase(
        "`{metric}` goes by a row's position, and another row may stand there now. Cite it anew. {keep}",
        "`{metric}` 按行的位置取值，而该位置现在可能已是另一行。请重新引用。{keep}",
    ),
    "stale": Phrase("`{track}` is stale. Run `{command}` first.", "`{track}` 已过期，请先运行 `{command}`。"),
    "no-run": Phrase(
        "`{track}` has no sound result now. `evalcite status` says why.",
        "`{track}` 目前没有完好的结果，原因见 `evalcite status`。",
    ),
    "gone": Phrase("today's results lack {what}. {keep}", "当前结果中已没有 {what}。{keep}"),
    "incomparable": Phrase(
        "today's run differs from the base in {fields}, so the two cannot be compared. Cite the change anew, "
        "with `evalcite cite --base` and --align or --vary. {keep}",
        "当前运行与基线的 {fields} 不同，二者不可比较。"
        "请用 `evalcite cite --base` 加 --align 或 --vary 重新引用。{keep}",
    ),
    "shared-cases": Phrase(
        "it is over the cases that two runs share, and today's run may share others. Cite the change anew, "
        "with `evalcite cite --base` and --shared. {keep}",
        "它只涉及两次运行共有的用例，而当前运行的共有用例可能不同。"
        "请用 `evalcite cite --base` 加 --shared 重新引用。{keep}",
    ),
    "uncorrected": Phrase(
        "people's labels correct it, and today's would be the judge's alone. Label the new replies, with "
        "`evalcite label sample`, or cite it anew. {keep}",
        "它经人工标注校正，而当前的数字仅出自评判模型。"
        "请用 `evalcite label sample` 标注新的回复，或重新引用。{keep}",
    ),
    "unsound": Phrase(
        "it does not agree with its own run. `evalcite audit` says what to mend first.",
        "它与自己引用的运行不符。请先按 `evalcite audit` 的提示修正。",
    ),
    "untold": Phrase(
        "today's figure is {value}, which does not tell what {text} should be. "
        "Write that, and refresh again.",
        "当前数字是 {value}，据此无法确定 {text} 应改为多少。请手动改好后再次运行 refresh。",
    ),
    "beside": Phrase(
        "another citation of this figure stands beside it, and had to stay.",
        "旁边对同一数字的另一处引用未能更新。",
    ),
    "format": Phrase("this format cannot be edited.", "无法修改这种格式。"),
    "protected": Phrase("{why}", "无法修改该文档：{why}"),
    "tracked": Phrase(
        "the document tracks changes, and this edit would go unmarked. Switch that off, or edit it by hand.",
        "文档开启了修订，而这次修改不会留下修订标记。请关闭修订，或手动修改。",
    ),
    "not-located": Phrase(
        "a number or the note is not plain text there, but made by a macro, a field or a tracked change.",
        "数字或脚注在该处不是普通文本，而是由宏、域或修订生成的。",
    ),
    "shared": Phrase(
        "its footnote is shared with a figure that stays. Give it one of its own.",
        "它与一处保持不变的数字共用脚注。请为它单独加一个脚注。",
    ),
    "misread": Phrase("once edited, it would not be read as meant.", "修改之后它的含义会被误读。"),
}


class LeftError(Exception):
    """A citation stays as it is."""

    def __init__(self, reason: str, **fields: str) -> None:
        super().__init__(_REASONS[reason](keep=_KEEP(), **fields))
        self.reason = reason


DOUBTS = {
    "words": Phrase('"{text}" may no longer hold.', "“{text}”可能不再成立。"),
    "limit": Phrase(
        "{text} is rounded, and the text gives it as a limit.", "{text} 是舍入后的值，而文中把它当作界限。"
    ),
    "denominator": Phrase(
        "{text} keeps its denominator, which the run does not record.",
        "{text} 沿用了原来的分母，运行中没有记录分母。",
    ),
    "old-run": Phrase("{text} is of the run that was replaced.", "{text} 属于已被取代的运行。"),
    "dated": Phrase(
        '"{text}" may date a figure that is now today\'s.', "“{text}”所指的时间或版本可能已不适用。"
    ),
    "bold": Phrase(
        "{text} is bold, and its row or column has changed.", "{text} 是粗体，而它所在的行或列已有变化。"
    ),
    "sign": Phrase("{text} is now a change in the other direction.", "{text} 的变化方向已经反转。"),
    "number": Phrase("{text} was not rewritten, and may no longer hold.", "{text} 未改写，可能不再成立。"),
    "repeat": Phrase(
        "{text} has no citation, and equals a figure that moved.",
        "{text} 没有引用，但与一个已更新的数字相同。",
    ),
}

MOVED = Phrase(
    "{file}:{line}: {numbers} ({track}, {metric}{differs})",
    "{file}:{line}: {numbers}（{track}，{metric}{differs}）",
)
SAME_NUMBER = Phrase("only the footnote", "仅脚注")
DIFFERS = Phrase("; {fields} changed, so this is no gain or loss", "；{fields} 已变更，因此不代表改善或退步")
UNRECORDED = Phrase("; no recipe is recorded", "；未记录配方")
LEFT = Phrase("{file}:{line}: left {text}: {message}", "{file}:{line}: 未更新 {text}：{message}")
TO_WRITE = Phrase("  Write: {numbers}", "  请改为：{numbers}")
TO_PASTE = Phrase("  Its footnote: {footnote}", "  其脚注：{footnote}")
REVIEW = Phrase("{file}:{line}: review: {message}", "{file}:{line}: 请复核：{message}")
WRONG = Phrase("{file}:{line}: now wrong: {message}", "{file}:{line}: 已不成立：{message}")
SUMMARY = Phrase(
    "{verb}: {moved}. Current already: {current}. History: {history}. Left: {left}. To review: {review}.",
    "{verb}：{moved}。已是最新：{current}。历史数据：{history}。未更新：{left}。待复核：{review}。",
)
DID, WOULD = Phrase("Citations moved", "已更新引用"), Phrase("Citations to move", "待更新引用")
COMMIT = Phrase("Commit {files} together.", "请一并提交 {files}。")
