"""The `response` setting of an `http:` target: a path into the reply for each key of a response."""

from contextlib import suppress
from typing import Any

from evalcite.core.json_paths import follow, steps
from evalcite.core.language import worded
from evalcite.core.names import closest
from evalcite.files.jsonio import text_or_json
from evalcite.project.targets.base import CallError, clipped
from evalcite.scoring.response import KEYS, TOKENS

_SOME = "[*]?"


def problem_with(paths: Any) -> str | None:
    if not isinstance(paths, dict) or not all(map(_is_path, paths.values())):
        return worded(
            "write `response` as a mapping of fields to paths, such as `{text: data.answer}`.",
            "请把 `response` 写成从字段到路径的映射，如 `{text: data.answer}`。",
        )
    for key in paths.keys() - set(KEYS):
        if key in TOKENS:
            return worded(
                f"write `{key}` under `usage`, as `usage: {{{key}: PATH}}`.",
                f"请把 `{key}` 写在 `usage` 下，即 `usage: {{{key}: PATH}}`。",
            )
        if meant := closest(key, set(KEYS) - paths.keys(), cutoff=0.85):
            return worded(
                f"a response has no field `{key}`. Did you mean `{meant}`?",
                f"回复没有字段 `{key}`。是不是想写 `{meant}`？",
            )
    if paths and paths.keys().isdisjoint(KEYS):
        return worded(
            f"`response` maps evalcite's fields to your paths. Give it any of {', '.join(KEYS)}.",
            f"`response` 把 evalcite 的字段对应到你的路径。请至少给出 {', '.join(KEYS)} 之一。",
        )
    return None


class Field:
    """One path. Unless it ends in `?`, its absence is an error: a typo must not score as silence."""

    def __init__(self, path: str) -> None:
        self._path = path
        outer, some, inner = path.removesuffix("?").partition(_SOME)
        self._steps = steps(outer + some.removesuffix("?"))
        self._inner = steps(inner) if some else None

    def find(self, reply: Any) -> Any:
        """Raises `LookupError` if it is not there. `[*]?` passes over the items that lack the rest."""
        value = follow(reply, self._steps)
        if self._inner is None:
            return value
        found = []
        for item in value or ():
            with suppress(LookupError):
                leaf = follow(item, self._inner)
                found += leaf if isinstance(leaf, list) else [leaf] * (leaf is not None)
        return found

    # English: stored in runs.
    def require(self, reply: Any, subject: str = "the reply has no", example: str = "It was") -> None:
        """Raise the error of a missing path, unless this one is optional."""
        if not self._path.endswith("?"):
            # English: stored in runs.
            advice = "Correct the path, or end it with `?` if it is optional."
            raise CallError(
                "bad_reply", f"{subject} `{self._path}`. {advice} {example}: {clipped(text_or_json(reply))}"
            )


def picked(paths: Any, reply: Any) -> Any:
    """The same mapping as `paths`, with the reply's values in place of the paths."""
    if isinstance(paths, dict):
        return {key: picked(path, reply) for key, path in paths.items()}
    field = Field(paths)
    try:
        return field.find(reply)
    except LookupError:
        field.require(reply)
        return None


def _is_path(value: Any) -> bool:
    return all(map(_is_path, value.values())) if isinstance(value, dict) else isinstance(value, str)
