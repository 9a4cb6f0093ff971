"""`evalcite status`."""

import typer

from evalcite.cli import next_steps, output
from evalcite.cli.help import in_chinese
from evalcite.cli.options import Json, Lang, Pull, Side, workspace
from evalcite.core.errors import CheckError
from evalcite.features.status import view
from evalcite.features.status.status import status
from evalcite.runs.sides import resolve
from evalcite.vcs.tree import WORKSPACE


@in_chinese(
    """显示各轨道是最新、已过时还是被改动。

    除非全部最新，否则退出码为 1。在线轨道允许滞后，普通 DVC 文件允许未经验证。
    """
)
def command(side: Side = WORKSPACE, pull: Pull = False, json: Json = False, lang: Lang = None) -> None:
    """Whether each track is fresh, stale or altered.

    The exit code is 1 unless all are fresh. Live tracks may lag, and a plain DVC file may be unverified.

    Example: evalcite status HEAD
    """
    found = status(resolve(workspace(pull), side))
    output.print_result(found, view.as_blocks, json=json, then=next_steps.after_status(found))
    if not found.is_in_order:
        raise typer.Exit(CheckError.exit_code)
