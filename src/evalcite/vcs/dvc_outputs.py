"""What DVC tracks in a repository: each output's hash and its stages. Paths are from the top."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from evalcite.core.errors import InputError
from evalcite.vcs import dvc_content
from evalcite.vcs.dvc_drift import Drift, drift
from evalcite.vcs.dvc_graph import Graph, Lineage
from evalcite.vcs.dvc_lock import Output, outputs_in
from evalcite.vcs.dvc_stages import DEFAULT_PARAMS, PIPELINE, Stage, lock_of
from evalcite.vcs.tree import Tree, is_inside, overlaps

NOT_MADE = "not made"  # English: it stands in for a hash.


class Outputs:
    def __init__(self, tree: Tree, names: Sequence[str], project: Path) -> None:
        """`names` are all the files that git has. Hashes of large files are remembered in `project`."""
        self._tree, self._project = tree, project
        self._pipelines = [name for name in names if name == PIPELINE or name.endswith(f"/{PIPELINE}")]
        self._pointers = {name.removesuffix(".dvc"): name for name in names if name.endswith(".dvc")}
        self._hashes: dict[str, str] = {}
        self._drifts: dict[str, Drift] = {}

    @cached_property
    def graph(self) -> Graph:
        self._tree.prefetch([*self._pipelines, *map(lock_of, self._pipelines)])
        return Graph(self._tree, self._pipelines, strict=False)

    def overlapping(self, name: str) -> list[Output]:
        """The outputs at, under or around a path. Those of evalcite's own stages are left out."""
        pointers = [pointer for stem, pointer in self._pointers.items() if overlaps(stem, [name])]
        self._tree.prefetch(pointers)
        pointed = (Output(*out, file) for file in pointers for out in outputs_in(self._tree, file).items())
        return [output for output in [*self._made, *pointed] if overlaps(output.name, [name])]

    def hash_of(self, output: Output) -> str:
        """The MD5 of the output in the workspace or, if it is not there, the one that DVC recorded."""
        if output.name not in self._hashes:
            here = dvc_content.present_hash(self._tree, output.name, output.recorded, self._project)
            self._hashes[output.name] = here or (output.recorded.md5 if output.recorded else NOT_MADE)
        return self._hashes[output.name]

    def makers(self, names: Iterable[str]) -> list[Stage]:
        """The user's stages that write at, under or around these paths. A frozen one makes nothing."""
        paths = list(names) if self._stages else []
        running = (stage for stage in self._stages if not stage.frozen)
        return [stage for stage in running if any(overlaps(path, stage.outs) for path in paths)]

    def drift_of(self, stage: Stage) -> Drift:
        """What has changed since a stage, or any before it, last ran."""
        if stage.address not in self._drifts:
            lineage = self._lineage(stage)
            self._drifts[stage.address] = (
                drift(self._tree, lineage, self._project) if lineage else Drift((stage.lock,))
            )
        return self._drifts[stage.address]

    def own_drift(self, stage: Stage, but: str) -> Drift:
        """What has changed of a stage's own params and dependencies, `but` for one of those."""
        with suppress(InputError):
            if locked := self.graph.locked(stage):
                inputs = [(path, hashed) for path, hashed in locked.deps.items() if path != but]
                return drift(self._tree, Lineage([(stage, locked)], inputs), self._project)
        return Drift((stage.lock,))

    def params(self, names: Iterable[str], prefix: str) -> Mapping[str, Any]:
        """`prefix` is the project's folder, whose own params.yaml needs no naming."""
        lineages = filter(None, map(self._lineage, self.makers(names)))
        params = dict(param for lineage in lineages for param in lineage.params(prefix + DEFAULT_PARAMS))
        return dict(sorted(params.items()))

    def _lineage(self, stage: Stage) -> Lineage | None:
        with suppress(InputError):
            if locked := self.graph.locked(stage):
                return self.graph.lineage(stage, locked)
        return None

    @cached_property
    def _stages(self) -> list[Stage]:
        return [stage for stage in self.graph.stages if not stage.is_ours]

    @cached_property
    def _made(self) -> list[Output]:
        """The outputs of the user's stages. Those of a pipeline that cannot be read come from its lock."""
        found = []
        for stage in self._stages:
            locked = None
            with suppress(InputError):
                locked = self.graph.locked(stage)
            found += [Output(out, locked.outs.get(out) if locked else None) for out in stage.outs]
        for lock in map(lock_of, self.graph.unread):
            found += [Output(*each) for each in outputs_in(self._tree, lock).items()]
        return [output for output in found if is_inside(output.name)]
