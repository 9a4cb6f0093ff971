"""`evalcite gate`."""

from typing import Annotated

import typer

from evalcite.cli import output
from evalcite.cli.options import Json, Lang, Md, Pull, Shared, fields, one_format, workspace
from evalcite.cli.progress import showing_progress
from evalcite.features.gate import view
from evalcite.features.gate.judge import gate


def command(
    base: Annotated[
        str | None,
        typer.Argument(metavar="BASE", help="The branch that this work will join. Default: the main one."),
    ] = None,
    track: Annotated[
        str | None,
        typer.Option("--track", metavar="TRACK", help="Only this track. A live one may be called."),
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Let INCONCLUSIVE block too.")] = False,
    vary: Annotated[
        list[str] | None, typer.Option(metavar="FIELD", help="Judge the effect of this setup field.")
    ] = None,
    align: Annotated[
        bool, typer.Option("--align", help="Rerun the base on this suite, and judge code and setup apart.")
    ] = False,
    shared: Shared = False,
    accept: Annotated[
        bool, typer.Option("--accept-gate-changes", help="Apply only the workspace's gates, even if looser.")
    ] = False,
    pull: Pull = False,
    md: Md = False,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Hold the workspace to its gates.

    It is compared with its merge base with BASE, whose gates apply too. The exit code is 1 on any FAIL,
    else 3 if a gated track is refused.

    Example: evalcite gate origin/main --align --shared
    """
    one_format(md, json)
    with showing_progress():
        options = {"strict": strict, "align": align, "shared": shared, "accept_gate_changes": accept}
        gated = gate(workspace(pull), base, track=track, vary=fields(vary), **options)
    if md:
        output.write(view.as_comment(gated))
    else:
        output.print_result(gated, view.as_blocks, json=json)
    raise typer.Exit(gated.exit_code)
