"""`evalcite audit`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from evalcite.cli import output
from evalcite.cli.options import Json, Lang, workspace
from evalcite.core.errors import CheckError
from evalcite.vcs.git import Git


class Format(StrEnum):
    text = "text"
    github = "github"


def command(
    paths: Annotated[list[str], typer.Argument(metavar="PATH", help="Documents, or folders of them.")],
    at: Annotated[
        str | None, typer.Option(metavar="REV", help="Audit the documents as they stood at this revision.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    fix: Annotated[
        bool, typer.Option("--fix", help="Regenerate edited footnotes. Your numbers and words stay.")
    ] = False,
    replay: Annotated[
        bool, typer.Option("--replay", help="Also run each cited run again. This runs the repository's code.")
    ] = False,
    current: Annotated[
        bool, typer.Option("--current", help="Fail where a cited run is no longer its track's current one.")
    ] = False,
    trace: Annotated[
        bool, typer.Option("--trace", help="Also trace the numbers that have no citation, as `trace` does.")
    ] = False,
    format_: Annotated[Format, typer.Option("--format", help="`github` prints annotations.")] = Format.text,
    json: Json = False,
    lang: Lang = None,
) -> None:
    """Check the numbers in documents against the runs that they cite.

    In a folder, a document that is not Markdown is audited if it holds a citation, and is otherwise listed
    as unread. The exit code is 1 on an error, and with --strict on a warning.

    Example: evalcite audit README.md docs --strict
    """
    from evalcite.documents.findings import as_annotations, as_lines
    from evalcite.features.audit import view
    from evalcite.features.audit.audit import audit

    found = audit(
        workspace(),
        paths,
        at=at,
        strict=strict,
        fix=fix,
        replay=replay,
        current=current,
        with_trace=trace,
        lang=lang,
    )
    if found.findings and not json:
        lines = (
            as_annotations(found.findings, _folder())
            if format_ == Format.github
            else as_lines(found.findings)
        )
        output.write("\n".join(lines))
    output.print_result(found, view.as_blocks, json=json)
    if not found.passed:
        raise typer.Exit(CheckError.exit_code)


def _folder() -> str:
    git = Git.find(Path.cwd())
    return git.prefix if git else ""
