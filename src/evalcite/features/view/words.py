"""The words of `view`."""

from evalcite.core.language import Phrase
from evalcite.features.diff import words as diff
from evalcite.features.log import words as log
from evalcite.features.report import words as report

SERVING = Phrase("Ctrl-C ends the viewer.", "按 Ctrl-C 结束。")
NO_PORT = Phrase(
    "cannot listen on port {port}: {fault}. Give another with --port, or leave it out.",
    "无法监听端口 {port}：{fault}。请用 --port 另选一个，或不指定端口。",
)
WRONG_HOST = Phrase(
    "The viewer answers only at 127.0.0.1 and localhost.", "查看器只响应 127.0.0.1 和 localhost。"
)
WRONG_ORIGIN = Phrase("Only the viewer's own pages may write.", "只有查看器自己的页面可以写入。")

CANNOT_SHOW = Phrase("That did not work", "未能完成")
BAD_ADDRESS = Phrase(
    "this address cannot be read: {fault}. Start again from the tracks.",
    "无法解析此地址：{fault}。请从轨道列表重新开始。",
)
NO_VIEW = Phrase(
    "there is no view `{view}`. Start again from the tracks.", "没有视图 `{view}`。请从轨道列表重新开始。"
)
BUG = Phrase(
    "This is a bug in evalcite. Please report it with the text in the terminal.",
    "这是 evalcite 的缺陷。请附上终端中的文字报告此问题。",
)
GO_BACK = Phrase("Go back", "返回")

TRACKS = Phrase("Tracks", "轨道")
TABS = {
    "figures": Phrase("Figures", "数字"),
    "history": Phrase("History", "历史"),
    "compare": Phrase("Compare", "比较"),
    "cases": Phrase("Cases", "用例"),
    "label": Phrase("Label", "标注"),
}
OTHER_LANGUAGE = Phrase("中文", "English")
SKIP = Phrase("Skip to the content", "跳到正文")
TO_WORKSPACE = Phrase("Go to the workspace", "转到工作区")
DROP_BASE = Phrase("Drop the base", "去掉基线")
CHANGED = Phrase("There is a new run or commit.", "有新的运行或提交。")
RELOAD = Phrase("Reload", "刷新")
GONE = Phrase(
    "The viewer has ended. `evalcite view` starts it again.", "查看器已结束。可用 `evalcite view` 重新启动。"
)
KEYS = Phrase("Keys", "快捷键")
# English: the keys to press.
KEY_HELP = {
    "t": Phrase("The tracks", "轨道列表"),
    "f h c a l": Phrase("Figures, history, compare, cases, label", "数字、历史、比较、用例、标注"),
    "j k": Phrase("The next and the previous track, run or case", "下一个、上一个轨道、运行或用例"),
    "n p": Phrase("The next and the previous page", "下一页、上一页"),
    "/": report.SEARCH,
    "b x": Phrase("Cases that broke, and cases that fail", "新失败的用例、未通过的用例"),
    "d": Phrase("The next difference between the replies", "回复之间的下一处差异"),
    "o": Phrase("Open or fold all details", "展开或折叠全部细节"),
    "e": Phrase("Label this case", "标注这条用例"),
    "0 … 9": Phrase("Give a label", "给出标注"),
    ".": Phrase("Type a label between whole numbers", "输入非整数的标注"),
    "u": Phrase("Back: to the list, or to the last label", "返回列表或上一条标注"),
    "?": Phrase("These keys", "显示快捷键"),
}
CLOSE = report.CLOSE

CITE = Phrase("Copy a citation", "复制引用")
CITE_HINT = Phrase("Select a figure to copy its citation.", "点击数字即可复制其引用。")
FORMAT = Phrase("Format", "格式")
PLAIN_TEXT = Phrase("Text", "纯文本")
PERCENT = Phrase("As a percentage", "用百分数")
KEEPS_RUN = Phrase(
    "Citing keeps a copy of the run in the project, so that the citation outlives its branch.",
    "引用时会在项目中保留该运行的副本，这样分支删除后引用仍然有效。",
)
COPY = Phrase("Copy", "复制")
COPIED = Phrase("Copied", "已复制")
NOT_COPIED = Phrase("The browser would not copy it. It is selected.", "浏览器未允许复制，文字已选中。")
BY_ID = Phrase("Cite the run as it was recorded", "按当时的记录引用该运行")

NOT_RUN = Phrase("Not run yet:", "尚未运行：")
TO_RUN = Phrase("No track has a result yet. To make them:", "还没有轨道有结果。生成结果：")
LOADING = Phrase("Reading the history…", "正在读取历史……")
FIRST_RUN = Phrase("There is no earlier run to compare with.", "没有可供比较的更早运行。")
SINCE = Phrase("Since the run before:", "较上一次运行：")
NEW_RECIPE = Phrase("not comparable: {fields}", "不可比较：{fields}")
RECIPE = Phrase("Recipe", "配方")

METRIC = Phrase("Metric", "指标")
PICK = Phrase("Pick a base and a head.", "请选择基线和当前一侧。")
BASE = Phrase("Base", "基线")
HEAD = Phrase("Head", "当前")
COMMIT = log.COMMIT
DATE = log.DATE
CHANGE = diff.CHANGE
SERIES = Phrase("Series {number}", "序列 {number}")
UNCOMMITTED = Phrase("Not yet committed", "尚未提交")
LEFT_OUT = Phrase("Altered or missing", "被改动或缺失")
EXPERIMENTS = Phrase("Experiments", "实验")
LACKS_TRACK = Phrase("It has no run of this track.", "其中没有该轨道的运行。")
OLDER = Phrase("Older runs ({count})", "更早的运行（{count}）")
NO_HISTORY = Phrase("This track has no runs in git yet.", "该轨道在 git 中还没有运行。")

ANY_SIDE = Phrase(
    "A branch, a commit, an experiment, a run id or workspace", "分支、提交、实验、运行 id 或 workspace"
)
VARY = Phrase("Vary", "变量")
VARY_HINT = Phrase("such as model", "如 model")
SHARED = Phrase("Shared cases only", "仅共有用例")
SWAP = Phrase("Swap the sides", "交换两侧")
VERDICT = Phrase("{metric}: {verdict}", "{metric}：{verdict}")
REGRESSED = Phrase("Regressed: {places}", "退步：{places}")
OF_STALE_RUN = Phrase("{verdict}, by a stale run", "{verdict}（依据已过期的运行）")
ALL_CASES = Phrase("All cases", "全部用例")
READ_ANYWAY = Phrase("Read the replies side by side, without a verdict", "并排阅读回复（不作结论）")

ALL = Phrase("all", "全部")
KINDS = {
    "broke": report.OUTCOMES["broke"],
    "fixed": report.OUTCOMES["fixed"],
    "failing": Phrase("failing", "未通过"),
    "passing": Phrase("passing", "通过"),
    "cut_off": Phrase("cut off", "截断"),
    "error": Phrase("error", "出错"),
}
SEARCH = Phrase("Search ids, questions, replies and failures", "搜索 id、问题、回复和失败原因")
FILTER = Phrase("Filter", "筛选")
STRATUM = Phrase("Stratum", "分层")
ALL_STRATA = report.ALL_STRATA
SHOWING = Phrase("{first:,}–{last:,} of {count:,}", "第 {first:,}–{last:,} 条，共 {count:,} 条")
NO_MATCH = Phrase("No case matches.", "没有符合条件的用例。")
CLEAR = Phrase("Clear the filters", "清除筛选")
WITH_BASE = Phrase("To see what broke, choose a base.", "选择基线后可查看哪些用例新失败。")
PREVIOUS = report.PREVIOUS
NEXT = report.NEXT
PREVIOUS_PAGE = Phrase("Previous", "上一页")
NEXT_PAGE = Phrase("Next", "下一页")
DIFFERENCE = Phrase("Difference", "下一处差异")
LIST = Phrase("List", "列表")
PLACE = Phrase("{number:,} of {count:,}", "第 {number:,} 条，共 {count:,} 条")
AS_RECORDED = Phrase("{stale}. These are its cases as they were recorded.", "{stale}。以下是当时记录的用例。")
NO_BASE = Phrase("{side} has no sound run of this track.", "{side} 中没有该轨道可用的运行。")
NO_FLIPS = Phrase(
    "These runs differ in {fields}, so no case is said to have broken or been fixed.",
    "两次运行的 {fields} 不同，因此不判断用例是否新失败或已修复。",
)
NO_FLIPS_IF_STALE = Phrase(
    "A side is stale, so no case is said to have broken or been fixed.",
    "有一侧已过期，因此不判断用例是否新失败或已修复。",
)
WAY_FORWARD = Phrase("See the way forward.", "查看解决办法。")

LABEL_IT = Phrase("Label this reply", "标注这条回复")
PARTS = {
    "input": Phrase("Question", "问题"),
    "expected": Phrase("Expected", "标准答案"),
    "reply": Phrase("Reply", "回复"),
    "passages": Phrase("Passages", "段落"),
}
RUBRIC = Phrase("Rubric", "评分细则")
RATER = Phrase("Rater", "标注者")
AGAIN = Phrase("Also what others have labelled", "包括他人已标注的回复")
APPLY = Phrase("Apply", "应用")
SAVE = Phrase("Save", "保存")
ASK = Phrase("Your label for {metric}", "你对 {metric} 的标注")
BETWEEN = Phrase("{low:g} to {high:g}", "{low:g} 到 {high:g}")
SAVED = Phrase("Saved: {label:g}", "已保存：{label:g}")
LAST_LABEL = Phrase("Last label", "上一条标注")
TO_CASE = Phrase("Back to the case", "返回用例")
TO_SAMPLE = Phrase("Go on with the sample", "继续标注样本")
BLIND = Phrase(
    "Drawn at random. The judge's verdict is hidden, and each label is saved at once.",
    "随机抽取。不显示评判模型的结论，每条标注立即保存。",
)
PICKED = Phrase(
    "You chose this case, so its label is kept but starts no correction. Only the random sample does.",
    "这条用例是你挑选的，其标注会保存，但不会启动校正；只有随机样本才会。",
)
OWN = Phrase("Your labels in the sample: {count}.", "你在样本中的标注：{count} 条。")
TOWARDS = Phrase(
    "{count} of the {fewest} cases or groups that a correction takes.",
    "校正需要 {fewest} 个用例或分组，已有 {count} 个。",
)
ENOUGH = Phrase(
    "{count} cases or groups: enough to correct the figure. More will narrow its interval.",
    "已有 {count} 个用例或分组，足以校正该数字。继续标注可缩小区间。",
)
TO_SEE = Phrase("To see what the labels show:", "查看标注的结果：")
ALL_LABELLED = Phrase("Every reply has a label.", "每条回复都已标注。")
NO_RATER = Phrase(
    "A label needs its rater's name. Give one under Rater, or set git's user.name.",
    "标注需要标注者的姓名。请在“标注者”中填写，或设置 git 的 user.name。",
)
REPLY_CHANGED = Phrase(
    "this reply is no longer in the run, so nothing was saved. Open the Label view again.",
    "这条回复已不在当前运行中，未保存任何内容。请重新打开“标注”视图。",
)
NOTHING_TO_LABEL = Phrase(
    "`{case}` has no reply to which this metric applies. Choose another case.",
    "`{case}` 没有适用该指标的回复。请选择其他用例。",
)
BAD_LABEL = Phrase("a label is a number from {low:g} to {high:g}.", "标注应为 {low:g} 到 {high:g} 之间的数。")
