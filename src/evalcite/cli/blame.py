"""`evalcite blame`."""

import math
from typing import Annotated

import typer

from evalcite.cli import next_steps, output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import Json, Lang, workspace
from evalcite.core.errors import CheckError, InputError
from evalcite.core.language import worded

_TIMEOUT = 1800


@in_chinese(
    """找出哪个提交破坏了哪项检查。

    在临时检出中，对基线及其后的每个提交运行同一组检查。基线上已经失败的不归咎于此次改动。
    有检查被破坏时退出码为 1。
    """
)
def command(
    commits: Annotated[
        str,
        typer.Argument(
            metavar="BASE..HEAD",
            help=Help("The commits to check. HEAD may be left out.", "要检查的提交范围。HEAD 可以省略。"),
        ),
    ],
    junit: Annotated[
        str | None,
        typer.Option(
            metavar="CMD",
            help=Help(
                "A shell command that writes JUnit XML to {report}.",
                "一条 shell 命令，把 JUnit XML 写到 {report}。",
            ),
        ),
    ] = None,
    checks: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATH",
            help=Help(
                "Take this file or folder from HEAD at every commit. Repeatable.",
                "在每个提交上都使用 HEAD 中的这个文件或目录。可多次指定。",
            ),
        ),
    ] = None,
    timeout: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS",
            help=Help(
                f"For each run of CMD. Default: {_TIMEOUT}.", f"每次执行 CMD 的时限。默认：{_TIMEOUT}。"
            ),
        ),
    ] = None,
    track: Annotated[
        str | None,
        typer.Option(
            "--track",
            metavar="TRACK",
            help=Help("Check this track on HEAD's suite instead.", "改为在 HEAD 的测试集上检查这条轨道。"),
        ),
    ] = None,
    requested: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATTERN",
            help=Help(
                "The checks that the change was meant to satisfy. Repeatable.",
                "此次改动本应满足的检查项。可多次指定。",
            ),
        ),
    ] = None,
    reruns: Annotated[
        int,
        typer.Option(
            metavar="N",
            min=0,
            help=Help(
                "How often a failure must repeat to be blamed.", "失败须重复出现几次才归咎于某个提交。"
            ),
        ),
    ] = 1,
    strict: Annotated[
        bool,
        typer.Option(
            "--strict",
            help=Help(
                "Also fail on a flaky check, or unless the request is done.",
                "检查项不稳定或需求未完成时，也算失败。",
            ),
        ),
    ] = False,
    save: Annotated[
        str | None,
        typer.Option(metavar="TRACK", help=Help("Save the result as a run.", "把结果保存为一次运行。")),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=Help("For --save, as in import.", "用于 --save，含义同 import。")),
    ] = None,
    prompt: Annotated[str | None, typer.Option(metavar="NAME", help=Help("Likewise.", "同上。"))] = None,
    dataset: Annotated[str | None, typer.Option(metavar="NAME", help=Help("Likewise.", "同上。"))] = None,
    seed: Annotated[str | None, typer.Option(metavar="N|none", help=Help("Likewise.", "同上。"))] = None,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Find which commit broke which check.

    The same checks run on the base and on each commit after it, in scratch checkouts. What failed on the
    base is not charged to the change. The exit code is 1 if any check is broken.

    Example: evalcite blame main.. --junit 'pytest --junitxml={report}'
    """
    from evalcite.features.blame import view
    from evalcite.features.blame.blame import blame
    from evalcite.features.blame.junit import JunitCommand
    from evalcite.features.blame.save import Saving

    if (junit is None) == (track is None):
        raise InputError(
            worded(
                "give the checks as either --junit 'pytest --junitxml={report}' or --track TRACK.",
                "请用 --junit 'pytest --junitxml={report}' 或 --track TRACK 之一指定检查项。",
            )
        )
    if timeout is not None and not 0 < timeout < math.inf:
        raise InputError(
            worded("--timeout must be a number of seconds above 0.", "--timeout 必须是大于 0 的秒数。")
        )
    flags = {"model": model, "prompt": prompt, "dataset": dataset, "seed": seed}
    _only_with("junit", junit, checks=checks or None, timeout=timeout)
    _only_with("save", save, **flags)
    source = JunitCommand(junit or "", checks or (), timeout or _TIMEOUT) if track is None else track
    saving = None if save is None else Saving(save, flags)
    found = blame(workspace(), commits, source, requested=requested or (), reruns=reruns, saving=saving)
    output.print_result(found, view.as_blocks, json=json, then=next_steps.after_blame(found))
    if found.counts["broken"] or (strict and not found.is_certain):
        raise typer.Exit(CheckError.exit_code)


def _only_with(flag: str, value: str | None, **dependents: object) -> None:
    for name, given in dependents.items():
        if value is None and given is not None:
            raise InputError(
                worded(
                    f"--{name} has no effect without --{flag}. Leave it out.",
                    f"--{name} 只在指定了 --{flag} 时才起作用。请去掉它。",
                )
            )
