"""suite/suite.yaml."""

import datetime
import math
import re
from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any, Literal, NamedTuple, get_args, get_origin

from evalcite.core import usage
from evalcite.core.errors import InputError, Place, Problems
from evalcite.core.formula import read_formula
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.core.naming import label
from evalcite.core.numbers import as_written, is_number
from evalcite.core.run import PASS
from evalcite.core.scale import Scale
from evalcite.files import yaml12
from evalcite.files.yaml12 import Map
from evalcite.project.layout import SUITE_FILE
from evalcite.project.suite.judged import JudgedMetric, check_distinct, read_judged
from evalcite.project.suite.manifest import default_rules
from evalcite.scoring import derived
from evalcite.scoring.declared import is_json_path
from evalcite.scoring.rules import LATEST, Rules
from evalcite.vcs.tree import Tree

_KEYS = (
    *("name", "version", "corpus_version", "description", "review_by"),
    *("strata", "metrics", "track_metrics", "scoring", "columns", "encoding"),
)
OPTIONS = tuple(item.name for item in fields(Rules) if item.name != "version")
_RULES = ("rules", *OPTIONS)
_CHOICES = {item.name: get_args(item.type) for item in fields(Rules) if get_origin(item.type) is Literal}


class NamedMetric(NamedTuple):
    """A metric as suite.yaml names it."""

    place: Place
    scale: Scale | None
    judged: JudgedMetric | None = None


class Settings(NamedTuple):
    document: Map
    name: str
    version: str
    corpus_version: str | None
    review_by: str | None
    strata: Map
    metrics: list[str]
    track_metrics: Mapping[str, list[str]]
    declared: Mapping[str, NamedMetric]
    """Every metric that any track reports."""
    rules: Rules
    default_rules: int

    @property
    def judged(self) -> dict[str, JudgedMetric]:
        return {name: metric.judged for name, metric in self.declared.items() if metric.judged}


def read_settings(tree: Tree, problems: Problems) -> Settings:
    """Read what can be read, and add the rest to `problems`. Only a file that does not parse raises."""
    data = tree.read(SUITE_FILE)
    if data is None:
        raise InputError(
            worded(
                f"there is no {tree.label(SUITE_FILE)}. Run `evalcite init`, or go to your project.",
                f"没有 {tree.label(SUITE_FILE)}。请运行 `evalcite init`，或进入你的项目目录。",
            )
        )
    document = yaml12.load_mapping(data, tree.label(SUITE_FILE))
    for key in document.keys() & set(_RULES):
        problems.add(
            worded(
                f"`{key}` belongs under `scoring`. Move it there.", f"`{key}` 应写在 `scoring` 下。请移过去。"
            ),
            document.place(key),
        )
    document.check_keys([*_KEYS, *document.keys() & set(_RULES)], problems)
    declared: dict[str, NamedMetric] = {}
    by_track = document.section("track_metrics", problems)
    name = _label(document, "name", problems, example="helpdesk") or ""
    default = default_rules(tree, name)
    return Settings(
        document=document,
        name=name,
        version=_label(document, "version", problems, example="1.0.0") or "",
        corpus_version=_label(document, "corpus_version", problems),
        review_by=_day(document, "review_by", problems),
        strata=document.section("strata", problems),
        metrics=_metrics(document, "metrics", declared, tree, problems),
        track_metrics={track: _metrics(by_track, track, declared, tree, problems) for track in by_track},
        declared=declared,
        rules=_rules(document.section("scoring", problems), default, problems),
        default_rules=default,
    )


def _label(document: Map, key: str, problems: Problems, example: str = "") -> str | None:
    if document.get(key) is not None:
        with problems.caught(document.place(key)):
            return label(document[key], key)
    elif example:
        problems.add(
            worded(
                f"`{key}` is missing. Add a line such as `{key}: {example}`.",
                f"缺少 `{key}`。请添加一行，如 `{key}: {example}`。",
            ),
            document.place(key),
        )
    return None


def _day(document: Map, key: str, problems: Problems) -> str | None:
    try:
        return datetime.date.fromisoformat(str(document[key])).isoformat() if document.get(key) else None
    except ValueError:
        problems.add(
            worded(
                f"`{key}` must be a day, written as YYYY-MM-DD.", f"`{key}` 必须是日期，格式为 YYYY-MM-DD。"
            ),
            document.place(key),
        )
        return None


def _metrics(
    holder: Map, key: str, declared: dict[str, NamedMetric], tree: Tree, problems: Problems
) -> list[str]:
    if holder.get(key) == []:
        problems.add(
            worded(
                f"`{key}` lists no metric. Name one, such as `pass`.",
                f"`{key}` 没有列出任何指标。请至少写一个，如 `pass`。",
            ),
            holder.place(key),
        )
    names = []
    for entry, place in holder.entries(key) or [(PASS, holder.place(key))]:
        with problems.caught(place):
            name = label(
                entry.get("name") if isinstance(entry, Map) else entry, worded("a metric's name", "指标名称")
            )
            scale = _scale(entry, problems) if isinstance(entry, Map) else None
            earlier = declared[name].scale if name in declared else None
            judged = None
            if scale and isinstance(entry, Map) and "judge" in entry:
                judged = read_judged(name, entry, scale, tree, problems)
                check_distinct(name, judged, {other: each.judged for other, each in declared.items()})
            if scale and earlier and (scale, judged) != (earlier, declared[name].judged):
                raise InputError(
                    worded(
                        f"`{name}` is declared differently at {declared[name].place}. Declare it once.",
                        f"`{name}` 在 {declared[name].place} 有不同的声明。请只声明一次。",
                    )
                )
            if not earlier:
                declared[name] = NamedMetric(place, scale, judged)
            for needed in derived.needs(name):
                declared.setdefault(needed, NamedMetric(place, None))
            names += [*derived.needs(name), name]
    return list(dict.fromkeys(names))


def _scale(entry: Map, problems: Problems) -> Scale:
    entry.check_keys(("name", "range", "unit", "better", "formula", "judge"), problems)
    formula = read_formula(str(entry["formula"])).text if "formula" in entry else ""
    bounds, better = entry.get("range", None if formula else [0, 1]), entry.get("better", "higher")
    if better not in ("higher", "lower"):
        raise InputError(
            worded("`better` must be `higher` or `lower`.", "`better` 必须是 `higher` 或 `lower`。")
        )
    unit = label(entry["unit"], "unit") if entry.get("unit") else ""
    scale = Scale(None, better, unit, "formula" if formula else Scale.aggregator, formula)
    if bounds in (None, "none"):
        return usage.as_amount(str(entry["name"]), scale) if better == "lower" else scale
    numbers = isinstance(bounds, list) and all(is_number(end) and math.isfinite(end) for end in bounds)
    if not numbers or len(bounds) != 2 or bounds[0] >= bounds[1]:
        raise InputError(
            worded(
                "`range` must be `[LOW, HIGH]`, or `none` for a metric without bounds.",
                "`range` 必须是 `[LOW, HIGH]`；没有上下界的指标请写 `none`。",
            )
        )
    return replace(scale, range=(float(bounds[0]), float(bounds[1])))


def _rules(section: Map, default: int, problems: Problems) -> Rules:
    section.check_keys(_RULES, problems)
    chosen: dict[str, Any] = {"rules": default}
    for key in [key for key in _RULES if section.get(key) is not None]:
        with problems.caught(section.place(key)):
            chosen[key] = _option(section, key)
    rules = Rules(chosen.pop("rules"), **chosen)
    for key, is_new in (("extract", rules.extract), ("answer_match", rules.answer_match == "math")):
        if is_new and rules.version == 1:
            remedy = worded(
                "Put `rules: 2` under `scoring`, which rescores the stored responses.",
                "请在 `scoring` 下写上 `rules: 2`，已保存的回复会随之重新评分。",
            )
            problems.add(
                worded(
                    f"this `{key}` needs rules 2, and the suite is on rules 1. {remedy}",
                    f"这个 `{key}` 需要规则 2，而测试集使用的是规则 1。{remedy}",
                ),
                section.place(key),
            )
    return rules


def _option(section: Map, key: str) -> Any:
    value = section[key]
    if key == "rules":
        if as_written(value) not in [str(number + 1) for number in range(LATEST)]:
            raise InputError(
                worded(
                    f"`rules` cannot be `{value}`. Write {LATEST}, or upgrade evalcite for later ones.",
                    f"`rules` 不能是 `{value}`。请写 {LATEST}；若要使用更新的规则，请升级 evalcite。",
                )
            )
        return int(value)
    if key == "extract":
        return _extract(value)
    if key == "positive":
        return label(value, key)
    if key in _CHOICES:
        if value not in _CHOICES[key]:
            raise InputError(
                worded(
                    f"`{key}` cannot be `{value}`. {suggestion(str(value), _CHOICES[key])}",
                    f"`{key}` 不能是 `{value}`。{suggestion(str(value), _CHOICES[key])}",
                )
            )
        return value
    markers = [(as_written(marker) or "").strip() for marker, _ in section.entries(key)]
    if not all(markers):
        raise InputError(
            worded(
                f"`{key}` must list phrases, none of them empty.",
                f"`{key}` 必须是短语的列表，且不能有空短语。",
            )
        )
    return tuple(sorted(set(markers)))


def _extract(value: Any) -> str:
    forms = worded(
        "Write a pattern such as 'FINAL: (.*)' in single quotes, or a JSON path such as $.answer.",
        "请用单引号写出形如 'FINAL: (.*)' 的模式，或形如 $.answer 的 JSON 路径。",
    )
    if not isinstance(value, str) or not value.strip():
        raise InputError(worded(f"`extract` must be text. {forms}", f"`extract` 必须是文本。{forms}"))
    try:
        if not is_json_path(value):
            re.compile(value)
    except (re.error, OverflowError) as error:
        raise InputError(
            worded(
                f"`extract` is not a regular expression: {error}. {forms}",
                f"`extract` 不是有效的正则表达式：{error}。{forms}",
            )
        ) from None
    return value
