"""Help in both languages. It is declared when a module is imported, and chosen when it is shown."""

from collections.abc import Callable
from typing import Self, TypeVar

Command = TypeVar("Command", bound=Callable[..., None])


class Help(str):
    """The help of an option, an argument or a group. Typer sees the English."""

    zh: str

    def __new__(cls, en: str, zh: str) -> Self:
        text = super().__new__(cls, en)
        text.zh = zh
        return text


def in_chinese(help: str) -> Callable[[Command], Command]:
    """The Chinese of a command's docstring."""

    def attach(command: Command) -> Command:
        command.__doc__ = Help(command.__doc__ or "", help)
        return command

    return attach
