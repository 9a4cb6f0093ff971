"""Stop a table whose rows would be miscounted: a total taken for a case, or two systems taken for one."""

import logging
import re
from collections import Counter
from collections.abc import Collection, Sequence

from evalcite.core.errors import InputError
from evalcite.core.escape import shell
from evalcite.core.names import listing
from evalcite.core.run import PASS
from evalcite.files.tables import header_key
from evalcite.importers.formats.aggregate_keys import statistic_of
from evalcite.importers.formats.aggregate_values import is_numeric, text_of
from evalcite.importers.formats.table_rows import CONTENT, SETUP, Line
from evalcite.importers.summary import ADVICE, is_total

log = logging.getLogger(__name__)

_TELL_APART = "`model`, `prompt`, `task` or `repeat`"


def check_rows(lines: Sequence[Line], name: str) -> None:
    if is_total(case := lines[-1].fields.get("case", "")):
        message = f"`{case}` looks like a summary, which would count as a case. Remove or rename the row."
        raise InputError(message, lines[-1].place)
    if _is_note(lines):
        message = (
            f"`{case[:40]}` looks like a note, which would count as a case. Remove the row, or fill it in."
        )
        raise InputError(message, lines[-1].place)
    for field in ("case", *SETUP, "dataset", "replicate"):
        blank = [line for line in lines if not line.fields.get(field)]
        if blank and (field == "case" or len(blank) < len(lines)):
            message = f"this row has no `{field}`. Fill it in, or remove the row if it is a total or a note."
            raise InputError(message, blank[0].place)
    if totals := dict.fromkeys(filter(is_total, (line.fields["case"] for line in lines))):
        log.warning("%s: counted as cases, though they look like summaries: %s.", name, listing(totals))
    _check_aggregates(lines, name)


def _check_aggregates(lines: Sequence[Line], name: str) -> None:
    """An accuracy of 0.913 that is taken for one case's score gets the interval 0.032 to 0.991."""
    if any(field in line.fields for line in lines for field in CONTENT):
        return
    if statistics := [column for column in lines[0].cells if _is_statistic(column, lines[0].cells)]:
        message = (
            "%s: each row counts as one case, though it has `%s`. If they are aggregates, give --summary."
        )
        log.warning(message, name, statistics[0])
    setups = {tuple(line.fields.get(field) for field in SETUP) for line in lines}
    if len(setups) == len(lines) and any(map(_is_aggregate, lines)):
        message = f"this row looks like the aggregates of a run, and would count as one case. {ADVICE}"
        raise InputError(f"{message} If it is a case, add its `input`.", lines[0].place)


def _is_statistic(column: str, columns: Collection[str]) -> bool:
    return header_key(column) == "n" or statistic_of(column, list(map(header_key, columns)))[1] == "stderr"


def _is_aggregate(line: Line) -> bool:
    """Whether it has no verdict, and a number that is neither 0 nor 1."""
    numbers = [text_of(cell) for cell in line.cells.values() if is_numeric(cell)]
    return PASS not in line.cells and not all(re.fullmatch(r"[01]([.,]0*)?", each) for each in numbers)


def _is_note(lines: Sequence[Line]) -> bool:
    """Whether the last row has a name and nothing else, where every case is also described."""
    *others, last = lines
    is_bare = last.fields.keys() == {"case"} and all(cell in (None, "") for cell in last.cells.values())
    described = others and all(line.fields.keys() - {"case", "id", "error"} for line in others)
    return is_bare and bool(described or re.fullmatch(r"\W+", last.fields["case"]))


def check_one_system(lines: Sequence[Line], metrics: Collection[str]) -> None:
    """`lines` share a setup and a task. `metrics` are the columns that the user has called scores."""
    keys = [(line.fields["case"], *map(line.fields.get, ("repeat", "replicate"))) for line in lines]
    sheets: dict[tuple[str | None, ...], str] = {}
    for key, line in zip(keys, lines, strict=True):
        if (first := sheets.setdefault(key, line.place.file)) != line.place.file:
            message = f"case {key[0]} is also in {first}, so the sheets may hold different runs."
            remedy = f"Tell them apart by a column {_TELL_APART}, or save each sheet as a file."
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
                f"the cases have a row for each `{column}` ({listing(dict.fromkeys(values), 3)}), and one "
                f"figure would blend them. Rename that column {_TELL_APART}, "
                f"or say which it is, as in --field {shell([f'repeat={column}'])}. "
                "If it holds scores, name it with --metric.",
                lines[0].place.file,
            )
