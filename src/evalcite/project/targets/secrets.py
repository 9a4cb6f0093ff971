"""Take secrets from the environment, and keep them out of all that is stored or shown."""

import base64
import io
import json
import logging
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote, quote_plus, unquote

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.core.secrets import HIDDEN, PASSWORD, VARIABLE, credentials, is_secret_name
from evalcite.project.layout import PARAMS

log = logging.getLogger(__name__)

_SHORTEST = 4
_NOTHING = re.compile("(?!)")
_LOOKS_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w.+/=-]{16,}")


class Secrets:
    """A secret is replaced by the name of the variable that holds it."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._in_messages = self._in_replies = _NOTHING
        self._warned: set[str] = set()
        self._only_in_messages: set[str] = set()
        self._add_variables(os.environ)

    def add_dotenv(self, path: Path) -> None:
        """A system may load its keys from such a file. Whatever their names, no message may quote them."""
        from dotenv import dotenv_values

        text = ""
        with suppress(OSError):
            text = path.read_text("utf-8-sig", "replace") if path.is_file() else ""
        values = {name: value for name, value in dotenv_values(stream=io.StringIO(text)).items() if value}
        self._add_variables(values)
        for name, value in values.items():
            self.add_from_url(value, f"${name}")
            if value not in self._names and _LOOKS_RANDOM.fullmatch(value):
                self._only_in_messages |= _forms(value)  # It may be a model's name, which replies give.
                self.add(value, f"${name}")

    def _add_variables(self, variables: Mapping[str, str]) -> None:
        for name, value in variables.items():
            if is_secret_name(name) and len(value) >= 2 * _SHORTEST:
                self.add(value, f"${name}")

    def add(self, value: str, name: str = HIDDEN) -> None:
        forms = {form for form in _forms(value.strip()) if len(form) >= _SHORTEST}
        self._names = dict.fromkeys(forms, name) | self._names
        self._in_messages = _any_of(list(self._names))
        certain = self._names.keys() - self._only_in_messages
        self._in_replies = _any_of([form for form in certain if not _could_be_prose(form)])

    def add_from_url(self, url: str, name: str = HIDDEN) -> None:
        for value in credentials(url):
            self.add(value, name)
            self.add(unquote(value), name)
        if found := PASSWORD.search(url):
            self.add(base64.b64encode(unquote(f"{found[1]}:{found[2] or ''}").encode()).decode(), name)

    def variable(self, name: str) -> str:
        """The value of an environment variable, which from now on is a secret."""
        if not (value := os.environ.get(name, "").strip()):
            raise InputError(
                worded(
                    f"the environment variable {name} is not set. Export it and try again.",
                    f"未设置环境变量 {name}。请设置后重试。",
                ),
                PARAMS,
            )
        if "://" in value:
            self.add_from_url(value, f"${name}")
        else:
            self.add(value, f"${name}")
        return value

    def expand(self, text: str) -> str:
        """Fill in each `$NAME`. `$$` is a dollar sign."""
        return VARIABLE.sub(self.substitute, text)

    def substitute(self, found: re.Match[str]) -> str:
        name = found[1] or found[2]
        return self.variable(name) if name else "$"

    def hide(self, message: str) -> str:
        return self._in_messages.sub(lambda found: self._names[found[0]], message)

    def hide_in_reply(self, reply: Any) -> Any:
        if self._in_replies is _NOTHING:
            return reply
        if isinstance(reply, dict):
            return {self.hide_in_reply(key): self.hide_in_reply(value) for key, value in reply.items()}
        if isinstance(reply, list):
            return [self.hide_in_reply(item) for item in reply]
        return self._in_replies.sub(self._replace_and_warn, reply) if isinstance(reply, str) else reply

    def _replace_and_warn(self, found: re.Match[str]) -> str:
        if (name := self._names[found[0]]) not in self._warned:
            self._warned.add(name)
            log.warning(
                worded(
                    "a reply holds a secret. It is stored and scored with `%s` in its place.",
                    "有回复含有密钥。保存和评分时会用 `%s` 代替。",
                ),
                name,
            )
        return name


def _forms(value: str) -> set[str]:
    """The ways in which a server or a library may echo a value."""
    token = re.sub(r"(?i)^(bearer|basic|token)\s+", "", value)
    data, escaped = token.encode(errors="replace"), json.dumps(token)[1:-1]
    return {token, quote(data), quote(data, safe=""), quote_plus(data), escaped, escaped.replace("/", r"\/")}


def _could_be_prose(value: str) -> bool:
    """Hiding a dummy key such as `ollama`, or a port, would change honest replies and so their scores."""
    return len(value) < 6 or (len(value) < 16 and (value.isalpha() or value.replace(".", "").isdigit()))


def _any_of(values: list[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, sorted(values, key=len, reverse=True)))) if values else _NOTHING
