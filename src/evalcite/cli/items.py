"""`evalcite items`. NumPy is imported only once a subcommand runs, which keeps `--help` quick."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import typer

from evalcite.cli import output
from evalcite.cli.options import Json, Lang
from evalcite.core.errors import InputError
from evalcite.render.items import files as formats
from evalcite.store import files
from evalcite.store.layout import find_root
from evalcite.store.tree import WorkTree
from evalcite.wording.escape import printable
from evalcite.wording.language import speaking

Result = TypeVar("Result")

group = typer.Typer(
    help="""Audit the test set: worn-out, mixed and unfair items.

    \b
    Example:
      evalcite items matrix -o matrix.csv
      evalcite items stats matrix.csv
    """
)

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
_SCOPE_HELP = "The column of --items that gives each item's scope, or `none`. Default: stratum."
Scope = Annotated[str | None, typer.Option("--scope", metavar="COLUMN", help=_SCOPE_HELP)]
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


@group.command()
def matrix(
    named: Annotated[list[str] | None, typer.Argument(metavar="TRACK", help="Default: every track.")] = None,
    tracks: Annotated[
        list[str] | None, typer.Option("--track", metavar="TRACK", help="The same as naming it.")
    ] = None,
    metric: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="What decides a pass. Default: pass, else the first metric."),
    ] = None,
    ruler: Annotated[
        str | None, typer.Option(metavar="RUN", help="Keep only the runs that share this run's ruler.")
    ] = None,
    path: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write NAME.csv, with NAME.items.csv and NAME.models.csv. Default: print the matrix.",
        ),
    ] = None,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Build a models × items matrix from recorded runs.

    It takes the runs in history and the imported tracks. The exit code is 3 if the runs do not share a ruler.

    \b
    Example:
      evalcite items matrix offline -o matrix.csv
    """
    from evalcite.items import writing
    from evalcite.items.collect import collect
    from evalcite.render.items import matrix as view

    collected = collect(WorkTree(find_root(Path.cwd())), [*(named or ()), *(tracks or ())], metric, ruler)
    if path:
        _announce(writing.write(collected, path))
    if path or json:
        output.present(view, collected, json=json, lang=lang)
    else:
        text = writing.matrix_csv(collected.matrix).removesuffix("\n")
        output.write(printable(text) if sys.stdout.isatty() else text)


@group.command()
def stats(
    matrix: MatrixFile,
    items: ItemsFile = None,
    scope: Scope = None,
    pool_below: PoolBelow = 0,
    ignore: Ignore = None,
    outputs: Outputs = None,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Say which items to retire or review.

    It gives difficulty, discrimination and reliability.

    \b
    Example:
      evalcite items stats matrix.csv -o stats.html
    """
    from evalcite.items import classical
    from evalcite.items.inputs import Sources, load
    from evalcite.render.items import stats as view

    sources = Sources(matrix, items, None, [scope] if scope else [], None, pool_below, ignore or ())
    _report(view, lambda: classical.stats(load(sources)), outputs, json, lang)


@group.command()
def fit(
    matrix: MatrixFile,
    items: ItemsFile = None,
    scopes: Annotated[
        list[str] | None,
        typer.Option(
            "--scope", metavar="COLUMN", help=f"{_SCOPE_HELP} Repeat it to compare rival partitions."
        ),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Fit only this model, such as 3d-2pl. May be repeated."),
    ] = None,
    prior: Annotated[
        bool, typer.Option("--prior/--no-prior", help="Use item priors, or plain maximum likelihood.")
    ] = True,
    splits: Annotated[
        int, typer.Option(metavar="N", min=0, max=100, help="How many 80/20 splits to hold out.")
    ] = 5,
    restarts: Annotated[
        int, typer.Option(metavar="N", min=0, max=100, help="Further fits from random starts.")
    ] = 2,
    models: ModelsFile = None,
    by: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Fit two pools of models apart, by this column of --models."),
    ] = None,
    groups: Groups = None,
    pool_below: PoolBelow = 0,
    ignore: Ignore = None,
    seed: Seed = 0,
    outputs: Outputs = None,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Fit item response models, to tell if one score is enough.

    \b
    Example:
      evalcite items fit matrix.csv --items items.csv --scope topic -o fit.html
    """
    from evalcite.items.fit import analysis
    from evalcite.items.inputs import Sources, load
    from evalcite.render.items import fit as view

    sources = Sources(matrix, items, models, scopes or (), by, pool_below, ignore or ())
    settings = analysis.Settings(only or (), prior, splits, restarts, seed, _names(groups))
    _report(view, lambda: analysis.fit(load(sources), settings), outputs, json, lang)


@group.command()
def dif(
    matrix: MatrixFile,
    models: ModelsFile = None,
    column: Annotated[
        str,
        typer.Option(
            "--group", metavar="COLUMN", help="The column of --models that gives each model's group."
        ),
    ] = "",
    groups: Groups = None,
    items: ItemsFile = None,
    scope: Scope = None,
    match: Annotated[
        str, typer.Option(metavar="total|scope", help="Match on the total score or on the item's own scope.")
    ] = "total",
    bands: Annotated[
        str, typer.Option(metavar="N|exact", help="Mantel-Haenszel's ability bands, or one per total.")
    ] = "3",
    draws: Annotated[
        int,
        typer.Option(metavar="N", min=20, max=1_000_000, help="Draws with no DIF, which set the thresholds."),
    ] = 5000,
    pool_below: PoolBelow = 0,
    ignore: Ignore = None,
    seed: Seed = 0,
    outputs: Outputs = None,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Find items that favour one group of equally able models.

    \b
    Example:
      evalcite items dif matrix.csv --models models.csv --group family
    """
    from evalcite.items.dif import analysis
    from evalcite.items.inputs import Sources, load
    from evalcite.render.items import dif as view

    sources = Sources(matrix, items, models, [scope] if scope else [], column, pool_below, ignore or ())
    settings = analysis.Settings(_match(match), _bands(bands), draws, seed, _names(groups))
    _report(view, lambda: analysis.dif(load(sources), settings), outputs, json, lang)


def _report(
    view: formats.View[Result],
    work: Callable[[], Result],
    outputs: Sequence[Path] | None,
    json: bool,
    lang: str | None,
) -> None:
    paths = outputs or ()
    formats.check(paths)
    with speaking(lang):
        result = work()
        files.write_all(formats.contents(view, result, paths))
        _announce(paths)
        output.present(view, result, json=json)


def _announce(paths: Sequence[Path]) -> None:
    if paths:
        output.say(f"Wrote {', '.join(map(files.shown, paths))}.")


def _names(text: str | None) -> list[str]:
    return [name.strip() for name in text.replace("，", ",").split(",")] if text else []


def _match(text: str) -> Literal["total", "scope"]:
    if text not in ("total", "scope"):
        raise InputError(f"--match is `total` or `scope`, not `{text}`.")
    return "total" if text == "total" else "scope"


def _bands(text: str) -> int | Literal["exact"]:
    if text == "exact":
        return "exact"
    if not text.isdecimal() or int(text) < 2:
        raise InputError(f"--bands is `exact` or a whole number from 2 up, not `{text}`.")
    return int(text)
