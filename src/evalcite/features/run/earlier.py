"""Find the stored responses that a track's next run can start from.

They are wherever DVC keeps responses.jsonl: in the workspace, in its cache for any branch or experiment, or
on its remote. Only one run's are taken, so that none returns which a forced run has replaced.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.core.identity import digest
from evalcite.core.inputs import Inputs
from evalcite.core.run import Record
from evalcite.execution.basis import Basis
from evalcite.execution.fetching import fetch_responses, recorded_in
from evalcite.execution.plan import make_plan
from evalcite.execution.responses import Responses, header_in, responses_path
from evalcite.execution.reuse import carried_over, replaces, with_questions
from evalcite.files.backup import backups_of
from evalcite.project.layout import results_of
from evalcite.project.params.track import Track
from evalcite.project.suite.frozen import Suite
from evalcite.runs import stored
from evalcite.runs.inputs import System, system_of
from evalcite.vcs import dvc_meta
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.tree import WorkTree


@dataclass(frozen=True)
class StoredResponses:
    path: Path
    header: Responses

    @cached_property
    def responses(self) -> Responses | None:
        """Damaged responses are as good as none."""
        with suppress(InputError):
            return Responses.decode(files.read_bytes(self.path), self.path.name)
        return None


class EarlierRuns:
    def __init__(self, tree: WorkTree, track: Track, suite: Suite, seen: Inputs) -> None:
        """`seen` is what the track's last run used."""
        self._tree, self._track, self._suite, self._seen = tree, track, suite, seen
        self._name = responses_path(track.name)
        self._systems: dict[str, System] = {}
        self.at_hand = self._find()
        """The published run's come first, and then the latest."""

    @cached_property
    def _holdings(self) -> Holdings:
        return Holdings(self._tree)

    @cached_property
    def record(self) -> Record | None:
        found = stored.read_unverified(self._tree, results_of(self._track.name))
        return found[1] if found else None

    def fetch(self) -> None:
        """Ask DVC's remote for the published run's responses, if they are not here and may save a call."""
        record, track = self.record, self._track
        if not record or any(self._is_published(each.header) for each in self.at_hand):
            return
        is_judged = self._suite.judged_of(track.name, track.kind)
        may_serve = is_judged or record.code == self._system(record.inputs).code
        if may_serve and fetch_responses(self._tree, track.name):
            self.at_hand = self._find()

    def of_same_calls(self) -> Iterator[StoredResponses]:
        """The runs that were given just what the next would be. Its gold and its judges may differ."""
        return (each for each in self._with_same_calls() if not self._is_replaced(each))

    def replaced(self) -> StoredResponses | None:
        """A run of the same calls that DVC's run cache would restore, although it must not return."""
        found = next(self._with_same_calls(), None)
        return found if found and self._is_replaced(found) else None

    def of_same_basis(self) -> Responses | None:
        """What still answers of a run with other cases, repeats, retries or timeout, under today's plan."""
        for each in self._on_same_basis():
            if responses := self._with_questions(each):
                system = self._system(each.header.inputs)
                return carried_over(responses, system, self._holdings, self._track, self._suite)
        return None

    def _with_same_calls(self) -> Iterator[StoredResponses]:
        for each in self.at_hand:
            plan = make_plan(self._system(each.header.inputs), self._track, self._suite.manifest)
            if plan.calls == each.header.plan.calls:
                yield each

    def _on_same_basis(self) -> Iterator[StoredResponses]:
        for each in self.at_hand:
            basis = Basis.of(self._system(each.header.inputs), self._track, self._suite)
            if (then := each.header.basis or self._old_basis(each.header)) and then.shared == basis.shared:
                yield each

    def _is_replaced(self, found: StoredResponses) -> bool:
        """Whether the run that leads has since got another reply to any of its calls."""
        if self._is_published(found.header) or (leading := next(self._on_same_basis(), found)) is found:
            return False
        return bool(found.responses and leading.responses and replaces(leading.responses, found.responses))

    def _old_basis(self, header: Responses) -> Basis | None:
        is_known = self._is_published(header) and not header.inputs.watched
        return Basis.of_unwatched(self.record) if self.record and is_known else None

    def _with_questions(self, found: StoredResponses) -> Responses | None:
        if not (responses := found.responses) or responses.basis:
            return responses
        published = stored.read(self._tree, results_of(self._track.name))
        run = published and published.run
        return with_questions(responses, run, self._track, self._suite) if run else None

    def _is_published(self, header: Responses) -> bool:
        return bool(self.record and self.record.origin.get("calls") == header.plan.calls)

    def _system(self, used: Inputs) -> System:
        """Today's system, with today's hashes of what a run used. Most runs used the same."""
        if (key := digest(used.as_dict())) not in self._systems:
            self._systems[key] = system_of(self._holdings, self._track, used)
        return self._systems[key]

    def _find(self) -> list[StoredResponses]:
        root, name = self._tree.root, self._name
        recorded = recorded_in(self._tree, self._track.name)
        locked = dvc_meta.cached_file(root, recorded.md5) if recorded else None
        paths = [root / name, locked, *backups_of(root, name), *dvc_meta.past_versions(root, name)]
        found = [
            StoredResponses(path, header)
            for path in dict.fromkeys(paths)
            if path and (header := header_in(path))
        ]
        if self._seen.watched:  # An older run that recorded no inputs would fit, whatever has become of them.
            found = [each for each in found if each.header.inputs.watched]
        latest_first = sorted(found, key=lambda each: each.header.time, reverse=True)
        published = [each for each in found if self._is_published(each.header)]
        return [*published, *(each for each in latest_first if not self._is_published(each.header))]
