"""Keep evalcite's stages in dvc.yaml in step with what the tracks are made from.

DVC cannot expand a list into `deps`, and knows nothing of the files that a run was seen to use. They are
written out, each on a marked line. Once a pipeline has several tracks, it is *split*: the lines
move to one shared stage, so that dvc.lock has each input once.
"""

import posixpath
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from evalcite.core.errors import InputError
from evalcite.core.inputs import ABSENT, LOCAL
from evalcite.features.run.dvc_yaml.split import with_shared_stage
from evalcite.features.run.dvc_yaml.text import MARK, ONE_PATH, SHARED, body_of, with_always, with_paths
from evalcite.features.run.dvc_yaml.tracks import with_tracks
from evalcite.features.run.track_inputs import PIPELINES, TrackInputs, hash_file
from evalcite.project.layout import PARAMS, PROMPTS, RESULTS, results_of
from evalcite.project.params.read import Params
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.tree import WorkTree, is_within, overlaps


@dataclass
class _Needs:
    """What one stage of dvc.yaml must declare."""

    deps: dict[str, None] = field(default_factory=dict)
    always: bool = False
    """There is an input that cannot be a dependency: a variable, or a file that may not be there."""

    def add(self, files: Mapping[str, str]) -> None:
        for key, hash_ in files.items():
            path = key.removesuffix("*").removesuffix("/")
            if hash_ == ABSENT and key.endswith("/*"):
                continue
            if hash_ == ABSENT or hash_.startswith(LOCAL) or path.endswith(".") or path == RESULTS:
                self.always = True
            elif path != PARAMS:
                self.deps[path] = None


def rewritten_pipelines(inputs: TrackInputs, may_split: Collection[str] = ()) -> dict[str, bytes]:
    """The new content of each pipeline file whose stages must change. Every other line stays as it is.

    `may_split` are the sections that are about to be run, so that their locks will follow.
    """
    found: dict[str, bytes] = {}
    for section, file in PIPELINES.items():
        before, tracks = inputs.tree.read(file) or b"", inputs.tracks(section)
        if not tracks and MARK.encode() not in before:
            continue
        data = with_tracks(before, file, section, tracks)
        splits = section in may_split and len(tracks) > 1 and not is_split(inputs.tree, section)
        data = (splits and _split(data, inputs, section)) or _listing(data, inputs, section)
        found |= {file: data} if data != before else {}
    return found


def is_split(tree: WorkTree, section: str) -> bool:
    return body_of(tree.read(PIPELINES[section]) or b"", PIPELINES[section], SHARED) is not None


def shared_outputs(inputs: TrackInputs, section: str) -> dict[str, bytes]:
    """What the shared stage is to write."""
    file, folder = PIPELINES[section], posixpath.dirname(hash_file(section))
    body = body_of(inputs.tree.read(file) or b"", file, SHARED)
    outs = (posixpath.normpath(str(out)) for out, _ in (body.entries("outs") if body else ()))
    return inputs.hash_files(section, {out for out in outs if is_within(out, folder)})


def _split(data: bytes, inputs: TrackInputs, section: str) -> bytes | None:
    """None if the user has reshaped the stages, which then stay as they are: slower, and just as right."""
    with suppress(InputError):
        if shared := with_shared_stage(data, PIPELINES[section], section):
            return _listing(shared, inputs, section)
    return None


def _listing(data: bytes, inputs: TrackInputs, section: str) -> bytes:
    file = PIPELINES[section]
    for stage, needs in _needs(inputs, section, body_of(data, file, SHARED) is not None).items():
        data = with_always(with_paths(data, file, stage, "deps", needs.deps), file, stage, needs.always)
    outs = (hash_file(section, track.name) for track in inputs.tracks(section))
    return with_paths(data, file, SHARED, "outs", outs)


def _needs(inputs: TrackInputs, section: str, has_shared: bool) -> dict[str, _Needs]:
    """`plan` depends on what the systems are made from, and `score` on what the scorers used."""
    holdings, tracks = inputs.holdings, inputs.tracks(section)
    stages = {"plan": _Needs(), "score": _Needs()}
    if has_shared:
        for needs in stages.values():
            needs.deps = dict.fromkeys([hash_file(section), hash_file(section, "${key}")])
        stages[SHARED] = _Needs()
    of_systems, of_scoring = (stages[SHARED if has_shared else name] for name in ("plan", "score"))
    if inputs.has_plain_code(section, is_split=has_shared):
        stages["plan"].deps[ONE_PATH] = None
    else:
        paths = {path for track in tracks for path in track.code if not is_within(path, PROMPTS)}
        of_systems.add({path: "" if holdings.at([path]) else ABSENT for path in paths})
    for track in tracks:
        used = inputs.used(track)
        beyond = (key for key in used.by_system if not is_within(key, PROMPTS) and key not in track.code)
        of_systems.add({key: used.by_system[key] for key in beyond})
        of_scoring.add(used.by_scoring)
    later = _made_from_results(holdings, inputs.params)
    for needs in (of_systems, of_scoring):
        for path in [path for path in needs.deps if overlaps(holdings.name_of(path), later)]:
            del needs.deps[path]
            needs.always = True
    return stages


def _made_from_results(holdings: Holdings, params: Params) -> list[str]:
    """The outputs of the user's stages after ours. To depend on one, or on its folder, would be a cycle."""
    names = [holdings.name_of(results_of(track)) for track in params.tracks]
    stages = [stage for stage in holdings.dvc.graph.stages if not stage.is_ours]
    while after := [stage for stage in stages if any(overlaps(dep, names) for dep in stage.deps)]:
        names += [out for stage in after for out in stage.outs]
        stages = [stage for stage in stages if stage not in after]
    return names[len(params.tracks) :]
