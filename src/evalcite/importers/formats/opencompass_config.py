"""The config that OpenCompass saves with a run. It is Python, and is read without being run."""

import ast
import logging
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from evalcite.core.errors import InputError, Place
from evalcite.core.language import worded
from evalcite.files import shown
from evalcite.files.text import decode
from evalcite.importers import typed_json
from evalcite.importers.source import Source

log = logging.getLogger(__name__)


class Summarizer(Struct):
    summary_groups: list[dict[str, Any]] | None = None


class Config(Struct):
    datasets: list[dict[str, Any]] = []
    models: list[dict[str, Any]] = []
    judge_models: list[dict[str, Any]] = []
    summarizer: Summarizer = field(default_factory=Summarizer)


def model_name(entry: dict[str, Any]) -> str:
    """What heads its column. Without an `abbr`, that is its class and the end of its path."""
    ending = str(entry.get("path")).rstrip("/").split("/")[-2:]
    return str(
        entry.get("summarizer_abbr") or entry.get("abbr") or "_".join([str(entry.get("type")), *ending])
    )


def task_name(entry: dict[str, Any]) -> str:
    unnamed = "_".join(str(entry[key]) for key in ("path", "name") if key in entry)
    return str(entry.get("abbr") or unnamed.replace("/", "_"))


def config_of(summary: Path, source: Source) -> Config:
    """That of `summary/summary_TIME.csv` is `configs/TIME.py`, or `configs/TIME_PID.py`."""
    time, folder = summary.stem.removeprefix("summary_"), summary.absolute().parent.parent / "configs"
    if not (found := [path for path in sorted(folder.glob("*.py")) if path.stem.startswith(time)]):
        log.warning(
            worded(
                "%s: its config is not in ../configs, so a change of sampling, test range or judge goes "
                "unseen.",
                "%s：../configs 中没有它的配置，因此无法发现采样参数、测试范围或评判模型的变化。",
            ),
            shown(summary),
        )
        return Config()
    name = shown(found[0])
    try:
        statements = ast.parse(decode(source.read(found[0]), name)).body
    except (SyntaxError, RecursionError) as error:
        raise InputError(
            worded(
                f"not valid Python: {error}. Restore the file, or remove it.",
                f"不是有效的 Python：{error}。请恢复或删除该文件。",
            ),
            name,
        ) from None
    assigned = {
        ast.unparse(each.targets[0]): _value(each.value)
        for each in statements
        if isinstance(each, ast.Assign)
    }
    return typed_json.convert(
        assigned, Place(name), Config, worded("a config that OpenCompass saved", "OpenCompass 保存的配置")
    )


def _value(node: ast.expr) -> Any:
    """What is no plain data stands as its text."""
    match node:
        case ast.Call(func=ast.Name(id="dict"), args=[]):
            return {str(keyword.arg): _value(keyword.value) for keyword in node.keywords}
        case ast.Call(func=ast.Name(id="dict"), args=[ast.Dict() as mapping], keywords=[]):
            return _value(mapping)
        case ast.Dict():
            pairs = zip(node.keys, node.values, strict=True)
            return {str(key and _value(key)): _value(value) for key, value in pairs}
        case ast.List() | ast.Tuple():
            return [_value(item) for item in node.elts]
        case ast.Constant(value=str() | int() | float() | None):
            return node.value
    return ast.unparse(node)
