"""What each track's stages are made from, and the small files that tell DVC which track an edit concerns.

DVC can watch all of params.yaml, or keys that exist. Neither will do for several tracks: the first makes an
edit everyone's, and the second misses a key that is added. So one stage watches it all, and writes a hash
for each track, on which that track's stages depend.
"""

from collections.abc import Collection, Mapping
from dataclasses import fields
from functools import cached_property
from typing import NamedTuple

from evalcite.core.identity import digest
from evalcite.core.inputs import Inputs
from evalcite.files import jsonio
from evalcite.project.layout import LIVE, PROMPTS, RESULTS, labels_of, results_of
from evalcite.project.params import matrix
from evalcite.project.params.read import Params, read_params
from evalcite.project.params.track import Track
from evalcite.runs import stored
from evalcite.runs.inputs import NoCodeError, hashes_now, is_covered, system_of
from evalcite.runs.labels import label_hashes
from evalcite.vcs.dvc_lock import storable
from evalcite.vcs.dvc_stages import PIPELINE
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.tree import WorkTree, is_within

PIPELINES = {"tracks": PIPELINE, "live": f"{LIVE}/{PIPELINE}"}
"""The file that has the stages for each section of params.yaml."""


def section_of(track: Track) -> str:
    return "live" if track.live else "tracks"


def hash_file(section: str, track: str = "") -> str:
    """Where a track's hash is written, under a name that git ignores in every project.

    The section's own file stands for the tracks that have been added since dvc.yaml last listed them.
    """
    return "/".join(filter(None, [RESULTS, "_inputs", section, track, "plan.json"]))


class Used(NamedTuple):
    """The hash of each file or variable, by its key in `Inputs.files`."""

    code: str
    by_system: Mapping[str, str]
    """Beyond its `code`."""
    by_scoring: Mapping[str, str]


class TrackInputs:
    """A workspace as it is at one moment. Make a new one when files may have changed."""

    def __init__(self, tree: WorkTree) -> None:
        self.tree = tree
        self._used: dict[str, Used] = {}

    @cached_property
    def params(self) -> Params:
        return read_params(self.tree)

    @cached_property
    def holdings(self) -> Holdings:
        return Holdings(self.tree)

    def tracks(self, section: str) -> list[Track]:
        return [track for track in self.params.tracks.values() if section_of(track) == section]

    def has_plain_code(self, section: str, *, is_split: bool) -> bool:
        """Whether each `plan` can depend on `${item.code}`. `code: prompts` has everyone's prompts."""
        return not any(
            matrix.KEY in (entry := self.params.document[section][track.entry])
            or isinstance(entry["code"], list)
            or (is_split and is_within(track.code[0], PROMPTS))
            for track in self.tracks(section)
        )

    def used(self, track: Track) -> Used:
        """By the track's last run."""
        if track.name not in self._used:
            self._used[track.name] = self._find_used(track)
        return self._used[track.name]

    def hash_files(self, section: str, listed: Collection[str]) -> dict[str, bytes]:
        """The content of each. `listed` are those that dvc.yaml expects, even of a track that has gone."""
        with_code = not self.has_plain_code(section, is_split=True)
        hashes = {
            hash_file(section, track.name): self._hash(track, with_code) for track in self.tracks(section)
        }
        unlisted = digest({path: hash_ for path, hash_ in hashes.items() if path not in listed})
        # DVC takes a new matrix for a track, and `stage plan` must get to say so.
        entries = [hash_file(section, entry) for entry in self.params.document.get(section, ())]
        every = dict.fromkeys([*listed, *entries], "") | hashes | {hash_file(section): unlisted}
        return {path: jsonio.pretty({"inputs": hash_}).encode() for path, hash_ in every.items()}

    def _hash(self, track: Track, with_code: bool) -> str:
        used, names = self.used(track), [field.name for field in fields(track) if field.name != "runner"]
        settings = {name: getattr(track, name) for name in names} | {"prompt": vars(track.prompt)}
        return digest([storable(settings), used.code * with_code, used.by_system, used.by_scoring])

    def _find_used(self, track: Track) -> Used:
        holdings, scoring = self.holdings, dict[str, str]()
        _, record = stored.read_unverified(self.tree, results_of(track.name)) or (None, None)
        if record and (labels := label_hashes(self.tree, track.name, record.open_to_labels)):
            scoring[labels_of(track.name)] = digest(labels)
        try:
            system = system_of(holdings, track, record.inputs if record else Inputs())
        except NoCodeError:
            return Used("", {}, scoring)
        for files in record.recipe.scorer_files.values() if record else ():
            scoring |= hashes_now(holdings, files, track)
        in_code = holdings.at(track.code)
        linked = {path: held.hash for path, held in in_code.items() if not is_covered(track, path)}
        return Used(system.code, {**system.inputs.files, **linked}, scoring)
