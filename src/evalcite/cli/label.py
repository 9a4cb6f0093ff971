"""`evalcite label`."""

from pathlib import Path
from typing import Annotated

import typer

from evalcite.cli import output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import Json, Lang, workspace
from evalcite.features.label import view
from evalcite.features.label.add import add as add_labels
from evalcite.features.label.sample import sample as draw_sample
from evalcite.vcs.tree import WORKSPACE

group = typer.Typer(
    rich_markup_mode=None,
    help=Help(
        "Correct a judged metric by people's labels.\n\n"
        "Example: evalcite label sample offline faithful -n 50 -o sheet.xlsx",
        "用人工标注校正由模型评判的指标。\n\n示例：evalcite label sample offline faithful -n 50 -o "
        "sheet.xlsx",
    ),
)

Track = Annotated[
    str,
    typer.Argument(
        metavar="TRACK",
        help=Help("A track of the workspace, run or imported.", "工作区中的轨道，运行或导入的均可。"),
    ),
]
Metric = Annotated[
    str, typer.Argument(metavar="METRIC", help=Help("Its judged metric.", "它的一个由模型评判的指标。"))
]
At = Annotated[
    str,
    typer.Option(
        "--at",
        metavar="REV",
        help=Help(
            "Label the run at this revision, as the base of a change.", "标注该版本上的运行，作为变化的基线。"
        ),
    ),
]


@group.command()
@in_chinese(
    """生成待标注的回复表，其中不含评判模型的结论。

    按整组随机抽样；用例相同的各次运行抽到的组也相同。
    """
)
def sample(
    track: Track,
    metric: Metric,
    file: Annotated[
        Path,
        typer.Option(
            "-o",
            "--output",
            metavar="FILE",
            help=Help("The sheet: .csv or .xlsx.", "标注表：.csv 或 .xlsx。"),
        ),
    ],
    n: Annotated[
        int,
        typer.Option(
            "-n",
            metavar="N",
            help=Help(
                "The cases in the sample, with those that are labelled.", "样本的用例数，含已标注的用例。"
            ),
        ),
    ] = 50,
    again: Annotated[
        bool,
        typer.Option(
            "--again",
            help=Help(
                "Also list the labelled replies, for another rater.",
                "已标注的回复也列出，供另一位标注者使用。",
            ),
        ),
    ] = False,
    at: At = WORKSPACE,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Write a sheet of replies to label, without the judge's verdicts.

    Whole groups are drawn at random, and the same ones for every run on these cases.

    Example: evalcite label sample offline faithful -n 50 -o sheet.xlsx
    """
    sheet = draw_sample(workspace(), track, metric, n, file, again=again, at=at)
    output.print_result(sheet, view.sheet_blocks, json=json)


@group.command()
@in_chinese(
    """保存表中的标注，并给出标注者与评判模型的一致程度。

    之后 `evalcite run` 会校正数字，且无需为此调用模型。导入的轨道会立即校正。
    """
)
def add(
    track: Track,
    metric: Metric,
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="FILE",
            help=Help(
                "A filled sheet. Without one, labels/ is taken as it stands.",
                "填好的标注表。省略时直接采用 labels/ 的现有内容。",
            ),
        ),
    ] = None,
    rater: Annotated[
        str | None,
        typer.Option(
            "--rater",
            metavar="NAME",
            help=Help(
                "For rows with no `rater`. Default: git's user.name.",
                "用于没有 `rater` 的行。默认：git 的 user.name。",
            ),
        ),
    ] = None,
    at: At = WORKSPACE,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Keep a sheet's labels, and say how the raters and the judge agree.

    `evalcite run` then corrects the figure, and calls no model for that. An import is corrected at once.

    Example: evalcite label add offline faithful sheet.xlsx --rater first
    """
    output.print_result(add_labels(workspace(), track, metric, file, rater, at), view.added_blocks, json=json)
