"""`evalcite import`."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from evalcite.cli import next_steps, output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import Json, Lang, workspace
from evalcite.features.imports.imports import import_
from evalcite.features.show import view
from evalcite.importers import formats
from evalcite.importers.intake import Request
from evalcite.importers.source import Source, read_range
from evalcite.runs.sides import resolve


def _with_format_options(function: Callable[..., None]) -> Callable[..., None]:
    """Typer reads a command's signature, so each format's options are put there, for `**given` to take."""
    *shared, json, lang, _ = inspect.signature(function).parameters.values()
    own = []
    for option, owners in formats.options().items():
        help_ = Help(f"{', '.join(owners)}: {option.help.en}", f"{'、'.join(owners)}：{option.help.zh}")
        described = typer.Option(option.flag, metavar=option.metavar or None, min=option.least, help=help_)
        annotation = Annotated[option.type | None, described]  # type: ignore[name-defined]
        own.append(json.replace(name=option.name, default=None, annotation=annotation))
    vars(function)["__signature__"] = inspect.Signature([*shared, *own, json, lang])
    return function


@_with_format_options
@in_chinese(
    """把其他工具的结果写为一次运行并显示。

    不加 --summary 时，数字由逐条结果重新计算。不适用的 model、prompt 或 seed 请写 `none`。
    """
)
def command(
    format: Annotated[
        str,
        typer.Argument(
            metavar="FORMAT",
            help=Help(f"One of {', '.join(formats.NAMES)}.", f"可选：{', '.join(formats.NAMES)}。"),
        ),
    ],
    path: Annotated[
        Path,
        typer.Argument(
            metavar="PATH", help=Help("The file or folder that the tool wrote.", "该工具写出的文件或目录。")
        ),
    ],
    track: Annotated[str, typer.Option(metavar="NAME", help=Help("The track to write.", "要写入的轨道。"))],
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help=Help("Default: the file's, else $MODEL_VERSION.", "默认：取自文件，否则取 $MODEL_VERSION。"),
        ),
    ] = None,
    prompt: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help=Help(
                "With a slash, a file. Default: the file's, else $PROMPT_VERSION.",
                "含斜杠时视为文件。默认：取自文件，否则取 $PROMPT_VERSION。",
            ),
        ),
    ] = None,
    dataset: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help=Help(
                "Default: the file's, else $DATASET_VERSION.", "默认：取自文件，否则取 $DATASET_VERSION。"
            ),
        ),
    ] = None,
    seed: Annotated[
        str | None,
        typer.Option(
            metavar="N|none", help=Help("Default: the file's, else $SEED.", "默认：取自文件，否则取 $SEED。")
        ),
    ] = None,
    judge: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help=Help(
                "The model that graded, where the file does not say.", "评判模型，在文件未写明时指定。"
            ),
        ),
    ] = None,
    kind: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help=Help(
                "Tracks of one kind can be compared. Default: the track.",
                "同一种类的轨道可以相互比较。默认：轨道名。",
            ),
        ),
    ] = None,
    metric: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help=Help(
                "Import only this metric, or compute it, as `bleu`. May be repeated.",
                "只导入该指标，或计算该指标（如 `bleu`）。可多次指定。",
            ),
        ),
    ] = None,
    ranges: Annotated[
        list[str] | None,
        typer.Option(
            "--range",
            metavar="METRIC=LOW:HIGH",
            help=Help("A range other than 0:1, or METRIC=none.", "0:1 以外的取值范围，或 METRIC=none。"),
        ),
    ] = None,
    lower: Annotated[
        list[str] | None,
        typer.Option(metavar="METRIC", help=Help("Less of this metric is better.", "该指标越低越好。")),
    ] = None,
    partial: Annotated[
        bool,
        typer.Option(
            "--partial",
            help=Help("Accept a run that is not whole, and label it so.", "接受不完整的运行，并如实标明。"),
        ),
    ] = False,
    summary: Annotated[
        bool,
        typer.Option(
            "--summary",
            help=Help(
                "Take the file's own aggregates. Nothing is recomputed.",
                "直接采用文件自带的汇总值，不重新计算。",
            ),
        ),
    ] = False,
    task: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help=Help(
                "Only this task or group, of lm-eval, evalscope or a summary. May be repeated.",
                "只导入 lm-eval、evalscope 或汇总文件中的这个任务或任务组。可多次指定。",
            ),
        ),
    ] = None,
    cases_of: Annotated[
        str | None,
        typer.Option(
            metavar="SIDE",
            help=Help(
                "Import on the cases of that run, so that the two can be compared.",
                "按那次运行的用例导入，使两者可以比较。",
            ),
        ),
    ] = None,
    json: Json = False,
    lang: Lang = None,
    **given: Any,
) -> None:
    """Write another tool's results as a run, and show it.

    Without --summary, figures are recomputed from the items.
    Write `none` for a model, prompt or seed that does not apply.

    Example: evalcite import inspect logs/arc.eval --track arc --seed none
    """
    options, tree = formats.chosen_options(format, given), workspace()
    source = Source(
        path, metric or (), dict(map(read_range, ranges or ())), lower or (), options, summary, task or ()
    )
    flags = {"model": model, "prompt": prompt, "dataset": dataset, "seed": seed, "judge": judge}
    base = resolve(tree, cases_of) if cases_of else None
    shown = import_(tree, Request(format, source, track, kind, flags, partial, base))
    output.print_result(shown, view.as_blocks, json=json, then=next_steps.after_run(shown, tree))
