"""Get a run on a given ruler at the least cost: one that exists, else stored responses, else new calls."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import cached_property

from evalcite.core.correction import labelled_rows
from evalcite.core.errors import InputError
from evalcite.core.inputs import Inputs
from evalcite.core.language import Phrase, worded
from evalcite.core.recipe import Recipe
from evalcite.core.run import Run
from evalcite.execution import mixing
from evalcite.execution.evaluate import Trial, evaluate
from evalcite.execution.fetching import fetch_responses
from evalcite.execution.judging import Judging
from evalcite.execution.labelling.attach import with_own_labels
from evalcite.execution.responses import MissingAttemptError, Responses, responses_behind
from evalcite.execution.score import score
from evalcite.execution.scratch.checkout import frozen_at
from evalcite.execution.store import DiskStore, VerdictStore
from evalcite.execution.system import Calls, SystemAt
from evalcite.features.diff.remedy import UnalignedError
from evalcite.project.suite.frozen import Suite
from evalcite.runs.inputs import recipe_now, recipe_of
from evalcite.runs.labels import relabelled
from evalcite.vcs.tree import Tree

log = logging.getLogger(__name__)

_ALIGNING = Phrase(
    "{track}: running the code of {code} with the setup of {setup} (model {model}) on {cases} cases.",
    "{track}：正在用 {code} 的代码和 {setup} 的设置（模型 {model}）运行 {cases} 条用例。",
)
_REUSED = Phrase(
    "{track}: reused stored responses for the code of {code} with the setup of {setup}.",
    "{track}：{code} 的代码在 {setup} 的设置下已有回复，直接沿用。",
)


@dataclass(frozen=True)
class WantedRun(Calls):
    recorded: Run | None
    """The run that the system's tree holds. It may be the one wanted, or its responses may serve."""

    def recipe(self, used: Inputs | None = None) -> Recipe:
        return recipe_of(self.track, self.manifest, inputs=self.system.hashed(self.track, used).inputs)

    def own_responses(self) -> Responses | None:
        """Those of the recorded run, if they answer these calls."""
        is_same = self.recorded and self.recorded.record.origin.get("calls") == self.key
        return self.recorded_responses() if is_same else None

    def recorded_responses(self) -> Responses | None:
        """Damaged ones are as good as none."""
        if self.recorded:
            with suppress(InputError):
                return responses_behind(self.system.tree, self.recorded)
        return None


class RunSupply:
    """Runs on the suite of one tree, the ruler. Where `like` is given, its model must have served the run."""

    def __init__(self, ruler: SystemAt, recorded: Sequence[Run], call_live: bool, rescore: bool) -> None:
        """With `rescore` no recorded score is taken, since a scorer has moved."""
        self._ruler, self._runs, self._call_live = ruler, list(recorded), call_live
        self._distrusted = [id(run) for run in recorded] if rescore else []
        self._judging = Judging(VerdictStore(ruler.tree.root))
        self.scratch = ExitStack()
        """It holds the frozen suites. Whoever asks for scores closes it."""

    def existing(self, wanted: WantedRun, like: Run | None = None) -> Run | None:
        """A run, recorded or made since, that is the one wanted."""
        # Behind a URL, equal hashes do not show that the same code answered. Only a side's own run will do.
        runs = [wanted.recorded] if wanted.track.target_kind.is_remote else [wanted.recorded, *self._runs]
        return next(
            (run for run in runs if run and self._fits(run, wanted) and _served_alike(run, like)), None
        )

    def own(self, wanted: WantedRun) -> Run | None:
        """The recorded run, rescored if need be. The system is not called."""
        if wanted.recorded and self._fits(wanted.recorded, wanted):
            return wanted.recorded
        with suppress(MissingAttemptError):
            if responses := wanted.own_responses():
                return self._score(responses, wanted, self._suite)
        return None

    def check(self, wanted: WantedRun, like: Run | None = None) -> None:
        """Raise if the run needs calls that may not be made, before any other is paid for."""
        if not self.existing(wanted, like) and not any(self._store(wanted, like).find(wanted)):
            self._allow_calls(wanted)

    def get(self, wanted: WantedRun, like: Run | None = None) -> Run:
        self._runs.append(run := self.existing(wanted, like) or self._evaluate(wanted, like))
        return run

    def relabelled(self, run: Run, wanted: WantedRun) -> Run:
        """A recorded run with the ruler's labels, if more of those hold for it than of its own."""
        tree = self._ruler.tree
        if run is wanted.recorded and relabelled(tree, run.record) and (responses := wanted.own_responses()):
            return max(run, with_own_labels(tree, run, responses, self._suite), key=labelled_rows)
        return run

    def distrust(self) -> None:
        """Take no run that exists so far, since their judges were not one and the same."""
        self._distrusted += map(id, self._runs)

    def rescored(self, runs: Sequence[WantedRun], rules: Tree) -> list[Run]:
        """The responses at hand, on this suite's cases but by another tree's scoring."""
        ours, theirs = self._suite, self.scratch.enter_context(frozen_at(rules))
        scoring = {name: getattr(theirs.manifest, name) for name in ("scoring", "metrics", "track_metrics")}
        examiner = theirs.examiner._replace(chunks=ours.examiner.chunks)
        manifest = replace(ours.manifest, **scoring)
        suite = replace(
            ours, examiner=examiner, scorers=theirs.scorers, judged=theirs.judged, manifest=manifest
        )
        found = [list(self._store(wanted).find(wanted)) for wanted in runs]
        if not all(found):
            raise InputError(worded("the responses are not at hand.", "回复不在手边。"))
        return [self._score(stored[-1], wanted, suite) for wanted, stored in zip(runs, found, strict=True)]

    def _score(self, responses: Responses, wanted: WantedRun, suite: Suite) -> Run:
        run = score(self._judging(responses, wanted.track, suite), wanted.track, suite)
        return with_own_labels(self._ruler.tree, run, responses, suite)

    @cached_property
    def _suite(self) -> Suite:
        return self.scratch.enter_context(frozen_at(self._ruler.tree))

    def _store(self, wanted: WantedRun, like: Run | None = None) -> DiskStore:
        own = wanted.own_responses() if wanted.recorded and _served_alike(wanted.recorded, like) else None
        return DiskStore(self._ruler.tree.root, "_align", "aligned/{key}.jsonl", own)

    def _fits(self, run: Run, wanted: WantedRun) -> bool:
        record, track = run.record, wanted.track
        system = wanted.system.hashed(track, wanted.system.with_own_hashes(record.inputs))
        recipe = recipe_now(self._ruler.holdings, track, wanted.manifest, record.recipe, system.inputs)
        complete = recipe.scoring.keys() <= record.recipe.scoring.keys() and id(run) not in self._distrusted
        is_known = record.inputs.watched or run is wanted.recorded or not wanted.system.seen.files
        return complete and is_known and record.code == system.code and not recipe.differences(record.recipe)

    def _evaluate(self, wanted: WantedRun, like: Run | None) -> Run:
        system, track = wanted.system, wanted.track
        names = {"track": track.name, "code": system.tree.name, "setup": (system.setup or system.tree).name}

        def accept(stored: Trial) -> bool:
            # Responses newer than the head's that were served by another model would be so again.
            if like and not _served_alike(stored.run, like) and stored.responses.time < like.record.time:
                return False
            log.info(_REUSED(**names))
            return True

        def before_calls() -> None:
            self._allow_calls(wanted)
            if wanted.recorded:
                fetch_responses(system.tree, wanted.recorded.record.labels.track)
            log.info(_ALIGNING(model=track.model, cases=len(self._suite.cases), **names))

        trial = evaluate(
            *(system, track, self._suite, self._store(wanted, like)),
            accept=accept,
            before_calls=before_calls,
            judging=self._judging,
            related=self._related(wanted, like),
        )
        return with_own_labels(self._ruler.tree, *trial, self._suite)

    def _related(self, wanted: WantedRun, like: Run | None) -> Iterator[Responses]:
        """The runs that may answer some of the cases: the side's own, and those that aligning has made."""
        models = set(like.record.recipe.served_model) if like else set()
        for each in self._store(wanted).latest_first(filter(None, [wanted.recorded_responses()])):
            if not models or mixing.served(each.attempts.values()) - {""} <= models:
                yield each

    def _allow_calls(self, wanted: WantedRun) -> None:
        if wanted.track.target_kind.is_remote:
            raise UnalignedError("remote", wanted.track.target)
        if self._ruler.tree.commit and not wanted.system.tree.commit:
            raise UnalignedError("uncommitted")
        if wanted.track.live and not self._call_live:
            raise UnalignedError("live")


def _served_alike(run: Run, like: Run | None) -> bool:
    return not like or "served_model" not in run.record.recipe.differences(like.record.recipe)
