"""suite/cases/."""

import logging
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from evalcite.core.errors import InputError, Place, Problems
from evalcite.core.language import Phrase, worded
from evalcite.core.names import closest
from evalcite.files.tables import header_key
from evalcite.project.layout import SUITE_FILE
from evalcite.project.suite import values
from evalcite.project.suite.case_fields import EXAMPLES, NAMES, PARSERS, PHRASE_LISTS, replies
from evalcite.project.suite.dialect import MAPPINGS, OPT_IN, Dialect
from evalcite.project.suite.records import READERS, PlacedFields, Schema, read_records
from evalcite.scoring.case import AGENT_FIELDS, OF_LAST_TURN, Case
from evalcite.vcs.tree import Tree

log = logging.getLogger(__name__)

_MOST_REPEATED = 5
FOLDER = "suite/cases"

_SOUNDS_LIKE = {
    "forbidden": "forbid|must_not|not_contain|禁",
    "key_facts": "fact|must_|contain|keyword|关键",
    "gold": "gold|relevant|qrel",
    "answer": "answer|expect|truth|target|答案|期望|预期",
}
_SCHEMA = Schema(
    Phrase("case", "用例"),
    FOLDER,
    ("id", "input"),
    {spelling: name for spelling, name in NAMES.items() if name not in AGENT_FIELDS},
    named_by=("input", "context"),
)
_WITH_AGENTS = _SCHEMA._replace(
    names=NAMES,
    named_by=(*_SCHEMA.named_by, "turns"),
    stand_ins={"turns": "input"},
)


class PlacedCase(NamedTuple):
    case: Case
    place: Place
    whole: bool
    """False if a field could not be read. Checks that need it would only echo that problem."""
    written: Mapping[str, Any]
    """The fields as the file has them."""

    def __str__(self) -> str:
        return worded(f"{self.place}: case {self.case.id}", f"{self.place}: 用例 {self.case.id}")


def read_cases(tree: Tree, dialect: Dialect, problems: Problems) -> list[PlacedCase]:
    """The cases, sorted by id. One with a faulty field is kept without that field."""
    found: dict[str, PlacedCase] = {}
    reported: set[tuple[str, str]] = set()
    repeated: dict[tuple[str, str], list[tuple[Place, PlacedCase]]] = {}
    schema = (_WITH_AGENTS if dialect.as_shown else _SCHEMA).with_columns(dialect.columns, _is_field)
    for record in read_records(tree, schema, dialect, READERS, problems):
        if dialect.as_shown:
            record.fields.update(
                {key: values.lines(record.fields[key]) for key in PHRASE_LISTS & record.fields.keys()}
            )
        placed = _case(record, problems, reported, has_agents=dialect.as_shown)
        if placed and (first := found.setdefault(placed.case.id, placed)) is not placed:
            repeated.setdefault((first.place.file, placed.place.file), []).append((first.place, placed))
    for pairs in repeated.values():
        _report_repeated_ids(pairs, problems)
    if not found and not problems:
        problems.add(
            worded(
                "there are no cases. Add a file of them, or run `dvc pull` if DVC tracks them.",
                "没有任何用例。请添加用例文件；如果它们由 DVC 跟踪，请运行 `dvc pull`。",
            ),
            FOLDER,
        )
    return [found[key] for key in sorted(found)]


def _report_repeated_ids(pairs: list[tuple[Place, PlacedCase]], problems: Problems) -> None:
    """Sheets that each number their rows from 1 are one problem, and not one for each row."""
    advice = worded("Give each case its own.", "请为每个用例使用不同的 id。")
    if len(pairs) > _MOST_REPEATED:
        more, pairs, setting = len(pairs) - 1, pairs[:1], "`columns: {HEADING: ignore}`"
        advice = worded(
            f"So are {more} more. If they only number a sheet's rows, write {setting} in {SUITE_FILE}, "
            "and the cases are named by their questions.",
            f"另有 {more} 个也是如此。如果它们只是表格的行号，请在 {SUITE_FILE} 中写上 {setting}，"
            "用例就会按问题命名。",
        )
    for first, placed in pairs:
        problems.add(
            worded(
                f"duplicate id, first used at {first}. {advice}", f"id 重复，最早出现在 {first}。{advice}"
            ),
            str(placed),
        )


def _case(
    record: PlacedFields, problems: Problems, reported: set[tuple[str, str]], has_agents: bool
) -> PlacedCase | None:
    """`reported` holds the unknown fields met so far in each file, so that a column is named once."""
    where = (
        worded(f"{record.place}: case {record.fields['id']}", f"{record.place}: 用例 {record.fields['id']}")
        if "id" in record.fields
        else record.place
    )
    fields: dict[str, Any] = {}
    meant, whole = set(record.fields), True
    for key, value in record.fields.items():
        is_known = _is_field(key) and (has_agents or key not in AGENT_FIELDS)
        likely = None if is_known else _likely_field(key, has_agents)
        if not is_known and (record.place.file, key) not in reported:
            reported.add((record.place.file, key))
            _report_unknown(key, likely, where, problems)
        if likely:
            meant, whole = meant | {likely}, False
            continue
        try:
            if key in EXAMPLES and has_agents and "turns" in meant:
                fields[key] = replies(value, len(values.items(record.fields["turns"])))
            else:
                _read_field(key if is_known else f"meta.{header_key(key)}", value, fields)
        except InputError as error:
            problems.add(f"`{key}` {error}", where)
            whole = False
    for fault in _conversation_faults(fields):
        problems.add(fault, where)
    if has_agents and "turns" in meant:
        meant.add("input")
        fields["input"] = fields["turns"][-1]["input"] if "turns" in fields else ""
    for key in _SCHEMA.required:
        if key not in meant:
            problems.add(
                worded(f"`{key}` is missing. Every case needs one.", f"缺少 `{key}`。每个用例都需要它。"),
                where,
            )
    defaults: dict[str, Any] = {"input": "", "expect": "tool" if "tool" in fields else "answer"}
    return (
        PlacedCase(Case(**defaults | fields), record.place, whole, record.fields) if "id" in fields else None
    )


def _conversation_faults(fields: Mapping[str, Any]) -> Iterator[str]:
    if turns := fields.get("turns"):
        if "input" in fields:
            yield worded(
                "it has both `input` and `turns`. Make the input a turn.",
                "同时有 `input` 和 `turns`。请把 input 写成一个轮次。",
            )
        for key in (key for key in OF_LAST_TURN if key in fields and key in turns[-1]):
            yield worded(
                f"both the case and its last turn have `{key}`, which means the same. Keep one.",
                f"用例和它的最后一个轮次都有 `{key}`，两者含义相同。请只保留一处。",
            )


def _is_field(key: str) -> bool:
    return key in PARSERS or key.partition(".")[0].lower() in MAPPINGS


def _read_field(key: str, value: Any, fields: dict[str, Any]) -> None:
    if key in PARSERS:
        fields[key] = PARSERS[key](value)
    else:
        holder, _, inner = key.partition(".")
        entries = {inner: values.free(value)} if inner else values.mapping(value)
        fields.setdefault(holder.lower(), {}).update(entries)


@lru_cache
def _likely_field(key: str, has_agents: bool) -> str | None:
    """The field that an unknown name was probably meant for. An ignored assertion passes wrong replies."""
    name = header_key(key)
    if has_agents and (match := closest(name, AGENT_FIELDS, cutoff=0.85)):
        return match
    if match := closest(name, _SCHEMA.names):
        return None if _SCHEMA.names[match].startswith("meta.") else _SCHEMA.names[match]
    return next((field for field, pattern in _SOUNDS_LIKE.items() if re.search(pattern, name)), None)


def _report_unknown(key: str, likely: str | None, where: Place | str, problems: Problems) -> None:
    own = f"meta.{header_key(key)}"
    if key in AGENT_FIELDS:
        advice = worded(
            f"For the field `{key}`, {OPT_IN.en}. If it is yours, write `{own}`.",
            f"若要使用字段 `{key}`，请{OPT_IN.zh}。如果这是你自己的字段，请写成 `{own}`。",
        )
        if likely:
            problems.add(
                worded(
                    f"on rules 1 a case has no field `{key}`. {advice}",
                    f"在规则 1 下，用例没有字段 `{key}`。{advice}",
                ),
                where,
            )
        else:
            log.warning(
                worded(
                    "%s: `%s` is kept as `%s`, and asserts nothing. %s",
                    "%s：`%s` 保留为 `%s`，不作任何断言。%s",
                ),
                where,
                key,
                own,
                advice,
            )
    elif likely:
        advice = worded(
            f"Rename it, or map it in {SUITE_FILE}: `columns: {{{key}: {likely}}}`.",
            f"请改名，或在 {SUITE_FILE} 中设置对应关系：`columns: {{{key}: {likely}}}`。",
        )
        problems.add(
            worded(
                f"a case has no field `{key}`. Did you mean `{likely}`? {advice} If it is yours, write "
                f"`{own}`.",
                f"用例没有字段 `{key}`。是不是想写 `{likely}`？{advice}如果这是你自己的字段，请写成 "
                f"`{own}`。",
            ),
            where,
        )
    else:
        advice = worded(
            f"If it means a field, rename it, or map it under `columns` in {SUITE_FILE}.",
            f"如果它对应某个字段，请改名，或在 {SUITE_FILE} 的 `columns` 下设置对应关系。",
        )
        log.warning(
            worded(
                "%s: `%s` is kept as `%s`, which only custom scorers see. %s",
                "%s：`%s` 保留为 `%s`，只有自定义评分器能看到。%s",
            ),
            where,
            key,
            own,
            advice,
        )
