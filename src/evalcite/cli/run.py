"""`evalcite run`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from evalcite.cli import output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import Json, Lang, workspace
from evalcite.cli.progress import showing_progress
from evalcite.features.run.pipeline import chosen_tracks
from evalcite.features.run.run import run
from evalcite.features.show import view
from evalcite.vcs.dvc_repo import StageFailedError
from evalcite.vcs.tree import WorkTree


@in_chinese(
    """通过 DVC 更新轨道，然后显示结果。

    中断的运行会继续。合并后留有冲突的生成文件会重新生成。
    """
)
def command(
    tracks: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="TRACK",
            help=Help("Default: every track that is not live.", "默认：除在线轨道外的所有轨道。"),
        ),
    ] = None,
    force: Annotated[
        bool,
        typer.Option(
            "--force", help=Help("Call the system even if nothing changed.", "即使没有任何变化也调用系统。")
        ),
    ] = False,
    limit: Annotated[
        int | None,
        typer.Option(
            "--limit",
            metavar="N",
            min=1,
            help=Help(
                "Try N cases as a smoke test, and publish nothing.",
                "试跑 N 个用例作冒烟测试，不发布任何结果。",
            ),
        ),
    ] = None,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Bring tracks up to date through DVC, then show them.

    A run that was stopped resumes. Generated files that a merge left in conflict are made again.

    Example: evalcite run offline
    """
    tree = workspace()
    if limit:
        _smoke_test(tree, tracks or (), limit, json)
        return
    try:
        shown = run(tree, tracks or (), force=force)
    except StageFailedError as failure:
        raise typer.Exit(failure.exit_code) from None
    output.print_result(shown, view.as_blocks, json=json)


def _smoke_test(tree: WorkTree, names: Sequence[str], limit: int, json: bool) -> None:
    from evalcite.features.run import smoke_view
    from evalcite.features.run.smoke import smoke_test

    with showing_progress():
        smoke = smoke_test(tree, chosen_tracks(tree, names), limit)
    output.print_result(smoke, smoke_view.as_blocks, json=json)
    if smoke.has_errors:
        raise typer.Exit(1)
