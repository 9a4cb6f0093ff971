"""Arguments and options that several commands share."""

from typing import Annotated

import typer

SIDE_HELP = "A git revision, a run id or `workspace`, optionally followed by :TRACK."

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Lang = Annotated[
    str | None,
    typer.Option("--lang", metavar="en|zh", help="The report's language. Default: $EVALCITE_LANG, else en."),
]
Side = Annotated[str, typer.Argument(metavar="[SIDE]", help=SIDE_HELP)]
