"""`evalcite run`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from evalcite.cli import next_steps, output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import Json, Lang, workspace
from evalcite.cli.progress import showing_progress
from evalcite.core.errors import CheckError, InputError
from evalcite.core.language import worded
from evalcite.features.run.pipeline import chosen_tracks
from evalcite.features.run.run import run
from evalcite.features.show import view
from evalcite.project.params.read import read_params
from evalcite.vcs.dvc_repo import StageFailedError
from evalcite.vcs.tree import WorkTree

_TRACKS = Help("Default: every track that is not live.", "默认为所有非在线轨道。")
_FORCE = Help(
    "Call the system on every case, and reuse no response.", "对每个用例都调用系统，不沿用任何回复。"
)
_DRY_RUN = Help(
    "Count the calls and their likely cost, judges included, and make none.",
    "统计调用次数和预计费用（含评判模型），不进行任何调用。",
)
_LIMIT = Help(
    "Try N cases as a smoke test, and publish nothing.", "试运行 N 条用例作为冒烟测试，不发布结果。"
)
_CASE = Help(
    "Try these cases, print their replies in full, and publish nothing.",
    "试运行这些用例，完整显示其回复，不发布结果。",
)


@in_chinese(
    """通过 DVC 更新轨道，然后显示结果。

    只进行缺少的调用，中断的运行会继续。合并后留有冲突的生成文件会重新生成。
    """
)
def command(
    tracks: Annotated[list[str] | None, typer.Argument(metavar="TRACK", help=_TRACKS)] = None,
    force: Annotated[bool, typer.Option("--force", help=_FORCE)] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help=_DRY_RUN)] = False,
    limit: Annotated[int | None, typer.Option("--limit", metavar="N", min=1, help=_LIMIT)] = None,
    cases: Annotated[list[str] | None, typer.Option("--case", metavar="ID...", help=_CASE)] = None,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Bring tracks up to date through DVC, then show them.

    Only missing calls are made, and a run that was stopped resumes. Generated files that a merge left in
    conflict are made again.

    Example: evalcite run offline --dry-run
    """
    tree, names = workspace(), tracks or []
    _require_one({"--dry-run": dry_run, "--limit": limit, "--case": cases})
    if dry_run:
        _dry_run(tree, names, force, json)
    elif limit or cases:
        _smoke_test(tree, names, limit, cases or [], json)
    else:
        try:
            shown = run(tree, names, force=force)
        except StageFailedError as failure:
            raise typer.Exit(failure.exit_code) from None
        output.print_result(shown, view.as_blocks, json=json, then=next_steps.after_run(shown, tree))


def _require_one(options: dict[str, object]) -> None:
    if len(given := [name for name, value in options.items() if value]) > 1:
        one, other, *_ = given
        raise InputError(
            worded(
                f"{one} and {other} do not go together. Give one of them.",
                f"{one} 和 {other} 不能同时使用。请只给出其中一个。",
            )
        )


def _dry_run(tree: WorkTree, names: Sequence[str], force: bool, json: bool) -> None:
    from evalcite.features.run import dry_run_view
    from evalcite.features.run.dry_run import dry_run

    found = dry_run(tree, chosen_tracks(tree, names), force=force)
    step = ["run", *names, *["--force"] * force]
    output.print_result(found, dry_run_view.as_blocks, json=json, then=step)


def _smoke_test(tree: WorkTree, names: list[str], limit: int | None, cases: list[str], json: bool) -> None:
    from evalcite.features.run import smoke_view
    from evalcite.features.run.smoke import smoke_test

    if cases:  # In `--case A B`, the parser takes B for a track.
        known = {name for track in read_params(tree).tracks.values() for name in (track.name, track.entry)}
        cases = [*cases, *(name for name in names if name not in known)]
        names = [name for name in names if name in known]
    with showing_progress():
        smoke = smoke_test(tree, chosen_tracks(tree, names), limit=limit, ids=cases)
    output.print_result(
        smoke, smoke_view.as_blocks, json=json, then=[] if smoke.has_errors else ["run", *names]
    )
    if smoke.has_errors:
        raise typer.Exit(CheckError.exit_code)
