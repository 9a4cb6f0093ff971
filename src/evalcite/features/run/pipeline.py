"""`evalcite run`: `dvc repro`, with each stage forced if DVC wrongly thinks it up to date."""

import logging
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import ExitStack

from evalcite import files
from evalcite.core import language
from evalcite.core.errors import InputError
from evalcite.features.run.checks import Checks
from evalcite.features.run.merges import clear_conflicts
from evalcite.features.run.rollback import Rollback, rolling_back
from evalcite.features.run.stage_inputs import is_split, rewritten_pipelines
from evalcite.features.run.stage_text import SHARED
from evalcite.features.run.stages import FORCE_VARIABLE, QUIET_VARIABLE, busy_message
from evalcite.features.run.track_inputs import PIPELINES, TrackInputs, hash_file, section_of
from evalcite.features.run.words import STAGES_REWRITTEN
from evalcite.project.layout import PARAMS, PROMPTS, SUITE_FILE
from evalcite.project.params.read import read_params
from evalcite.project.params.track import Track
from evalcite.vcs import dvc_walk
from evalcite.vcs.dvc_walk import RunnableStage
from evalcite.vcs.tree import WorkTree

log = logging.getLogger(__name__)

_AS_WRITTEN = re.compile(r"evalcite stage (plan [\w-]+|inputs( --live)?)")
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
    sections = {section_of(track) for track in tracks}
    for file in map(PIPELINES.__getitem__, sections):
        if tree.read(file) is None:
            raise InputError(f"there is no {file}. `evalcite init` writes it, and overwrites nothing.")
    clear_conflicts(tree)
    files.make_folder(tree.root / PROMPTS)  # DVC needs it, and git keeps no empty folder.
    names = [track.name for track in tracks]
    with ExitStack() as stack:
        for name in names:
            stack.enter_context(files.exclusive(tree.root, f"{name}.pipeline", busy_message(name)))
        checks = Checks(tree)
        hash_files = [
            hash_file(section, name) for section in sections for name in [*checks.inputs.params.tracks, ""]
        ]
        walker = _Walker(tree, tracks, checks, stack.enter_context(rolling_back(tree, names, hash_files)))
        _update_stages(checks.inputs, sections)
        for _ in range(_MOST_WALKS):
            if not walker.walk(force):
                break
            if not _update_stages(walker.checks.inputs, sections) and all(map(walker.has_hashes, sections)):
                break
            force = False
    return names


def _update_stages(inputs: TrackInputs, sections: Collection[str]) -> bool:
    rewritten = rewritten_pipelines(inputs, sections)
    files.write_all({inputs.tree.root / file: data for file, data in rewritten.items()})
    for file in rewritten:
        log.info(STAGES_REWRITTEN(file=file))
    return bool(rewritten)


class _Walker:
    """Runs each stage that DVC walks past, and forces one of ours whose output is not sound."""

    def __init__(self, tree: WorkTree, tracks: Sequence[Track], checks: Checks, rollback: Rollback) -> None:
        self._tree, self._tracks, self.checks, self._rollback = tree, tracks, checks, rollback
        self._sections = {_address(section, SHARED): section for section in PIPELINES}
        self._steps = {
            _address(section_of(track), f"{step}@{track.name}"): (step, track)
            for track in tracks
            for step in ("plan", "run", "score")
        }

    def walk(self, force: bool) -> bool:
        """Say whether any stage was run."""
        have_run = []

        def visit(stage: RunnableStage) -> None:
            try:
                has_run = self._visit(stage, force)
            except Exception:
                self.checks = Checks(self._tree)  # It is visited again if another process was in its way.
                raise
            if has_run:
                have_run.append(stage)
                self._rollback.note_stage()

        variables = {QUIET_VARIABLE: "1", FORCE_VARIABLE: "1" if force else ""}
        variables[language.VARIABLE] = language.current()
        targets = [address for address, (step, _) in self._steps.items() if step == "score"]
        dvc_walk.walk(self._tree.root, targets, visit, variables)
        return bool(have_run)

    def has_hashes(self, section: str) -> bool:
        """They lag behind a run that used other files than the one before it."""
        return not is_split(self._tree, section) or self._holds(self.checks.hash_files(section))

    def _visit(self, stage: RunnableStage, force: bool) -> bool:
        if stage.address == "freeze":
            return self._ensure(stage, Checks.is_frozen)
        if (section := self._sections.get(stage.address)) and is_split(self._tree, section):
            return self._write(stage, lambda checks: checks.hash_files(section))
        if stage.address not in self._steps:
            return self._run(stage, force=False, is_checked=False)
        step, track = self._steps[stage.address]
        if step == "plan":
            return self._write(stage, lambda checks: checks.plan_file(track))
        if step == "run":
            force = force or self.checks.is_unfinished(track)
            has_run = self._ensure(stage, lambda checks: checks.has_responses(track), force)
        else:
            has_run = self._ensure(stage, lambda checks: checks.is_scored(track), force)
        if has_run:
            self._rollback.keep(track.name)
        return has_run

    def _write(self, stage: RunnableStage, outputs: Callable[[Checks], Mapping[str, bytes]]) -> bool:
        """To check a cheap stage is to work out its output, so no process is started for it."""
        expected = outputs(self.checks)
        if _AS_WRITTEN.fullmatch(str(stage.command)):
            return stage.produce({self._tree.root / path: data for path, data in expected.items()})
        return self._ensure(stage, lambda checks: self._holds(outputs(checks)))

    def _ensure(self, stage: RunnableStage, is_sound: Callable[[Checks], bool], force: bool = False) -> bool:
        has_run = self._run(stage, force=force)
        return has_run if force or is_sound(self.checks) else self._run(stage, force=True)

    def _run(self, stage: RunnableStage, *, force: bool, is_checked: bool = True) -> bool:
        if has_run := stage.reproduce(force=force, is_checked=is_checked):
            self.checks = Checks(self._tree)
        return has_run

    def _holds(self, contents: Mapping[str, bytes]) -> bool:
        return all(self._tree.read(path) == data for path, data in contents.items())


def _address(section: str, stage: str) -> str:
    return f"{PIPELINES[section]}:{stage}".removeprefix("dvc.yaml:")
