"""`evalcite explain`."""

from typing import Annotated

import typer

from evalcite.cli import next_steps, output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import SIDE_HELP, Json, Lang, workspace
from evalcite.features.explain import view
from evalcite.features.explain.diagnosis import explain
from evalcite.runs.sides import resolve


@in_chinese(
    """说明两次运行的差距从何而来。

    差距分解为评分口径、漂移和能力三部分。两者的配方可以不同。不会调用模型。
    """
)
def command(
    a: Annotated[str, typer.Argument(metavar="A", help=SIDE_HELP)],
    b: Annotated[str, typer.Argument(metavar="B", help=Help("Likewise.", "同上。"))],
    track: Annotated[
        str | None,
        typer.Option(
            "--track",
            metavar="TRACK",
            help=Help("The track of a side that names none.", "某一侧未指明轨道时所用的轨道。"),
        ),
    ] = None,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Say where the gap between two runs comes from.

    It is split into scoring semantics, drift and capability. The recipes may differ. No model is called.

    Example: evalcite explain workspace:probe workspace:runtime
    """
    tree = workspace()
    found = explain(resolve(tree, a), resolve(tree, b), track=track)
    output.print_result(found, view.as_blocks, json=json, then=next_steps.after_explain(found))
