"""How a suite's files are written, as `columns` and `encoding` in suite.yaml tell it."""

from collections.abc import Mapping
from typing import NamedTuple

from evalcite.core.errors import Problems
from evalcite.core.language import Phrase, worded
from evalcite.core.names import suggestion
from evalcite.core.numbers import as_written
from evalcite.files.encodings import codec, encoding_favouring_gbk, encoding_of
from evalcite.files.tables import header_key
from evalcite.files.text import decode
from evalcite.files.yaml12 import Map
from evalcite.project.layout import SUITE_FILE
from evalcite.scoring.case import FIELDS

OPT_IN = Phrase(
    f"set `rules: 2` under `scoring` in {SUITE_FILE}", f"在 {SUITE_FILE} 的 `scoring` 下设置 `rules: 2`"
)
"""How a suite comes to be read `as_shown`."""
IGNORE = "ignore"
CHUNK_FIELDS = ("id", "text", "title")
MAPPINGS = ("context", "meta")
"""The fields of a case that a column can fill one key of, as `context.role` does."""


class Dialect(NamedTuple):
    columns: Mapping[str, str]
    """The field that each of the user's headings means. Headings are as `header_key` gives them."""
    encoding: str | None
    as_shown: bool
    """From rules 2, a cell is read as it looks: a number in its format, and a list with an item to a line."""

    def text(self, data: bytes, name: str) -> str:
        remedy = Phrase(
            f"save it as UTF-8, or give the right `encoding` in {SUITE_FILE}",
            f"另存为 UTF-8，或在 {SUITE_FILE} 中给出正确的 `encoding`",
        )
        guess = encoding_of if self.as_shown else encoding_favouring_gbk
        return decode(data, name, self.encoding, remedy, guess)


def read_dialect(settings: Map, rules: int, problems: Problems) -> Dialect:
    columns = _columns(settings.section("columns", problems), problems)
    return Dialect(columns, _encoding(settings, problems), as_shown=rules >= 2)


def _columns(section: Map, problems: Problems) -> dict[str, str]:
    columns: dict[str, str] = {}
    for heading, value in section.items():
        field, place = (as_written(value) or "").strip(), section.place(heading)
        if _is_field(field):
            if columns.setdefault(header_key(heading), field) != field:
                problems.add(
                    worded(
                        f"`{heading}` is mapped twice, as case and spaces do not count. Keep one.",
                        f"`{heading}` 被对应了两次（大小写和空格不计）。请只保留一处。",
                    ),
                    place,
                )
        elif not field:
            problems.add(
                worded(
                    f"`{heading}` needs the name of one field, such as `input`, or `{IGNORE}`.",
                    f"`{heading}` 需要对应一个字段名（如 `input`），或 `{IGNORE}`。",
                ),
                place,
            )
        elif _is_field(heading):
            problems.add(
                worded(
                    f"the column's heading comes first. Write `{field}: {heading}`.",
                    f"列的表头应写在前面。请写成 `{field}: {heading}`。",
                ),
                place,
            )
        else:
            advice = suggestion(field, dict.fromkeys([*FIELDS, *CHUNK_FIELDS, IGNORE]))
            problems.add(
                worded(
                    f"`{field}` is no field. {advice} For one of your own, write `meta.{field}`.",
                    f"`{field}` 不是字段。{advice}你自己的字段请写成 `meta.{field}`。",
                ),
                place,
            )
    return columns


def _is_field(name: str) -> bool:
    holder, _, key = name.partition(".")
    return name in (*FIELDS, *CHUNK_FIELDS, IGNORE) or bool(key and holder in MAPPINGS)


def _encoding(settings: Map, problems: Problems) -> str | None:
    if (label := settings.get("encoding")) is None:
        return None
    if not (name := codec(str(label))):
        advice = worded(
            "Name one such as gbk, big5, shift_jis, euc_kr or cp1252.",
            "请指定 gbk、big5、shift_jis、euc_kr 或 cp1252 等编码。",
        )
        problems.add(
            worded(f"`encoding` cannot be `{label}`. {advice}", f"`encoding` 不能是 `{label}`。{advice}"),
            settings.place("encoding"),
        )
    return name
