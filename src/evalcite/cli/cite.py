"""`evalcite cite`."""

from enum import StrEnum
from typing import Annotated

import typer

from evalcite.cli import output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import SIDE_HELP, Align, Json, Lang, Pull, Shared, Stratum, fields, workspace
from evalcite.core.escape import one_line
from evalcite.vcs.tree import WORKSPACE


class Format(StrEnum):
    markdown = "markdown"
    latex = "latex"
    html = "html"
    text = "text"


@in_chinese(
    """输出数值及其脚注，供粘贴到文档中。

    被引用的运行会复制到 results/_cited/，分支删除后引用依然有效。已过时或被改动的结果会被拒绝，退出码为 3。
    """
)
def command(
    track: Annotated[
        str | None,
        typer.Argument(
            metavar="TRACK", help=Help("The track, or a DVC metrics file.", "轨道，或 DVC 指标文件。")
        ),
    ] = None,
    metric: Annotated[
        str | None, typer.Argument(metavar="METRIC", help=Help("Its metric.", "它的指标。"))
    ] = None,
    at: Annotated[str, typer.Option(metavar="SIDE", help=SIDE_HELP)] = WORKSPACE,
    stratum: Stratum = None,
    given: Annotated[
        str | None,
        typer.Option(
            metavar="METRIC", help=Help("Only the cases that passed this metric.", "只取通过了该指标的用例。")
        ),
    ] = None,
    case: Annotated[
        str | None, typer.Option(metavar="ID", help=Help("One case's result.", "单个用例的结果。"))
    ] = None,
    macro: Annotated[
        bool,
        typer.Option(
            "--macro", help=Help("The mean over strata, in which each counts alike.", "各分层的等权平均值。")
        ),
    ] = False,
    base: Annotated[
        str | None,
        typer.Option(metavar="SIDE", help=Help("The difference from this side.", "与这一侧的差值。")),
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIELD",
            help=Help("With --base: the effect of this setup field.", "与 --base 同用：该设置字段的效果。"),
        ),
    ] = None,
    align: Align = False,
    shared: Shared = False,
    percent: Annotated[
        bool,
        typer.Option(
            "--percent",
            help=Help("A percentage, or a difference in points.", "以百分数表示，差值则以百分点表示。"),
        ),
    ] = False,
    claim: Annotated[
        str | None, typer.Option(metavar="NAME", help=Help("A claim from the ledger.", "台账中的一条声明。"))
    ] = None,
    into: Annotated[
        str | None,
        typer.Option(metavar="FILE", help=Help("Add the footnote to this document.", "把脚注加入该文档。")),
    ] = None,
    after: Annotated[
        str | None,
        typer.Option(
            metavar="WORDS",
            help=Help(
                "In a Word file, put the footnote after these words, not after the value.",
                "在 Word 文件中，把脚注放在这些文字之后，而不是数值之后。",
            ),
        ),
    ] = None,
    replace: Annotated[
        str | None,
        typer.Option(
            metavar="WORDS",
            help=Help(
                "In a Word file, put the value and footnote in place of these.",
                "在 Word 文件中，用数值和脚注替换这些文字。",
            ),
        ),
    ] = None,
    format_: Annotated[
        Format | None,
        typer.Option(
            "--format",
            help=Help(
                "`text` is for slides and sheets. Default: as --into ends, or Markdown.",
                "`text` 适用于幻灯片和表格。默认：按 --into 的扩展名，否则为 Markdown。",
            ),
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
        output.name_next(["audit", str(into)] if into else [])
