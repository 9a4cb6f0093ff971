"""Arguments and options that the `items` commands share."""

from pathlib import Path
from typing import Annotated

import typer

from evalcite.cli.help import Help

MatrixFile = Annotated[
    Path,
    typer.Argument(
        metavar="MATRIX",
        help=Help(
            "CSV or .xlsx: a row per model and a column per item, or the columns model, item and pass.",
            "CSV 或 .xlsx：每个模型一行、每道题目一列，或者 model、item、pass 三列。",
        ),
    ),
]
ItemsFile = Annotated[
    Path | None,
    typer.Option(
        "--items",
        metavar="FILE",
        help=Help(
            "A table with a row per item. Default: NAME.items.csv beside NAME.csv.",
            "每道题目一行的表。默认：NAME.csv 旁的 NAME.items.csv。",
        ),
    ),
]
ModelsFile = Annotated[
    Path | None,
    typer.Option(
        "--models",
        metavar="FILE",
        help=Help(
            "A table with a row per model. Default: NAME.models.csv beside NAME.csv.",
            "每个模型一行的表。默认：NAME.csv 旁的 NAME.models.csv。",
        ),
    ),
]
SCOPE_HELP = Help(
    "The column of --items that gives each item's scope, or `none`. Default: stratum.",
    "--items 中给出各题目所属范围的列，或 `none`。默认：stratum。",
)
Scope = Annotated[str | None, typer.Option("--scope", metavar="COLUMN", help=SCOPE_HELP)]
PoolBelow = Annotated[
    int,
    typer.Option(
        "--pool-below",
        metavar="N",
        min=0,
        help=Help("Merge the scopes of fewer than N items into one.", "把题目少于 N 道的范围合并为一个。"),
        show_default=False,
    ),
]
Ignore = Annotated[
    list[str] | None,
    typer.Option(
        "--ignore",
        metavar="COLUMN",
        help=Help(
            "A column of MATRIX that is not an item. May be repeated.", "MATRIX 中不是题目的列。可多次指定。"
        ),
    ),
]
Groups = Annotated[
    str | None,
    typer.Option(
        "--groups", metavar="A,B", help=Help("Two groups to pick among many.", "从多个组中选出两个。")
    ),
]
Seed = Annotated[
    int,
    typer.Option(
        "--seed", metavar="N", min=0, help=Help("Seeds all that is random.", "所有随机过程的种子。")
    ),
]
Outputs = Annotated[
    list[Path] | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help=Help(
            "Also write the result as .json, .html or .md. May be repeated.",
            "同时把结果写为 .json、.html 或 .md。可多次指定。",
        ),
    ),
]
