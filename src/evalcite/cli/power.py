"""`evalcite power`."""

from typing import Annotated

import typer

from evalcite.cli import next_steps, output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import Json, Lang, Stratum, workspace
from evalcite.features.power import view
from evalcite.features.power.power import Question, power
from evalcite.runs.sides import resolve
from evalcite.vcs.tree import WORKSPACE


@in_chinese(
    """估算检出某个变化所需的用例数或重复次数。

    同时给出现有测试集能检出的最小变化。
    """
)
def command(
    track: Annotated[str, typer.Argument(metavar="TRACK")],
    metric: Annotated[str, typer.Argument(metavar="METRIC")],
    delta: Annotated[
        float | None,
        typer.Option(
            metavar="D",
            help=Help(
                "The change to see, in the metric's own units.", "希望检出的变化，以该指标自身的单位计。"
            ),
        ),
    ] = None,
    stratum: Stratum = None,
    at: Annotated[
        str, typer.Option(metavar="SIDE", help=Help("The run to plan from.", "据以规划的运行。"))
    ] = WORKSPACE,
    base: Annotated[
        str | None,
        typer.Option(
            metavar="SIDE",
            help=Help("Measure how far cases move against this run.", "对照这次运行，测量各用例的变动幅度。"),
        ),
    ] = None,
    variance: Annotated[
        float | None,
        typer.Option(
            metavar="V",
            help=Help(
                "The variance of per-case differences, if you know it.",
                "逐用例差值的方差，已知时可直接给出。",
            ),
        ),
    ] = None,
    chance: Annotated[
        float,
        typer.Option(
            "--power", metavar="P", help=Help("How often the change should be seen.", "检出该变化的概率。")
        ),
    ] = Question.power,
    checks: Annotated[
        int | None,
        typer.Option(
            metavar="K",
            help=Help(
                "Checks that share the 5%. Default: the track's gates.",
                "分摊 5% 误报率的检验数。默认：该轨道的门禁数。",
            ),
        ),
    ] = None,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """The cases or repeats needed to see a change.

    It also gives the smallest change that the suite can see.

    Example: evalcite power offline pass --delta 0.02 --base main
    """
    tree, question = workspace(), Question(track, metric, delta, stratum, chance, checks, variance)
    found = power(resolve(tree, at), question, resolve(tree, base) if base else None)
    step = next_steps.after_power(found, tree) if at == WORKSPACE and not json else []
    output.print_result(found, view.as_blocks, json=json, then=step)
