"""What a citation would rest on if it were made today."""

import logging
from dataclasses import replace
from functools import cache

from evalcite.core.change import Change
from evalcite.core.errors import InputError
from evalcite.core.figure import Figure
from evalcite.core.language import COMMA
from evalcite.core.run import Run
from evalcite.features.audit.evidence.project import AuditedProject
from evalcite.features.audit.evidence.sources import Measured, MeasuredChange
from evalcite.features.refresh.identity import Identities
from evalcite.features.refresh.words import LeftError
from evalcite.features.status.view import cautions
from evalcite.runs.plain import unstaged
from evalcite.runs.sides import command_for, resolve
from evalcite.runs.state import Result
from evalcite.vcs.tree import WORKSPACE

log = logging.getLogger(__name__)


class Today:
    def __init__(self) -> None:
        self._side = cache(lambda project: resolve(project.workspace, WORKSPACE))
        self._result = cache(self._look_up)
        self.identities = Identities()
        self._figures: dict[tuple[object, ...], Measured] = {}

    def of(self, source: Measured | MeasuredChange, project: AuditedProject) -> Measured | MeasuredChange:
        """The source itself if it is current. A difference keeps its base, unless that is another track's."""
        if isinstance(source, Measured):
            _keep_correction(source.figure, (today := self._figure(source, project)).figure)
            return today
        head, is_rival = self._figure(source.head, project), source.base.track != source.head.track
        base = self._figure(source.base, project) if is_rival else source.base
        if head is source.head and base is source.base:
            return source
        if (change := replace(source, base=base, head=head)).obstacles or not change.paired:
            raise LeftError("incomparable", fields=COMMA().join(change.obstacles or ["dataset"]))
        _keep_correction(source.paired, change.paired)
        return change

    def _figure(self, old: Measured, project: AuditedProject) -> Measured:
        run, subject = self._run(old, project), old.subject
        if old.is_of(run):
            return old
        if subject.shared:
            raise LeftError("shared-cases")
        if (key := (project, run.id, subject)) not in self._figures:
            try:
                self._figures[key] = replace(Measured.of(run, subject), better=old.better)
            except InputError as error:
                what = " ".join(filter(None, [subject.stratum, subject.case, subject.metric]))
                raise LeftError("gone", what=f"`{what}`") from error
        return self._figures[key]

    def _run(self, old: Measured, project: AuditedProject) -> Run:
        record = old.run.record
        if unstaged.is_of_a_file(record):
            return project.current_run(record) or old.run
        if not (result := self._result(project, old.track, bool(record.pipeline))):
            raise LeftError("gone", what=f"`{old.track}`")
        if result.state == "stale":
            raise LeftError("stale", track=old.track, command=command_for(result))
        if not result.run:
            raise LeftError("no-run", track=old.track)
        return result.run

    def _look_up(self, project: AuditedProject, track: str, is_plain: bool) -> Result | None:
        side = self._side(project)
        result: Result | None = (side.plain if is_plain else side.results).get(track)
        for caution in cautions([replace(result, skipped=())] if result and result.is_current else []):
            log.warning("%s", caution.text)
        return result


def _keep_correction(old: Figure | Change | None, new: Figure | Change) -> None:
    if old and old.judged and old.judged.corrected and not (new.judged and new.judged.corrected):
        raise LeftError("uncorrected")
