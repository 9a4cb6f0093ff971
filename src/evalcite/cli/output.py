"""Results go to standard output. Progress, warnings, errors and the next step go to standard error."""

import logging
import os
import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

from evalcite.cli import streams
from evalcite.core.errors import InputError
from evalcite.core.escape import printable, shell
from evalcite.core.language import Phrase, worded
from evalcite.files import jsonio
from evalcite.output.blocks import Block
from evalcite.output.json import to_json
from evalcite.output.terminal import Terminal, wrap_message

Result = TypeVar("Result")

_NEXT = Phrase("Next: {command}", "下一步：{command}")


class PipeClosedError(Exception):
    """Whoever was reading the output has stopped."""


class LogHandler(logging.Handler):
    """A command that reads a file twice warns of it once."""

    def __init__(self) -> None:
        super().__init__()
        self._warned: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if record.levelno < logging.WARNING:
            tell(message)
        elif message not in self._warned:
            self._warned.add(message)
            tell(worded(f"warning: {message}", f"警告：{message}"))


def print_json(result: object) -> None:
    write(jsonio.pretty(to_json(result)).rstrip())


def print_blocks(blocks: Sequence[Block]) -> None:
    if text := terminal().render(blocks):
        write(text)


def print_result(
    result: Result, view: Callable[[Result], Sequence[Block]], *, json: bool, then: Sequence[str] = ()
) -> None:
    """`then` is the next step, which only a person is told."""
    if json:
        print_json(result)
    else:
        print_blocks(view(result))
        name_next(then)


def name_next(step: Sequence[str]) -> None:
    """It is no part of the result, so it is not among what gets piped or saved."""
    if step:
        say(_NEXT(command=shell(step if step[0] == "git" else ["evalcite", *step])))


def progress_if(may_call: bool) -> AbstractContextManager[None]:
    """A progress bar for a command that may call a system. Any other does not pay for loading it."""
    if not may_call:
        return nullcontext()
    from evalcite.cli.progress import showing_progress

    return showing_progress()


def terminal() -> Terminal:
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return Terminal(max(shutil.get_terminal_size().columns, 40), colour)


def write(text: str) -> None:
    try:
        sys.stdout.write(f"{text}\n")
        sys.stdout.flush()
    except OSError as error:
        streams.silence(sys.stdout)
        if isinstance(error, BrokenPipeError):
            raise PipeClosedError from None
        raise InputError(
            worded(
                f"cannot write the output: {error.strerror}. Mend that and try again.",
                f"无法写出结果：{error.strerror}。请解决后重试。",
            )
        ) from error


def tell(message: str) -> None:
    """A message is wrapped for a person at a terminal, and stays on its line in a log."""
    say(wrap_message(printable(message), terminal().width) if sys.stderr.isatty() else message)


def say(message: str) -> None:
    """The work goes on, and the exit code stands, even if nobody is listening."""
    try:
        sys.stderr.write(f"{printable(message)}\n")
        sys.stderr.flush()
    except OSError:
        streams.silence(sys.stderr)
