"""What is said of a case, in both languages."""

from evalcite.core.language import Phrase

PULL_FAILED = Phrase(
    "The replies of this run could not be pulled. A new call gives today's reply.",
    "未能取回这次运行的回复。重新调用可以得到现在的回复。",
)
NOT_PULLED = Phrase(
    "The replies of this run are kept by DVC, and are not on this machine.",
    "这次运行的回复由 DVC 保管，不在本机。",
)
NOT_KEPT = Phrase(
    "The replies of this run are not on this machine, and no dvc.lock records them. "
    "The case can be asked again, of today's system.",
    "这次运行的回复不在本机，也没有 dvc.lock 记录它们。可以用现在的系统重新运行这条用例。",
)
IMPORT_AGAIN = Phrase(
    "An import's replies are kept outside git, and this run's are not here. Import {source} again.",
    "导入的回复不入 git，这次运行的回复不在本机。请重新导入 {source}。",
)
NONE_IMPORTED = Phrase(
    "This run was imported without replies, so it has only scores.", "这次运行导入时没有回复，只有分数。"
)
NOT_IN_IMPORT = Phrase("The imported file has no reply to this case.", "导入的文件中没有这条用例的回复。")
ANOTHER_RUNS = Phrase(
    "The replies on this machine are not those that this run scored, so they are not shown.",
    "本机的回复不是这次运行所评分的回复，因此不予显示。",
)
LATER = Phrase(
    "These replies are from a later run, of {time}, which gave every case the same scores and so kept this "
    "run's record. A reason below may quote the earlier reply.",
    "这些回复来自 {time} 的一次较晚的运行。它的每条用例得分都相同，因此沿用了这次运行的记录。"
    "下面的原因可能引用的是较早的回复。",
)
NO_CASE = Phrase(
    "The case has been edited since the run, or its file is not here, so its question is not shown.",
    "用例在运行之后被修改过，或其文件不在本机，因此不显示问题。",
)
NO_CORPUS = Phrase(
    "The corpus has changed since the run, or is not here, so passages have only their ids.",
    "语料在运行之后有改动，或不在本机，因此段落只显示 id。",
)

QUESTION = Phrase("Question", "问题")
CONTEXT = Phrase("Context", "上下文")
EXPECTED = Phrase("Expected", "期望")
REFERENCE = Phrase("Reference", "参考回复")
REPLY = Phrase("Reply", "回复")
REASONING = Phrase("Reasoning", "思考过程")
AFTER_REASONING = Phrase("Text", "正文")
STATE = Phrase("State", "状态")
TOOL_CALLS = Phrase("Tool calls", "工具调用")
EMPTY = Phrase("The reply has no text.", "回复没有文字。")
ROLES = {
    "system": Phrase("system", "系统"),
    "user": Phrase("user", "用户"),
    "assistant": Phrase("assistant", "助手"),
    "tool": Phrase("tool", "工具"),
}
CALLS = Phrase("{role} calls", "{role}调用")
REPEATS = Phrase("repeat {numbers}", "重复 {numbers}")
ATTEMPT = Phrase("attempt {number}", "第 {number} 次尝试")
OUTCOMES = {True: Phrase("passed", "通过"), False: Phrase("failed", "未通过")}
RETRIED = Phrase("failed, and was tried again", "未通过，已重试")
ERROR = Phrase("error", "出错")

RESULTS = {
    True: Phrase("held", "满足"),
    False: Phrase("FAILED", "未满足"),
    None: Phrase("not scored", "未评定"),
}
IN_TURN = Phrase("turn {turn}: {name}", "第 {turn} 轮：{name}")
JUDGED = Phrase("Judge, {metric} = {score}", "评判模型，{metric} = {score}")
NO_VERDICT = Phrase("Judge, no verdict on {metric}", "评判模型，{metric} 没有评判结果")
SCORES = Phrase("Scores", "得分")

PASSAGES = Phrase("Passages", "检索段落")
GOLD = Phrase("gold", "标准段落")
CITED = Phrase("cited", "已引用")
MISSED = Phrase("missed", "未检索到")
SAME_PASSAGES = Phrase("The same passages as above.", "段落同上。")
FETCH = Phrase("Run:", "请运行：")
