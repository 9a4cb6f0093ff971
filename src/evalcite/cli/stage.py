"""`evalcite stage`: the commands in dvc.yaml."""

import os
from typing import Annotated

import typer

from evalcite.cli import output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import Json, Lang, workspace
from evalcite.cli.progress import showing_progress
from evalcite.features.run import stages
from evalcite.features.run.dvc_yaml import version
from evalcite.vcs.tree import WORKSPACE

group = typer.Typer(
    help=Help(
        "One stage of a track, as dvc.yaml calls it.\n\nThey also work without DVC, after `evalcite freeze`."
        "\n\nExample: evalcite stage run offline && evalcite stage score offline",
        "轨道的单个阶段，供 dvc.yaml 调用。\n\n运行 `evalcite freeze` 之后，不用 DVC 也能使用。\n\n"
        "示例：evalcite stage run offline && evalcite stage score offline",
    )
)

Track = Annotated[
    str, typer.Argument(metavar="TRACK", help=Help("A track of params.yaml.", "params.yaml 中的一条轨道。"))
]


@group.callback()
def _check_version(
    needs: Annotated[
        str | None,
        typer.Option(
            "--needs-evalcite",
            metavar="VERSION",
            help=Help("Stop if this evalcite is older.", "当前 evalcite 比该版本旧时停止。"),
        ),
    ] = None,
    lang: Lang = None,
) -> None:
    if needs:
        version.require(needs)


@group.command()
@in_chinese(
    """为每条轨道的设置和输入写下一个哈希。

    这样，DVC 只会重新运行某次修改所涉及的轨道。
    """
)
def inputs(
    live: Annotated[
        bool, typer.Option("--live", help=Help("Those of the live tracks.", "处理在线轨道。"))
    ] = False,
    lang: Lang = None,
) -> None:
    """Write a hash of each track's settings and inputs.

    With those, DVC reruns only the tracks that an edit concerns.

    Example: evalcite stage inputs
    """
    stages.inputs_stage(workspace(), "live" if live else "tracks")


@group.command()
@in_chinese(
    """写下决定该轨道各次调用的全部因素。

    只有这些因素变化时，DVC 才会重新调用系统。
    """
)
def plan(track: Track, lang: Lang = None) -> None:
    """Write down what decides the track's calls.

    DVC calls the system again only when that changes.

    Example: evalcite stage plan offline
    """
    stages.plan_stage(workspace(), track)


@group.command()
@in_chinese(
    """对每个用例调用系统，并保存回复。

    中断的运行会继续，只补上缺少的调用。
    """
)
def run(track: Track, lang: Lang = None) -> None:
    """Call the system on every case and store its responses.

    A run that was stopped resumes, and makes only the missing calls.

    Example: evalcite stage run offline
    """
    with showing_progress():
        stages.run_stage(workspace(), track)


@group.command()
@in_chinese("对已保存的回复评分，并发布运行。")
def score(track: Track, json: Json = False, lang: Lang = None) -> None:
    """Score the stored responses and publish the run.

    Example: evalcite stage score offline
    """
    run = stages.score_stage(workspace(), track)
    if not os.environ.get(stages.QUIET_VARIABLE):
        from evalcite.features.show import view  # The other stages start sooner without these.
        from evalcite.features.show.show import show
        from evalcite.runs.sides import Side
        from evalcite.runs.state import Result

        result = Result(track, "fresh", run, unwatched=run.record.inputs.unwatched)
        output.print_result(show(Side(WORKSPACE, None, {track: result})), view.as_blocks, json=json)
