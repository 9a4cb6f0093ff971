"""Stop a table whose rows would be miscounted: a total taken for a case, or two systems taken for one."""

import logging
import re
from collections import Counter
from collections.abc import Collection, Sequence

from evalcite.core.errors import InputError
from evalcite.core.escape import shell
from evalcite.core.language import Phrase, worded
from evalcite.core.names import listing
from evalcite.core.run import PASS
from evalcite.files.tables import header_key
from evalcite.importers.cases import named_by
from evalcite.importers.formats.aggregate_keys import statistic_of
from evalcite.importers.formats.aggregate_values import is_numeric, text_of
from evalcite.importers.formats.table_rows import CONTENT, SETUP, ScoreRow
from evalcite.importers.summary import ADVICE, is_total, unfilled

log = logging.getLogger(__name__)

_TELL_APART = Phrase("`model`, `prompt`, `task` or `repeat`", "`model`、`prompt`、`task` 或 `repeat`")


def check_rows(lines: Sequence[ScoreRow], name: str) -> None:
    if is_total(case := _name(lines[-1])):
        message = worded(
            f"`{case}` looks like a summary, which would count as a case. Remove or rename the row.",
            f"`{case}` 像是汇总行，却会被计为用例。请删去该行或为它改名。",
        )
        raise InputError(message, lines[-1].place)
    if _is_note(lines):
        message = worded(
            f"`{case[:40]}` looks like a note, which would count as a case. Remove the row, or fill it in.",
            f"`{case[:40]}` 像是备注，却会被计为用例。请删去该行，或把它填写完整。",
        )
        raise InputError(message, lines[-1].place)
    for field in ("case", *SETUP, "dataset", "replicate"):
        blank = [line for line in lines if not line.fields.get(field)]
        if blank and (field == "case" or len(blank) < len(lines)):
            raise unfilled(field, blank[0].place)
    if totals := dict.fromkeys(filter(is_total, (line.fields["case"] for line in lines))):
        log.warning(
            worded(
                "%s: counted as cases, though they look like summaries: %s.",
                "%s：以下各行像是汇总，但已计为用例：%s。",
            ),
            name,
            listing(totals),
        )
    _check_aggregates(lines, name)


def _name(line: ScoreRow) -> str:
    """Its id, or the question of a row that has neither an id nor a reply."""
    case, question = (line.fields.get(field, "") for field in ("case", "input"))
    return question if case == named_by(question) and not line.texts.get("output") else case


def _check_aggregates(lines: Sequence[ScoreRow], name: str) -> None:
    """An accuracy of 0.913 that is taken for one case's score gets the interval 0.032 to 0.991."""
    if any(field in line.fields for line in lines for field in CONTENT):
        return
    if statistics := [column for column in lines[0].cells if _is_statistic(column, lines[0].cells)]:
        message = worded(
            "%s: each row counts as one case, though it has `%s`. If they are aggregates, give --summary.",
            "%s：每行计为一个用例，尽管表中有 `%s`。如果这些是汇总值，请给出 --summary。",
        )
        log.warning(message, name, statistics[0])
    setups = {tuple(line.fields.get(field) for field in SETUP) for line in lines}
    if len(setups) == len(lines) and any(map(_is_aggregate, lines)):
        message = worded(
            f"this row looks like the aggregates of a run, and would count as one case. {ADVICE.en}",
            f"这一行像是一次运行的汇总值，却会被计为一个用例。{ADVICE.zh}",
        )
        raise InputError(
            worded(
                f"{message} If it is a case, add its `input`.",
                f"{message}如果它确实是用例，请补上它的 `input`。",
            ),
            lines[0].place,
        )


def _is_statistic(column: str, columns: Collection[str]) -> bool:
    return header_key(column) == "n" or statistic_of(column, list(map(header_key, columns)))[1] == "stderr"


def _is_aggregate(line: ScoreRow) -> bool:
    """Whether it has no verdict, and a number that is neither 0 nor 1."""
    numbers = [text_of(cell) for cell in line.cells.values() if is_numeric(cell)]
    return PASS not in line.cells and not all(re.fullmatch(r"[01]([.,]0*)?", each) for each in numbers)


def _is_note(lines: Sequence[ScoreRow]) -> bool:
    """Whether the last row has a name and nothing else, where every case is also described."""
    *others, last = lines
    is_bare = last.fields.keys() == {"case"} and all(cell in (None, "") for cell in last.cells.values())
    described = others and all(line.fields.keys() - {"case", "id", "error"} for line in others)
    return is_bare and bool(described or re.fullmatch(r"\W+", last.fields["case"]))


def check_one_system(lines: Sequence[ScoreRow], metrics: Collection[str]) -> None:
    """`lines` share a setup and a task. `metrics` are the columns that the user has called scores."""
    keys = [(line.fields["case"], *map(line.fields.get, ("repeat", "replicate"))) for line in lines]
    sheets: dict[tuple[str | None, ...], str] = {}
    for key, line in zip(keys, lines, strict=True):
        if (first := sheets.setdefault(key, line.place.file)) != line.place.file:
            message = worded(
                f"case {key[0]} is also in {first}, so the sheets may hold different runs.",
                f"用例 {key[0]} 也出现在 {first} 中，各工作表可能属于不同的运行。",
            )
            remedy = worded(
                f"Tell them apart by a column {_TELL_APART.en}, or save each sheet as a file.",
                f"请用 {_TELL_APART.zh} 列区分它们，或把每个工作表另存为一个文件。",
            )
            raise InputError(f"{message} {remedy}", line.place)
    uses = Counter(keys)
    if len(uses) == 1 or len(lines) < 1.5 * len(uses):  # A few names that recur are no pattern.
        return
    most = max(uses.values())
    for column in lines[0].cells:
        values = [str(line.cells.get(column)) for line in lines]
        tells_apart = len(set(values)) == most and len(set(zip(keys, values, strict=True))) == len(lines)
        if tells_apart and column != PASS and column not in metrics:
            raise InputError(
                worded(
                    f"the cases have a row for each `{column}` ({listing(dict.fromkeys(values), 3)}), and "
                    f"one figure would blend them. Rename that column {_TELL_APART.en}, or say which it is, "
                    f"as in --field {shell([f'repeat={column}'])}. "
                    "If it holds scores, name it with --metric.",
                    f"每个用例对每个 `{column}`（{listing(dict.fromkeys(values), 3)}）各有一行，"
                    f"合成一个数字会把它们混在一起。请把该列改名为 {_TELL_APART.zh}，或指明它的含义，如 "
                    f"--field {shell([f'repeat={column}'])}。如果它是得分，请用 --metric 指定。",
                ),
                lines[0].place.file,
            )
