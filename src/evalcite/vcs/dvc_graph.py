"""A tree's stages, and the way back from one of them to the inputs that no stage produces."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.vcs.dvc_lock import Hashed, Locked, leaves, locked_stage, pointed_around
from evalcite.vcs.dvc_stages import DEFAULT_PARAMS, PIPELINE, Pipeline, Stage, lock_of, read_pipeline
from evalcite.vcs.tree import Tree, is_inside, is_within, overlaps

log = logging.getLogger(__name__)


@dataclass
class Lineage:
    """A stage with all those upstream of it, and what they read that none of them makes."""

    stages: list[tuple[Stage, Locked]] = field(default_factory=list)
    inputs: list[tuple[str, Hashed]] = field(default_factory=list)
    remade: list[str] = field(default_factory=list)
    """Inputs that a stage does produce, but has produced anew since they were read."""

    def params(self, own: str = DEFAULT_PARAMS) -> Iterator[tuple[str, Any]]:
        """Each locked value by its dotted key, after `FILE:` unless the file is `own`."""
        for _, locked in self.stages:
            for file, recorded in locked.params.items():
                prefix = "" if file == own else f"{file}:"
                yield from ((prefix + key, value) for key, value in leaves(recorded) if key)


class Graph:
    def __init__(self, tree: Tree, files: Sequence[str], *, strict: bool = True) -> None:
        """`files` are the dvc.yaml files. Below the root, one without a lock has no stages that count.

        Unless `strict`, one that cannot be read is only listed in `unread`.
        """
        self.tree, self._strict = tree, strict
        self.unread: list[str] = []
        self._samples = [file for file in files if file != PIPELINE and not tree.files(lock_of(file))]
        self._pipelines = {file: self._pipeline(file) for file in files if file not in self._samples}
        self.stages = [stage for pipeline in self._pipelines.values() for stage in pipeline.stages]
        self._locked: dict[str, Locked | None] = {}

    def metrics(self) -> Mapping[str, Stage | str]:
        """Each metrics file or folder, with the stage that writes it or else the file that lists it."""
        stages = [*(stage for pipeline in self._listing.values() for stage in pipeline.stages), *self.stages]
        found: dict[str, Stage | str] = {path: stage for stage in stages for path in stage.metrics}
        for file, pipeline in self._listing.items():
            for path in pipeline.metrics:
                made = list(self.producers(path))
                found |= {max(out, path, key=len): stage for stage, out in made}
                outs = [out for _, out in made]
                if not made or not all(overlaps(name, outs) for name in self.tree.files(path)):
                    found.setdefault(path, file)
        return found

    @property
    def listed_params(self) -> list[str]:
        """The params files that are listed outside any stage."""
        return [path for pipeline in self._listing.values() for path in pipeline.params if is_inside(path)]

    @cached_property
    def _listing(self) -> Mapping[str, Pipeline]:
        """The pipelines, and what exists of the metrics of those without a lock, such as DVCLive's own."""
        found = dict(self._pipelines)
        for file in self._samples:
            with suppress(InputError):
                sample = read_pipeline(self.tree, file)
                stages = [stage for stage in sample.stages if any(map(self._exists, stage.metrics))]
                if (listed := list(filter(self._exists, sample.metrics))) or stages:
                    found[file] = Pipeline(stages, listed, sample.params)
        return found

    def _exists(self, path: str) -> bool:
        return is_inside(path) and bool(self.tree.files(path) or pointed_around(self.tree, path))

    def locked(self, stage: Stage) -> Locked | None:
        if stage.address not in self._locked:
            self._locked[stage.address] = locked_stage(self.tree, stage.lock, stage.name, stage.wdir)
        return self._locked[stage.address]

    def lineage(self, last: Stage, locked: Locked) -> Lineage:
        return self._traced([(last, locked)])

    def whole(self) -> Lineage:
        """That of all the user's stages that have run."""
        own = (stage for stage in reversed(self.stages) if not stage.is_ours)
        return self._traced([(stage, locked) for stage in own if (locked := self.locked(stage))])

    def _traced(self, last: list[tuple[Stage, Locked]]) -> Lineage:
        found, seen = Lineage(last), {stage.address for stage, _ in last}
        for _, entry in found.stages:
            for path, hashed in entry.deps.items():
                makers = [
                    (stage, out, made)
                    for stage, out in self.producers(path)
                    if (made := self.locked(stage)) and not stage.frozen
                ]
                if any(made.outs.get(path, hashed).md5 != hashed.md5 for *_, made in makers):
                    found.remade.append(path)
                    makers = []
                # A folder may hold files of its own beside those that stages write into it.
                # A stage that reads nothing, such as a download, is no account of what it wrote.
                if not any(is_within(path, out) and (made.deps or made.params) for _, out, made in makers):
                    found.inputs.append((path, hashed))
                for stage, _, made in makers:
                    if stage.address not in seen:
                        seen.add(stage.address)
                        found.stages.append((stage, made))
        return found

    def producers(self, path: str) -> Iterator[tuple[Stage, str]]:
        return ((stage, out) for stage in self.stages for out in stage.outs if overlaps(path, [out]))

    def _pipeline(self, file: str) -> Pipeline:
        """A fault in the workspace is the user's to mend. One in history hides only that pipeline."""
        try:
            return read_pipeline(self.tree, file)
        except InputError as error:
            if self._strict and not self.tree.commit:
                raise
            if self._strict:
                log.warning(worded("in %s, %s", "在 %s 中，%s"), self.tree.name, error)
            self.unread.append(file)
            return Pipeline([], [])
