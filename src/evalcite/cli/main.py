"""The entry point, and the one funnel that tells a user's mistake from an interrupt and a bug."""

import gc
import logging
import sys
import traceback
from collections.abc import Sequence
from contextvars import copy_context

from evalcite.cli import output, streams
from evalcite.cli.app import build
from evalcite.core.errors import EvalciteError, InputError
from evalcite.core.language import worded
from evalcite.processes.current import restart_in_utf8

BUG, INTERRUPTED, PIPE_CLOSED = 70, 130, 141


def main() -> int:
    restart_in_utf8()
    streams.prepare()
    code = execute(sys.argv[1:])
    gc.freeze()  # Python would sweep every module for garbage on exit.
    return code


def execute(arguments: Sequence[str]) -> int:
    """Run one command and return its exit code."""
    logger = logging.getLogger("evalcite")
    logger.handlers, logger.propagate = [output.LogHandler()], False
    logger.setLevel(logging.INFO)
    return copy_context().run(_exit_code, arguments)  # --lang ends with it.


def _exit_code(arguments: Sequence[str]) -> int:
    try:
        build(arguments)(list(arguments), prog_name="evalcite")
    except SystemExit as done:
        return done.code if isinstance(done.code, int) else int(bool(done.code))
    except EvalciteError as error:
        output.tell(worded(f"error: {error}", f"错误：{error}"))
        return error.exit_code
    except KeyboardInterrupt:
        return INTERRUPTED
    except output.PipeClosedError:
        return PIPE_CLOSED
    except OSError as error:  # A full temporary folder, say, or a current folder that was deleted.
        place = f"{error.filename}: " if error.filename else ""
        fault = f"{place}{error.strerror or error}"
        output.tell(worded(f"error: {fault}. Mend that and try again.", f"错误：{fault}。请解决后重试。"))
        return InputError.exit_code
    except Exception:
        plea = worded(
            "This is a bug in evalcite. Please report it with the text above.",
            "这是 evalcite 的缺陷。请附上以上内容报告。",
        )
        output.say(traceback.format_exc() + plea)
        return BUG
    return 0
