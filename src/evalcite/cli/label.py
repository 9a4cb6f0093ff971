"""`evalcite label`."""

from pathlib import Path
from typing import Annotated

import typer

from evalcite.cli import output
from evalcite.cli.options import Json, Lang, workspace
from evalcite.features.label import view
from evalcite.features.label.add import add as add_labels
from evalcite.features.label.sample import sample as draw_sample

group = typer.Typer(
    rich_markup_mode=None,
    help="Correct a judged metric by people's labels.\n\n"
    "Example: evalcite label sample offline faithful -n 50 -o sheet.xlsx",
)

Track = Annotated[str, typer.Argument(metavar="TRACK", help="A track of the workspace, run or imported.")]
Metric = Annotated[str, typer.Argument(metavar="METRIC", help="Its judged metric.")]


@group.command()
def sample(
    track: Track,
    metric: Metric,
    file: Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help="The sheet: .csv or .xlsx.")],
    n: Annotated[
        int, typer.Option("-n", metavar="N", help="The cases in the sample, with those that are labelled.")
    ] = 50,
    again: Annotated[
        bool, typer.Option("--again", help="Also list the labelled replies, for another rater.")
    ] = False,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Write a sheet of replies to label, without the judge's verdicts.

    Whole groups are drawn at random, and the same ones for every run on these cases.

    Example: evalcite label sample offline faithful -n 50 -o sheet.xlsx
    """
    sheet = draw_sample(workspace(), track, metric, n, file, again=again)
    output.print_result(sheet, view.sheet_blocks, json=json)


@group.command()
def add(
    track: Track,
    metric: Metric,
    file: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help="A filled sheet. Without one, labels/ is taken as it stands."),
    ] = None,
    rater: Annotated[
        str | None,
        typer.Option("--rater", metavar="NAME", help="For rows with no `rater`. Default: git's user.name."),
    ] = None,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Keep a sheet's labels, and say how the raters and the judge agree.

    `evalcite run` then corrects the figure, and calls no model for that. An import is corrected at once.

    Example: evalcite label add offline faithful sheet.xlsx --rater first
    """
    output.print_result(add_labels(workspace(), track, metric, file, rater), view.added_blocks, json=json)
