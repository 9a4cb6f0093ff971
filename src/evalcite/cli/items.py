"""`evalcite items`. NumPy is imported only once a subcommand runs, which keeps `--help` quick."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import typer

from evalcite import files
from evalcite.cli import next_steps, output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.items_options import (
    SCOPE_HELP,
    Groups,
    Ignore,
    ItemsFile,
    MatrixFile,
    ModelsFile,
    Outputs,
    PoolBelow,
    Scope,
    Seed,
)
from evalcite.cli.options import Json, Lang, workspace
from evalcite.core.errors import InputError
from evalcite.core.escape import printable
from evalcite.core.language import worded
from evalcite.features.items.threads import use_one_thread
from evalcite.files import jsonio
from evalcite.output import markdown
from evalcite.output.blocks import Block, Document
from evalcite.output.json import to_json

_Result = TypeVar("_Result")

group = typer.Typer(
    help=Help(
        """Audit the test set: worn-out, mixed and unfair items.

    Example: evalcite items stats matrix.csv
    """,
        "审查测试集：找出已失效、混杂和不公平的题目。\n\n示例：evalcite items stats matrix.csv",
    )
)


@group.callback()
def _before_numpy_loads(lang: Lang = None) -> None:
    use_one_thread()


@group.command()
@in_chinese(
    """用已记录的运行构建“模型 × 题目”矩阵。

    数据取自历史中的运行和导入的轨道。各次运行的尺子不同时退出码为 3。
    """
)
def matrix(
    named: Annotated[
        list[str] | None,
        typer.Argument(metavar="TRACK", help=Help("Default: every track.", "默认：所有轨道。")),
    ] = None,
    tracks: Annotated[
        list[str] | None,
        typer.Option(
            "--track", metavar="TRACK", help=Help("The same as naming it.", "与直接写出轨道名相同。")
        ),
    ] = None,
    metric: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help=Help(
                "What decides a pass. Default: pass, else the first metric.",
                "判定是否通过所用的指标。默认：pass，否则为第一个指标。",
            ),
        ),
    ] = None,
    ruler: Annotated[
        str | None,
        typer.Option(
            metavar="RUN",
            help=Help("Keep only the runs that share this run's ruler.", "只保留与这次运行尺子相同的运行。"),
        ),
    ] = None,
    path: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help=Help(
                "Write NAME.csv, with NAME.items.csv and NAME.models.csv. Default: print the matrix.",
                "写出 NAME.csv、NAME.items.csv 和 NAME.models.csv。默认：直接输出矩阵。",
            ),
        ),
    ] = None,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Build a models × items matrix from recorded runs.

    It takes the runs in history and the imported tracks. The exit code is 3 if the runs do not share a ruler.

    Example: evalcite items matrix offline -o matrix.csv
    """
    from evalcite.features.items import writing
    from evalcite.features.items.collect import collect

    collected = collect(workspace(), [*(named or ()), *(tracks or ())], metric, ruler)
    if path:
        _announce(writing.write(collected, path))
    if path or json:
        output.print_result(
            collected, writing.as_blocks, json=json, then=next_steps.after_matrix(collected, path)
        )
    else:
        text = writing.matrix_csv(collected.whole).removesuffix("\n")
        output.write(printable(text) if sys.stdout.isatty() else text)


@group.command()
@in_chinese(
    """指出哪些题目应当淘汰或复查。

    给出难度、区分度和信度。
    """
)
def stats(
    matrix: MatrixFile,
    items: ItemsFile = None,
    scope: Scope = None,
    pool_below: PoolBelow = 0,
    ignore: Ignore = None,
    outputs: Outputs = None,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Say which items to retire or review.

    It gives difficulty, discrimination and reliability.

    Example: evalcite items stats matrix.csv -o stats.html
    """
    from evalcite.features.items import classical
    from evalcite.features.items import classical_view as view
    from evalcite.features.items.inputs import Sources, load

    sources = Sources(matrix, items, None, [scope] if scope else [], None, pool_below, ignore or ())
    _report(lambda: classical.stats(load(sources)), view.as_blocks, view.as_document, outputs, json)


@group.command()
@in_chinese("拟合项目反应模型，判断单一分数是否足够。")
def fit(
    matrix: MatrixFile,
    items: ItemsFile = None,
    scopes: Annotated[
        list[str] | None,
        typer.Option(
            "--scope",
            metavar="COLUMN",
            help=Help(
                f"{SCOPE_HELP} Repeat it to compare rival partitions.",
                f"{SCOPE_HELP.zh}多次指定可比较不同的划分。",
            ),
        ),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help=Help(
                "Fit only this model, such as 3d-2pl. May be repeated.",
                "只拟合该模型，如 3d-2pl。可多次指定。",
            ),
        ),
    ] = None,
    prior: Annotated[
        bool,
        typer.Option(
            "--prior/--no-prior",
            help=Help(
                "Use item priors, or plain maximum likelihood.", "使用题目参数的先验，或只用极大似然估计。"
            ),
        ),
    ] = True,
    splits: Annotated[
        int,
        typer.Option(
            metavar="N",
            min=0,
            max=100,
            help=Help("How many 80/20 splits to hold out.", "按 80/20 划分留出验证的次数。"),
        ),
    ] = 5,
    restarts: Annotated[
        int,
        typer.Option(
            metavar="N",
            min=0,
            max=100,
            help=Help("Further fits from random starts.", "从随机起点额外拟合的次数。"),
        ),
    ] = 2,
    models: ModelsFile = None,
    by: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMN",
            help=Help(
                "Fit two pools of models apart, by this column of --models.",
                "按 --models 的这一列把模型分成两批，分别拟合。",
            ),
        ),
    ] = None,
    groups: Groups = None,
    pool_below: PoolBelow = 0,
    ignore: Ignore = None,
    seed: Seed = 0,
    outputs: Outputs = None,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Fit item response models, to tell if one score is enough.

    Example: evalcite items fit matrix.csv --scope topic -o fit.html
    """
    from evalcite.features.items.fit import analysis, view
    from evalcite.features.items.inputs import Sources, load
    from evalcite.features.items.labels import split_names

    sources = Sources(matrix, items, models, scopes or (), by, pool_below, ignore or ())
    options = analysis.Options(only or (), prior, splits, restarts, seed, split_names(groups))
    _report(lambda: analysis.fit(load(sources), options), view.as_blocks, view.as_document, outputs, json)


@group.command()
@in_chinese("找出在能力相同时偏向某一组模型的题目。")
def dif(
    matrix: MatrixFile,
    models: ModelsFile = None,
    column: Annotated[
        str,
        typer.Option(
            "--group",
            metavar="COLUMN",
            help=Help(
                "The column of --models that gives each model's group.", "--models 中给出各模型所属组的列。"
            ),
        ),
    ] = "",
    groups: Groups = None,
    items: ItemsFile = None,
    scope: Scope = None,
    match: Annotated[
        Literal["total", "scope"],
        typer.Option(
            metavar="total|scope",
            help=Help(
                "Match on the total score or on the item's own scope.",
                "按总分匹配，或按题目所属范围的得分匹配。",
            ),
        ),
    ] = "total",
    bands: Annotated[
        str,
        typer.Option(
            metavar="N|exact",
            help=Help(
                "Mantel-Haenszel's ability bands, or one per total.",
                "Mantel-Haenszel 检验的能力分段数，或每个总分各成一段。",
            ),
        ),
    ] = "3",
    draws: Annotated[
        int,
        typer.Option(
            metavar="N",
            min=20,
            max=1_000_000,
            help=Help("Draws with no DIF, which set the thresholds.", "无 DIF 的模拟次数，用来确定阈值。"),
        ),
    ] = 5000,
    pool_below: PoolBelow = 0,
    ignore: Ignore = None,
    seed: Seed = 0,
    outputs: Outputs = None,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Find items that favour one group of equally able models.

    Example: evalcite items dif matrix.csv --models models.csv --group family
    """
    from evalcite.features.items.dif import analysis, view
    from evalcite.features.items.dif.mantel_haenszel import parse_bands
    from evalcite.features.items.inputs import Sources, load
    from evalcite.features.items.labels import split_names

    sources = Sources(matrix, items, models, [scope] if scope else [], column, pool_below, ignore or ())
    options = analysis.Options(match, parse_bands(bands), draws, seed, split_names(groups))
    _report(lambda: analysis.dif(load(sources), options), view.as_blocks, view.as_document, outputs, json)


def _report(
    work: Callable[[], _Result],
    as_blocks: Callable[[_Result], Sequence[Block]],
    as_document: Callable[[_Result], Document],
    paths: Sequence[Path] | None,
    json: bool,
) -> None:
    """The names of the files are checked before the work, so that a mistake in one wastes none of it."""
    from evalcite.output.html import writer as html

    formats: dict[str, Callable[[_Result], str]] = {
        ".json": lambda result: jsonio.pretty(to_json(result)),
        ".html": lambda result: html.write(as_document(result)),
        ".md": lambda result: markdown.render(as_blocks(result)) + "\n",
    }
    for path in (paths := paths or ()):
        if path.suffix.lower() not in formats:
            raise InputError(
                worded(
                    f"the name must end in one of {', '.join(formats)}.",
                    f"文件名必须以下列之一结尾：{', '.join(formats)}。",
                ),
                files.shown(path),
            )
    result = work()
    files.write_all({path: formats[path.suffix.lower()](result) for path in paths})
    _announce(paths)
    output.print_result(result, as_blocks, json=json)


def _announce(paths: Sequence[Path]) -> None:
    if paths:
        output.say(
            worded(
                f"Wrote {', '.join(map(files.shown, paths))}.",
                f"已写入 {', '.join(map(files.shown, paths))}。",
            )
        )
