"""`evalcite import`."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from evalcite.cli import output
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
        help_ = f"{', '.join(owners)}: {option.help}"
        described = typer.Option(option.flag, metavar=option.metavar or None, min=option.least, help=help_)
        annotation = Annotated[option.type | None, described]  # type: ignore[name-defined]
        own.append(json.replace(name=option.name, default=None, annotation=annotation))
    vars(function)["__signature__"] = inspect.Signature([*shared, *own, json, lang])
    return function


@_with_format_options
def command(
    format: Annotated[str, typer.Argument(metavar="FORMAT", help=f"One of {', '.join(formats.NAMES)}.")],
    path: Annotated[Path, typer.Argument(metavar="PATH", help="The file or folder that the tool wrote.")],
    track: Annotated[str, typer.Option(metavar="NAME", help="The track to write.")],
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: the file's, else $MODEL_VERSION.")
    ] = None,
    prompt: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="With a slash, a file. Default: the file's, else $PROMPT_VERSION."),
    ] = None,
    dataset: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: the file's, else $DATASET_VERSION.")
    ] = None,
    seed: Annotated[
        str | None, typer.Option(metavar="N|none", help="Default: the file's, else $SEED.")
    ] = None,
    judge: Annotated[
        str | None, typer.Option(metavar="NAME", help="The model that graded, where the file does not say.")
    ] = None,
    kind: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Tracks of one kind can be compared. Default: the track."),
    ] = None,
    metric: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Import only this metric, or compute it, as `bleu`. May be repeated."
        ),
    ] = None,
    ranges: Annotated[
        list[str] | None,
        typer.Option("--range", metavar="METRIC=LOW:HIGH", help="A range other than 0:1, or METRIC=none."),
    ] = None,
    lower: Annotated[
        list[str] | None, typer.Option(metavar="METRIC", help="Less of this metric is better.")
    ] = None,
    partial: Annotated[
        bool, typer.Option("--partial", help="Accept a run that is not whole, and label it so.")
    ] = False,
    summary: Annotated[
        bool, typer.Option("--summary", help="Take the file's own aggregates. Nothing is recomputed.")
    ] = False,
    task: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Only this task or group, of lm-eval, evalscope or a summary. May be repeated.",
        ),
    ] = None,
    cases_of: Annotated[
        str | None,
        typer.Option(
            metavar="SIDE", help="Import on the cases of that run, so that the two can be compared."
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
    output.print_result(shown, view.as_blocks, json=json)
