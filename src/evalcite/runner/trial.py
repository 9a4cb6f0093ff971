"""Run a track without publishing anything."""

from typing import NamedTuple

from evalcite.core.run import Run
from evalcite.params.track import Track
from evalcite.runner.collect import Job, collect
from evalcite.runner.plan import make_plan
from evalcite.runner.responses import Responses
from evalcite.runner.score import score
from evalcite.store.tree import WorkTree
from evalcite.suite.frozen import Suite


class Trial(NamedTuple):
    run: Run
    responses: Responses


def trial(code: WorkTree, track: Track, suite: Suite, earlier: Responses | None = None) -> Trial:
    """Run the code in one tree on any suite, such as one from `suite.freeze.freeze_aside`.

    `earlier` responses are used instead of new calls if they answer the same ones.
    """
    plan = make_plan(code, track, suite.manifest)
    usable = earlier if earlier and earlier.plan.calls == plan.calls else None
    responses = (
        usable if usable and usable.plan == plan else collect(Job(track, suite, plan, code.root), usable)
    )
    return Trial(score(responses, track, suite), responses)
