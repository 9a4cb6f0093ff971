"""What has changed since a run was made, and what could have changed unseen."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from evalcite.core.errors import InputError
from evalcite.core.inputs import conflicts
from evalcite.core.rule import CODE, SCORING
from evalcite.core.run import Record
from evalcite.project.layout import SUITE, results_of
from evalcite.project.params.track import Track
from evalcite.project.suite.manifest import Manifest
from evalcite.runs import stored
from evalcite.runs.inputs import is_path, recipe_now, system_of, taken_on_trust
from evalcite.runs.named import named_variables
from evalcite.vcs.dvc_stages import PIPELINE, Stage
from evalcite.vcs.holdings import Holdings

UPSTREAM = "upstream"


class Standing(NamedTuple):
    """`Result` says what each field holds."""

    changed: tuple[str, ...] = ()
    causes: tuple[str, ...] = ()
    stages: tuple[str, ...] = ()
    unwatched: tuple[str, ...] = ()
    relabelled: tuple[str, ...] = ()


def of_track(holdings: Holdings, record: Record, track: Track, manifest: Manifest | None) -> Standing:
    """Compare a run's record with what this tree would make of its track."""
    if not manifest:
        return Standing(("suite",))
    try:
        system = system_of(holdings, track, record.inputs)
    except InputError:
        return Standing((CODE,))
    expected = recipe_now(holdings, track, manifest, record.recipe, system.inputs)
    changed = record.recipe.differences(expected)
    if expected.scoring.keys() != record.recipe.scoring.keys() and "retries" not in changed:
        changed.append(SCORING)
    changed += [CODE] * (system.code != record.code)
    then, now = record.used_files, dict(system.inputs.files)
    now |= {path: hash_ for files in expected.scorer_files.values() for path, hash_ in files.items()}
    causes = conflicts({**then, **record.inputs.artifacts}, {**now, **system.inputs.artifacts})
    sources = [*track.code, SUITE, track.prompt.path, *filter(is_path, then), *system.inputs.artifacts]
    upstream = of_stages(holdings, holdings.makers(filter(None, sources)))
    return Standing(
        tuple(dict.fromkeys([*changed, *upstream.changed])),
        tuple(dict.fromkeys([*(causes if changed else ()), *upstream.causes])),
        upstream.stages,
        tuple(dict.fromkeys([*_unwatched(holdings, record, track), *upstream.unwatched])),
    )


def of_import(holdings: Holdings, track: str) -> Standing:
    """A stage may list the run's files as its outputs, or only call `evalcite import`."""
    makers = holdings.makers(f"{results_of(track)}/{name}" for name in stored.FILES)
    calls = re.compile(rf"""evalcite import .*--track[ =]["']?{re.escape(track)}(?![\w-])""")
    here = [
        stage
        for stage in holdings.dvc.graph.stages
        if stage.wdir == holdings.name_of(".") and not stage.frozen
    ]
    return of_stages(holdings, makers or [stage for stage in here if calls.search(stage.command or "")])


def of_stages(holdings: Holdings, stages: Iterable[Stage]) -> Standing:
    drifts = [(stage, holdings.dvc.drift_of(stage)) for stage in stages]
    behind = [f"{holdings.path_of(stage.file)}:{stage.name}" for stage, drift in drifts if drift.changed]
    return Standing(
        (UPSTREAM,) if behind else (),
        tuple(dict.fromkeys(name for _, drift in drifts for name in drift.changed)),
        tuple(address.removeprefix(f"{PIPELINE}:") for address in behind),
        tuple(f"upstream: {holdings.path_of(name)}" for _, drift in drifts for name in drift.unchecked),
    )


def _unwatched(holdings: Holdings, record: Record, track: Track) -> Iterator[str]:
    yield from record.inputs.unwatched
    if not track.target_kind.is_local:
        yield "service"
    if not record.inputs.watched and (track.target_kind.is_local or named_variables(track)):
        yield "unrecorded"
    for key in taken_on_trust(holdings, record.used_files, track):
        yield f"variable: {key}" if key.startswith("$") else f"ignored: {key}"
    if record.inputs.artifacts:
        yield from (f"upstream: {holdings.path_of(file)}" for file in holdings.dvc.graph.unread)
