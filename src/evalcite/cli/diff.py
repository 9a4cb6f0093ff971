"""`evalcite diff`."""

from typing import Annotated

import typer

from evalcite.cli import next_steps, output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import (
    SIDE_HELP,
    Json,
    Lang,
    Md,
    OneCase,
    OnlyTrack,
    Pull,
    Replies,
    Shared,
    Vary,
    fields,
    one_format,
    replies_need_md,
    workspace,
)
from evalcite.core.errors import RefusedError
from evalcite.features.diff import view
from evalcite.features.diff.diff import MAX_GAP, diff
from evalcite.runs.sides import resolve
from evalcite.vcs.tree import WORKSPACE

_ALIGN_HELP = Help(
    "Run the base's code on the head's suite and setup. A live track is called only if you name it.",
    "用新一侧的测试集和设置运行基线的代码。在线轨道只有明确指定才会调用。",
)
_GAP_HELP = Help(
    "Warn when the runs of a live track are further apart than this.",
    "在线轨道的两次运行相隔超过该天数时发出警告。",
)


@in_chinese(
    """比较两侧，或说明为什么不能比较。

    有轨道被拒绝时退出码为 3。同时使用 --align 和 --md 时，对齐后的运行会复制到 results/_cited/，
    以便核查脚注。
    """
)
def command(
    base: Annotated[str, typer.Argument(metavar="BASE", help=SIDE_HELP)] = "HEAD",
    head: Annotated[str, typer.Argument(metavar="HEAD", help=Help("Likewise.", "同上。"))] = WORKSPACE,
    track: OnlyTrack = None,
    vary: Vary = None,
    align: Annotated[bool, typer.Option("--align", help=_ALIGN_HELP)] = False,
    shared: Shared = False,
    max_gap: Annotated[int, typer.Option(metavar="DAYS", min=0, help=_GAP_HELP)] = MAX_GAP,
    case: OneCase = None,
    replies: Replies = False,
    pull: Pull = False,
    md: Md = False,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Compare two sides, or say why they cannot be compared.

    The exit code is 3 if any track is refused. With --align and --md, the aligned runs are copied to
    results/_cited/, so that the footnotes can be audited.

    Example: evalcite diff main --vary model

    Example: evalcite diff main --shared

    Example: evalcite diff main --case leave-03
    """
    one_format(md, json)
    replies_need_md(replies, md)
    tree = workspace(pull)
    sides = resolve(tree, base), resolve(tree, head)
    if align and case is not None:
        from evalcite.features.diff.cases import check_before_aligning

        check_before_aligning(*sides, case)
    with output.progress_if(align):
        found = diff(*sides, track=track, vary=fields(vary), align=align, shared=shared, max_gap=max_gap)
    if case is not None or replies:
        from evalcite.features.diff.cases import on_case, with_broken

        found = with_broken(found) if case is None else on_case(found, case)
    if md:
        from evalcite.features.diff.comment import of_diff

        cited = [each for each in found.tracks.values() if each.aligned and not each.case]
        if aligned := [run for each in cited for run in each.runs]:
            from evalcite.features.cite.keep import keep_and_say

            keep_and_say(tree, aligned)
        output.write(of_diff(found))
    else:
        output.print_result(
            found, view.as_blocks, json=json, then=[] if case else next_steps.after_diff(found)
        )
    if found.is_refused:
        raise typer.Exit(RefusedError.exit_code)
