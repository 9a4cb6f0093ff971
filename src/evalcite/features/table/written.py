"""Write a table to a file, and keep the runs that it cites."""

from dataclasses import replace
from pathlib import Path

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.features.cite.keep import keep
from evalcite.features.table import model_index
from evalcite.features.table.result import Table
from evalcite.files.splice import splice
from evalcite.files.text import decode
from evalcite.output import formats, markdown
from evalcite.output.blocks import Document
from evalcite.vcs.tree import WorkTree


def check(file: Path | None, format_: str | None, task: str | None, fragment: bool) -> None:
    """Raises InputError unless these go together. Call it before any slow work."""
    if format_ not in (None, model_index.KEY):
        raise InputError(
            worded(
                f"there is no format `{format_}`. Give `{model_index.KEY}`, or let the ending choose.",
                f"没有格式 `{format_}`。请给出 `{model_index.KEY}`，或由扩展名决定。",
            )
        )
    if task and not format_:
        raise InputError(
            worded(
                f"--task is a field of a model card. Add --format {model_index.KEY}, or drop it.",
                f"--task 是模型卡的字段。请加上 --format {model_index.KEY}，或去掉它。",
            )
        )
    if format_ and file and file.suffix.lower() not in (".md", ".markdown"):
        raise InputError(
            worded(
                "a model card is Markdown. End the name in .md, or drop -o to print the YAML.",
                "模型卡是 Markdown。文件名请以 .md 结尾，或去掉 -o 以输出 YAML。",
            ),
            str(file),
        )
    if file:
        formats.check_name(file, fragment=fragment)
    elif fragment:
        raise InputError(
            worded(
                "a fragment is a file. Add -o FILE.tex, or drop --fragment.",
                "片段必须写入文件。请加上 -o FILE.tex，或去掉 --fragment。",
            )
        )


def write(
    table: Table, workspace: WorkTree, file: Path, format_: str | None, task: str | None, fragment: bool
) -> Table:
    from evalcite.features.table.document import document  # It loads the audit.

    made = document(table, workspace)
    if format_:
        files.write(file, _card(model_index.as_yaml(table, task or model_index.DEFAULT_TASK), made, file))
    else:
        files.write(file, formats.render(made, file, fragment=fragment))
    runs = [figure.entry.run for figure in table.wholes]
    return replace(table, file=str(file), kept=keep(workspace, runs))


def _card(index: str, made: Document, file: Path) -> bytes:
    """A card that exists changes only in its front matter. A new one has the table as its text."""
    name = files.shown(file)
    data = files.read_bytes(file) if file.exists() else markdown.write(made).encode()
    text = decode(data, name)
    return splice(data, text, [model_index.into_card(index, text, name)], name)
