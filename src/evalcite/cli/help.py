"""Help in both languages. It is declared when a module is imported, and chosen when it is shown."""

from collections.abc import Callable
from inspect import cleandoc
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
    """The Chinese of a command's docstring, without the examples, which serve for both."""

    def attach(command: Command) -> Command:
        english = command.__doc__ or ""
        paragraphs = [" ".join(each.split()) for each in english.split("\n\n")]
        examples = [
            each.replace("Example: ", "示例：") for each in paragraphs if each.startswith("Example: ")
        ]
        command.__doc__ = Help(english, "\n\n".join([cleandoc(help), *examples]))
        return command

    return attach
