"""`evalcite trace`."""

from pathlib import Path
from typing import Annotated

import typer

from evalcite.cli import output
from evalcite.cli.audit import Format
from evalcite.cli.options import Json, Lang, workspace
from evalcite.core.errors import CheckError, InputError


def command(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH]...", help="Documents, or folders of them. By default, the repository's."
        ),
    ] = None,
    at: Annotated[
        str | None, typer.Option(metavar="REV", help="Trace the repository as it stood at this revision.")
    ] = None,
    source: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Look only in this result file or folder. May be repeated."),
    ] = None,
    verbose: Annotated[
        bool, typer.Option("--all", help="List every number, with its source and the evidence for it.")
    ] = False,
    cite: Annotated[
        bool,
        typer.Option(
            "--cite", help="Give each current number of a text document a citation. Your words stay."
        ),
    ] = False,
    file: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE.html",
            help="Also write the documents as one page, with each number's source a click away.",
        ),
    ] = None,
    format_: Annotated[Format, typer.Option("--format", help="`github` prints annotations.")] = Format.text,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Check any document's numbers against result files.

    It needs no set-up and runs none of the repository's code. The exit code is 1 on an error.

    Example: evalcite trace README.md paper/
    """
    from evalcite.documents.findings import as_annotations, as_lines
    from evalcite.features.trace import view
    from evalcite.features.trace.citing import view as citing_view
    from evalcite.features.trace.page import page
    from evalcite.features.trace.trace import Tracing, trace

    if file:
        page.check_name(file)
    if cite and at is not None:
        raise InputError("--cite changes the working tree, so it cannot be combined with --at.")

    def traced() -> Tracing:
        return trace(workspace(), paths or (), at=at, sources=source or (), lang=lang)

    if cite:
        from evalcite.features.audit.draft import errors
        from evalcite.features.trace.citing.citing import cite_traced

        tracing = cite_traced(traced, errors)
    else:
        tracing = traced()
    if file:
        page.write(tracing, file)
    found = tracing.result
    lines = as_annotations(found.findings, "") if format_ == Format.github else as_lines(found.findings)
    lines = [*(view.number_lines(found) if verbose else ()), *lines, *view.unread_lines(found, verbose)]
    if found.cited:
        lines += citing_view.lines(found.cited, verbose)
    if lines and not json:
        output.write("\n".join(lines))
    output.print_result(found, view.as_blocks, json=json)
    if not found.passed:
        raise typer.Exit(CheckError.exit_code)
