"""`dvc repro`, with each of evalcite's stages forced if DVC wrongly thinks it up to date."""

import logging
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from evalcite import files
from evalcite.core import language
from evalcite.features.run.checks import StageChecks
from evalcite.features.run.dvc_yaml.rewrite import is_split
from evalcite.features.run.dvc_yaml.text import SHARED
from evalcite.features.run.freeze import freeze_suite, summary
from evalcite.features.run.rollback import Rollback
from evalcite.features.run.stages import FORCE_VARIABLE, QUIET_VARIABLE, score_stage
from evalcite.features.run.track_inputs import PIPELINES, section_of
from evalcite.project.params.track import Track
from evalcite.scoring.custom import SCORERS
from evalcite.vcs import dvc_walk
from evalcite.vcs.dvc_walk import RunnableStage
from evalcite.vcs.tree import WorkTree

log = logging.getLogger(__name__)

_AS_WRITTEN = re.compile(r"evalcite (freeze|stage (inputs( --live)?|(plan|score) [\w-]+))")

_Work = Callable[[], object]


class Walker:
    """A stage that runs no code of the user's is run in this process to save starting one."""

    def __init__(
        self, tree: WorkTree, tracks: Sequence[Track], checks: StageChecks, rollback: Rollback
    ) -> None:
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
                self.checks = StageChecks(
                    self._tree
                )  # It is visited again if another process was in its way.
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
            return self._ensure(stage, StageChecks.is_frozen, instead=self._unless_scorers(self._freeze))
        if (section := self._sections.get(stage.address)) and is_split(self._tree, section):
            return self._write(stage, lambda checks: checks.hash_files(section))
        if stage.address not in self._steps:
            return self._after(stage.reproduce())
        step, track = self._steps[stage.address]
        if step == "plan":
            return self._write(stage, lambda checks: checks.plan_file(track))
        if step == "run":
            force = force or self.checks.is_unfinished(track) or self.checks.has_other_calls(track)
            has_run = self._ensure(stage, lambda checks: checks.has_responses(track), force)
        else:
            score = self._unless_scorers(partial(score_stage, self._tree, track.name))
            has_run = self._ensure(stage, lambda checks: checks.is_scored(track), force, score)
        if has_run:
            self._rollback.keep(track.name)
        return has_run

    def _write(self, stage: RunnableStage, outputs: Callable[[StageChecks], Mapping[str, bytes]]) -> bool:
        """To check a cheap stage is to work out its output, on which no other check depends."""
        expected = outputs(self.checks)
        if not _AS_WRITTEN.fullmatch(str(stage.command)):
            return self._ensure(stage, lambda checks: self._holds(outputs(checks)))
        write = partial(files.write_all, {self._tree.root / path: data for path, data in expected.items()})
        return stage.reproduce(force=not self._holds(expected), is_checked=True, instead=write)

    def _ensure(
        self,
        stage: RunnableStage,
        is_sound: Callable[[StageChecks], bool],
        force: bool = False,
        instead: _Work | None = None,
    ) -> bool:
        instead = instead if _AS_WRITTEN.fullmatch(str(stage.command)) else None
        has_run = self._after(stage.reproduce(force=force, is_checked=True, instead=instead))
        if force or is_sound(self.checks):
            return has_run
        return self._after(stage.reproduce(force=True, instead=instead))

    def _after(self, has_run: bool) -> bool:
        if has_run:
            self.checks = StageChecks(self._tree)
        return has_run

    def _unless_scorers(self, work: _Work) -> _Work | None:
        """What the user's scorers import or keep must not pass from one stage to the next."""
        return None if self._tree.files(SCORERS) else work

    def _freeze(self) -> None:
        log.info("%s", summary(freeze_suite(self._tree)))

    def _holds(self, contents: Mapping[str, bytes]) -> bool:
        return all(self._tree.read(path) == data for path, data in contents.items())


def _address(section: str, stage: str) -> str:
    return f"{PIPELINES[section]}:{stage}".removeprefix("dvc.yaml:")
