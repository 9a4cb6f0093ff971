"""What an audit needs to know of one project, at the audited revision. None of its code is run."""

import json
import logging
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

from evalcite.core.errors import InputError, Problems
from evalcite.core.inputs import Inputs
from evalcite.core.language import worded
from evalcite.core.recipe import Recipe
from evalcite.core.run import Record, Run
from evalcite.documents.settings import AuditSettings, settings_in
from evalcite.features.claims import ledger
from evalcite.features.gate.direction import declared
from evalcite.project.layout import RESULTS, results_of
from evalcite.project.params.gates import Direction, Gate, read_gates
from evalcite.project.params.read import read_params
from evalcite.project.params.track import Track
from evalcite.project.suite.manifest import Manifest
from evalcite.runs import stored
from evalcite.runs.history import RunIndex
from evalcite.runs.inputs import hashes_now, recipe_now, recipe_of, suite_at
from evalcite.runs.plain import unstaged
from evalcite.runs.plain.find import plain_results
from evalcite.runs.plain.roles import Roles
from evalcite.runs.state import Result
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.tree import CommitTree, Tree, WorkTree

log = logging.getLogger(__name__)


class AuditedProject:
    def __init__(self, root: Path, commit: str | None, codes: Collection[str]) -> None:
        self.workspace = WorkTree(root)
        self.runs = RunIndex(self.workspace, at=commit)
        self._commit, self._codes = commit, codes
        self._current: dict[str, Run | None] = {}
        self._file_now = cache(lambda path, metrics: unstaged.run_now(self.tree, path, metrics))

    @cached_property
    def tree(self) -> Tree:
        return CommitTree(self.workspace.require_git(), self._commit) if self._commit else self.workspace

    @cached_property
    def ledger(self) -> ledger.Ledger:
        return ledger.read(self.tree)

    @cached_property
    def settings(self) -> AuditSettings | None:
        return settings_in(self.tree, self._codes)

    @property
    def severities(self) -> Mapping[str, str]:
        """By code, those that it sets in place of a rule's own."""
        return self.settings.severity if self.settings else {}

    def changes_since(self, record: Record) -> list[str] | None:
        """The fields of a run's recipe that the project has since changed. None if its track is gone."""
        track = record.labels.track
        if unstaged.is_of_a_file(record):
            return [] if self.tree.files(track) else None
        if not record.pipeline:
            return record.recipe.differences(self._recipes[track]) if track in self._recipes else None
        if not (now := self._plain.get(track)):
            return None
        return record.recipe.differences(now.record.recipe) if now.record else []

    def current_run(self, record: Record) -> Run | None:
        """The run that the record's track has now. None if it is gone, or does not verify."""
        track = record.labels.track
        if unstaged.is_of_a_file(record):
            return self._file_now(track, tuple(record.metrics))
        if record.pipeline:
            return self._plain[track].run if track in self._plain else None
        if track not in self._current:
            found = stored.read(self.tree, results_of(track))
            self._current[track] = found.run if found else None
        return self._current[track]

    def direction(self, record: Record, metric: str) -> Direction | None:
        """Which way a reported metric should move, as `gate` would have it. None for any other metric."""
        if not (scale := record.metrics[metric]).is_reported:
            return None
        own = (record.labels.track, metric)
        return declared([gate for gate in self._gates if (gate.track, gate.metric) == own], scale)

    @cached_property
    def _gates(self) -> list[Gate]:
        """Those that are well formed. `gate` reports the others."""
        return read_gates(self.tree, Problems())

    @cached_property
    def _plain(self) -> Mapping[str, Result]:
        return plain_results(self.tree, Roles(self.workspace), as_recorded=True)

    @cached_property
    def _recipes(self) -> dict[str, Recipe]:
        """The recipe with which each track would be run now. An imported track has its latest."""
        imported = {name: record.recipe for name, record in self._records.items() if record.is_imported}
        if not (self._tracks and (manifest := suite_at(self.tree))):
            return {name: record.recipe for name, record in self._records.items()}
        return imported | {name: self._recipe(track, manifest) for name, track in self._tracks.items()}

    def _recipe(self, track: Track, manifest: Manifest) -> Recipe:
        last = self._records.get(track.name)
        if not last or not (last.recipe.prompt_files or last.recipe.scorer_files):
            return recipe_of(track, manifest)
        held = Holdings(self.tree)
        inputs = Inputs(files=hashes_now(held, last.recipe.prompt_files, track))
        return recipe_now(held, track, manifest, replace(last.recipe, served_model=()), inputs)

    @cached_property
    def track_aliases(self) -> dict[str, tuple[str, ...]]:
        own = {name: track.aliases for name, track in self._tracks.items()}
        added = self.settings.tracks if self.settings else {}
        return {name: own.get(name, ()) + added.get(name, ()) for name in (*own, *self._records, *added)}

    @cached_property
    def metric_aliases(self) -> dict[str, tuple[str, ...]]:
        reported = {metric: () for recipe in self._recipes.values() for metric in recipe.scoring}
        return {**reported, **(self.settings.metrics if self.settings else {})}

    @cached_property
    def model_aliases(self) -> dict[str, tuple[str, ...]]:
        own = {record.tag_fields["m"]: () for record in self._records.values()}
        return {**own, **(self.settings.models if self.settings else {})}

    @cached_property
    def _tracks(self) -> Mapping[str, Track]:
        try:
            return read_params(self.tree).tracks
        except InputError as error:
            if not self._commit:
                raise
            log.warning(
                worded("%s\nThe tracks' aliases there are not used.", "%s\n其中轨道的别名不会被使用。"), error
            )
            return {}

    @cached_property
    def _records(self) -> dict[str, Record]:
        """The published records, unverified: they give only names and recipes, never a number."""
        paths = [path for path in self.tree.files(RESULTS) if stored.is_current_record(path)]
        self.tree.prefetch(paths)
        found = {}
        for path in paths:
            with suppress(ValueError, TypeError, LookupError, AttributeError):
                found[path.split("/")[1]] = stored.parse_record(json.loads(self.tree.read(path) or b""))
        return found
