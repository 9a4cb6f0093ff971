"""Arguments and options that the `items` commands share."""

from pathlib import Path
from typing import Annotated

import typer

MatrixFile = Annotated[
    Path,
    typer.Argument(
        metavar="MATRIX",
        help="CSV or .xlsx: a row per model and a column per item, or the columns model, item and pass.",
    ),
]
ItemsFile = Annotated[
    Path | None,
    typer.Option(
        "--items",
        metavar="FILE",
        help="A table with a row per item. Default: NAME.items.csv beside NAME.csv.",
    ),
]
ModelsFile = Annotated[
    Path | None,
    typer.Option(
        "--models",
        metavar="FILE",
        help="A table with a row per model. Default: NAME.models.csv beside NAME.csv.",
    ),
]
SCOPE_HELP = "The column of --items that gives each item's scope, or `none`. Default: stratum."
Scope = Annotated[str | None, typer.Option("--scope", metavar="COLUMN", help=SCOPE_HELP)]
PoolBelow = Annotated[
    int,
    typer.Option(
        "--pool-below",
        metavar="N",
        min=0,
        help="Merge the scopes of fewer than N items into one.",
        show_default=False,
    ),
]
Ignore = Annotated[
    list[str] | None,
    typer.Option(
        "--ignore", metavar="COLUMN", help="A column of MATRIX that is not an item. May be repeated."
    ),
]
Groups = Annotated[str | None, typer.Option("--groups", metavar="A,B", help="Two groups to pick among many.")]
Seed = Annotated[int, typer.Option("--seed", metavar="N", min=0, help="Seeds all that is random.")]
Outputs = Annotated[
    list[Path] | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Also write the result as .json, .html or .md. May be repeated.",
    ),
]
