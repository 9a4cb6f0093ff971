"""Show a run's progress as a live bar on a terminal."""

import os
import sys
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from evalcite.execution.progress import Progress, ProgressLog, shown_by

if TYPE_CHECKING:
    from rich.live import Live


def showing_progress() -> AbstractContextManager[None]:
    """Anywhere else, the runner's own quiet lines are left to do it."""
    is_terminal = sys.stderr.isatty() and os.environ.get("TERM") != "dumb" and not os.environ.get("CI")
    return shown_by(_Bar) if is_terminal else nullcontext()


class _Bar(ProgressLog):
    _live: "Live | None" = None

    def update(self, progress: Progress) -> None:
        from rich.console import Console
        from rich.live import Live
        from rich.progress_bar import ProgressBar
        from rich.table import Table
        from rich.text import Text

        if not self._live:
            console = Console(file=sys.stderr)
            self._live = Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False)
            self._live.start()
            console.show_cursor()  # A kill would leave it hidden.
        line = Table.grid(padding=(0, 1))
        line.add_row(
            Text(progress.track), ProgressBar(progress.total, progress.done, 16), Text(str(progress))
        )
        self._live.update(line, refresh=True)

    def end(self, progress: Progress) -> None:
        if self._live:
            self._live.stop()
        super().end(progress)
