"""A run's inputs in scratch checkouts, where no cache, journal or file of the user's can stand in."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from evalcite.reports.replay.inputs import Inputs
from evalcite.runner.trial import Trial, trial
from evalcite.store.checkout import replace_folder, restored_checkout
from evalcite.store.git import Git
from evalcite.store.import_path import importing_from
from evalcite.store.layout import SUITE
from evalcite.store.redirect import redirected_imports
from evalcite.store.tree import WorkTree
from evalcite.suite.freeze import freeze_aside


@contextmanager
def bench(git: Git, inputs: Inputs) -> Iterator[Callable[[], Trial]]:
    """Yield a function that makes every call of the run anew, each time that it is called."""
    code = inputs.track.code
    with (
        restored_checkout(git, inputs.suite_commit, SUITE) as source,
        TemporaryDirectory(prefix="evalcite-") as frozen,
    ):
        suite = freeze_aside(WorkTree(source), Path(frozen))

        def run_again() -> Trial:
            with restored_checkout(git, inputs.commit, code) as root:
                replace_folder(root / SUITE, source / SUITE)
                with importing_from(root, git, code), redirected_imports(root, git):
                    return trial(WorkTree(root), inputs.track, suite)

        yield run_again
