"""Read a filled sheet, however it was sorted or saved, and tie each label to the reply that was read."""

import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from evalcite.core.errors import InputError, Place, Problems
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.core.scale import Scale
from evalcite.execution.labelling import draw
from evalcite.execution.labelling.attach import Labelling
from evalcite.execution.labelling.replies import ID_PATTERN, RatedReply
from evalcite.features.label.sheet import CASE, LABEL, REPLY, REPLY_ID, cells_of
from evalcite.files.tables import header_key, read_tables
from evalcite.runs.labels import Label

RATER = "rater"

_YES, _NO = ("yes", "y", "true", "是"), ("no", "n", "false", "否")
_PASS = ("pass", "通过", "对", "正确", "合格")
_FAIL = ("fail", "不通过", "未通过", "错", "错误", "不正确", "不合格")

_Cells = Mapping[str, str]


class Filled(NamedTuple):
    labels: list[Label]
    blank: int
    """Rows with no label."""


def rows_of(data: bytes, name: str) -> list[tuple[Place, dict[str, str]]]:
    def is_header(cells: list[str]) -> bool:
        return {CASE, LABEL} <= set(map(header_key, cells))

    rows, wanted = [], worded(f"the columns `{CASE}` and `{LABEL}`", f"`{CASE}` 和 `{LABEL}` 两列")
    for table in read_tables(data, name, is_header, wanted, encoding=_encoding(data)):
        table.header[:] = map(header_key, table.header)
        rows += [(place, {key: cell.strip() for key, cell in own.items()}) for place, own in table.records()]
    return rows


def _encoding(data: bytes) -> str | None:
    """That in which a cell is one of the Chinese labels. A word or two is too little for any guess."""
    cells = {cell.strip(b' "') for cell in re.split(rb"[,;|\t\r\n]", data)}
    words = [word for word in (*_YES, *_NO, *_PASS, *_FAIL) if not word.isascii()]
    spelled = {word.encode(codec, "replace"): codec for codec in ("gb18030", "big5") for word in words}
    return next((codec for word, codec in spelled.items() if word in cells and word.strip(b"?")), None)


def read_sheet(data: bytes, name: str, labelling: Labelling, rater: str) -> Filled:
    """Raises with every faulty row at once."""
    rows, problems, finder = rows_of(data, name), Problems(), _Finder(labelling)
    scale = labelling.run.record.metrics[labelling.metric]
    is_drawn, labels = finder.is_a_sample([cells for _, cells in rows]), dict[tuple[str, str], Label]()
    for place, cells in (row for row in rows if row[1][LABEL]):
        with problems.caught(place):
            case, reply = finder.reply_of(cells)
            picked = not cells.get(REPLY_ID, is_drawn)
            if not (who := " ".join(cells.get(RATER, "").split()) or rater):
                raise InputError(
                    worded(
                        "nothing says whose label this is. Give --rater NAME.",
                        "无法得知这条标注出自谁。请给出 --rater NAME。",
                    )
                )
            label = Label(case, reply, _score(cells[LABEL], scale), who, picked, labelling.ends)
            if labels.setdefault((who, reply), label).label != label.label:
                raise InputError(
                    worded(
                        f"case {case} has another label above. Keep one, or add a `{RATER}` column.",
                        f"用例 {case} 在上文已有另一条标注。请只保留一条，或添加 `{RATER}` 列。",
                    )
                )
    problems.raise_any()
    if not labels:
        raise InputError(
            worded(
                f"no row has a label. Fill in the `{LABEL}` column, and save the file.",
                f"没有任何一行有标注。请填写 `{LABEL}` 列并保存文件。",
            ),
            name,
        )
    return Filled(list(labels.values()), sum(not cells[LABEL] for _, cells in rows))


class _Finder:
    def __init__(self, labelling: Labelling) -> None:
        self._labelling = labelling
        self._by_id = {reply.id: reply for reply in labelling.replies.values()}
        self._by_case: dict[str, list[RatedReply]] = {row.case: [] for row in labelling.run.rows}
        for reply in self._by_id.values():
            self._by_case[reply.case].append(reply)

    def reply_of(self, cells: _Cells) -> tuple[str, str]:
        """The case, and the id of the reply that the row shows. The run may have that reply no longer."""
        case = self._case(cells)
        if not (id_ := cells.get(REPLY_ID, "").lower()):
            return case, self._by_text(case, cells.get(REPLY, ""))
        if not re.fullmatch(ID_PATTERN, id_):
            raise InputError(
                worded(
                    f"`{id_}` is not a {REPLY_ID} that `label sample` wrote. Clear the cell.",
                    f"`{id_}` 不是 `label sample` 写出的 {REPLY_ID}。请清空该单元格。",
                )
            )
        if not (reply := self._by_id.get(id_)):
            return case, id_
        if reply.case != case and case in self._by_case and not _same_number(case, reply.case):
            raise InputError(
                worded(
                    f"case {case} stands beside the {REPLY_ID} of case {reply.case}, as if only some "
                    f"columns were sorted. Undo that, or delete the `{REPLY_ID}` column if the others "
                    "belong together.",
                    f"用例 {case} 旁边是用例 {reply.case} 的 {REPLY_ID}，像是只对部分列排了序。"
                    f"请撤销排序；如果其他各列仍相互对应，也可以删去 `{REPLY_ID}` 列。",
                )
            )
        return reply.case, id_  # A spreadsheet may have made a number or a date of the case's id.

    def is_a_sample(self, rows: list[dict[str, str]]) -> bool:
        """For a sheet without ids: whether its cases are the next that `label sample` would draw."""
        listed, labelling = set(map(self._case, rows)), self._labelling
        drawn = draw.unbroken(labelling.clusters, lambda row: row.case in listed or labelling.is_done(row))
        return listed <= {row.case for cluster in drawn for row in cluster}

    def _case(self, cells: _Cells) -> str:
        return cells[CASE] if cells[CASE] in self._by_case else cells[CASE].removeprefix("'")

    def _by_text(self, case: str, text: str) -> str:
        if not case:
            raise InputError(
                worded(
                    "this row has a label and no case. Give its case, or remove the row.",
                    "这一行有标注，却没有用例。请写明用例，或删去该行。",
                )
            )
        if case not in self._by_case:
            advice = suggestion(case, self._by_case, worded("Correct it.", "请改正。"))
            raise InputError(
                worded(f"the run has no case `{case}`. {advice}", f"该运行没有用例 `{case}`。{advice}")
            )
        if not (replies := self._by_case[case]):
            raise InputError(
                worded(
                    f"the system gave no reply to case {case}, so it needs no label. Clear it.",
                    f"系统对用例 {case} 没有给出回复，因此无需标注。请清空它。",
                )
            )
        if not text or not replies[0].read:
            if len(replies) > 1:
                raise InputError(
                    worded(
                        f"case {case} has several replies. Label a sheet from `label sample`.",
                        f"用例 {case} 有多条回复。请在 `label sample` 生成的表中标注。",
                    )
                )
            return replies[0].id
        same = (reply for reply in replies if _squashed(cells_of(reply)[REPLY]) == _squashed(text))
        return next(same, RatedReply(case, {"text": text})).id


def _same_number(one: str, other: str) -> bool:
    with suppress(ValueError):
        return float(one) == float(other)
    return False


def _squashed(text: str) -> str:
    return "".join(text.split()).lstrip("'")


def _score(cell: str, scale: Scale) -> float:
    (low, high), text = scale.range or (0, 1), unicodedata.normalize("NFKC", cell).casefold().lstrip("'")
    words = {_YES: 1, _NO: 0, _PASS: scale.best, _FAIL: scale.worst} if scale.is_rate else {}
    score = next((value for own, value in words.items() if text in own), None)
    if number := re.fullmatch(r"([-+]?(?:\d+[.,]?\d*|\.\d+)(?:e[-+]?\d+)?) ?(%?)", text):
        score = float(number[1].replace(",", ".")) / (100 if number[2] and high <= 1 else 1)
    if score is None or not low <= score <= high:
        also = worded(", or yes or no", "，或 yes、no") if words else ""
        raise InputError(
            worded(
                f"`{cell}` is no label. Give a number from {low:g} to {high:g}{also}, or leave it empty.",
                f"`{cell}` 不是有效的标注。请给出 {low:g} 到 {high:g} 之间的数字{also}，或留空。",
            )
        )
    return float(score)
