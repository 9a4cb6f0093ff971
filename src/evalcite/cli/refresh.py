"""`evalcite refresh`."""

from typing import Annotated

import typer

from evalcite.cli import next_steps, output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import Json, Lang, workspace
from evalcite.core.errors import CheckError


@in_chinese(
    """把引用及其数字更新到当前的运行。

    数字保持你原来的精度和写法。文字不会被改写，可能不再成立的会列出来。比较的基线保持不变。
    其他引用无法更新，或有句子已不再正确时，退出码为 1。
    """
)
def command(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH", help=Help("Documents, or folders of them.", "文档，或文档所在的目录。")
        ),
    ],
    check: Annotated[
        bool,
        typer.Option(
            "--check",
            help=Help(
                "Write nothing, and fail if anything would change.", "不写入文件；若有内容需要更新则失败。"
            ),
        ),
    ] = False,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Move citations and their numbers to today's runs.

    Numbers keep your precision and form. Words are never rewritten: those that may no longer hold are listed.
    The base of a comparison stays as it is. The exit code is 1 if any other citation had to stay, or if a
    sentence has become wrong.

    Example: evalcite refresh README.md docs
    """
    from evalcite.features.refresh import view
    from evalcite.features.refresh.refresh import refresh

    found = refresh(workspace(), paths, check=check, lang=lang)
    if json:
        output.print_json(found)
    else:
        output.write("\n".join(view.lines(found, check)))
        output.name_next(next_steps.after_refresh(found, list(map(str, paths))))
    if not found.passed:
        raise typer.Exit(CheckError.exit_code)
