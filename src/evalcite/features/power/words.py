"""The words of `power`."""

from evalcite.core.language import Phrase

HEADING = Phrase("{track}: what {metric} can show", "{track}：{metric} 能看出多大的变化")
NOW = Phrase("now", "现状")
SMALLEST = Phrase("smallest change seen", "可看出的最小变化")
NOTHING_SEEN = Phrase("none: there are too few cases", "无：用例太少")
CASES = Phrase("cases for {delta:g}", "看出 {delta:g} 所需用例")
MORE = Phrase("{cases} ({more} more)", "{cases}（还需 {more} 条）")
ENOUGH = Phrase("{cases} (there are enough)", "{cases}（已足够）")
REPEATS = Phrase("or repeats of these cases", "或现有用例的重复次数")
NO_REPEATS_HELP = Phrase("no number is enough: add cases", "重复再多也不够，需增加用例")
REPEATS_UNKNOWN = Phrase(
    "unknown: run once with `repeats: 3` to measure the noise", "未知：先用 `repeats: 3` 运行一次以测出噪声"
)
SEEN = Phrase(
    "Seen means that the {level} paired interval leaves out 0 in {power} of such comparisons.",
    "“看出”指在 {power} 的此类比较中，{level} 配对区间不含 0。",
)
SHARED = Phrase(
    "{checks} gate checks share the 5% error rate. For `diff`, give --checks 1.",
    "{checks} 项门禁检查分摊 5% 的错误率。若针对 `diff`，请加 --checks 1。",
)
BASES = {
    "assumed": Phrase(
        "How far cases move between runs is assumed, as a correlation of 0.5. --base SIDE measures it.",
        "两次运行之间用例的变动幅度是假设的（相关系数 0.5）。用 --base SIDE 可以实测。",
    ),
    "measured": Phrase(
        "How far cases move between runs was measured against {base}.",
        "两次运行之间用例的变动幅度是对照 {base} 实测的。",
    ),
    "given": Phrase(
        "The variance of per-case differences is the one that you gave.", "逐用例差值的方差取自你给定的值。"
    ),
}
REPLICATES = Phrase(
    "This leaves out s = {s} between replicates, which only more replicates overcome.",
    "以上未计入副本之间的 s = {s}，只有增加副本才能抵消它。",
)
CASE_BOUNDS = Phrase(
    "{low} cases would do if they move one way only, and {high} if the two runs are unrelated.",
    "若用例只朝一个方向变动，需 {low} 条；若两次运行互不相关，需 {high} 条。",
)
UNCORRECTED = Phrase(
    "This plans for the judge's own change. A change that labels correct has a wider interval, and `diff` "
    "says how many labels would settle it.",
    "此处按评判模型单独给出的变化规划。经标注校正的变化区间更宽，`diff` 会说明还需多少标注才能判定。",
)
