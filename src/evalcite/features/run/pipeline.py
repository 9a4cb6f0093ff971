"""`evalcite run`: `dvc repro`, with each stage forced if DVC wrongly thinks it up to date."""

import logging
from collections.abc import Callable, Sequence
from contextlib import ExitStack

from evalcite import files
from evalcite.core import language
from evalcite.core.errors import InputError
from evalcite.execution.plan import PLAN
from evalcite.execution.responses import stored_header
from evalcite.features.run.merges import clear_conflicts
from evalcite.features.run.planning import Planned
from evalcite.features.run.rollback import Rollback, rolling_back
from evalcite.features.run.stage_inputs import pipeline_file, rewritten_pipelines
from evalcite.features.run.stages import (
    FORCE_VARIABLE,
    QUIET_VARIABLE,
    awaits_verdicts,
    busy_message,
    current_plan,
    journal_of,
)
from evalcite.features.run.words import STAGES_REWRITTEN
from evalcite.project.layout import PARAMS, PROMPTS, SUITE_FILE, results_of
from evalcite.project.params.read import read_params
from evalcite.project.params.track import Track
from evalcite.project.suite.frozen import frozen_lines, require_manifest
from evalcite.project.suite.manifest import current_manifest
from evalcite.runs import stored
from evalcite.runs.inputs import recipe_now
from evalcite.runs.labels import relabelled
from evalcite.vcs import dvc_repo
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.tree import WorkTree

log = logging.getLogger(__name__)

_MOST_WALKS = 3
"""A run may show that the system reads another stage's output. That is then made, and the track checked."""


def chosen_tracks(tree: WorkTree, names: Sequence[str]) -> list[Track]:
    """The named tracks, or else all that are not live."""
    if tree.read(SUITE_FILE) is None:
        raise InputError(
            f"there is no {SUITE_FILE} here or above. Run `evalcite init`, or go to your project."
        )
    params = read_params(tree)
    tracks = list({track.name: track for name in names for track in params.named(name)}.values())
    if not (tracks := tracks or [track for track in params.tracks.values() if not track.live]):
        advice = f"Name a live one: {', '.join(params.tracks)}." if params.tracks else "Add one."
        raise InputError(f"there is no track under `tracks`. {advice}", PARAMS)
    return tracks


def reproduce(tree: WorkTree, names: Sequence[str] = (), *, force: bool = False) -> list[str]:
    """Bring tracks up to date, and return their names. `force` calls the system even if nothing changed."""
    tracks = chosen_tracks(tree, names)
    for file in {pipeline_file(track) for track in tracks}:
        if tree.read(file) is None:
            raise InputError(f"there is no {file}. `evalcite init` writes it, and overwrites nothing.")
    clear_conflicts(tree)
    files.make_folder(tree.root / PROMPTS)  # DVC needs it, and git keeps no empty folder.
    names = [track.name for track in tracks]
    with ExitStack() as stack:
        for name in names:
            stack.enter_context(files.exclusive(tree.root, f"{name}.pipeline", busy_message(name)))
        rollback = stack.enter_context(rolling_back(tree, names))
        _update_stages(tree)
        for _ in range(_MOST_WALKS):
            _walk(tree, tracks, force, rollback)
            if not _update_stages(tree):
                break
            force = False
    return names


def _update_stages(tree: WorkTree) -> bool:
    rewritten = rewritten_pipelines(tree)
    files.write_all({tree.root / file: data for file, data in rewritten.items()})
    for file in rewritten:
        log.info(STAGES_REWRITTEN(file=file))
    return bool(rewritten)


def _walk(tree: WorkTree, tracks: Sequence[Track], force: bool, rollback: Rollback) -> None:
    """Run each stage that DVC walks past, and force one of ours whose output is not sound."""
    steps = {
        _address(step, track): (step, _OutputChecks(tree, track))
        for track in tracks
        for step in ("plan", "run", "score")
    }

    def visit(stage: dvc_repo.RunnableStage) -> None:
        step, checks = steps.get(stage.address.replace("\\", "/"), ("", None))
        if stage.address == "freeze":
            has_run = _ensure(stage, lambda: _is_frozen(tree))
        elif not checks:
            has_run = stage.reproduce()
        elif step == "plan":
            checks.require_code()
            has_run = _ensure(stage, checks.is_planned)
        elif step == "run":
            has_run = _ensure(stage, checks.has_responses, force or checks.is_unfinished())
        else:
            has_run = _ensure(stage, checks.is_scored, force)
        if has_run:
            rollback.note_stage()
        if has_run and checks and step != "plan":
            rollback.keep(checks.track.name)

    variables = {QUIET_VARIABLE: "1", FORCE_VARIABLE: "1" if force else ""}
    variables[language.VARIABLE] = language.current()
    dvc_repo.walk(tree.root, [_address("score", track) for track in tracks], visit, variables)


def _ensure(stage: dvc_repo.RunnableStage, is_sound: Callable[[], bool], force: bool = False) -> bool:
    has_run = stage.reproduce(force=force, is_checked=True)
    return has_run if force or is_sound() else stage.reproduce(force=True)


def _address(step: str, track: Track) -> str:
    return f"{pipeline_file(track)}:{step}@{track.name}".removeprefix("dvc.yaml:")


def _is_frozen(tree: WorkTree) -> bool:
    manifest = current_manifest(tree)
    return bool(manifest and frozen_lines(tree, manifest))


class _OutputChecks:
    """Whether each stage's output is really what its inputs call for."""

    def __init__(self, tree: WorkTree, track: Track) -> None:
        self._tree, self.track = tree, track

    @property
    def _planned(self) -> Planned:
        """Worked out anew each time, since a run may show more of what the system uses."""
        return current_plan(self._tree, self.track.name)

    def require_code(self) -> None:
        """DVC would stop at the missing path, without saying which setting names it."""
        if not all((self._tree.root / path).exists() for path in self.track.code):
            current_plan(self._tree, self.track.name)

    def is_unfinished(self) -> bool:
        """Whether a run was stopped. DVC would pass it over if older responses fit the same plan."""
        plan = self._planned.plan
        has_journal = journal_of(self._tree, self.track.name, plan).exists()
        return has_journal or bool(plan.judges and awaits_verdicts(self._tree, self.track))

    def is_planned(self) -> bool:
        return self._tree.read(f"{results_of(self.track.name)}/{PLAN}") == self._planned.announced.encode()

    def has_responses(self) -> bool:
        responses = stored_header(self._tree, self.track.name)
        return bool(responses and responses.plan == self._planned.plan)

    def is_scored(self) -> bool:
        found, manifest = stored.read(self._tree, results_of(self.track.name)), require_manifest(self._tree)
        if not (found and found.run) or relabelled(self._tree, found.run.record):
            return False
        record, system = found.run.record, self._planned.system
        expected = recipe_now(Holdings(self._tree), self.track, manifest, record.recipe, system.inputs)
        made = (record.recipe.as_dict(), record.code, record.labels.dataset)
        return made == (expected.as_dict(), system.code, manifest.label)
