"""The words of `explain`. It diagnoses, so none of them says that anything got better or worse."""

from evalcite.core.language import Phrase

HEADING = Phrase("Where the gap comes from, as B minus A", "差距的来源（B 减 A）")
SUBJECT = Phrase("{track} in {side}", "{side} 中的 {track}")
STALE = Phrase("{subject}, which is stale", "{subject}（已过期）")
SAME_RECIPE = Phrase("The recipes and the code are the same.", "配方与代码完全相同。")
MIRRORED = Phrase(
    "A's responses are not at hand, so B's were rescored by A's rules.",
    "A 的回复不在手边，因此改用 A 的规则对 B 的回复重新评分。",
)
COMPUTED = Phrase(
    "{side} does not report {metrics}, which was scored here from its responses.",
    "{side} 不报告 {metrics}，此处由其回复算出。",
)
SERVED = Phrase("Another model answered under the same name.", "名称未变，但实际作答的模型变了。")
TOKENS = Phrase(
    "{name} per answer: {a:.1f} in A (n = {a_n}), {b:.1f} in B (n = {b_n}).",
    "每次回答的 {name}：A 为 {a:.1f}（n = {a_n}），B 为 {b:.1f}（n = {b_n}）。",
)
METRIC = Phrase("{metric}: A {a}, B {b}, gap {gap}", "{metric}：A {a}，B {b}，差距 {gap}")
NO_CASE = Phrase("No case differs.", "没有任何用例不同。")
PARTS = {
    "semantics": Phrase("1. semantics", "1. 评分口径"),
    "drift": Phrase("2. drift", "2. 漂移"),
    "capability": Phrase("3. capability", "3. 能力"),
}
NONE = Phrase("none", "无")
CAUSE = Phrase("{cause} {share} ({count}): {cases}", "{cause} {share}（{count}）：{cases}")
CAUSES = {
    "rescored": Phrase("the same reply scores differently", "同一回复得分不同"),
    "scorer": Phrase("the scorer moved: the same reply, another score", "评分器变了：同一回复，得分不同"),
    "denominator": Phrase("counted on one side only", "仅一侧计入分母"),
    "cases": Phrase("in one suite only", "仅一侧的测试集含有"),
    "questions": Phrase("the question was edited", "问题被修改"),
    "retries": Phrase("decided by a retry that only one side had", "取决于仅一侧才有的重试"),
    "unverified": Phrase("not verified: scored on other terms", "未经核实：评分条件不同"),
    "errors": Phrase("errors and timeouts", "出错与超时"),
    "cut_off": Phrase("cut off at the token limit", "在 token 上限处被截断"),
    "citation": Phrase("the citation differs, not the facts", "事实未变，仅引用不同"),
    "served_model": Phrase("served by another model", "由另一个模型作答"),
    "tokens": Phrase("token counts shifted", "token 数发生偏移"),
    "answers": Phrase("the replies differ in substance", "回复内容有实质差别"),
}
WITHIN_NOISE = Phrase("95% CI {interval}, so chance may explain it", "95% 置信区间 {interval}，可能只是偶然")
BEYOND_NOISE = Phrase("95% CI {interval}", "95% 置信区间 {interval}")
UNDETERMINED = Phrase("Not determined", "未能确定")
_ALONE = Phrase(
    "Only {side} reports {{subject}}, and the other side's responses cannot supply it, so it has no gap. "
    "`track_metrics` in suite.yaml says which track reports what.",
    "只有 {side} 报告 {{subject}}，且无法从另一侧的回复算出，因此没有差距可分。"
    "各轨道报告哪些指标由 suite.yaml 的 `track_metrics` 决定。",
)
DOUBTS = {
    "no_responses": Phrase(
        "The responses of {subject} are not at hand, so its stored scores stood in, and its cut-off replies "
        "and token counts per case are unknown. `dvc fetch --all-commits` brings them from a remote.",
        "{subject} 的回复不在手边，只能用已存的分数代替，其被截断的回复和逐用例 token 数无从得知。"
        "可用 `dvc fetch --all-commits` 从远端取回。",
    ),
    "imported": Phrase(
        "{subject} was imported and has no responses, so it cannot be rescored, and a dropped citation or a "
        "cut-off reply in it counts as capability.",
        "{subject} 是导入的，没有回复，无法重新评分；其中丢失的引用或被截断的回复会被计入能力。",
    ),
    "no_assertions": Phrase(
        "{subject} does not report `pass`, so whether its facts were right is unknown, and a dropped "
        "citation counts as capability.",
        "{subject} 不报告 `pass`，无从得知其事实是否正确，丢失的引用会被计入能力。",
    ),
    "unverified": Phrase(
        "Some cases of {subject} were scored on other terms and could not be rescored. They stand under "
        "semantics as the first suspect, but may be drift or capability.",
        "{subject} 的部分用例评分条件不同且无法重新评分。"
        "暂列于首先应排查的评分口径之下，但也可能属于漂移或能力。",
    ),
    "only_in_a": Phrase(*(text.format(side="A") for text in _ALONE)),
    "only_in_b": Phrase(*(text.format(side="B") for text in _ALONE)),
    "no_common_cases": Phrase(
        "The runs share no case id, so nothing is known of drift or capability.",
        "两次运行没有相同的用例 id，因此对漂移和能力一无所知。",
    ),
    "corpus": Phrase(
        "The corpus differs, and its effect is inside drift and capability. "
        "`evalcite diff --align` removes it.",
        "语料不同，其影响包含在漂移与能力之中。`evalcite diff --align` 可以排除这一影响。",
    ),
    "replicates": Phrase(
        "The interval of capability leaves out how replicates differ. That of `evalcite diff` allows for it.",
        "能力的区间未计入副本之间的差异，`evalcite diff` 的区间已计入。",
    ),
    "of_repeats": Phrase(
        "Not split, as they belong to a case's repeats together: {subject}. See `pass`.",
        "以下指标取决于用例的全部重复，未作分解：{subject}。请看 `pass`。",
    ),
    "corpus_metrics": Phrase(
        "The gap in {subject} is not split: such a figure is no sum over cases, so no case has a share of "
        "it. `evalcite diff --align` gives the change on one suite and one scoring.",
        "{subject} 的差距未作分解：这类数字不是逐用例相加而得，无法分摊到用例。"
        "`evalcite diff --align` 可给出同一套用例与评分口径下的变化。",
    ),
    "served_or_code": Phrase(
        "The code differs as well as the served model, and their effects cannot be told apart.",
        "代码与实际作答的模型都变了，两者的影响无法区分。",
    ),
    "tokens": Phrase(
        "Token counts shifted, and how much of capability is owed to that is unknown. Read a few cases.",
        "token 数发生了偏移，能力部分中有多少由此造成尚不清楚，请查看其中几条用例。",
    ),
}
