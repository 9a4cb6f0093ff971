"""`evalcite report`."""

from pathlib import Path
from typing import Annotated

import typer

from evalcite.cli import next_steps, output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import Align, Fragment, Json, Lang, Pull, Side, Vary, fields, workspace
from evalcite.core.errors import RefusedError
from evalcite.vcs.tree import WORKSPACE


@in_chinese(
    """生成 Markdown、单个 HTML 文件、LaTeX 或 Word 报告。

    除 HTML 外，所用的运行会像 `cite` 那样复制到 results/_cited/。被改动的运行不显示数字，退出码为 3。
    """
)
def command(
    file: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help=Help("Ending in .md, .html, .tex or .docx.", "以 .md、.html、.tex 或 .docx 结尾。"),
        ),
    ],
    side: Side = WORKSPACE,
    base: Annotated[
        str | None, typer.Option(metavar="SIDE", help=Help("Compare with this side.", "与这一侧比较。"))
    ] = None,
    vary: Vary = None,
    align: Align = False,
    title: Annotated[
        str | None, typer.Option(metavar="TEXT", help=Help("The report's title.", "报告的标题。"))
    ] = None,
    fragment: Fragment = False,
    replies: Annotated[
        bool,
        typer.Option(
            "--replies",
            help=Help(
                "In HTML, give each case a page with its replies.", "在 HTML 中为每条用例附上含回复的页面。"
            ),
        ),
    ] = False,
    pull: Pull = False,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Write a report, as Markdown, one HTML file, LaTeX or Word.

    Except for HTML, its runs are copied to results/_cited/, as `cite` does. An altered run's figures are
    withheld, and the exit code is 3.

    Example: evalcite report --base main -o report.html
    """
    from evalcite.features.report import written
    from evalcite.features.report.report import report

    written.check_name(file, fragment, replies)
    tree = workspace(pull)
    with output.progress_if(align):
        found = report(tree, side, base=base, vary=fields(vary), align=align, replies=replies)
    done = written.write(found, tree, file, title, fragment)
    output.print_result(done, written.as_blocks, json=json, then=next_steps.after_writing(file))
    if found.is_refused:
        raise typer.Exit(RefusedError.exit_code)
