"""Gather the figures in a file of aggregates, each with the count and standard error that stand beside it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

from evalcite.core.aggregators.reported import Reported
from evalcite.core.errors import InputError, Place
from evalcite.core.language import worded
from evalcite.core.numbers import as_written
from evalcite.core.scale import REPORTED, Scale
from evalcite.files.jsonio import TOO_DEEP
from evalcite.files.tables import header_key
from evalcite.importers.formats.aggregate_keys import SETUP, STATISTICS, role_of, split_of, statistic_of
from evalcite.importers.scores import read_score, shows_decimal_comma
from evalcite.importers.summary import dotted, is_number, is_share

_NUMERIC = re.compile(
    r"\s*'?([-+−]?[.,]?\d[\d.．,’' \xa0\u202f]*(?:e[-+]?\d+)?\s*[%％]?)\s*((?:±|\+/-).*)?", re.I
)
_VERSION = re.compile(r"\d+\.(\d{1,2}|\d{4,})\.\d|\d+\.\d+\.(\d{1,2}|\d{4,})\b")
_NOTHING = re.compile(r"\s*(|[-–—]|-?nan|-?inf(inity)?|null|n/?a|#\S+)\s*", re.I)
_WHOLE = re.compile(r"\d{1,3}([,.’' \xa0\u202f]\d{3})+")
_FRACTION = re.compile(r"0?[.,]\d|1[.,]0+$|1$|.*[%％]")
_OF_THE_WHOLE = ("metrics", "results", "scores", "overall", "summary")
"""A count that stands beside one of these is that of the figures in it. Other parts may have fewer cases."""
_SETTINGS = {"dataset": "data", "data": "data", "scorer": "scorer"} | dict.fromkeys(
    [*SETUP, "param"], "param"
)
_MAYBE_OUTCOMES = ("total", "count")
"""Any other count says what was tested, even where it is not taken for a figure's own."""
_ALSO_FIGURES = ("question", "query", "instruction", "run")
"""Unless it is whole, a number under one of these is no id, as in {"seconds": {"query": 0.2}}."""
_DEEPEST = 50


@dataclass
class Aggregates:
    values: dict[str, Reported] = field(default_factory=dict)
    stated: dict[str, str] = field(default_factory=dict)
    """The model, prompt, dataset, seed and time."""
    settings: dict[str, dict[str, Any]] = field(default_factory=lambda: defaultdict(dict))
    """By role, and then by dotted key."""
    shares: dict[str, tuple[str, float]] = field(default_factory=dict)
    """The metric and value of each figure that is a share of the cases."""
    unplaced: list[str] = field(default_factory=list)
    """Standard errors and bounds that do not say which figure they belong to."""
    ids: list[str] = field(default_factory=list)
    """Whole numbers that were taken for ids, and may be figures."""
    missing: list[str] = field(default_factory=list)
    spreads: list[str] = field(default_factory=list)

    @property
    def tasks(self) -> set[str]:
        """Whatever stands before a dot in a figure's name."""
        return {name[: dot.start()] for name in self.values for dot in re.finditer(r"\.", name)}

    def of_tasks(self, tasks: Collection[str]) -> Self:
        """Without the figures and settings of the others."""
        ours = tuple(f"{task}." for task in tasks)
        values = {name: value for name, value in self.values.items() if name.startswith(ours)}
        others = tuple(f"{name.rpartition('.')[0]}." for name in self.values.keys() - values.keys())
        settings: dict[str, dict[str, Any]] = defaultdict(dict)
        for role, named in self.settings.items():
            settings[role] = {
                k: v for k, v in named.items() if k.startswith(ours) or not k.startswith(others)
            }
        return replace(self, values=values, settings=settings)

    def scales(self) -> dict[str, Scale]:
        """A share is out of 100 if it is over 1 on any task. Nothing is known of the rest."""
        percentages = {metric for metric, value in self.shares.values() if value > 1}
        scales = dict.fromkeys(self.values, REPORTED)
        for name, (metric, value) in self.shares.items():
            top = 100.0 if metric in percentages else 1.0
            if name in scales and 0 <= value <= top:
                scales[name] = replace(REPORTED, range=(0.0, top))
        return scales

    def add(self, record: Mapping[str, Any], place: Place, *, is_row: bool, by_dataset: bool) -> None:
        """A row is one of several, and its labels name its figures. `by_dataset` makes that one of them."""
        roles = {*SETUP, "time"} if by_dataset else {*SETUP, "time", "dataset"}
        stated = {key: text for key in record if role_of(key) in roles and (text := text_of(record[key]))}
        self.stated |= {role_of(key): text for key, text in stated.items()}
        self._add({key: record[key] for key in record if key not in stated}, place, (), is_row)

    def _add(
        self, node: Mapping[str, Any], place: Place, path: tuple[str, ...], is_row: bool, n: Any = None
    ) -> None:
        """`n` is a count from further out."""
        if len(path) > _DEEPEST:
            raise InputError(worded(*TOO_DEEP), place)
        labels = _labels(node, is_row)
        path = (*path, *(text_of(node[key]) for key in labels))
        statistics, rest = _statistics({key: node[key] for key in node if key not in labels})
        shared = {"n": n} | statistics[""]
        figures = {key: value for key, value in rest.items() if _is_figure(key, value)}
        the_values = [key for key in figures if len(figures) == 1 or header_key(key) in ("value", "mean")]
        if not the_values:
            self.unplaced += [dotted(*path, role) for role in shared if role != "n" and text_of(shared[role])]
        for key, value in figures.items():
            is_the_value = key in the_values
            given = shared if is_the_value else {"n": shared["n"]}
            given = given | statistics[split_of(key)[0] or header_key(key)] | statistics[header_key(key)]
            is_unnamed = path and is_the_value and role_of(key) == "value"
            self._figure(path if is_unnamed else (*path, key), value, given, place)
            if role_of(key) == "n" and header_key(key) not in _MAYBE_OUTCOMES:
                self._set("n", (*path, key), value)
        if not figures:
            self._set("n", (*path, "n"), shared["n"])
        for key, value in rest.items():
            if key not in figures:
                count = shared["n"] if header_key(key) in _OF_THE_WHOLE else None
                self._other(value, place, (*path, key), count)

    def _other(self, value: Any, place: Place, path: tuple[str, ...], n: Any) -> None:
        """What is no figure is a setting, or holds more figures."""
        role = role_of(path[-1])
        if role in ("unused", "case", "time") and not isinstance(value, dict):
            is_in_doubt = header_key(path[-1]) in _ALSO_FIGURES and is_numeric(value)
            self.ids += [dotted(*path)] if is_in_doubt else []
            return
        if role in _SETTINGS or not isinstance(value, dict | list):
            self._set(_SETTINGS.get(role, "param"), path, value)
        elif isinstance(value, dict):
            self._add(value, place, path, False, n)
        elif all(isinstance(item, str) for item in value):
            self._set("param", path, value)
        elif _is_table(value):
            for row in value:
                self._add(row, place, path, True)
        else:
            self.missing.append(dotted(*path))

    def _set(self, role: str, path: tuple[str, ...], value: Any) -> None:
        if value not in (None, "", []):
            self.settings[role][dotted(*path)] = value

    def _figure(self, path: tuple[str, ...], cell: Any, given: Mapping[str, Any], place: Place) -> None:
        name = dotted(*path)
        if name in self.values:
            remedy = worded(
                "Tell its rows apart by a column `task`, `model`, `prompt` or `seed`.",
                "请用 `task`、`model`、`prompt` 或 `seed` 列区分这些行。",
            )
            raise InputError(
                worded(f"`{name}` is given twice. {remedy}", f"`{name}` 出现了两次。{remedy}"), place
            )
        try:
            value, n = _number(cell), _count(given.get("n"))
            stderr, low, high = (_number(given.get(role)) for role in STATISTICS[1:])
        except InputError as error:
            raise InputError(f"`{name}`: {error}", place) from None
        if value is None:
            self.missing.append(name)
            return
        if (stderr or 0) < 0 or (low is not None and high is not None and not low <= value <= high):
            raise InputError(
                worded(
                    f"`{name}` has a negative standard error, or lies outside its interval.",
                    f"`{name}` 的标准误为负数，或它不在自己的区间内。",
                ),
                place,
            )
        self.values[name] = Reported(value, n, stderr, low, high)
        if is_share(metric := split_of(path[-1])[1]):
            self.shares[name] = metric, value
        self.spreads += [name] if isinstance(cell, str) and re.search(r"±|\+/-", cell) else []


def is_numeric(value: Any) -> bool:
    if isinstance(value, str):
        return bool(_NUMERIC.fullmatch(value)) and not _VERSION.match(value.strip())
    return is_number(value)


def text_of(value: Any) -> str:
    return unicodedata.normalize("NFC", as_written(value) or "").strip()


def case_of(record: Mapping[str, Any]) -> str:
    """The id or question of a row that is a single case."""
    keys = (key for key in record if role_of(key) == "case" and not _is_figure(key, record[key]))
    return next((text for key in keys if (text := text_of(record[key]))), "")


def name_of(row: Mapping[str, Any]) -> str:
    return " ".join(text_of(row[key]) for key in _labels(row, is_row=True))


def figures_of(row: Mapping[str, Any]) -> dict[str, float]:
    """Those that can be read, without counts, errors and bounds."""
    found = {}
    for key, cell in _statistics(row)[1].items():
        with suppress(InputError):
            if _is_figure(key, cell) and (value := _number(cell)) is not None:
                found[key] = value
    return found


def _is_figure(key: str, value: Any) -> bool:
    """One that is empty, NaN or mistyped is a figure too, so that it is missed."""
    if isinstance(value, str) and is_share(split_of(key)[1]):
        return True
    if header_key(key) in _ALSO_FIGURES:
        return is_numeric(value) and not text_of(value).isdecimal()
    is_missing = value is None or (not isinstance(value, dict | list) and _NOTHING.fullmatch(str(value)))
    return role_of(key) in ("", "value", *STATISTICS) and bool(is_numeric(value) or is_missing)


def _statistics(node: Mapping[str, Any]) -> tuple[dict[str, dict[str, Any]], dict[str, Any]]:
    """The counts, errors and bounds by the metric that they name, if any, and then the other keys."""
    names, keys = set(map(header_key, node)), defaultdict(list)
    for key, value in node.items():
        metric, role = statistic_of(key, names)
        is_score = header_key(key) == "total" and not _is_count(key, node)
        if role and not is_score and not isinstance(value, dict | list):
            keys[metric, role].append(key)
    found: dict[str, dict[str, Any]] = defaultdict(dict)
    rest = dict(node)
    for (metric, role), own in keys.items():
        if len({text_of(node[key]) for key in own}) == 1:  # Of two counts that differ, neither is taken.
            for key in own:
                found[metric][role] = rest.pop(key)
    return found, rest


def _is_table(rows: list[Any]) -> bool:
    """Whether each row has a name of its own, and is no single case."""
    if not all(isinstance(row, dict) and not case_of(row) for row in rows):
        return False
    names = {tuple(text_of(row[key]) for key in _labels(row, True)) for row in rows}
    return len(names) == len(rows) and () not in names


def _is_count(total: str, node: Mapping[str, Any]) -> bool:
    """`total` counts cases beside a share. Beside marks, such as 55 and 65, it may be their sum or mean."""
    if re.search(r"[.,](?!\d{3}\b)\d*[1-9]|%|^0", text_of(node[total])):
        return False
    others = {key: text_of(value) for key, value in node.items() if key != total and _is_figure(key, value)}
    return not others or any(is_share(split_of(key)[1]) or _FRACTION.match(others[key]) for key in others)


def _labels(node: Mapping[str, Any], is_row: bool) -> list[str]:
    """The keys that name a record's figures. A row without any is named by its first text."""
    roles = {key: role_of(key) for key, value in node.items() if text_of(value)}
    if not is_row:
        is_long = "value" in roles.values()
        return [key for key in roles if roles[key] == "label" and is_long and not is_numeric(node[key])]
    if found := [key for key in roles if roles[key] in ("label", "dataset") or header_key(key) == "split"]:
        return found
    texts = [key for key in roles if not roles[key] and not _is_figure(key, node[key])]
    return [key for key in texts if key == next(iter(node))]


def _number(cell: Any) -> float | None:
    if isinstance(cell, str) and (written := _NUMERIC.fullmatch(cell)):
        cell = read_score(written[1], decimal_comma=shows_decimal_comma(written[1]))
    return float(cell) if is_number(cell) else None


def _count(cell: Any) -> float | None:
    is_grouped = isinstance(cell, str) and _WHOLE.fullmatch(cell.strip())
    count = _number(re.sub(r"\D", "", cell) if is_grouped else cell)
    if count is not None and (count < 0 or count % 1):
        raise InputError(
            worded(
                f"its count, {count:g}, is no whole number of cases. Correct or rename it.",
                f"它的数量 {count:g} 不是整数个用例。请修正或改名。",
            )
        )
    return count or None
