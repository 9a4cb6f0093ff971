"""`evalcite trace`."""

from pathlib import Path
from typing import Annotated

import typer

from evalcite.cli import next_steps, output
from evalcite.cli.help import Help, in_chinese
from evalcite.cli.options import FindingsFormat, Format, Json, Lang, workspace
from evalcite.core.errors import CheckError, InputError
from evalcite.core.language import worded


@in_chinese(
    """对照结果文件，核查任意文档中的数字。

    无需配置，也不执行仓库中的任何代码。有错误时退出码为 1。
    """
)
def command(
    paths: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PATH]...",
            help=Help(
                "Documents, or folders of them. By default, the repository's.",
                "文档，或文档所在的目录。默认：整个仓库的文档。",
            ),
        ),
    ] = None,
    at: Annotated[
        str | None,
        typer.Option(
            metavar="REV",
            help=Help("Trace the repository as it stood at this revision.", "追溯仓库在该版本时的内容。"),
        ),
    ] = None,
    source: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATH",
            help=Help(
                "Look only in this result file or folder. May be repeated.",
                "只在这个结果文件或目录中查找。可多次指定。",
            ),
        ),
    ] = None,
    verbose: Annotated[
        bool,
        typer.Option(
            "--all",
            help=Help(
                "List every number, with its source and the evidence for it.", "列出每个数字及其来源和依据。"
            ),
        ),
    ] = False,
    cite: Annotated[
        bool,
        typer.Option(
            "--cite",
            help=Help(
                "Give each current number of a text document a citation. Your words stay.",
                "为文本文档中每个仍然成立的数字加上引用。你写的文字保持不变。",
            ),
        ),
    ] = False,
    file: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE.html",
            help=Help(
                "Also write the documents as one page, with each number's source a click away.",
                "同时把文档写成一个网页，点击数字即可查看来源。",
            ),
        ),
    ] = None,
    format_: FindingsFormat = Format.text,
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
        raise InputError(
            worded(
                "--cite changes the working tree, so it cannot be combined with --at.",
                "--cite 会修改工作区，因此不能与 --at 同用。",
            )
        )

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
    options = [*(("--source", path) for path in source or ()), *([("--at", at)] if at else [])]
    scope = [str(word) for words in (paths or (), *options) for word in words]
    step = [] if format_ == Format.github or file else next_steps.after_trace(tracing, scope)
    output.print_result(found, view.as_blocks, json=json, then=step)
    if not found.passed:
        raise typer.Exit(CheckError.exit_code)
