"""`evalcite reconcile`."""

from typing import Annotated

import typer

from evalcite.cli import next_steps, output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import Json, Lang, workspace
from evalcite.features.reconcile import view
from evalcite.features.reconcile.reconcile import THRESHOLD, reconcile


@in_chinese("把我方数字与声明的数字并列，并说明差异的原因。")
def command(
    claim: Annotated[
        str, typer.Argument(metavar="CLAIM", help=Help("A claim in the ledger.", "台账中的一条声明。"))
    ],
    track: Annotated[str, typer.Argument(metavar="TRACK", help=Help("Our track.", "我方的轨道。"))],
    metric: Annotated[str, typer.Argument(metavar="METRIC", help=Help("Our metric.", "我方的指标。"))],
    rerun: Annotated[
        bool,
        typer.Option(
            "--rerun",
            help=Help(
                "Run the track under each claimed condition, then all. Publishes nothing.",
                "先逐一、再同时按声明的条件运行该轨道。不发布任何结果。",
            ),
        ),
    ] = False,
    threshold: Annotated[
        float,
        typer.Option(
            metavar="POINTS",
            help=Help(
                "Go through the conditions when the gap is wider than this.", "差距大于该值时，逐项核对条件。"
            ),
        ),
    ] = THRESHOLD,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Our figure beside a claimed one, and why they differ.

    Example: evalcite reconcile acme-mmlu offline pass --rerun
    """
    result = reconcile(workspace(), claim, track, metric, threshold=threshold, rerun=rerun)
    output.print_result(result, view.as_blocks, json=json, then=next_steps.after_reconcile(result))
