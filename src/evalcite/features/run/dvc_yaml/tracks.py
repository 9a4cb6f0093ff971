"""Keep the tracks that evalcite's stages loop over in step with params.yaml.

DVC loops over the entries of params.yaml by itself, but cannot expand a matrix. While there is one, each
stage lists the tracks by name.
"""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.features.run.dvc_yaml.text import MARK, body_of, indent, line_of, lines_of
from evalcite.files import yaml12
from evalcite.files.yaml12 import Map
from evalcite.project.params.track import Track
from evalcite.vcs.dvc_stages import parsed


def with_tracks(data: bytes, file: str, section: str, tracks: Sequence[Track]) -> bytes:
    """The file with the `foreach` of each of our stages replaced. One that the user wrote is left alone."""
    template = f"${{{section}}}"
    is_listed = any(track.matrix for track in tracks)
    wanted = {track.name: track.entry for track in tracks} if is_listed else template
    for name in ("plan", "run", "score") if is_listed or MARK.encode() in data else ():
        stage = _stage(data, file, name)
        if stage is None or stage["foreach"] == wanted:
            continue
        lines, first = lines_of(data), line_of(stage, "foreach")
        if stage["foreach"] != template and MARK not in lines[first]:
            continue
        listed = stage["foreach"].lines.values() if isinstance(stage["foreach"], Map) else ()
        lines[first : max([first + 1, *filter(None, listed)])] = _written(wanted, lines[first])
        data = "".join(lines).encode(errors="surrogateescape")
        _check(data, file, name, wanted, stage["do"])
    return data


def _stage(data: bytes, file: str, name: str) -> Map | None:
    if body_of(data, file, name) is None:
        return None
    stage: Map = parsed(data, file)["stages"][name]
    return stage if "foreach" in stage else None


def _written(wanted: Mapping[str, str] | str, old: str) -> list[str]:
    """With the old line's indent, ending and comment."""
    start, ending = indent(old), "\r\n" if old.endswith("\r\n") else "\n"
    comment = "".join(old.replace(f" {MARK}", "").rstrip().partition(" #")[1:])
    if isinstance(wanted, str):
        return [f"{start}foreach: {wanted}{comment}{ending}"]
    listed = (f"{start}  {_scalar(name)}: {_scalar(entry)}{ending}" for name, entry in wanted.items())
    return [f"{start}foreach:{comment} {MARK}{ending}", *listed]


def _scalar(name: str) -> str:
    return (
        name
        if yaml12.load(name.encode(), "") == name and name[0].isalpha()
        else json.dumps(name, ensure_ascii=False)
    )


def _check(data: bytes, file: str, name: str, wanted: object, body: Any) -> None:
    """Refuse an edit that does not read back as it was meant, as in a stage that is written on one line."""
    with suppress(InputError):
        if (stage := _stage(data, file, name)) and (stage["foreach"], stage["do"]) == (wanted, body):
            return
    raise InputError(
        worded(
            f"evalcite has to change the `foreach` of its stage `{name}`. Give it a line of its own.",
            f"evalcite 需要修改其阶段 `{name}` 的 `foreach`。请让它单独占一行。",
        ),
        file,
    )
