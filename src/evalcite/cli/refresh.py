"""`evalcite refresh`."""

from typing import Annotated

import typer

from evalcite.cli import output
from evalcite.cli.options import Json, Lang, workspace
from evalcite.core.errors import CheckError


def command(
    paths: Annotated[list[str], typer.Argument(metavar="PATH", help="Documents, or folders of them.")],
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing, and fail if anything would change.")
    ] = False,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Move citations and their numbers to today's runs.

    Numbers keep your precision and form. Words are never rewritten: those that may no longer hold are listed.
    The base of a comparison stays as it is. The exit code is 1 if any other citation had to stay, or if a
    sentence has become wrong.

    Example: evalcite refresh README.md docs
    """
    from evalcite.features.refresh import view
    from evalcite.features.refresh.refresh import refresh

    found = refresh(workspace(), paths, check=check, lang=lang)
    if json:
        output.print_json(found)
    else:
        output.write("\n".join(view.lines(found, check)))
    if not found.passed:
        raise typer.Exit(CheckError.exit_code)
