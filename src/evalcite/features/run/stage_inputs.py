"""Keep evalcite's stages in dvc.yaml in step with what the tracks are made from.

DVC cannot expand a list into `deps`, and knows nothing of the files that a run was seen to use. They are
written out, each on a marked line. The tracks of one file share a list, which costs no call.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.inputs import ABSENT, LOCAL, Inputs
from evalcite.features.run.stage_tracks import MARK, with_tracks
from evalcite.files import yaml12
from evalcite.files.yaml12 import Map, Seq
from evalcite.project.layout import LIVE, PARAMS, PROMPTS, RESULTS, labels_of, results_of
from evalcite.project.params import matrix
from evalcite.project.params.read import Params, read_params
from evalcite.project.params.track import Track
from evalcite.runs import stored
from evalcite.runs.inputs import NoCodeError, hashes_now, is_covered, system_of
from evalcite.runs.labels import label_hashes
from evalcite.vcs.dvc_stages import PIPELINE
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.tree import WorkTree, is_within, overlaps

_ONE_PATH = "${item.code}"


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


def pipeline_file(track: Track) -> str:
    return f"{LIVE}/{PIPELINE}" if track.live else PIPELINE


def rewritten_pipelines(tree: WorkTree) -> dict[str, bytes]:
    """The new content of each pipeline file whose stages must change. Every other line stays as it is."""
    params, holdings, found = read_params(tree), Holdings(tree), dict[str, bytes]()
    tracks = params.tracks.values()
    for section, file in (("tracks", PIPELINE), ("live", f"{LIVE}/{PIPELINE}")):
        before = tree.read(file) or b""
        in_file = [track for track in tracks if pipeline_file(track) == file]
        if not in_file and MARK.encode() not in before:
            continue
        data = with_tracks(before, file, section, in_file)
        for stage, needs in _needs(holdings, params, in_file).items():
            data = _with_needs(data, file, stage, needs)
        found |= {file: data} if data != before else {}
    return found


def _needs(holdings: Holdings, params: Params, tracks: Sequence[Track]) -> dict[str, _Needs]:
    """`plan` depends on what the systems are made from, and `score` on what the scorers used."""
    plan, score = _Needs(), _Needs()
    entries = (params.document["live" if track.live else "tracks"][track.entry] for track in tracks)
    if any(matrix.KEY in entry or isinstance(entry["code"], list) for entry in entries):
        paths = [path for track in tracks for path in track.code]
        plan.add(
            {path: "" if holdings.at([path]) else ABSENT for path in paths if not is_within(path, PROMPTS)}
        )
    else:
        plan.deps[_ONE_PATH] = None
    for track in tracks:
        _, record = stored.read_unverified(holdings.tree, results_of(track.name)) or (None, None)
        if record and label_hashes(holdings.tree, track.name, record.open_to_labels):
            score.deps[labels_of(track.name)] = None
        try:
            inputs = system_of(holdings, track, record.inputs if record else Inputs()).inputs
        except NoCodeError:
            continue
        used = {
            **inputs.files,
            **{path: "" for path in holdings.at(track.code) if not is_covered(track, path)},
        }
        plan.add(
            {
                key: hash_
                for key, hash_ in used.items()
                if not is_within(key, PROMPTS) and key not in track.code
            }
        )
        for files in record.recipe.scorer_files.values() if record else ():
            score.add(hashes_now(holdings, files, track))
    later = _made_from_results(holdings, params)
    for needs in (plan, score):
        for path in [path for path in needs.deps if overlaps(holdings.name_of(path), later)]:
            del needs.deps[path]
            needs.always = True
    return {"plan": plan, "score": score}


def _made_from_results(holdings: Holdings, params: Params) -> list[str]:
    """The outputs of the user's stages after ours. To depend on one, or on its folder, would be a cycle."""
    names = [holdings.name_of(results_of(track)) for track in params.tracks]
    stages = [stage for stage in holdings.dvc.graph.stages if not stage.is_ours]
    while after := [stage for stage in stages if any(overlaps(dep, names) for dep in stage.deps)]:
        names += [out for stage in after for out in stage.outs]
        stages = [stage for stage in stages if stage not in after]
    return names[len(params.tracks) :]


def _with_needs(data: bytes, file: str, stage: str, needs: _Needs) -> bytes:
    """The file with our lines of the stage replaced. It is edited as text, so that comments stay."""
    body = _body(data, file, stage)
    if body is None or not isinstance(deps := body.get("deps"), Seq) or not deps:
        return data
    lines = data.decode(errors="surrogateescape").splitlines(keepends=True)
    dep_lines = [(place.line or 1) - 1 for place in deps.places]
    our_lines = {at for at, dep in zip(dep_lines, deps, strict=True) if MARK in lines[at] or dep == _ONE_PATH}
    users_deps = [dep for at, dep in zip(dep_lines, deps, strict=True) if at not in our_lines]
    our_deps = [path for path in needs.deps if path not in users_deps]
    was_always, always_line = bool(body.get("always_changed")), (body.lines.get("always_changed") or 0) - 1
    always = needs.always or (was_always and MARK not in lines[always_line])
    if {*deps} == {*users_deps, *our_deps} and always == was_always:
        return data
    last, ending = dep_lines[-1], "\r\n" if lines[0].endswith("\r\n") else "\n"
    added = [f"{_indent(lines[last])}- {_scalar(path)}" for path in sorted(our_deps)]
    if always != was_always:
        our_lines.add(always_line)
        key_indent = _indent(lines[(body.lines["deps"] or 1) - 1])
        added += [f"{key_indent}always_changed: true {MARK}"] if always else []
    lines[last] = lines[last].rstrip("\r\n") + ending
    lines = ["" if at in our_lines else line for at, line in enumerate(lines)]
    lines[last] += "".join(line + ending for line in added)
    edited = "".join(lines).encode(errors="surrogateescape")
    _check(edited, file, stage, [*users_deps, *our_deps], always)
    return edited


def _body(data: bytes, file: str, stage: str) -> Map | None:
    body: Any = yaml12.load_mapping(data, file)
    for key in ("stages", stage, "do"):
        body = body.get(key) if isinstance(body, Map) else None
    return body if isinstance(body, Map) and f"evalcite stage {stage}" in str(body.get("cmd")) else None


def _check(data: bytes, file: str, stage: str, deps: Iterable[str], always: bool) -> None:
    """Refuse an edit that does not read back as it was meant, as in a list that is written on one line."""
    with suppress(InputError):
        body = _body(data, file, stage)
        if body and (sorted(body.get("deps") or ()), bool(body.get("always_changed"))) == (
            sorted(deps),
            always,
        ):
            return
    raise InputError(
        f"evalcite has to change the `deps` of its stage `{stage}`. Write each on its own line.", file
    )


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _scalar(path: str) -> str:
    if path == _ONE_PATH:
        return path
    needs_no_quotes = (
        re.fullmatch(r"(\.\./)*[^\W\d][\w./-]*", path) and yaml12.load(path.encode(), "") == path
    )
    return f"{path if needs_no_quotes else json.dumps(path, ensure_ascii=False)} {MARK}"
