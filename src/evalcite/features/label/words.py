"""The words of `label`."""

from evalcite.core.language import Phrase

DRAWN = Phrase(
    "Drew {cases} cases of run {run} at random. {file} has {rows} replies to label.",
    "已从运行 {run} 随机抽取 {cases} 个用例。{file} 中有 {rows} 条待标注回复。",
)
ALL_LABELLED = Phrase(
    "All {cases} cases of this sample have labels, so no sheet was written. "
    "Give a larger -n, or --again for another rater.",
    "该样本的 {cases} 个用例均已标注，未写出表格。请增大 -n，或用 --again 供另一位标注者使用。",
)
HOW = Phrase(
    "Give each a label from {low:g} to {high:g}, by the judge's rubric. Work from the top, and skip none.",
    "请按评判模型的评分标准，为每条回复填写 {low:g} 到 {high:g} 的 label。从上往下填写，不要跳过。",
)
NO_REPLIES = Phrase(
    "The import has no replies, so look them up by case. The labels hold for this very source file.",
    "导入的数据不含回复，请按用例查找。这些标注只对当前这份源文件有效。",
)
TOO_SMALL = Phrase(
    "A correction takes 20 independent cases or groups: give -n {fewest} or more.",
    "校正至少需要 20 个独立用例或分组：请给出 -n {fewest} 或更大。",
)
TOO_FEW = Phrase(
    "The run has fewer than 20 independent cases or groups, so labels will be shown and correct nothing.",
    "该运行的独立用例或分组不足 20 个，标注只会显示，不作校正。",
)
THEN = Phrase("Then:", "然后：")

ADDED = Phrase("Added {count} labels to {files}. Commit that.", "已向 {files} 添加 {count} 条标注，请提交。")
NOTHING_NEW = Phrase("No label is new.", "没有新的标注。")
REPLACED = Phrase(
    "{count} overrule earlier labels of the same rater. For another person's sheet, give --rater.",
    "其中 {count} 条取代了同一标注者先前的标注。若表格来自他人，请给出 --rater。",
)
BLANK = Phrase("Rows without a label: {count}.", "未填写的行：{count}。")
LAPSED = Phrase(
    "The reply has changed since it was read, so the label is kept but does not count ({count}): {cases}.",
    "回复在标注后已改变，标注已保留但不计入（{count}）：{cases}。",
)
GAPS = Phrase(
    "Drawn, and without a label ({count}): {cases}. Labels drawn after the first of them wait for it, "
    "since the cases that are left out are not chosen by chance.",
    "已抽中但尚无标注（{count}）：{cases}。被略过的用例并非随机，因此排在其后的标注暂不用于校正。",
)
JUDGE = Phrase("the judge", "评判模型")
COLUMNS = (
    Phrase("rater", "标注者"),
    Phrase("against", "对比"),
    Phrase("replies", "回复数"),
    Phrase("agreement", "一致率"),
    Phrase("kappa", "kappa"),
)
TO_DRAW = Phrase("For the replies that still need a label:", "获取仍需标注的回复：")
TO_RUN = Phrase("To put the labels into a run:", "将标注计入运行：")
IN_RUN = Phrase("Run {run} has these labels.", "运行 {run} 已包含这些标注。")
TO_COMPARE = Phrase("To correct the change since then:", "校正自那以来的变化：")
