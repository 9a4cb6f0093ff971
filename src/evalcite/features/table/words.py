"""The words of `table`."""

from evalcite.core.language import Phrase

TITLE = Phrase("Models side by side: {metrics}", "模型对照：{metrics}")
TRACK = Phrase("track", "轨道")
MODEL = Phrase("model", "模型")
PROMPT = Phrase("prompt", "提示词")
RANK = Phrase("rank", "名次")
RANKED = Phrase("rank {rank}", "第 {rank} 名")
POOLED = Phrase("pooled", "合并值")
STANDS_APART = Phrase("stands apart", "单列")

LEADS = Phrase("{name} leads beyond noise.", "{name} 领先，且超出噪声范围。")
TIED = Phrase(
    "No lead is beyond noise. Tied for first: {names}.", "没有超出噪声范围的领先者。并列第一：{names}。"
)
UNSETTLED = Phrase("No lead is beyond noise.", "没有超出噪声范围的领先者。")
ALONE = Phrase(
    "There is nothing comparable to rank {name} against.", "没有可与 {name} 比较的对象，因此不排名。"
)
NOT_PAIRED = Phrase(
    "Not ranked: these values were reported, and without per-case scores noise cannot be told from a lead.",
    "不排名：这些是报告值，没有逐条用例的得分，无法区分噪声与真实差距。",
)
NO_INTERVAL = Phrase(
    "Not ranked: on these cases, a difference in {metric} has no interval.",
    "不排名：在这些用例上，{metric} 的差值没有置信区间。",
)
NO_DIRECTION = Phrase(
    "Not ranked: nothing says which direction of {metric} is the better.",
    "不排名：未声明 {metric} 以哪个方向为佳。",
)
LOWER = Phrase("Less of {metric} is better.", "{metric} 越小越好。")
APPROXIMATE = Phrase("These ranks rest on approximate intervals.", "这些名次依据的是近似区间。")

ON_RANKS = Phrase(
    "A rank is a range of places, from differences that are paired case by case. Only a lead beyond noise is "
    "marked.",
    "名次是一个范围，由按用例逐条配对的差值得出。只有超出噪声范围的领先才作标记。",
)
ON_MEANS = Phrase(
    "The pooled figure is over all cases at once, and is the one that is ranked. In the mean over strata "
    "every stratum counts alike.",
    "合并值基于全部用例一并计算，排名即以它为准。各分层均值中每个分层权重相同。",
)
ON_KINDS = Phrase(
    "Each column is ranked on its own. Kinds measure different things, so there is no average.",
    "各列单独排名。各类别衡量的对象不同，因此不求平均。",
)
ON_CLAIMS = Phrase(
    "What others reported was not measured here, and takes no part in the ranks.",
    "他人报告的数字并非本项目实测，不参与排名。",
)
VARIED = Phrase("The rows also differ in {fields}.", "各行的 {fields} 也不相同。")
SAME_CASES = Phrase(
    "These kinds have the same cases: {kinds}. To rank their tracks together, give them one {kind} in "
    "params.yaml, or import them with one {option}.",
    "以下类别的用例相同：{kinds}。若要一起排名，请在 params.yaml 中给它们相同的 {kind}，"
    "或导入时使用相同的 {option}。",
)
UNSTRATIFIED = Phrase(
    "Cases without a stratum are in the pooled figure alone.", "没有分层的用例只计入合并值。"
)
ERRORS = Phrase("Cases in error: {count}", "出错用例：{count}")
OUTDATED = Phrase(
    "The recipe has changed since this run, in {fields}.", "本次运行之后，配方中的 {fields} 已变更。"
)
LEFT_OUT = Phrase("Left out, as they have no such figure: {tracks}.", "没有该数字，故未列出：{tracks}。")
NOT_RUN = Phrase("Not run yet: {tracks}.", "尚未运行：{tracks}。")

APART = Phrase("Not comparable, and so not ranked", "不可比较，因此不排名")
BACKGROUND = Phrase("background only", "仅作背景")
DIFFERS = Phrase("{name} differs from {rival}:", "{name} 与 {rival} 的不同之处：")
UNUSABLE = Phrase("{name} is {state}: {reason}", "{name} {state}：{reason}")
TO_VARY = Phrase("If that is part of the choice:", "若这也是要选择的内容：")
TO_IMPORT = Phrase(
    "Evaluate it on the same cases, with the same scoring and setup as {rival}, and import it again.",
    "请用与 {rival} 相同的用例、评分方式和设置重新评测，然后再次导入。",
)
TO_RUN = Phrase(
    "Run it on the suite and code that {rival} had: make both tracks of one kind in params.yaml, with one "
    "{target} and {code}, and leave the model or prompt to differ. Models may each have an "
    "{openai} address of their own, if their {code} is {prompts}.",
    "请在与 {rival} 相同的测试集和代码上运行：在 params.yaml 中把二者写成同一类别的轨道，"
    "使用相同的 {target} 和 {code}，只让模型或提示词不同。"
    "如果 {code} 是 {prompts}，各模型也可以有各自的 {openai} 地址。",
)
PARTLY_CORRECTED = Phrase(
    "The judge alone wins no place against a figure that labels have corrected. Label {names} too.",
    "面对经人工标注校正的数字，仅凭评判模型不能赢得名次。请也为 {names} 作标注。",
)
ADDRESSES = Phrase(
    "The models are served at different addresses, so each figure is also of its provider.",
    "这些模型部署在不同的地址上，因此每个数字也包含其提供方的影响。",
)
TO_REPRO = Phrase(
    "Run its pipeline again with the data and code that {rival} had.",
    "请用与 {rival} 相同的数据和代码重新运行其流水线。",
)
TO_NAME = Phrase(
    "To enter the run as it was made, name it by its id:", "若要按当时的样子列入该运行，请用其 id 指名："
)
TO_GO_BACK = Phrase(
    "Name another revision of it. These are its runs:", "请改用它的其他版本。以下命令列出其历次运行："
)

TO_CITE = Phrase("For a footnote on every figure:", "若要每个数字都带脚注：")
WRITTEN = Phrase("Wrote {file}", "已写入 {file}")
