"""Checks on single values of params.yaml."""

import math
import posixpath
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.identity import canonical, json_ready
from evalcite.core.language import worded
from evalcite.core.numbers import as_written, is_number
from evalcite.core.recipe import NONE
from evalcite.core.usage import PRICE_FORM, TOKENS
from evalcite.files.yaml12 import not_a_mapping
from evalcite.vcs.tree import Tree, is_inside

MOST_TIMES = 10_000


def whole_number(value: Any, key: str, least: int) -> int:
    if not is_number(value) or not least <= value <= MOST_TIMES or value != int(value):
        raise InputError(
            worded(
                f"`{key}` must be a whole number from {least} to {MOST_TIMES:,}, without quotes.",
                f"`{key}` 必须是 {least} 到 {MOST_TIMES:,} 之间的整数，不加引号。",
            )
        )
    return int(value)


def seconds(value: Any, key: str) -> float | None:
    if value == NONE:
        return None
    if not is_number(value) or not 0 < value < math.inf:
        raise InputError(
            worded(
                f"`{key}` must be a number of seconds above 0, without quotes, or `none`.",
                f"`{key}` 必须是大于 0 的秒数（不加引号），或 `none`。",
            )
        )
    return float(value)


def price(value: Any, model: str) -> dict[str, float]:
    """One price, or that of this model among several that are listed by model."""
    if is_by_model(value):
        if model not in value:
            raise InputError(
                worded(
                    f"`price` lists none for the model `{model}`. Add it.",
                    f"`price` 中没有模型 `{model}` 的价格。请添加。",
                )
            )
        value = value[model]
    is_whole = isinstance(value, dict) and value.keys() == TOKENS.keys()
    if not is_whole or not all(is_number(each) and 0 <= each < math.inf for each in value.values()):
        raise InputError(
            worded(
                f"`price` must be two numbers of 0 or more. Write {PRICE_FORM.en} with no currency sign.",
                f"`price` 必须是两个不小于 0 的数字。请写成 {PRICE_FORM.zh}，不带货币符号。",
            )
        )
    return {part: float(value[part]) for part in TOKENS}


def is_by_model(prices: Any) -> bool:
    return isinstance(prices, dict) and any(isinstance(each, dict) for each in prices.values())


def mapping(value: Any, key: str) -> dict[str, Any]:
    if value == NONE:
        return {}
    if not isinstance(value, dict):
        raise InputError(not_a_mapping(key))
    return dict(data(value, key))


def data(value: Any, key: str) -> Any:
    try:
        canonical(value)
    except ValueError:
        raise InputError(
            worded(
                f"`{key}` holds an infinity or NaN, which JSON cannot store. Quote it.",
                f"`{key}` 含有无穷大或 NaN，JSON 无法保存。请加上引号。",
            )
        ) from None
    return json_ready(value)


def project_path(value: Any, key: str) -> str:
    if not is_inside(path := _path(value, key)):
        raise InputError(
            worded(
                f"`{key}` must be a path inside the project, not `{value}`.",
                f"`{key}` 必须是项目内的路径，而不是 `{value}`。",
            )
        )
    return path


def repository_path(value: Any, key: str, tree: Tree) -> str:
    """The shortest way from the project to a place in its repository."""
    path = _path(value, key)
    prefix = tree.git.prefix if path.startswith("..") and tree.git else ""
    if not is_inside(name := posixpath.normpath(prefix + path)):
        raise InputError(
            worded(
                f"`{key}` must be a path inside the repository, not `{value}`.",
                f"`{key}` 必须是仓库内的路径，而不是 `{value}`。",
            )
        )
    return posixpath.relpath(f"/{name}", f"/{prefix}")


def _path(value: Any, key: str) -> str:
    if not (written := as_written(value)) or not written.replace("\u3000", " ").isprintable():
        raise InputError(worded(f"`{key}` must be a path, on one line.", f"`{key}` 必须是写在一行内的路径。"))
    return posixpath.normpath(written.replace("\\", "/"))
