"""`evalcite audit`."""

from pathlib import Path
from typing import Annotated

import typer

from evalcite.cli import next_steps, output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import FindingsFormat, Format, Json, Lang, workspace
from evalcite.core.errors import CheckError
from evalcite.vcs.git import Git


@in_chinese(
    """对照所引用的运行，核查文档中的数字。

    目录中 Markdown 以外的文档，含有引用才会核查，否则列为未读取。有错误时退出码为 1；加上 --strict 后，
    有警告时也是如此。
    """
)
def command(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH]...",
            help=Help(
                "Documents, or folders of them. By default, the repository's.",
                "文档，或文档所在的目录。默认为整个仓库的文档。",
            ),
        ),
    ] = None,
    at: Annotated[
        str | None,
        typer.Option(
            metavar="REV",
            help=Help("Audit the documents as they stood at this revision.", "核查文档在该版本时的内容。"),
        ),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help=Help("Fail on warnings too.", "有警告也算失败。"))
    ] = False,
    fix: Annotated[
        bool,
        typer.Option(
            "--fix",
            help=Help(
                "Regenerate edited footnotes. Your numbers and words stay.",
                "重新生成被改动过的脚注。你写的数字和文字保持不变。",
            ),
        ),
    ] = False,
    replay: Annotated[
        bool,
        typer.Option(
            "--replay",
            help=Help(
                "Also run each cited run again. This runs the repository's code.",
                "同时重放每次被引用的运行。这会执行仓库中的代码。",
            ),
        ),
    ] = False,
    current: Annotated[
        bool,
        typer.Option(
            "--current",
            help=Help(
                "Fail where a cited run is no longer its track's current one.",
                "被引用的运行已不是所在轨道的当前运行时，算作失败。",
            ),
        ),
    ] = False,
    trace: Annotated[
        bool,
        typer.Option(
            "--trace",
            help=Help(
                "Also trace the numbers that have no citation, as `trace` does.",
                "同时像 `trace` 一样追溯没有引用的数字。",
            ),
        ),
    ] = False,
    format_: FindingsFormat = Format.text,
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
        paths or None,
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
    step = (
        []
        if format_ == Format.github or at
        else next_steps.after_audit(found, [*map(str, paths or ())], current)
    )
    output.print_result(found, view.as_blocks, json=json, then=step)
    if not found.passed:
        raise typer.Exit(CheckError.exit_code)


def _folder() -> str:
    git = Git.find(Path.cwd())
    return git.prefix if git else ""
