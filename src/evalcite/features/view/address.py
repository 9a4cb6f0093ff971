"""The address of a view. It holds all that the view shows, so that it can be bookmarked."""

from collections.abc import Mapping
from typing import Any, Self
from urllib.parse import urlencode

import msgspec

from evalcite.core.errors import InputError
from evalcite.core.language import Language
from evalcite.features.cases.listing import Kind
from evalcite.features.view import words
from evalcite.vcs.tree import WORKSPACE

_KEPT = ("track", "side", "base", "vary", "shared", "lang")


class Address(msgspec.Struct, frozen=True, omit_defaults=True):
    view: str = ""
    track: str = ""
    side: str = WORKSPACE
    base: str = ""
    vary: str = ""
    shared: bool = False
    metric: str = ""
    kind: Kind | None = None
    stratum: str | None = None
    text: str = ""
    page: int = 1
    case: str = ""
    reply: str = ""
    rater: str = ""
    again: bool = False
    lang: Language | None = None

    @classmethod
    def read(cls, view: str, query: Mapping[str, str]) -> Self:
        """A form sends its empty fields too."""
        given = {name: value for name, value in query.items() if value.strip()}
        if any("\0" in value for value in given.values()):
            raise InputError(words.BAD_ADDRESS(fault="NUL"))
        try:
            return msgspec.convert(given | {"view": view}, cls, strict=False)
        except msgspec.ValidationError as error:
            raise InputError(words.BAD_ADDRESS(fault=error)) from None

    def __str__(self) -> str:
        return f"/{self.view}?{urlencode(self.query(), safe=':/,@~', errors='replace')}".removesuffix("?")

    @property
    def varied(self) -> list[str]:
        return self.vary.replace("，", " ").replace(",", " ").split()

    def query(self, *without: str) -> dict[str, str]:
        given = msgspec.to_builtins(self).items()
        return {
            name: "1" if value is True else str(value)
            for name, value in given
            if name not in ("view", *without)
        }

    def but(self, **changes: Any) -> "Address":
        return msgspec.structs.replace(self, **changes)

    def to(self, view: str, **changes: Any) -> "Address":
        """Another view of the same runs."""
        return Address(view, **{name: getattr(self, name) for name in _KEPT} | changes)

    def alone(self, view: str, **changes: Any) -> "Address":
        """The same without the comparison."""
        return self.to(view, base="", vary="", shared=False).but(**changes)
