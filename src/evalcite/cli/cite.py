"""`evalcite cite`."""

from enum import StrEnum
from typing import Annotated

import typer

from evalcite.cli import output
from evalcite.cli.options import SIDE_HELP, Align, Json, Lang, Pull, Shared, fields, workspace
from evalcite.core.escape import one_line
from evalcite.vcs.tree import WORKSPACE


class Format(StrEnum):
    markdown = "markdown"
    latex = "latex"
    html = "html"
    text = "text"


def command(
    track: Annotated[
        str | None, typer.Argument(metavar="TRACK", help="The track, or a DVC metrics file.")
    ] = None,
    metric: Annotated[str | None, typer.Argument(metavar="METRIC", help="Its metric.")] = None,
    at: Annotated[str, typer.Option(metavar="SIDE", help=SIDE_HELP)] = WORKSPACE,
    stratum: Annotated[str | None, typer.Option(metavar="NAME", help="Only this stratum.")] = None,
    given: Annotated[
        str | None, typer.Option(metavar="METRIC", help="Only the cases that passed this metric.")
    ] = None,
    case: Annotated[str | None, typer.Option(metavar="ID", help="One case's result.")] = None,
    macro: Annotated[
        bool, typer.Option("--macro", help="The mean over strata, in which each counts alike.")
    ] = False,
    base: Annotated[str | None, typer.Option(metavar="SIDE", help="The difference from this side.")] = None,
    vary: Annotated[
        list[str] | None, typer.Option(metavar="FIELD", help="With --base: the effect of this setup field.")
    ] = None,
    align: Align = False,
    shared: Shared = False,
    percent: Annotated[
        bool, typer.Option("--percent", help="A percentage, or a difference in points.")
    ] = False,
    claim: Annotated[str | None, typer.Option(metavar="NAME", help="A claim from the ledger.")] = None,
    into: Annotated[
        str | None, typer.Option(metavar="FILE", help="Add the footnote to this document.")
    ] = None,
    after: Annotated[
        str | None,
        typer.Option(
            metavar="WORDS", help="In a Word file, put the footnote after these words, not after the value."
        ),
    ] = None,
    replace: Annotated[
        str | None,
        typer.Option(metavar="WORDS", help="In a Word file, put the value and footnote in place of these."),
    ] = None,
    format_: Annotated[
        Format | None,
        typer.Option(
            "--format", help="`text` is for slides and sheets. Default: as --into ends, or Markdown."
        ),
    ] = None,
    pull: Pull = False,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Print a value with its footnote, to paste into a document.

    The cited run is copied to results/_cited/, so that the citation outlives its branch. A stale or altered
    result is refused, with exit code 3.

    Example: evalcite cite offline recall@5 --percent --into report.md

    Example: evalcite cite offline pass --into report.docx --after "it passes 42%"
    """
    from evalcite.features.cite.cite import cite

    with output.progress_if(align):
        cited = cite(
            workspace(pull),
            track,
            metric,
            at=at,
            stratum=stratum,
            given=given,
            case=case,
            macro=macro,
            base=base,
            vary=fields(vary),
            align=align,
            shared=shared,
            percent=percent,
            claim=claim,
            into=into,
            after=after,
            replace=replace,
            format_=format_,
            lang=lang,
        )
    quoted = one_line(cited.value) + cited.marker
    if json:
        output.print_json(cited)
    else:
        output.write(quoted if into or not cited.footnote else f"{quoted}\n\n{cited.footnote}")
