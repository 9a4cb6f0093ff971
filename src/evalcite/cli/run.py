"""`evalcite run`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from evalcite.cli import output
from evalcite.cli.options import Json, Lang, workspace
from evalcite.cli.progress import showing_progress
from evalcite.features.run.pipeline import chosen_tracks
from evalcite.features.run.run import run
from evalcite.features.show import view
from evalcite.vcs.dvc_repo import StageFailedError
from evalcite.vcs.tree import WorkTree


def command(
    tracks: Annotated[
        list[str] | None, typer.Argument(metavar="TRACK", help="Default: every track that is not live.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Call the system even if nothing changed.")] = False,
    limit: Annotated[
        int | None,
        typer.Option("--limit", metavar="N", min=1, help="Try N cases as a smoke test, and publish nothing."),
    ] = None,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Bring tracks up to date through DVC, then show them.

    A run that was stopped resumes. Generated files that a merge left in conflict are made again.

    Example: evalcite run offline
    """
    tree = workspace()
    if limit:
        _smoke_test(tree, tracks or (), limit, json)
        return
    try:
        shown = run(tree, tracks or (), force=force)
    except StageFailedError as failure:
        raise typer.Exit(failure.exit_code) from None
    output.print_result(shown, view.as_blocks, json=json)


def _smoke_test(tree: WorkTree, names: Sequence[str], limit: int, json: bool) -> None:
    from evalcite.features.run import smoke_view
    from evalcite.features.run.smoke import smoke_test

    with showing_progress():
        smoke = smoke_test(tree, chosen_tracks(tree, names), limit)
    output.print_result(smoke, smoke_view.as_blocks, json=json)
    if smoke.has_errors:
        raise typer.Exit(1)
