"""`evalcite claim`."""

from pathlib import Path
from typing import Annotated

import typer

from evalcite import files
from evalcite.cli import output
from evalcite.cli.options import Json, Lang, workspace

group = typer.Typer(
    rich_markup_mode=None,
    help="Record other people's numbers, and notice when they change.\n\n"
    "Example: evalcite claim check --tickets tickets",
)


def _text(flag: str, metavar: str, about: str) -> object:
    return typer.Option(flag, metavar=metavar, help=about)


Name = Annotated[str, typer.Argument(metavar="NAME", help="The claim's name, such as acme-mmlu.")]
Expires = Annotated[
    str | None, _text("--expires", "DAY", "Its last day, as YYYY-MM-DD. Default: in 90 days.")
]
Timeout = Annotated[float, _text("--timeout", "SECONDS", "The longest wait for one source.")]


@group.command()
def add(
    name: Name,
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE", help="An http(s) address or a file in the project, in any document format."
        ),
    ],
    quote: Annotated[str | None, _text("--quote", "TEXT", "The source's words around the number.")] = None,
    value: Annotated[str | None, _text("--value", "V", "The number. Optional for a table's cell.")] = None,
    row: Annotated[str | None, _text("--row", "R", 'The row\'s label, or several: "7B / Int4".')] = None,
    column: Annotated[str | None, _text("--column", "C", "The column's header, or stacked ones.")] = None,
    pick: Annotated[
        int | None, _text("--pick", "N", "Choose among the candidates of an ambiguous anchor.")
    ] = None,
    conditions: Annotated[
        str, _text("--conditions", "TEXT", "The conditions, in the source's own words.")
    ] = "",
    settings: Annotated[
        list[str] | None,
        _text("--set", "K=V", "A condition for `reconcile`, such as retries=4. May be repeated."),
    ] = None,
    essential: Annotated[
        list[str] | None,
        _text("--essential", "TEXT", "Words that a citing sentence must keep. May be repeated."),
    ] = None,
    expires: Expires = None,
    track: Annotated[
        str | None, _text("--track", "TRACK", "Show it beside this track, with --metric.")
    ] = None,
    metric: Annotated[str | None, _text("--metric", "METRIC", "The metric that it stands beside.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Record an existing claim anew.")] = False,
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
    output.print_result(add(workspace().root, request, Limits(timeout)), added_blocks, json=json)


@group.command()
def check(
    names: Annotated[list[str] | None, typer.Argument(metavar="NAME", help="Default: all.")] = None,
    tickets: Annotated[
        Path | None, _text("--tickets", "DIR", "Write a Markdown ticket per alert here.")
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
    raise typer.Exit(1 if states.alerts else 0)


@group.command()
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
def retire(name: Name, json: Json = False, lang: Lang = None) -> None:
    """Stop watching a claim. Its history stays in the ledger.

    Example: evalcite claim retire acme-mmlu
    """
    from evalcite.features.claims.settle import retire
    from evalcite.features.claims.view import retired_blocks

    output.print_result(retire(workspace().root, name), retired_blocks, json=json)


@group.command("list")
def list_(json: Json = False, lang: Lang = None) -> None:
    """Show the claims as the last check left them. Nothing is fetched.

    Example: evalcite claim list --json
    """
    from evalcite.features.claims.states import recorded
    from evalcite.features.claims.view import as_blocks

    output.print_result(recorded(workspace()), as_blocks, json=json)
