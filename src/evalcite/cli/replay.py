"""`evalcite replay`."""

from typing import Annotated

import typer

from evalcite.cli import next_steps, output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import Json, Lang, Pull, workspace
from evalcite.core.errors import CheckError


@in_chinese(
    """重放过去的一次运行，并比较得分。

    这会在临时检出中，执行包含该运行全部输入的那个提交的代码，并重新发起每次调用。无法复现时退出码为 1。
    """
)
def command(
    run: Annotated[
        str,
        typer.Argument(
            metavar="RUN",
            help=Help("A run id, a tag, a marker, or REV:TRACK.", "运行 id、标签、引用标记或 REV:TRACK。"),
        ),
    ],
    pull: Pull = False,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Run a past run again, and compare the scores.

    This runs the code of the commit that holds the run's inputs, in a scratch checkout, and makes every call
    anew. The exit code is 1 if the run does not reproduce.

    Example: evalcite replay 20260830-0112-3fa9c1d2
    """
    from evalcite.cli.progress import showing_progress
    from evalcite.features.replay import view
    from evalcite.features.replay.replay import replay

    with showing_progress():
        found = replay(workspace(pull), run)
    step = [] if json else next_steps.after_replay(found, workspace())
    output.print_result(found, view.as_blocks, json=json, then=step)
    if not found.reproduces:
        raise typer.Exit(CheckError.exit_code)
