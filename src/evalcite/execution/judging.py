"""Have a run's replies judged. A judge is called as any track is, and only on what it has not seen.

A judge's verdicts are `Responses` whose cases are its questions, each under the hash of its text.
"""

from collections.abc import Callable, Collection, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from evalcite.core.clock import now
from evalcite.core.errors import EvalciteError, InputError
from evalcite.core.inputs import Inputs
from evalcite.core.language import storing_errors
from evalcite.execution.judge_warnings import warn_of_other_backend, warn_of_verdicts
from evalcite.execution.pending import Pending
from evalcite.execution.plan import Plan
from evalcite.execution.questions import Questions, key_of, verdict_on
from evalcite.execution.responses import Attempt, Key, Responses
from evalcite.execution.store import VerdictStore
from evalcite.execution.system import SystemAt
from evalcite.project.layout import PARAMS
from evalcite.project.params.track import Track
from evalcite.project.suite.frozen import Suite
from evalcite.project.suite.judged import JudgedMetric
from evalcite.runs.inputs import hashes_now
from evalcite.scoring.case import Case
from evalcite.scoring.rubric import Question
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.tree import Tree

_LATEST = "served"
"""In the environment of a judge's verdicts: the models that answered its latest calls."""


class Outlook(NamedTuple):
    """What a judge would be asked."""

    calls: int
    reused: int
    known: Responses
    """All that it has said."""


@dataclass(frozen=True)
class Judging:
    """Only a command that may call a judge makes one."""

    store: VerdictStore = field(default_factory=VerdictStore)
    published: Mapping[str, Responses] = field(default_factory=dict)
    """The verdicts of the track's last run. They stand, whatever the store has."""
    asks_unread_again: bool = False
    needs_judge: bool = False
    """Whether a judge that cannot be used is an error. Otherwise it leaves its rows unjudged."""
    is_orphaned: Callable[[], bool] = lambda: False

    def __call__(self, responses: Responses, track: Track, suite: Suite) -> Responses:
        questions, verdicts = Questions(responses, track, suite), {}
        for name, metric in suite.judged_of(track.name, track.kind).items():
            asked, judge = questions.of(metric), _Judge(self, metric, track, suite)
            verdicts[name] = judge.verdicts(list(filter(None, asked.values())), responses.verdicts.values())
            warn_of_verdicts(track, name, metric, asked, verdicts[name])
        return replace(responses, verdicts=verdicts)

    def outlook(self, pending: Pending, track: Track, suite: Suite) -> dict[str, Outlook]:
        """For each judged metric, if every reply still to come is new to its judge. None is called."""
        answered, found = Responses(Plan("", ""), now(), {}, pending.attempts), {}
        questions = Questions(answered, track, suite, {(key.case, key.repeat) for _, key in pending.waiting})
        for name, metric in suite.judged_of(track.name, track.kind).items():
            wanted = {key_of(each): each for each in questions.of(metric).values() if each}
            known = _Judge(self, metric, track, suite).known(wanted)
            reused = len(wanted.keys() & known.attempts.keys())
            unanswered = sum(metric.rubric.applies(case) for case, _ in pending.waiting)
            found[name] = Outlook(len(wanted) - reused + unanswered, reused, known)
        return found


def is_outdated(verdicts: Responses, tree: Tree, track: Track) -> bool:
    """Whether a file has changed that the judge's own code was seen to use."""
    used = verdicts.inputs.files
    return bool(used) and hashes_now(Holdings(tree), used, track) != used


class _Judge:
    def __init__(self, judging: Judging, metric: JudgedMetric, track: Track, suite: Suite) -> None:
        self._judging, self._metric, self._track, self._suite = judging, metric, track, suite
        self._tree, self._plan = suite.scorers.tree, Plan("", metric.key)
        self._journal = judging.store.journal(self._plan, track.name)
        self._known = Responses(self._plan, now(), {}, {})
        self._failed: dict[Key, Attempt] = {}
        self._served_now: set[str] = set()
        self._is_journal_taken = False

    def verdicts(self, questions: Collection[Question], offered: Collection[Responses]) -> Responses:
        """One for each question. `offered` may be any judge's."""
        store, wanted = self._judging.store, {key_of(question): question for question in questions}
        stored = self._recall(wanted, offered)
        for _ in range(2):  # The first calls may show that another model serves now.
            if missing := [each for key, each in wanted.items() if not self._attempt(key)]:
                self._ask(missing)
            if self._known.attempts and self._known != stored:
                store.keep(stored := self._known)
            if self._journal and self._is_journal_taken:
                self._journal.remove()
        attempts = {key: attempt for key in wanted if (attempt := self._attempt(key))}
        return replace(self._known, attempts=attempts, unanswered=len(self._failed))

    def known(self, wanted: Mapping[Key, Question]) -> Responses:
        """The verdicts that need no call, with those of a run that was stopped."""
        self._recall(wanted, ())
        if self._journal and (unfinished := self._journal.read()):
            self._take([self._known, unfinished])
        return self._known

    def _recall(self, wanted: Mapping[Key, Question], offered: Collection[Responses]) -> Responses | None:
        """Take all the verdicts that stand, and return the store's."""
        stored = self._judging.store.find(self._plan)
        self._take([*offered, *filter(None, [stored]), *self._judging.published.values()])
        if self._judging.asks_unread_again:
            self._forget_unread(wanted)
        return stored

    def _attempt(self, key: Key) -> Attempt | None:
        return self._known.attempts.get(key) or self._failed.get(key)

    def _take(self, sets: Collection[Responses]) -> None:
        """Merge those that are this judge's. Where two have a verdict on one question, the later counts."""
        own = [each for each in sets if each.plan == self._plan]
        if not (own := [each for each in own if not is_outdated(each, self._tree, self._track)]):
            return
        latest = max(reversed(own), key=lambda each: (bool(each.environment), each.time))
        served = latest.environment.get(_LATEST)
        attempts = {
            key: attempt
            for each in own
            for key, attempt in each.attempts.items()
            if (reply := attempt.response) and (not served or not reply.model or reply.model in served)
        }
        inputs = Inputs(
            files=dict(sorted(item for each in own for item in each.inputs.files.items())),
            unwatched=tuple(sorted({reason for each in own for reason in each.inputs.unwatched})),
        )
        self._known = Responses(self._plan, latest.time, latest.environment, attempts, inputs)

    def _forget_unread(self, wanted: Mapping[Key, Question]) -> None:
        known = self._known
        unread = {key for key, each in wanted.items() if verdict_on(each, self._metric, known).score is None}
        attempts = {key: attempt for key, attempt in known.attempts.items() if key not in unread}
        self._known = replace(known, attempts=attempts)

    def _ask(self, questions: Collection[Question]) -> None:
        try:
            with nullcontext() if self._judging.needs_judge else storing_errors():
                attempts, used = self._call(questions)
            self._is_journal_taken = True
        except EvalciteError as error:
            if self._judging.needs_judge:
                raise
            # Code that was stopped has not shown all that it uses, so its verdicts wait in the journal.
            self._is_journal_taken = not self._metric.track.target_kind.is_local
            saved = self._journal.read() if self._journal and self._is_journal_taken else None
            stopped = Attempt(None, error="unavailable", message=str(error))
            attempts = dict.fromkeys(map(key_of, questions), stopped) | dict(saved.attempts if saved else {})
            used = Inputs()
        self._failed |= {key: attempts[key] for key in map(key_of, questions) if attempts[key].error}
        warn_of_other_backend(self._metric, self._known.attempts.values(), attempts.values())
        served = [each.response.model for each in attempts.values() if each.response and each.response.model]
        # If the model changed during the first calls, the last to answer is asked the earlier ones again.
        self._served_now.update(served if self._served_now else served[-1:])
        environment = {_LATEST: sorted(self._served_now)} if self._served_now else {}
        self._take([self._known, Responses(self._plan, now(), environment, attempts, used)])

    def _call(self, questions: Collection[Question]) -> tuple[Mapping[Key, Attempt], Inputs]:
        from evalcite.execution.caller import Job
        from evalcite.execution.collect import collect

        judge, tree = self._metric.track, self._tree
        suite = replace(
            self._suite, cases=[Case(question.key, question.text) for question in questions], has_turns=False
        )
        if self._journal:
            self._journal.forget_errors()
        system = SystemAt(tree).hashed(judge)
        try:
            made = collect(Job(judge, suite, tree, system, self._journal, self._judging.is_orphaned))
        except InputError as error:  # A target takes its settings for a track's.
            raise (judge.error(error.message) if error.place == PARAMS else error) from None
        if not judge.target_kind.is_local:
            return made.attempts, Inputs()
        used = hashes_now(Holdings(tree), made.inputs.files, self._track)
        return made.attempts, Inputs(files=used, unwatched=made.inputs.unwatched)
