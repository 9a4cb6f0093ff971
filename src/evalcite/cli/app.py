"""The table of commands. Only the command that was asked for is imported, which keeps start-up short."""

from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from evalcite.cli import output
from evalcite.cli.options import Lang
from evalcite.core import language

# Each module has a function `command`, or a Typer `group` of subcommands.
COMMANDS = {
    "init": "init",
    "freeze": "freeze",
    "run": "run",
    "stage": "stage",
    "show": "show",
    "status": "status",
    "diff": "diff",
    "gate": "gate",
    "log": "log",
    "explain": "explain",
    "label": "label",
    "power": "power",
    "cite": "cite",
    "table": "table",
    "report": "report",
    "audit": "audit",
    "refresh": "refresh",
    "trace": "trace",
    "replay": "replay",
    "import": "import_",
    "blame": "blame",
    "claim": "claim",
    "reconcile": "reconcile",
    "items": "items",
}


def build(arguments: Sequence[str] = ()) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    asked = [word for word in arguments if word not in ("--lang", "en", "zh")][:1]
    for name in [word for word in asked if word in COMMANDS] or COMMANDS:
        module = import_module(f"evalcite.cli.{COMMANDS[name]}")
        if hasattr(module, "group"):
            app.add_typer(module.group, name=name, no_args_is_help=True)
        else:
            app.command(name)(module.command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        output.write(f"evalcite {version('evalcite')}")
        raise typer.Exit


def _root(
    lang: Lang = None,
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Turn AI evaluation numbers into evidence.

    Exit codes: 0 done, 1 a check failed, 2 bad usage or input, 3 refused as not comparable, 70 a bug.
    """
    language.current()  # A bad EVALCITE_LANG is reported before any work is done.
