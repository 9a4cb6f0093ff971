"""`evalcite show`."""

from typing import Annotated

import typer

from evalcite.cli import next_steps, output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import Json, Lang, OneCase, Pull, Side, one_format, workspace
from evalcite.core.errors import RefusedError
from evalcite.features.show import view
from evalcite.features.show.references import with_references
from evalcite.features.show.show import show
from evalcite.runs.sides import resolve
from evalcite.vcs.tree import WORKSPACE


@in_chinese(
    """按轨道和分层显示数字，并附脚注。

    与指标关联的声明会并列显示，并标明由他人报告。被改动的运行不显示数字，退出码为 3。
    """
)
def command(
    side: Side = WORKSPACE,
    given: Annotated[
        str | None,
        typer.Option(
            metavar="METRIC",
            help=Help("Count only the cases that passed this metric.", "只统计通过了该指标的用例。"),
        ),
    ] = None,
    cases: Annotated[
        bool,
        typer.Option(
            "--cases",
            help=Help("List each failed case, and why it failed.", "列出每个未通过的用例及其原因。"),
        ),
    ] = False,
    case: OneCase = None,
    pull: Pull = False,
    md: Annotated[bool, typer.Option("--md", help=Help("Print Markdown.", "输出 Markdown。"))] = False,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Figures per track and stratum, with footnotes.

    A claim that is linked to a metric stands beside it, marked as reported by others. An altered run's
    figures are withheld, and the exit code is 3.

    Example: evalcite show main:offline --given recall@5

    Example: evalcite show --case leave-03
    """
    one_format(md, json)
    tree = workspace(pull)
    found = resolve(tree, side)
    shown = with_references(show(found, given=given, cases=cases), tree)
    if case is not None:
        from evalcite.features.show.cases import on_case

        shown = on_case(shown, found, case)
    if md:
        from evalcite.output import markdown

        output.write(markdown.render(view.as_blocks(shown)))
    else:
        step = [] if cases or case is not None else next_steps.after_show(shown, found.track)
        output.print_result(shown, view.as_blocks, json=json, then=step)
    if shown.is_refused:
        raise typer.Exit(RefusedError.exit_code)
