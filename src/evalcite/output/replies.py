"""Replies that did not finish, in which no answer could be read, or on which the grader failed."""

from collections.abc import Mapping

from evalcite.core.language import COMMA, Phrase

KINDS = {
    "cut_off": Phrase("cut off", "截断"),
    "filtered": Phrase("filtered", "被过滤"),
    "unreadable": Phrase("unreadable", "无法判读"),
}
COUNTED = Phrase("Replies: {counts}. They stay in n.", "回复：{counts}，仍计入 n。")
IN_BASE = Phrase("Replies in the base: {counts}. They stay in n.", "基线的回复：{counts}，仍计入 n。")
IN_HEAD = Phrase("Replies in the head: {counts}. They stay in n.", "当前的回复：{counts}，仍计入 n。")
IN_RUN = Phrase("Replies in {run}: {counts}. They stay in n.", "运行 {run} 的回复：{counts}，仍计入 n。")
UNJUDGED = Phrase(
    "Unjudged, because the grader failed: {counts}. Those rows are outside the value and n.",
    "评分器出错而未评判：{counts}。这些行不计入数值和 n。",
)
UNJUDGED_IN = Phrase(
    "Unjudged in {run}: {counts}. They are outside n.", "运行 {run} 未评判：{counts}，不计入 n。"
)
UNMETERED = Phrase(
    "Replies without usage: {counts}. They are outside the value and n, and are not free.",
    "未报告用量的回复：{counts}。这些行不计入数值和 n，但并非没有开销。",
)
UNMETERED_IN = Phrase(
    "Replies without usage in {run}: {counts}. They are outside n.",
    "运行 {run} 中未报告用量的回复：{counts}，不计入 n。",
)
_BY_METRIC = Phrase("{count} on {metric}", "{metric} {count} 条")
_COUNT = Phrase("{count} {kind}", "{kind} {count} 条")


def unjudged(counts: Mapping[str, int]) -> str:
    """Such as "5 on faithfulness". Empty if there are none."""
    return COMMA().join(_BY_METRIC(count=count, metric=metric) for metric, count in counts.items())


def counted(replies: Mapping[str, int]) -> str:
    """Such as "3 cut off, 1 filtered". Empty if there are none."""
    return COMMA().join(_COUNT(count=count, kind=KINDS[kind]()) for kind, count in replies.items() if count)
