"""Run a track on a suite, and make only the calls that a store cannot answer. Nothing is published."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from typing import NamedTuple

from evalcite.core.errors import InputError
from evalcite.core.run import Run
from evalcite.execution.judging import Judging
from evalcite.execution.plan import make_plan
from evalcite.execution.responses import MissingAttemptError, Responses
from evalcite.execution.score import score
from evalcite.execution.store import CallStore
from evalcite.execution.system import Calls, SystemAt
from evalcite.project.params.track import Track
from evalcite.project.suite.frozen import Suite
from evalcite.vcs.tree import WorkTree

NO_STORE = CallStore()


class Trial(NamedTuple):
    run: Run
    responses: Responses


def evaluate(
    system: SystemAt,
    track: Track,
    suite: Suite,
    store: CallStore = NO_STORE,
    *,
    accept: Callable[[Trial], bool] = lambda _: True,
    before_calls: Callable[[], None] = lambda: None,
    judging: Judging | None = None,
    related: Iterable[Responses] = (),
) -> Trial:
    """Score the system's responses to any suite, such as one from `frozen_aside`.

    Stored responses are taken if they are complete and the caller will `accept` their run. Those that lack
    attempts are completed. Failing those, the first `related` run of the same system, on whatever cases,
    answers what it can. `before_calls` may raise to forbid that the system be started. Without `judging` no
    judge is called.
    """

    def scored(responses: Responses) -> Trial:
        responses = judging(responses, track, suite) if judging else responses
        return Trial(score(responses, track, suite), responses)

    calls, incomplete = Calls(system, track, suite.manifest), None
    for responses in store.find(calls):
        try:
            if accept(trial := scored(responses)):
                return trial
        except MissingAttemptError:
            incomplete = responses
    before_calls()
    with _calling(calls, suite, store, incomplete, related=related) as responses:
        if not (judging and suite.judged_of(track.name, track.kind)):
            return scored(responses)
    return scored(responses)  # A judge's own code must not be imported from the system's checkout.


def respond(system: SystemAt, track: Track, suite: Suite, store: CallStore, judging: Judging) -> Responses:
    """`evaluate` without the scoring, which DVC runs as a stage of its own."""
    calls = Calls(system, track, suite.manifest)
    with _calling(calls, suite, store, next(store.find(calls), None), judging) as responses:
        return responses


@contextmanager
def _calling(
    calls: Calls,
    suite: Suite,
    store: CallStore,
    earlier: Responses | None,
    judging: Judging | None = None,
    related: Iterable[Responses] = (),
) -> Iterator[Responses]:
    """Make the calls that `earlier` lacks. The store gets the responses once the block has succeeded."""
    from evalcite.execution import past
    from evalcite.execution.caller import Job
    from evalcite.execution.collect import collect
    from evalcite.execution.reuse import start_from

    system, track = calls.system, calls.track
    workspace = nullcontext(WorkTree(system.tree.root))
    with past.checked_out(system, track, suite) if system.tree.commit else workspace as tree:
        here = SystemAt(tree, system.seen)
        if earlier and earlier.plan.calls != Calls(here, track, suite.manifest).key_given(earlier.inputs):
            earlier = None
        other = None if earlier else start_from(related, here, track, suite)
        earlier = earlier or other
        hashed = here.hashed(track, earlier.inputs if earlier else None)
        journal = store.journal(make_plan(hashed, track, suite.manifest))
        is_orphaned = judging.is_orphaned if judging else lambda: False
        responses = collect(Job(track, suite, tree, hashed, journal, is_orphaned), earlier)
        responses = replace(responses, verdicts=other.verdicts) if other else responses
        yield (responses := judging(responses, track, suite) if judging else responses)
        try:
            if system.tree.commit:
                past.require_own_inputs(system, track, tree, responses.inputs)
        except InputError:
            if journal:
                journal.remove()
            raise
    store.keep(calls, responses)
    if journal:
        journal.remove()
