"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from evalcite.cli.help import Help
from evalcite.core.errors import InputError
from evalcite.core.language import choose
from evalcite.files import explained
from evalcite.project.layout import find_root
from evalcite.vcs.tree import WorkTree

SIDE_HELP = "A git revision, a run id or `workspace`, optionally followed by :TRACK."

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Md = Annotated[bool, typer.Option("--md", help="Print a pull request comment.")]
OnlyTrack = Annotated[str | None, typer.Option("--track", metavar="TRACK", help="Only this track.")]
Lang = Annotated[
    str | None,
    typer.Option(
        "--lang",
        metavar="en|zh",
        help="The report's language. Default: $EVALCITE_LANG, else en.",
        callback=choose,
    ),
]
"""Declaring it is enough: its callback sets the language for the rest of the command."""
Side = Annotated[str, typer.Argument(metavar="SIDE", help=SIDE_HELP)]
Pull = Annotated[
    bool, typer.Option("--pull", help="Fetch the metrics files that it needs from DVC's remote.")
]


def workspace(pull: bool = False) -> WorkTree:
    """The project that the command was run in."""
    with explained("the current folder", "open"):
        return WorkTree(find_root(Path.cwd()), pulls=pull)


Align = Annotated[
    bool,
    typer.Option("--align", help="With --base: run its code on this suite and setup, and keep that run."),
]

Shared = Annotated[
    bool,
    typer.Option(
        "--shared",
        help=Help(
            "Where only the cases differ, compare on those that both runs have unchanged.",
            "若只有用例不同，则在两次运行共有且未修改的用例上比较。",
        ),
    ),
]


def fields(vary: list[str] | None) -> list[str]:
    """--vary may be repeated, or given a list with commas."""
    return [field.strip() for given in vary or () for field in given.split(",")]


def one_format(md: bool, json: bool) -> None:
    if md and json:
        raise InputError("--md and --json are two forms of one report. Give one of them.")
