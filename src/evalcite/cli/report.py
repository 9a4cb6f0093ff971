"""`evalcite report`."""

from pathlib import Path
from typing import Annotated

import typer

from evalcite.cli import output
from evalcite.cli.options import Align, Json, Lang, Pull, Side, fields, workspace
from evalcite.core.errors import RefusedError
from evalcite.vcs.tree import WORKSPACE


def command(
    file: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="Ending in .md, .html, .tex or .docx.")
    ],
    side: Side = WORKSPACE,
    base: Annotated[str | None, typer.Option(metavar="SIDE", help="Compare with this side.")] = None,
    vary: Annotated[
        list[str] | None, typer.Option(metavar="FIELD", help="Measure the effect of this setup field.")
    ] = None,
    align: Align = False,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The report's title.")] = None,
    fragment: Annotated[
        bool, typer.Option("--fragment", help="LaTeX to \\input, and no whole document.")
    ] = False,
    pull: Pull = False,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Write a report, as Markdown, one HTML file, LaTeX or Word.

    Except for HTML, its runs are copied to results/_cited/, as `cite` does. An altered run's figures are
    withheld, and the exit code is 3.

    Example: evalcite report --base main -o report.html
    """
    from evalcite.features.report import written
    from evalcite.features.report.report import report

    written.check_name(file, fragment)
    tree = workspace(pull)
    with output.progress_if(align):
        found = report(tree, side, base=base, vary=fields(vary), align=align)
    output.print_result(written.write(found, tree, file, title, fragment), written.as_blocks, json=json)
    if found.is_refused:
        raise typer.Exit(RefusedError.exit_code)
