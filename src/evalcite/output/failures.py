"""Why a case failed, in the reader's language."""

from rich.cells import cell_len

from evalcite.core import failure
from evalcite.core.language import Phrase, current
from evalcite.core.run import CUT_OFF, FILTERED, Row
from evalcite.output import replies

_ERROR = Phrase("error: {kind}", "出错：{kind}")
_UNNAMED_ERROR = Phrase("error", "出错")
_QUOTING = (failure.WRONG_ANSWER, failure.UNREADABLE_ANSWER, failure.WRONG_ARGUMENT, failure.WRONG_STATE)
_WIDEST_PRIVATE_QUOTE = 24
"""In columns, of which a Chinese character takes two."""
_IN_CHINESE = {
    failure.WRONG_ACTION: "expect：应为 {values}，实为 {found}",
    failure.MISSING_FACTS: 'key_facts：缺少 "{values}"',
    failure.SAID_FORBIDDEN: 'forbidden：出现了 "{values}"',
    failure.WRONG_ANSWER: 'answer：应为 "{values}"，读到的是 "{found}"',
    failure.UNREADABLE_ANSWER: 'answer：应为 "{values}"，无法判读 "{found}"',
    failure.NO_ANSWER: 'answer：应为 "{values}"，回复中找不到答案',
    failure.ENDED_EARLY: 'answer：应为 "{values}"，但回复在给出答案前就中断了',
    failure.UNMATCHED_ANSWER: 'answer：应为 "{values}"',
    failure.NOT_CITED: "must_cite：未引用 {values}",
    failure.NOT_CALLED: "tool：应调用 {values}",
    failure.MISSING_CALLS: "tools：未调用 {values}",
    failure.WRONG_ARGUMENT: "tools：应为 {values}，实为 {found}",
    failure.WRONG_ORDER: "tools：{values} 应在 {found} 之后调用",
    failure.FORBIDDEN_CALLS: "tools：调用了禁用的 {values}",
    failure.EXTRA_CALLS: "tools：多调用了 {values}",
    failure.NO_STATE: "state：回复未报告状态，无法得知 {values}",
    failure.WRONG_STATE: "state：应为 {values}，实为 {found}",
    failure.FAILED_CHECK: "checks：{values} 未通过（{found}）",
    failure.OUT_OF_STEPS: "max_steps：{found} 步之后仍在调用 {values}",
    failure.JUDGED_SHORT: 'judge：{values}，理由是 "{found}"',
    failure.NO_VERDICT: "judge：{values} 没有评判结果：{found}",
    failure.OTHER: "{found}",
}


def why_failed(row: Row, *, private: bool = False) -> str:
    """The error, if there was one. Otherwise that the reply did not finish, then the failed assertions.

    If the reply is `private`, no more of it is quoted than a number or a name takes, and nothing of a
    judge's reason, which may repeat it.
    """
    if row.error:  # Most importers know of an error, but not its kind.
        return _UNNAMED_ERROR() if row.error == "error" else _ERROR(kind=row.error)
    unfinished = replies.KINDS[row.reply]() if row.reply in (CUT_OFF, FILTERED) else ""
    failed = failure.encode(map(_withheld, failure.decode(row.failed))) if private else row.failed
    return "; ".join(filter(None, [unfinished, explained(failed)]))


def explained(failed: str) -> str:
    """A row's `failed` in the current language. Another tool's words are left as they are."""
    if current() == "en":
        return failed
    return "; ".join(map(_in_chinese, failure.decode(failed)))


def _withheld(failed: failure.Failure) -> failure.Failure:
    is_long = failed.kind in _QUOTING and cell_len(failed.found) > _WIDEST_PRIVATE_QUOTE
    return failed._replace(found="…") if is_long or failed.kind in failure.OF_JUDGES else failed


def _in_chinese(failed: failure.Failure) -> str:
    kind, values, found, turn, held = failed
    place = f"第 {turn} 轮破坏了第 {held} 轮已满足的要求：" if held else f"第 {turn} 轮：" if turn else ""
    return place + _IN_CHINESE[kind].format(
        values=kind.joiner.replace(" or ", " 或 ").join(values),
        found=found,
    )
