"""`evalcite table`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from evalcite.cli import output
from evalcite.cli.options import SIDE_HELP, Json, Lang, Pull, fields, workspace
from evalcite.core.errors import RefusedError


def command(
    metric: Annotated[
        list[str],
        typer.Option("--metric", metavar="METRIC", help="Repeat it where kinds name theirs differently."),
    ],
    sides: Annotated[
        list[str] | None, typer.Argument(metavar="SIDE...", help=f"{SIDE_HELP} Default: workspace.")
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD", help="Let rows differ in this setup field, besides model and prompt."),
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write it with footnotes, as the ending says."),
    ] = None,
    fragment: Annotated[
        bool, typer.Option("--fragment", help="LaTeX to \\input, and no whole document.")
    ] = False,
    format_: Annotated[
        str | None,
        typer.Option(
            "--format", metavar="model-index", help="Hugging Face's YAML. With -o, put in that card."
        ),
    ] = None,
    task: Annotated[
        str | None, typer.Option(metavar="TYPE", help="With model-index, the Hub's task. Default: other.")
    ] = None,
    pull: Pull = False,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Put models side by side, with ranks as ranges.

    Tracks of one kind get a column for each stratum. Several kinds get a column each, and no average. A track
    that cannot be compared stands apart. With -o, the cited runs are copied to results/_cited/. An altered
    run's figures are withheld, and the exit code is 3.

    Example: evalcite table --metric pass -o models.md
    """
    from evalcite.features.table import model_index, view, written
    from evalcite.features.table.table import table

    written.check(file, format_, task, fragment)
    tree = workspace(pull)
    found = table(tree, sides or [], metric, fields(vary))
    if file:
        found = written.write(found, tree, file, format_, task, fragment)
    if format_ and not (file or json):
        output.write(model_index.as_yaml(found, task or model_index.DEFAULT_TASK).rstrip())
    else:
        output.print_result(found, partial(view.as_blocks, width=output.terminal().width), json=json)
    if found.is_refused:
        raise typer.Exit(RefusedError.exit_code)
