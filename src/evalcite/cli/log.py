"""`evalcite log`."""

from typing import Annotated

import typer

from evalcite.cli import next_steps, output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import Json, Lang, OnlyTrack, Pull, workspace
from evalcite.features.log import view
from evalcite.features.log.log import log
from evalcite.vcs.tree import WORKSPACE

_MOST_SHOWN = 20


@in_chinese("按可比较的序列，列出各轨道的历次运行。")
def command(
    revision: Annotated[
        str, typer.Argument(metavar="REV", help=Help("Whose history to read.", "读取哪个版本的历史。"))
    ] = WORKSPACE,
    track: OnlyTrack = None,
    metric: Annotated[
        str | None,
        typer.Option(
            "--metric",
            metavar="METRIC",
            help=Help("Follow this metric, not the first.", "跟踪该指标，而不是第一个指标。"),
        ),
    ] = None,
    every: Annotated[
        bool,
        typer.Option(
            "--all",
            help=Help(
                f"Every run, not a track's newest {_MOST_SHOWN}. --json implies it.",
                f"列出所有运行，而不只是每条轨道最新的 {_MOST_SHOWN} 次。--json 隐含此选项。",
            ),
        ),
    ] = False,
    pull: Pull = False,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Each track's runs through history, in comparable series.

    Example: evalcite log --track offline --metric recall@5
    """
    found = log(
        workspace(pull), revision, track=track, metric=metric, most=None if every or json else _MOST_SHOWN
    )
    output.print_result(found, view.as_blocks, json=json, then=next_steps.after_log(found))
