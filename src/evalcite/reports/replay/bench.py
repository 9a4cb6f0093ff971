"""A run's inputs in scratch checkouts, where no cache, journal or file of the user's can stand in."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from evalcite.reports.replay.inputs import Inputs
from evalcite.runner.trial import Trial, trial
from evalcite.store.git import Git
from evalcite.store.layout import SUITE
from evalcite.store.scratch.checkout import scratch_checkout
from evalcite.store.scratch.system import system_at
from evalcite.store.tree import WorkTree
from evalcite.suite.freeze import frozen_aside


@contextmanager
def bench(git: Git, inputs: Inputs) -> Iterator[Callable[[], Trial]]:
    """Yield a function that makes every call of the run anew, each time that it is called."""
    with scratch_checkout(git, inputs.suite_commit, SUITE) as root, frozen_aside(WorkTree(root)) as suite:

        def run_again() -> Trial:
            with system_at(git, inputs.commit, inputs.track.code, root) as code:
                return trial(code, inputs.track, suite)

        yield run_again
