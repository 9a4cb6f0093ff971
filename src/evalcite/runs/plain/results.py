"""The metrics files of a tree, each with its run and its state."""

import posixpath
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.identity import digest
from evalcite.core.pipeline import COMMAND, STAMP, Pipeline, changed_keys
from evalcite.core.recipe import NONE, Recipe
from evalcite.core.run import Labels, Record, Row, Run
from evalcite.core.scale import REPORTED
from evalcite.project.layout import RESULTS
from evalcite.runs import stored
from evalcite.runs.plain.roles import RoleError, Roles
from evalcite.runs.plain.values import MetricValues, read_metrics
from evalcite.runs.state import Result, State
from evalcite.vcs.dvc_drift import Drift, drift
from evalcite.vcs.dvc_graph import Graph, Lineage
from evalcite.vcs.dvc_lock import Output, is_import, leaves, pointed_around, storable
from evalcite.vcs.dvc_stages import DEFAULT_PARAMS, PIPELINE, Stage, read_values
from evalcite.vcs.lineage import last_to_touch
from evalcite.vcs.tree import CommitTree, Tree, is_inside, is_within


class PlainResults:
    def __init__(self, tree: Tree, pipelines: Sequence[str], roles: Roles, *, as_recorded: bool) -> None:
        """A run that is taken `as_recorded` is not held against the rest of the tree, or its history."""
        self._tree, self._roles, self._as_recorded = tree, roles, as_recorded
        self._graph = Graph(tree, pipelines)
        self._drifts: dict[tuple[str, ...], Drift] = {}

    def results(self, marked: Mapping[str, str]) -> dict[str, Result]:
        """`marked` gives the .dvc file of each output that is marked as a metric."""
        sources = {**marked, **self._graph.metrics()}
        return {
            path: self.result(path, source)
            for path, source in sorted(sources.items())
            if not (isinstance(source, Stage) and source.is_ours) and not _has_record(self._tree, path)
        }

    def result(self, path: str, source: Stage | str) -> Result:
        """`source` is the stage that writes the file or else the DVC file that lists it."""
        not_run = Result(path, "stale", None, stage=source if isinstance(source, str) else source.address)
        try:
            if isinstance(source, str):
                return self._undeclared(not_run)
            locked = self._graph.locked(source)
            if locked and (out := next((out for out in locked.outs if is_within(path, out)), None)):
                lineage = self._graph.lineage(source, locked)
                recorded = locked.outs[out]._replace(remote=dict(source.remotes).get(out))
                return self._with_state(not_run, Output(out, recorded), lineage)
            if not (values := read_metrics(self._tree, path, None)):
                return not_run
        except RoleError:
            raise
        except InputError as error:
            return replace(not_run, state="altered", fault=str(error))
        # The file is there, but the lock knows nothing of it.
        run = self._run(path, values, Lineage(), {}, digest(values.numbers))
        changed = (f"{source.file}:{source.name}",)
        return replace(not_run, run=run, changed=changed, skipped=tuple(values.skipped))

    def _with_state(
        self, result: Result, output: Output | None, lineage: Lineage, *, is_declared: bool = True
    ) -> Result:
        values = read_metrics(self._tree, result.track, output)
        if not values and not output:
            return result
        read = values or MetricValues()
        content = output.recorded.md5 if output and output.recorded else digest(read.numbers)
        logged, undeclared = ({}, "") if is_declared else (self._logged_params, content)
        run = self._run(result.track, read, lineage, logged, undeclared)
        changed, unchecked = self._drift(lineage)
        if not values:
            return replace(result, state="missing", changed=changed, unpulled=output, locked=run.record)
        state: State = "stale" if changed else "fresh" if is_declared and not unchecked else "unverified"
        return replace(
            result, state=state, run=run, changed=changed, unchecked=unchecked, skipped=tuple(values.skipped)
        )

    def _undeclared(self, result: Result) -> Result:
        """No stage declares the file, so any may have written it. One that was imported is none's work."""
        output = pointed_around(self._tree, result.track)
        is_foreign = output and is_import(self._tree, output.pointer)
        result = self._with_state(result, output, Lineage() if is_foreign else self._whole, is_declared=False)
        if not result.run or self._as_recorded or not (first := self._when_written(result, output)):
            return result
        changed = (*result.changed, *_recipe_changes(first.record, result.run.record))
        state = "stale" if changed else result.state
        return replace(result, state=state, run=first, changed=tuple(dict.fromkeys(changed)))

    def _when_written(self, result: Result, output: Output | None) -> Run | None:
        """The run as of the commit that last changed the file, which may be a leftover of an older lock."""
        git, path = self._tree.git, output.pointer if output else result.track
        tip = git and is_inside(path) and (self._tree.commit or git.commit("HEAD"))
        if not (git and tip and (commit := last_to_touch(git, tip, path))):
            return None
        tree = CommitTree(git, commit)
        reader = PlainResults(tree, tree.named(PIPELINE), self._roles, as_recorded=True)
        run = reader.result(result.track, str(result.stage)).run
        return run if run and result.run and run.rows == result.run.rows else None

    @cached_property
    def _whole(self) -> Lineage:
        return self._graph.whole()

    @cached_property
    def _logged_params(self) -> dict[str, Any]:
        """Those of the files under a top-level `params`, where DVCLive writes what a run logged."""
        return {
            key if file == DEFAULT_PARAMS else f"{file}:{key}": value
            for file in self._graph.listed_params
            for key, value in leaves(storable(read_values(self._tree, file)))
            if key
        }

    def _drift(self, lineage: Lineage) -> Drift:
        key = tuple(stage.address for stage, _ in lineage.stages)
        if not self._as_recorded and key not in self._drifts:
            changed, unchecked = drift(self._tree, lineage, self._tree.root)
            params = (file for _, locked in lineage.stages for file in locked.params if locked.params[file])
            absent = filter(self._is_unaccounted, [*(path for path, _ in lineage.inputs), *params])
            self._drifts[key] = Drift(changed, tuple(dict.fromkeys([*unchecked, *absent])))
        return self._drifts.get(key, Drift(()))

    def _is_unaccounted(self, path: str) -> bool:
        """Whether an input is nowhere to be seen: outside the project, deleted, or ignored by git."""
        if not is_inside(path):
            return True
        return not (
            self._tree.files(path) or pointed_around(self._tree, path) or any(self._graph.producers(path))
        )

    def _run(
        self, path: str, values: MetricValues, lineage: Lineage, logged: Mapping[str, Any], undeclared: str
    ) -> Run:
        """Params go by dotted key, after `FILE:` unless that is params.yaml. A stage's name is a label."""
        inputs = _agreed((name, hashed.md5) for name, hashed in lineage.inputs)
        code = self._roles.code_among(inputs, self._tree)
        pipeline = Pipeline(
            {each.address: entry.command for each, entry in reversed(lineage.stages)},
            {name: md5 for name, md5 in inputs.items() if name not in code},
            {name: md5 for name, md5 in inputs.items() if name in code},
            partial=bool(lineage.remade),
            undeclared=undeclared,
            rows=values.rows,
        )
        params = _agreed([*lineage.params(), *logged.items()])
        commands = {COMMAND: sorted(pipeline.commands.values())}
        recipe = Recipe(path, digest(pipeline.data), {}, NONE, NONE, NONE, params=params, others=commands)
        metrics = dict.fromkeys(values.numbers, REPORTED)
        record = Record(
            STAMP, "", recipe, Labels(path, NONE, STAMP), digest(pipeline.code), metrics, pipeline=pipeline
        )
        return Run(record, [Row("", values.numbers)])


def _has_record(tree: Tree, path: str) -> bool:
    """Whether the file is part of a run, as it is when any stage or script calls `evalcite import`."""
    folder, name = posixpath.split(path)
    is_in_results = name == stored.METRICS and posixpath.dirname(folder) == RESULTS
    return is_in_results and b'"recipe"' in (tree.read(f"{folder}/{stored.RECORD}") or b"")


def _recipe_changes(then: Record, now: Record) -> list[str]:
    """The params, data and stages that differ. Other code may well have given the very same numbers."""
    assert then.pipeline and now.pipeline
    return [
        *changed_keys(then.recipe.params, now.recipe.params),
        *changed_keys(then.pipeline.data, now.pipeline.data),
        *changed_keys(then.pipeline.commands, now.pipeline.commands),
    ]


def _agreed(pairs: Iterable[tuple[str, Any]]) -> Mapping[str, Any]:
    """Stages that ran at different times may have read different versions of one thing. All are kept."""
    versions: dict[str, dict[str, Any]] = {}
    for name, value in pairs:
        versions.setdefault(name, {})[repr(value)] = value
    return {
        name: next(iter(seen.values())) if len(seen) == 1 else " | ".join(sorted(map(str, seen.values())))
        for name, seen in sorted(versions.items())
    }
