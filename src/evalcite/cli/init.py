"""`evalcite init`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from evalcite.cli import output
from evalcite.cli.options import Json
from evalcite.render.blocks import Command, Table
from evalcite.scaffold.init import init
from evalcite.store import jsonio


def command(
    ci: Annotated[str | None, typer.Option(metavar="github|gitlab", help="Also write CI workflows.")] = None,
    json: Json = False,
) -> None:
    """Set up a small working project in this folder.

    The git and DVC repositories are created if they are absent. Nothing is overwritten or committed.

    Example: evalcite init --ci github
    """
    done = init(Path.cwd().resolve(), ci)
    if json:
        output.write(jsonio.pretty(asdict(done)).rstrip())
        return
    rows = [["created", path] for path in done.created] + [["extended", path] for path in done.extended]
    output.write(output.terminal().render([Table([], rows)]) or "The project is already set up.")
    for path, text in done.by_hand.items():
        output.write(f"\n{path} was left as it is. Add this, and rename any key that clashes:\n\n{text}")
    output.write(output.terminal().render([Command("Next:", "evalcite run")]))
