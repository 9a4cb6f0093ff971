"""`evalcite diff`."""

from typing import Annotated

import typer

from evalcite.api import Project
from evalcite.cli import output
from evalcite.cli.options import SIDE_HELP, Json, Lang
from evalcite.core.errors import RefusedError
from evalcite.render import diff as view
from evalcite.store.tree import WORKSPACE


def command(
    base: Annotated[str, typer.Argument(metavar="[BASE]", help=SIDE_HELP)] = "HEAD",
    head: Annotated[str, typer.Argument(metavar="[HEAD]", help="Likewise.")] = WORKSPACE,
    track: Annotated[str | None, typer.Option("--track", metavar="TRACK", help="Only this track.")] = None,
    vary: Annotated[
        list[str] | None, typer.Option(metavar="FIELD", help="Measure the effect of this setup field.")
    ] = None,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Compare two sides, or say why they cannot be compared.

    The exit code is 3 if any track is refused.

    Example: evalcite diff main --vary model
    """
    found = Project().diff(base, head, track=track, vary=vary or ())
    output.present(view, found, json=json, lang=lang)
    if found.is_refused:
        raise typer.Exit(RefusedError.exit_code)
