"""The writer of a document, by the ending of the file's name."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import PurePath

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.output.blocks import Document

_MODULES = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html.writer",
    ".htm": "html.writer",
    ".tex": "latex.writer",
    ".docx": "word.writer",
    ".xlsx": "workbook",
    ".csv": "csv",
}
"""Each has a function `write`, and is loaded when it is needed."""
ENDINGS = tuple(_MODULES)
AUDITED = (".md", ".markdown", ".tex", ".docx", ".xlsx", ".csv")
"""The audit follows the footnotes of these, so the runs that they cite must be kept."""


def check_name(file: PurePath, *, fragment: bool = False, endings: Sequence[str] = ENDINGS) -> None:
    """Raises InputError unless the file can be written. Call it before any slow work."""
    if file.suffix.lower() not in endings:
        *others, last = (ending for ending in endings if ending not in (".markdown", ".htm"))
        advice = worded(
            f"End the name in {', '.join(others)} or {last}.", f"请以 {', '.join(others)} 或 {last} 结尾。"
        )
        raise InputError(
            worded(f"the ending chooses the format. {advice}", f"格式由扩展名决定。{advice}"), str(file)
        )
    if fragment and file.suffix.lower() != ".tex":
        raise InputError(
            worded(
                "only LaTeX has fragments. End the name in .tex, or drop --fragment.",
                "只有 LaTeX 才能生成片段。请以 .tex 结尾，或去掉 --fragment。",
            ),
            str(file),
        )


def render(document: Document, file: PurePath, *, fragment: bool = False) -> str | bytes:
    """The content of the file, for `files.write`. A fragment is LaTeX to `\\input`."""
    check_name(file, fragment=fragment)
    if fragment:
        from evalcite.output.latex import writer

        return writer.fragment(document, file.name)
    content: str | bytes = import_module(f"evalcite.output.{_MODULES[file.suffix.lower()]}").write(document)
    return content
