"""`evalcite run`."""

from dataclasses import replace
from typing import Annotated

import typer

from evalcite.cli import output
from evalcite.cli.options import Json, Lang, workspace
from evalcite.compare.show import show
from evalcite.render import show as view
from evalcite.runner.pipeline import reproduce
from evalcite.runs.sides import resolve
from evalcite.store.dvc_repo import StageFailedError
from evalcite.store.tree import WORKSPACE


def command(
    tracks: Annotated[
        list[str] | None, typer.Argument(metavar="[TRACK]...", help="Default: every track that is not live.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Call the system even if nothing changed.")] = False,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Bring tracks up to date through DVC, then show them.

    Generated files that a merge left in conflict are made again.

    Example: evalcite run offline
    """
    tree = workspace()
    try:
        names = reproduce(tree, tracks or (), force=force)
    except StageFailedError as failure:
        raise typer.Exit(failure.exit_code) from None
    side = resolve(tree, WORKSPACE)
    shown = show(replace(side, results={name: side.results[name] for name in names}))
    output.present(view, shown, json=json, lang=lang)
