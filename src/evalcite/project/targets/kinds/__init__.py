"""The kinds of target. A new one is a file here that has a `KIND`, and its name in `SCHEMES`.

Every command that reads params.yaml imports the files of the kinds that it uses. So a file imports what is
slow to load, such as asyncio or `Service`, only where it makes the target.
"""

import re
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from evalcite.core.errors import InputError
from evalcite.core.language import Phrase, worded
from evalcite.core.names import closest, suggestion
from evalcite.project.targets.base import Target

SCHEMES = (
    "python",
    "command",
    "http",
    "openai",
)

URL = r"(https?://|\$)\S+"


class Kind(NamedTuple):
    create: Callable[..., Target]
    """Given the track, the project folder that holds its code, and the run's `Secrets`."""
    form: str
    """How it is written, for messages."""
    pattern: str
    """What may follow the scheme and its colon."""
    is_local: bool
    """Evalcite starts the system itself, and watches what it reads. The target must have a `watch`."""
    is_remote: bool
    """No checkout holds the code that answers, so another revision cannot be run."""
    options: tuple[str, ...] = ()
    """The track's settings that only this kind takes."""
    address_options: tuple[str, ...] = ()
    """If the target is only where the track's `model` is served: the `options` that go with the place."""
    is_command_line: bool = False
    """A shell runs it, so its words may name files that the system needs."""
    is_one_completion: bool = False
    """A call is one request to a model, with the track's `sampling`, so a reply must keep to its caps."""
    unmarked_stream_remedy: Phrase = Phrase(
        "Name the mark in `stream.end`, or write `none` there if the service has none.",
        "请在 `stream.end` 中写明结束标记；如果服务没有结束标记，请在那里写 `none`。",
    )


def kind_of(target: str) -> Kind:
    """For a target that has passed `check_target`."""
    kind: Kind = import_module(f"{__name__}.{_split(target)[0]}").KIND
    return kind


def check_target(value: Any) -> str:
    scheme, address = _split(value)
    if scheme not in SCHEMES:
        forms = ", ".join(kind_of(known).form for known in SCHEMES)
        advice = (
            suggestion(scheme, SCHEMES)
            if closest(scheme, SCHEMES)
            else worded(f"Write one of: {forms}.", f"请写成以下形式之一：{forms}。")
        )
        raise InputError(
            worded(f"`{scheme}` is not a kind of target. {advice}", f"`{scheme}` 不是目标的类型。{advice}")
        )
    if not re.fullmatch(kind_of(scheme).pattern, address):
        raise InputError(
            worded(
                f"this is not a `{scheme}:` target. Write it as {kind_of(scheme).form}.",
                f"这不是有效的 `{scheme}:` 目标。请写成 {kind_of(scheme).form}。",
            )
        )
    return f"{scheme}:{address}"


def options_of(target: Any) -> tuple[str, ...]:
    return kind_of(target).options if _split(target)[0] in SCHEMES else ()


def _split(target: Any) -> tuple[str, str]:
    """A bare URL is an `http:` target."""
    written = str(target).strip()
    if written.startswith(("http://", "https://")):
        return "http", written
    scheme, _, address = written.partition(":")
    return scheme, address.strip()
