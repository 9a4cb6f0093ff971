"""`evalcite table`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from evalcite.cli import next_steps, output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import SIDE_HELP, Fragment, Json, Lang, Pull, fields, workspace
from evalcite.core.errors import RefusedError


@in_chinese(
    """并列比较多个模型，名次以区间给出。

    同一种类的轨道，每个分层一列；多个种类则每个种类一列，且不求平均。不可比较的轨道单独列出。使用 -o 时，
    被引用的运行会复制到 results/_cited/。被改动的运行不显示数字，退出码为 3。
    """
)
def command(
    metric: Annotated[
        list[str] | None,
        typer.Option(
            "--metric",
            metavar="METRIC",
            help=Help(
                "Default: `pass`, or else the first. Repeat it where kinds name theirs differently.",
                "默认为 `pass`，没有则取第一个。各种类的指标名称不同时，可多次指定。",
            ),
        ),
    ] = None,
    sides: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="SIDE...",
            help=Help(f"{SIDE_HELP} Default: workspace.", f"{SIDE_HELP.zh}默认：workspace。"),
        ),
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIELD",
            help=Help(
                "Let rows differ in this setup field, besides model and prompt.",
                "除 model 和 prompt 外，还允许各行的该设置字段不同。",
            ),
        ),
    ] = None,
    file: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help=Help("Write it with footnotes, as the ending says.", "连同脚注写入文件，格式由扩展名决定。"),
        ),
    ] = None,
    fragment: Fragment = False,
    format_: Annotated[
        str | None,
        typer.Option(
            "--format",
            metavar="model-index",
            help=Help(
                "Hugging Face's YAML. With -o, put in that card.",
                "Hugging Face 的 YAML。与 -o 同用时写入该模型卡。",
            ),
        ),
    ] = None,
    task: Annotated[
        str | None,
        typer.Option(
            metavar="TYPE",
            help=Help(
                "With model-index, the Hub's task. Default: other.",
                "与 model-index 同用：Hub 上的任务类型。默认：other。",
            ),
        ),
    ] = None,
    pull: Pull = False,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Put models side by side, with ranks as ranges.

    Tracks of one kind get a column for each stratum. Several kinds get a column each, and no average. A track
    that cannot be compared stands apart. With -o, the cited runs are copied to results/_cited/. An altered
    run's figures are withheld, and the exit code is 3.

    Example: evalcite table --metric pass -o models.md
    """
    from evalcite.features.table import model_index, view, written
    from evalcite.features.table.table import table

    written.check(file, format_, task, fragment)
    tree = workspace(pull)
    found = table(tree, sides or [], metric or [], fields(vary))
    if file:
        found = written.write(found, tree, file, format_, task, fragment)
    if format_ and not (file or json):
        output.write(model_index.as_yaml(found, task or model_index.DEFAULT_TASK).rstrip())
    else:
        blocks = partial(view.as_blocks, width=output.terminal().width)
        output.print_result(found, blocks, json=json, then=next_steps.after_writing(file))
    if found.is_refused:
        raise typer.Exit(RefusedError.exit_code)
