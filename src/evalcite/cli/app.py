"""The table of commands. Only the command that was asked for is imported, which keeps start-up short."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from itertools import takewhile
from keyword import iskeyword
from typing import Annotated, Any

import typer
from typer._click import Context
from typer._click.exceptions import UsageError
from typer._click.formatting import HelpFormatter
from typer.core import TyperGroup

from evalcite.cli import output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import Lang
from evalcite.core import language
from evalcite.core.language import Phrase, worded

JOBS = {
    Phrase("Commands to measure", "评测"): ["init", "freeze", "run", "import", "label", "stage"],
    Phrase("Commands to look at results", "查看结果"): ["show", "view", "status", "log"],
    Phrase("Commands to compare", "比较"): ["diff", "gate", "explain", "blame", "reconcile"],
    Phrase("Commands to publish numbers", "发布数字"): ["cite", "table", "report", "refresh"],
    Phrase("Commands to check numbers", "核查数字"): ["trace", "audit", "replay", "claim"],
    Phrase("Commands to improve a suite", "改进测试集"): ["power", "items"],
}
"""Each command has a module of its name, with a function `command` or a Typer `group` of subcommands."""
COMMANDS = [name for names in JOBS.values() for name in names]


def build(arguments: Sequence[str] = ()) -> typer.Typer:
    """The application for these arguments. Their language is chosen now, for help and usage errors."""
    app = typer.Typer(
        cls=_Root,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    asked = _choose_language(arguments)[:1]
    for name in [word for word in asked if word in COMMANDS] or COMMANDS:
        module = import_module(f"evalcite.cli.{name}{'_' * iskeyword(name)}")
        if hasattr(module, "group"):
            text = module.group.info.help
            text = text.zh if language.messages_are_chinese() else text
            own = module.group.registered_callback
            options = own.callback if own else _group
            app.add_typer(module.group, name=name, help=text, callback=options, no_args_is_help=True)
        else:
            app.command(name)(module.command)
    return app


def _choose_language(arguments: Sequence[str]) -> list[str]:
    """Returns the other arguments."""
    others, words = [], takewhile(lambda word: word != "--", arguments)
    for word in words:
        flag, equals, value = word.partition("=")
        if flag == "--lang":
            language.choose(value if equals else next(words, None))
        else:
            others.append(word)
    return others


class _Root(TyperGroup):
    def make_context(self, *arguments: Any, **options: Any) -> Context:
        if language.messages_are_chinese():
            from evalcite.cli.typer_chinese import translate

            translate(self)
        with _usage_errors():
            return super().make_context(*arguments, **options)

    def invoke(self, ctx: Context) -> Any:
        with _usage_errors():
            return super().invoke(ctx)

    def format_commands(self, ctx: Context, formatter: HelpFormatter) -> None:
        column = max(map(len, COMMANDS))
        room = formatter.width - column - 6
        for job, names in JOBS.items():
            with formatter.section(worded(*job)):
                formatter.write_dl(
                    [(name.ljust(column), self.commands[name].get_short_help_str(room)) for name in names]
                )


@contextmanager
def _usage_errors() -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        if not language.messages_are_chinese():
            raise
        from evalcite.cli.typer_chinese import show

        show(error)
        raise typer.Exit(error.exit_code) from None


def _group(lang: Lang = None) -> None:
    """Lets --lang stand before a subcommand. A group's own callback takes that option too."""


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        output.write(f"evalcite {version('evalcite')}")
        raise typer.Exit


@in_chinese(
    """让 AI 评测数字成为证据。

    退出码：0 完成，1 检查未通过，2 用法或输入有误，3 因不可比较而拒绝，70 程序缺陷。
    """
)
def _root(
    lang: Lang = None,
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            help=Help("Print the version.", "显示版本号。"),
            callback=_print_version,
            is_eager=True,
        ),
    ] = False,
) -> None:
    """Turn AI evaluation numbers into evidence.

    Exit codes: 0 done, 1 a check failed, 2 bad usage or input, 3 refused as not comparable, 70 a bug.
    """
    language.current()  # A bad EVALCITE_LANG is reported before any work is done.
