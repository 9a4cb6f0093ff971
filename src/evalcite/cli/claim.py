"""`evalcite claim`."""

from pathlib import Path
from typing import Annotated

import typer

from evalcite import files
from evalcite.cli import output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import Json, Lang, workspace
from evalcite.core.errors import CheckError

group = typer.Typer(
    rich_markup_mode=None,
    help=Help(
        "Record other people's numbers, and notice when they change.\n\n"
        "Example: evalcite claim check --tickets tickets",
        "记录他人公布的数字，并在其变化时发现。\n\n示例：evalcite claim check --tickets tickets",
    ),
)


def _text(flag: str, metavar: str, about: Help) -> object:
    return typer.Option(flag, metavar=metavar, help=about)


Name = Annotated[
    str,
    typer.Argument(
        metavar="NAME", help=Help("The claim's name, such as acme-mmlu.", "声明的名称，如 acme-mmlu。")
    ),
]
Expires = Annotated[
    str | None,
    _text(
        "--expires",
        "DAY",
        Help(
            "Its last day, as YYYY-MM-DD. Default: in 90 days.",
            "有效期的最后一天，格式为 YYYY-MM-DD。默认：90 天后。",
        ),
    ),
]
Timeout = Annotated[
    float, _text("--timeout", "SECONDS", Help("The longest wait for one source.", "等待单个来源的最长时间。"))
]


@group.command()
@in_chinese("记录一个数字及其来源、条件和原文。")
def add(
    name: Name,
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE",
            help=Help(
                "An http(s) address or a file in the project, in any document format.",
                "http(s) 地址或项目中的文件，任何文档格式均可。",
            ),
        ),
    ],
    quote: Annotated[
        str | None,
        _text("--quote", "TEXT", Help("The source's words around the number.", "来源中该数字前后的原文。")),
    ] = None,
    value: Annotated[
        str | None,
        _text(
            "--value",
            "V",
            Help("The number. Optional for a table's cell.", "该数字。取自表格单元格时可省略。"),
        ),
    ] = None,
    row: Annotated[
        str | None,
        _text(
            "--row",
            "R",
            Help('The row\'s label, or several: "7B / Int4".', '行标签，可以有多个："7B / Int4"。'),
        ),
    ] = None,
    column: Annotated[
        str | None,
        _text("--column", "C", Help("The column's header, or stacked ones.", "列的表头，可以是多级表头。")),
    ] = None,
    pick: Annotated[
        int | None,
        _text(
            "--pick",
            "N",
            Help("Choose among the candidates of an ambiguous anchor.", "定位有歧义时，从候选中选择一个。"),
        ),
    ] = None,
    conditions: Annotated[
        str,
        _text(
            "--conditions",
            "TEXT",
            Help("The conditions, in the source's own words.", "测试条件，照抄来源的原话。"),
        ),
    ] = "",
    settings: Annotated[
        list[str] | None,
        _text(
            "--set",
            "K=V",
            Help(
                "A condition for `reconcile`, such as retries=4. May be repeated.",
                "供 `reconcile` 使用的条件，如 retries=4。可多次指定。",
            ),
        ),
    ] = None,
    essential: Annotated[
        list[str] | None,
        _text(
            "--essential",
            "TEXT",
            Help(
                "Words that a citing sentence must keep. May be repeated.",
                "引用它的句子必须保留的限定语。可多次指定。",
            ),
        ),
    ] = None,
    expires: Expires = None,
    track: Annotated[
        str | None,
        _text(
            "--track",
            "TRACK",
            Help("Show it beside this track, with --metric.", "把它显示在这条轨道旁，须同时指定 --metric。"),
        ),
    ] = None,
    metric: Annotated[
        str | None,
        _text("--metric", "METRIC", Help("The metric that it stands beside.", "与它并列显示的指标。")),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help=Help("Record an existing claim anew.", "重新记录已有的声明。"))
    ] = False,
    timeout: Timeout = 30,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Record a number with its source, conditions and passage.

    Example: evalcite claim add mmlu card.md --row MMLU --column Acme-7B
    """
    from evalcite.features.claims.add import Request, add
    from evalcite.features.claims.anchors.locate import Target
    from evalcite.features.claims.sources.fetch import Limits
    from evalcite.features.claims.view import added_blocks

    target = Target(quote, value, row, column, pick)
    request = Request(
        name, source, target, conditions, settings or (), essential or (), expires, track, metric, replace
    )
    output.print_result(
        add(workspace().root, request, Limits(timeout)), added_blocks, json=json, then=["claim", "check"]
    )


@group.command()
@in_chinese("重新读取所有来源。有告警时退出码为 1。")
def check(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="NAME", help=Help("Default: all.", "默认：全部。"))
    ] = None,
    tickets: Annotated[
        Path | None,
        _text(
            "--tickets",
            "DIR",
            Help("Write a Markdown ticket per alert here.", "在此目录中为每条告警写一份 Markdown 工单。"),
        ),
    ] = None,
    timeout: Timeout = 30,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Read every source again. Exits with 1 on any alert.

    Example: evalcite claim check --tickets tickets
    """
    from evalcite.features.claims.check import check
    from evalcite.features.claims.sources.fetch import Limits
    from evalcite.features.claims.tickets import ticket_files
    from evalcite.features.claims.view import as_blocks

    states = check(workspace().root, names or (), Limits(timeout))
    output.print_result(states, as_blocks, json=json)
    if tickets:
        files.write_all({tickets / name: text for name, text in ticket_files(states).items()})
    raise typer.Exit(CheckError.exit_code if states.alerts else 0)


@group.command()
@in_chinese("接受来源现在的内容，并为声明续期。")
def accept(
    name: Name, expires: Expires = None, timeout: Timeout = 30, json: Json = False, lang: Lang = None
) -> None:
    """Accept what the source says now, and renew the claim.

    Example: evalcite claim accept acme-mmlu
    """
    from evalcite.features.claims.settle import accept
    from evalcite.features.claims.sources.fetch import Limits
    from evalcite.features.claims.view import accepted_blocks

    output.print_result(accept(workspace().root, name, expires, Limits(timeout)), accepted_blocks, json=json)


@group.command()
@in_chinese("不再关注某条声明。其历史仍保留在台账中。")
def retire(name: Name, json: Json = False, lang: Lang = None) -> None:
    """Stop watching a claim. Its history stays in the ledger.

    Example: evalcite claim retire acme-mmlu
    """
    from evalcite.features.claims.settle import retire
    from evalcite.features.claims.view import retired_blocks

    output.print_result(retire(workspace().root, name), retired_blocks, json=json)


@group.command("list")
@in_chinese("显示各声明在上次检查后的状态，不访问来源。")
def list_(json: Json = False, lang: Lang = None) -> None:
    """Show the claims as the last check left them. Nothing is fetched.

    Example: evalcite claim list --json
    """
    from evalcite.features.claims.states import recorded
    from evalcite.features.claims.view import as_blocks

    output.print_result(recorded(workspace()), as_blocks, json=json)
