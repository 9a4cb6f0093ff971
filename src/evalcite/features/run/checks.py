"""Whether each stage's output is really what its inputs call for, whatever dvc.lock says."""

from functools import cached_property

from evalcite.execution.plan import PLAN
from evalcite.execution.responses import stored_header
from evalcite.features.run.dvc_yaml.rewrite import shared_outputs
from evalcite.features.run.forcing import has_new_dependencies
from evalcite.features.run.planning import Planned, planned
from evalcite.features.run.results_store import awaits_verdicts, journal_of
from evalcite.features.run.track_inputs import TrackInputs
from evalcite.project.layout import results_of
from evalcite.project.params.track import Track
from evalcite.project.suite.frozen import frozen_lines, require_manifest
from evalcite.project.suite.manifest import Manifest, current_manifest
from evalcite.runs import stored
from evalcite.runs.inputs import recipe_now
from evalcite.runs.labels import relabelled
from evalcite.vcs.tree import WorkTree


class StageChecks:
    """What the tracks share is read once. So make a new one after a stage that may have changed it."""

    def __init__(self, tree: WorkTree) -> None:
        self._tree, self.inputs = tree, TrackInputs(tree)
        self._plans: dict[str, Planned] = {}

    @cached_property
    def _manifest(self) -> Manifest:
        return require_manifest(self._tree)

    def _planned(self, name: str) -> Planned:
        if name not in self._plans:
            track = self.inputs.params.track(name)
            self._plans[name] = planned(self._tree, track, self._manifest, self.inputs.holdings)
        return self._plans[name]

    def is_frozen(self) -> bool:
        manifest = current_manifest(self._tree)
        return bool(manifest and frozen_lines(self._tree, manifest))

    def hash_files(self, section: str) -> dict[str, bytes]:
        return shared_outputs(self.inputs, section)

    def plan_file(self, track: Track) -> dict[str, bytes]:
        return {f"{results_of(track.name)}/{PLAN}": self._planned(track.name).announced.encode()}

    def is_unfinished(self, track: Track) -> bool:
        """Whether a run was stopped. DVC would pass it over if older responses fit the same plan."""
        plan = self._planned(track.name).plan
        has_journal = journal_of(self._tree, track.name, plan).exists()
        return has_journal or bool(plan.judges and awaits_verdicts(self._tree, track))

    def has_other_calls(self, track: Track) -> bool:
        """If so the stage must choose its responses, since DVC's run cache may restore replaced ones."""
        published = stored.read_unverified(self._tree, results_of(track.name))
        if not published or published[1].origin.get("calls") == self._planned(track.name).plan.calls:
            return False
        return not has_new_dependencies(self.inputs.holdings, track.name)

    def has_responses(self, track: Track) -> bool:
        responses = stored_header(self._tree, track.name)
        return bool(responses and responses.plan == self._planned(track.name).plan)

    def is_scored(self, track: Track) -> bool:
        found, manifest = stored.read(self._tree, results_of(track.name)), self._manifest
        if not (found and found.run) or relabelled(self._tree, found.run.record):
            return False
        record, system = found.run.record, self._planned(track.name).system
        if record.inputs.watched and record.inputs.upstream != system.inputs.upstream:
            return False
        expected = recipe_now(self.inputs.holdings, track, manifest, record.recipe, system.inputs)
        made = (record.recipe.as_dict(), record.code, record.labels.dataset)
        return made == (expected.as_dict(), system.code, manifest.label)
