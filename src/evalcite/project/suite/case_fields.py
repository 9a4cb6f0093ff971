"""The names by which a case's fields are known, and how the value of each is read."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.core.numbers import is_number
from evalcite.files.tables import header_key
from evalcite.project.suite import agent_fields, values
from evalcite.scoring.case import ACTIONS, FIELDS, OF_LAST_TURN
from evalcite.scoring.response import Response
from evalcite.scoring.transcript import conversation

PHRASE_LISTS = ("key_facts", "forbidden")

_OTHER_NAMES = {
    "id": "_id case case_id qid query_id question_id 编号 用例编号",
    "input": "question query 问题 输入",
    "stratum": "category 类别 分类 分层",
    "group": "分组",
    "answer": "answers expected_answer 答案 标准答案",
    "key_facts": "关键事实",
    "meta": "metadata",
    "meta.notes": "note notes comment comments remarks 备注",
}
NAMES = {name: name for name in FIELDS} | {
    other: name for name, others in _OTHER_NAMES.items() for other in others.split()
}
_TURN_FIELDS = ("input", *OF_LAST_TURN, "forbidden", "tools", "checks")
EXAMPLES = ("reference", "counterexample")


def _answer(value: Any) -> list[str]:
    answers = values.texts(value)
    for answer in answers:
        if re.fullmatch(r"-?(?:\d+|\d{1,3}(?:[.\s]\d{3})+),\d\d?", answer):
            raise InputError(
                worded(
                    f"`{answer}` is ambiguous. Write a number with a decimal point, a list with `, `.",
                    f"`{answer}` 有歧义。数字请用小数点，列表请用 `, ` 分隔。",
                )
            )
    return answers


def _input(value: Any) -> Any:
    if isinstance(value, list | dict) and not value:
        raise InputError(worded("is empty. Every case needs one.", "为空。每个用例都需要它。"))
    return values.data(value) if isinstance(value, list | dict) else values.text(value)


def _expect(value: Any) -> str:
    if (action := values.text(value).lower()) not in ACTIONS:
        raise InputError(
            worded(
                f"cannot be `{action}`. {suggestion(action, ACTIONS)}",
                f"不能是 `{action}`。{suggestion(action, ACTIONS)}",
            )
        )
    return action


def _gold(value: Any) -> dict[str, float]:
    graded = values.structure(value)
    if not isinstance(graded, dict):
        return dict.fromkeys(sorted(values.name(chunk) for chunk in values.items(values.lines(value))), 1)
    if not all(is_number(grade) and abs(grade) < 1e15 for grade in graded.values()):
        raise InputError(
            worded(
                "must give each chunk a small number as its grade.",
                "必须为每个片段给出一个较小的数字作为相关等级。",
            )
        )
    return dict(sorted((values.name(chunk), values.data(grade)) for chunk, grade in graded.items()))


def _response(value: Any) -> Any:
    """A cell that holds JSON is a structured response only if it parses as one: a reply may be JSON text."""
    parsed = values.structure(value)
    try:
        reply = Response.parse(values.data(parsed) if isinstance(parsed, list | dict) else values.text(value))
    except InputError as error:
        if parsed is value:
            raise InputError(worded(f"is not a response: {error}", f"不是有效的回复：{error}")) from error
        return values.text(value)
    stored = reply.as_reply()
    return stored if len(stored) > 1 else reply.text


def replies(value: Any, count: int) -> dict[str, Any]:
    replies = values.structure(value)
    if not isinstance(replies, list) or len(replies) != count or not count:
        raise InputError(
            worded(
                f"must be a list of {count} responses, one for each turn.",
                f"必须是 {count} 条回复组成的列表，每个轮次一条。",
            )
        )
    parsed = [Response.parse(_response(reply)) for reply in replies]
    return conversation([""] * count, parsed).as_reply()


def _turns(value: Any) -> list[dict[str, Any]]:
    turns = values.structure(value)
    if not isinstance(turns, list) or not turns:
        raise InputError(
            worded(
                'must be a list, such as [{"input": "..."}]. If it is yours, write `meta.turns`.',
                '必须是列表，如 [{"input": "..."}]。如果这是你自己的字段，请写成 `meta.turns`。',
            )
        )
    found = []
    for number, turn in enumerate(turns, 1):
        try:
            found.append(_turn(turn if isinstance(turn, dict) else {"input": turn}))
        except InputError as error:
            raise InputError(
                worded(f"has a fault in turn {number}: {error}", f"的第 {number} 轮有误：{error}")
            ) from None
    return found


def _turn(written: Mapping[str, Any]) -> dict[str, Any]:
    """Without its defaults, as a case's `content` is."""
    turn: dict[str, Any] = {"expect": "tool"} if written.get("tool") else {}
    for key, value in written.items():
        if (name := NAMES.get(header_key(key))) not in _TURN_FIELDS:
            raise InputError(
                worded(
                    f"a turn has no field `{key}`. {suggestion(key, _TURN_FIELDS)}",
                    f"轮次没有字段 `{key}`。{suggestion(key, _TURN_FIELDS)}",
                )
            )
        try:
            turn |= {} if value in (None, "") else {name: PARSERS[name](value)}
        except InputError as error:
            raise InputError(f"`{key}` {error}") from None
    if not turn.get("input"):
        raise InputError(
            worded("`input` is missing. Every turn needs one.", "缺少 `input`。每个轮次都需要它。")
        )
    return {key: value for key, value in turn.items() if value and (key, value) != ("expect", "answer")}


PARSERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(["id", "stratum", "group"], values.name),
    **dict.fromkeys(PHRASE_LISTS, values.texts),
    **dict.fromkeys(EXAMPLES, _response),
    "input": _input,
    "expect": _expect,
    "answer": _answer,
    "gold": _gold,
    "must_cite": values.flag,
    "tool": agent_fields.call,
    "tools": agent_fields.tools,
    "state": agent_fields.state,
    "checks": agent_fields.checks,
    "turns": _turns,
}
