"""Fill a call's values into a prompt or a request. Braces that name no value are left as they are."""

import re
from collections.abc import Callable, Collection
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.json_paths import follow, steps
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.core.secrets import VARIABLE
from evalcite.files.jsonio import text_or_json
from evalcite.project.layout import PARAMS
from evalcite.project.targets.base import CONVERSATION_ID, Data
from evalcite.project.targets.secrets import Secrets
from evalcite.scoring.transcript import user_messages

NAMES = (
    *("case", "id", "input", "context"),
    *("run", "model", "prompt", "seed", "repeat", "replicate", "attempt", "sampling", "params"),
)
SESSION = "{session}"
"""The one field that a URL or a header may have."""
MEMORY = ("history", "messages", "session", CONVERSATION_ID)
"""With any of these a service can know of earlier turns. They are names only where there are turns."""
_ROOTS = [[name] for name in (*NAMES, *MEMORY, "turn")]
PROMPT_NAMES = ("input", "context", "params")

_PATH = r"\w+(?:\.[\w-]+|\[-?\d+\])*"
_FIELD = re.compile(rf"\{{\{{ ?(?P<double>{_PATH}) ?\}}\}}|\{{(?P<single>{_PATH})\}}")
_VARIABLE_OR_FIELD = re.compile(f"{VARIABLE.pattern}|{_FIELD.pattern}")


def values_of(case: Data, run: Data) -> Data:
    said = {"messages": [*case["history"], *user_messages(case["input"])]} if "history" in case else {}
    return {**case, **run, **said, "case": case, "run": run}


def names_in(template: Any) -> set[str]:
    """The values that a request is filled with. `{run.session}` gives `session`."""
    if isinstance(template, dict):
        bare = [f"{{{key}}}" for key, item in template.items() if item is None and len(template) == 1]
        return names_in([*bare, *template.values()])
    if isinstance(template, list):
        return {name for item in template for name in names_in(item)}
    paths = map(_path, _FIELD.finditer(text_or_json(template)))
    return {path[1] if path[0] in ("case", "run") and path[1:] else path[0] for path in paths}


def mentions_input(prompt: str) -> bool:
    return any(_path(found)[0] == "input" for found in _FIELD.finditer(prompt))


def fill_prompt(prompt: str, values: Data) -> str:
    """In one pass, so that braces in a case's own text are never filled."""
    return _FIELD.sub(_filler(values, PROMPT_NAMES), prompt)


def fill_request(template: Any, values: Data, secrets: Secrets) -> Any:
    """A string that is one field and nothing else becomes that value, whatever its type."""
    if isinstance(template, list):
        return [fill_request(item, values, secrets) for item in template]
    if isinstance(template, dict):
        if list(template.values()) == [None] and steps(key := next(iter(template)))[:1] in _ROOTS:
            return _value(steps(key), values)  # YAML reads an unquoted {input} as a mapping.
        return {key: fill_request(item, values, secrets) for key, item in template.items()}
    if not isinstance(template, str):
        return template
    if whole := _FIELD.fullmatch(template):
        return _value(_path(whole), values)
    fill = _filler(values, (*NAMES, *MEMORY, "turn") if "session" in values else NAMES)
    return _VARIABLE_OR_FIELD.sub(
        lambda found: secrets.substitute(found) if found[0][0] == "$" else fill(found), template
    )


def _filler(values: Data, names: Collection[str]) -> Callable[[re.Match[str]], str]:
    return lambda found: (
        text_or_json(_value(path, values)) if (path := _path(found))[0] in names else found[0]
    )


def _path(found: re.Match[str]) -> list[str]:
    return steps(found["double"] or found["single"])


def _value(path: list[str], values: Data) -> Any:
    try:
        return follow(values, path)
    except LookupError:
        if "context" in path[:2]:  # Cases differ in what context they have.
            return None
        holder = values.get(path[0], values)
        known = list(holder) if isinstance(holder, dict) else []
        advice = (
            suggestion(path[1] if path[0] in values else path[0], known)
            if known
            else worded("Correct it.", "请改正。")
        )
        raise InputError(
            worded(
                f"`{{{'.'.join(path)}}}` names nothing in case {values['id']}. {advice}",
                f"`{{{'.'.join(path)}}}` 在用例 {values['id']} 中没有对应的内容。{advice}",
            ),
            PARAMS,
        ) from None
