"""`evalcite gate`."""

from dataclasses import replace
from typing import Annotated

import typer

from evalcite.cli import next_steps, output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import (
    Json,
    Lang,
    Md,
    Pull,
    Replies,
    Shared,
    fields,
    one_format,
    replies_need_md,
    workspace,
)
from evalcite.cli.progress import showing_progress
from evalcite.features.gate import view
from evalcite.features.gate.gate import gate


@in_chinese(
    """用门禁检验工作区。

    比较对象是工作区与 BASE 的合并基点，该基点的门禁同样适用。有 FAIL 时退出码为 1；否则，
    设有门禁的轨道被拒绝时为 3。
    """
)
def command(
    base: Annotated[
        str | None,
        typer.Argument(
            metavar="BASE",
            help=Help(
                "The branch that this work will join. Default: the main one.",
                "当前工作将要并入的分支。默认：主分支。",
            ),
        ),
    ] = None,
    track: Annotated[
        str | None,
        typer.Option(
            "--track",
            metavar="TRACK",
            help=Help("Only this track. A live one may be called.", "只看这条轨道。在线轨道可能会被调用。"),
        ),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help=Help("Let INCONCLUSIVE block too.", "INCONCLUSIVE 也不放行。"))
    ] = False,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIELD", help=Help("Judge the effect of this setup field.", "判定该设置字段的效果。")
        ),
    ] = None,
    align: Annotated[
        bool,
        typer.Option(
            "--align",
            help=Help(
                "Rerun the base on this suite, and judge code and setup apart.",
                "在当前测试集上重跑基线，分别判定代码与设置。",
            ),
        ),
    ] = False,
    shared: Shared = False,
    accept: Annotated[
        bool,
        typer.Option(
            "--accept-gate-changes",
            help=Help(
                "Apply only the workspace's gates, even if looser.", "只采用工作区的门禁，即使它更宽松。"
            ),
        ),
    ] = False,
    replies: Replies = False,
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
    replies_need_md(replies, md)
    with showing_progress():
        options = {"strict": strict, "align": align, "shared": shared, "accept_gate_changes": accept}
        gated = gate(workspace(pull), base, track=track, vary=fields(vary), **options)
    if replies:
        from evalcite.features.diff.cases import with_broken

        gated = replace(gated, diff=with_broken(gated.diff))
    if md:
        output.write(view.as_comment(gated))
    else:
        output.print_result(gated, view.as_blocks, json=json, then=next_steps.after_gate(gated))
    raise typer.Exit(gated.exit_code)
