"""Help and usage errors in Chinese. Typer has no catalogue for its own words, so they are replaced here."""

import inspect
import re
from collections.abc import Sequence

from typer import _click
from typer._click.exceptions import NoArgsIsHelpError, UsageError
from typer._click.formatting import HelpFormatter
from typer.core import TyperArgument, TyperGroup, TyperOption
from typer.utils import get_params_from_function

from evalcite.cli import output
from evalcite.cli.help import Help
from evalcite.output.terminal import wrap

_WIDEST_TERM = 30
_HEADINGS = {"Arguments": "参数", "Options": "选项", "Commands": "命令"}
_IN_HELP = {
    r"^Show this message and exit\.$": "显示此帮助并退出。",
    r"(?<=  \[)default: ": "默认：",
    r"required\]$": "必填]",
}
_IN_ERRORS = {
    r"^Missing command\.": "缺少命令。",
    r"^Missing argument (.+?')\. ?": r"缺少参数 \1。",
    r"^Missing option (.+?')\. ?": r"缺少选项 \1。",
    r"^No such command (.+?['\"])\. ?": r"没有命令 \1。",
    r"Did you mean (.+)\?$": r"是不是想用 \1？",
    r"^No such option: ": "没有这个选项：",
    r" \(Possible options: (.+)\)$": r"（是不是想用 \1？）",
    r"^Got unexpected extra argument\(s\) \((.*)\)$": r"有多余的参数：\1",
    r"^Option (.+) requires an argument\.$": r"选项 \1 需要一个值。",
    r"^Option (.+) requires (\d+) arguments\.$": r"选项 \1 需要 \2 个值。",
    r"^Option (.+) does not take a value\.$": r"选项 \1 不接受值。",
    r"^Invalid value for (.+?): ": r"\1 的值无效：",
    r" is not a valid int.*\.$": " 不是整数。",
    r" is not a valid float.*\.$": " 不是数字。",
    r" is not in the range (.+)\.$": r" 不满足 \1。",
    r" is not one of (.+)\.$": r" 不是 \1 之一。",
    r"Path (.+) is not readable\.$": r"无法读取 \1。",
    r"Choose from:": "可选：",
}


def translate(command: _click.Command) -> None:
    """Give a command, and those under it, the Chinese that their `Help` holds."""
    command.context_class = _Context
    if command.callback:
        function = inspect.unwrap(command.callback)
        if isinstance(function.__doc__, Help):
            command.help = function.__doc__.zh
        declared = get_params_from_function(function)
        for param in command.params:
            text = getattr(declared[param.name or ""].default, "help", None)
            if isinstance(param, TyperArgument | TyperOption) and isinstance(text, Help):
                param.help = text.zh
    command.short_help = (command.help or "").partition("。")[0] + "。"
    for each in command.commands.values() if isinstance(command, TyperGroup) else ():
        translate(each)


def show(error: UsageError) -> None:
    if isinstance(error, NoArgsIsHelpError):
        error.show()
        return
    if error.ctx:
        output.say(f"{error.ctx.get_usage()}\n运行 '{error.ctx.command_path} -h' 查看帮助。\n")
    output.tell(f"错误：{_replaced(error.format_message(), _IN_ERRORS)}")


def _replaced(text: str, table: dict[str, str]) -> str:
    for english, chinese in table.items():
        text = re.sub(english, chinese, text)
    return text


class _Formatter(HelpFormatter):
    """Typer breaks lines only at spaces, and takes every character for one column."""

    def write_usage(self, prog: str, args: str = "", prefix: str | None = None) -> None:
        self.write(f"用法：{prog} {args}\n")

    def write_heading(self, heading: str) -> None:
        self.write(f"{_HEADINGS.get(heading, heading)}：\n")

    def write_text(self, text: str) -> None:
        indent = " " * self.current_indent
        for number, paragraph in enumerate(text.split("\n\n")):
            width = self.width - len(indent)
            lines = (
                [paragraph] if paragraph.startswith("示例：") else wrap(paragraph.replace("\n", ""), width)
            )
            self.write("\n" * bool(number) + "".join(f"{indent}{line}\n" for line in lines))

    def write_dl(
        self, rows: Sequence[tuple[str, str]], col_max: int = _WIDEST_TERM, col_spacing: int = 2
    ) -> None:
        column = self.current_indent + min(max(len(term) for term, _ in rows), col_max) + col_spacing
        for term, text in rows:
            start = " " * self.current_indent + term
            if len(start) + col_spacing > column:
                self.write(f"{start}\n")
                start = ""
            for line in wrap(_replaced(text, _IN_HELP), self.width - column):
                self.write(f"{start:{column}}{line}".rstrip() + "\n")
                start = ""


class _Context(_click.Context):
    formatter_class = _Formatter
