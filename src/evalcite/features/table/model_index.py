"""A table as Hugging Face's `model-index`, which is a key in the front matter of a model card."""

import logging
import re
from typing import Any

import yaml

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.features.table.result import Table, TableFigure
from evalcite.files import yaml12
from evalcite.files.splice import Edit
from evalcite.output.figures import MACRO

log = logging.getLogger(__name__)

KEY = "model-index"
DEFAULT_TASK = "other"

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_OUR_KEY = re.compile(
    rf"""^["']?{KEY}["']?[ \t]*:.*\n(?:(?:[ \t#-].*)?\n)*?(?=(?:#.*\n|\s*\n)*(?:[^\s#-]|\Z))""",
    re.MULTILINE,
)


class _Dumper(yaml.SafeDumper):
    """Quotes a name such as `1e3`, which is text in YAML 1.1 and a number in 1.2."""


_Dumper.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+.\d]+[eEo][-+\d]+$"), list("-+.0123456789")
)


def as_yaml(table: Table, task: str) -> str:
    """Each usable run's figures under its model. A card compares nothing, so none stands apart."""
    models: dict[str, list[dict[str, Any]]] = {}
    for figure in (figure for row in table.rows.values() for figure in row.figures):
        if figure.entry.found.result.is_usable:
            models.setdefault(figure.entry.model, []).append(_result(figure, task))
    if len(models) > 1:
        log.warning(
            worded(
                "a model card is of one model. Name its tracks, as in `evalcite table workspace:TRACK`.",
                "模型卡只针对一个模型。请指定它的轨道，如 `evalcite table workspace:TRACK`。",
            )
        )
    index = [{"name": model, "results": results} for model, results in models.items()]
    return yaml.dump({KEY: index}, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1000)


def into_card(index: str, text: str, name: str) -> Edit:
    """What puts the index into a card's front matter. Results that others listed there are never replaced."""
    if not (front := _FRONT_MATTER.match(text)):
        return Edit(0, 0, f"---\n{index}---\n\n")
    card = yaml12.load_mapping(f"\n{front[1]}".encode(), name)
    found = _OUR_KEY.search(text, front.start(1), front.end(1))
    if KEY in card and not (found and all(map(_is_ours, _metrics(card)))):
        raise InputError(
            worded(
                f"its `{KEY}` has results that evalcite did not write. Drop -o to print ours, and add them.",
                f"它的 `{KEY}` 中有并非 evalcite 写入的结果。请去掉 -o 以输出内容，再手动添加。",
            ),
            name,
        )
    start, end = found.span() if found else (front.end(1), front.end(1))
    return Edit(start, end, index)


def _result(figure: TableFigure, task: str) -> dict[str, Any]:
    record, subject = figure.entry.run.record, figure.subject
    part = MACRO.en if subject.macro else subject.stratum
    label = figure.entry.kind if record.pipeline else record.labels.dataset
    dataset = {"type": label, "name": label, "config": part, "revision": record.tag_fields["d"]}
    bounds = {
        name: float(f"{bound:.6g}")
        for name in ("low", "high")
        if (bound := getattr(figure, name)) is not None
    }
    caveats = {"approximate": figure.approximate, "reported": record.is_reported, **figure.counts}
    args = {"n": figure.n, **bounds, "errors": figure.errors or None, "tag": figure.entry.run.tag}
    metric = {
        "type": subject.metric,
        "name": subject.metric,
        "value": float(f"{figure.value:.9g}"),
        "args": _given(args) | {name: value for name, value in caveats.items() if value},
    }
    return {"task": {"type": task}, "dataset": _given(dataset), "metrics": [metric]}


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _metrics(card: yaml12.Map) -> list[Any]:
    found: list[Any] = [card]
    for key in (KEY, "results", "metrics"):
        found = [entry for each in found if isinstance(each, yaml12.Map) for entry, _ in each.entries(key)]
    return found


def _is_ours(metric: Any) -> bool:
    return isinstance(metric, dict) and "·run=" in str(metric.get("args"))
