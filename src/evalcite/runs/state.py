"""Whether a track's result is what its tree would produce: fresh, stale or altered."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Literal

from evalcite.core.correction import LABELS
from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.core.run import Record, Run
from evalcite.project.layout import LIVE, LOCKS, MANIFEST, PARAMS, PROMPTS, RESULTS, SUITE, results_of
from evalcite.project.params.read import Params, read_params
from evalcite.runs import stored
from evalcite.runs.inputs import suite_at
from evalcite.runs.labels import relabelled
from evalcite.runs.standing import Standing, of_import, of_track
from evalcite.vcs import dvc_meta
from evalcite.vcs.dvc_lock import Output, output_md5s
from evalcite.vcs.dvc_stages import PIPELINE
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.tree import Tree

log = logging.getLogger(__name__)

State = Literal["fresh", "stale", "altered", "unverified", "missing"]
"""The last two are for plain DVC metrics files: nothing shows it to be stale or fresh; it is not pulled."""


@dataclass(frozen=True)
class Result:
    """A track's result on one side."""

    track: str
    state: State
    run: Run | None
    """None if it is altered, or if the track has not been run."""
    changed: tuple[str, ...] = ()
    """What has changed since a stale run."""
    fault: str = ""
    """What is wrong with an altered run's files."""
    live: bool = False
    gated: bool = False
    imported: bool = False
    """params.yaml has no such track, so `evalcite run` cannot make it."""
    causes: tuple[str, ...] = ()
    """The files, params and stages behind `changed`, where the run's own fields do not name them."""
    stages: tuple[str, ...] = ()
    """The user's DVC stages that are out of date, as `dvc repro` takes them."""
    unwatched: tuple[str, ...] = ()
    """Why a change could go unseen, each as in `Inputs.unwatched`."""
    relabelled: tuple[str, ...] = ()
    """The metrics whose labels have changed."""
    stage: str | None = None
    """Only for a plain DVC metrics file: the stage that writes it or else the file that lists it.

    `dvc repro` takes either.
    """
    unpulled: Output | None = None
    """The output that holds that file, if it is in neither git nor the local cache."""
    pull_failed: bool = False
    """`--pull` was given, and did not bring it."""
    locked: Record | None = None
    """What the lock says of a file that is not pulled."""
    unchecked: tuple[str, ...] = ()
    """Inputs of that file which could not be held against the lock."""
    skipped: tuple[str, ...] = ()
    """Its keys that hold no finite number."""

    @property
    def unfetched(self) -> bool:
        return self.state == "missing"

    @property
    def record(self) -> Record | None:
        return self.run.record if self.run else self.locked

    @property
    def is_undeclared(self) -> bool:
        """Whether it is a metrics file that no stage is known to have written."""
        return bool(self.record and self.record.pipeline and self.record.pipeline.undeclared)

    @property
    def may_change_unseen(self) -> bool:
        """Whether the system is a service or another tool's, so that no hash shows when it changes."""
        return self.live or "service" in self.unwatched or bool(self.run and self.run.record.is_imported)

    @property
    def is_current(self) -> bool:
        """Whether there is a run, and nothing is known to have changed since."""
        return self.state in ("fresh", "unverified")

    @property
    def exists(self) -> bool:
        return self.run is not None or self.state == "altered" or self.unfetched

    @property
    def is_in_order(self) -> bool:
        """What `status` asks: fresh, or live and merely lagging."""
        return self.is_current or (self.state == "stale" and self.live)

    @property
    def is_usable(self) -> bool:
        """What `diff` and `gate` ask. Only a live track without gates may lag."""
        return self.is_current or (self.state == "stale" and self.live and not self.gated)


def results_at(tree: Tree) -> dict[str, Result]:
    """Each track of params.yaml, whether or not it has been run, then each imported one."""
    if tree.commit:
        tree.prefetch(_usual_files(tree))
    params = _params(tree)
    tracks = params.tracks if params else {}
    names = list(dict.fromkeys([*tracks, *recorded_tracks(tree)]))
    manifest, locked = suite_at(tree) if tracks else None, output_md5s(tree, LOCKS, ".")
    results, holdings = {}, cache(lambda: Holdings(tree))
    for name in names:
        found, track = stored.read(tree, results_of(name)), tracks.get(name)
        run = found.run if found else None
        standing = Standing()
        if run and track:
            standing = of_track(holdings(), run.record, track, manifest)
        elif run and run.record.is_imported:
            standing = of_import(holdings(), name)
        elif run and params:
            if not tree.commit:
                log.warning(
                    worded("%s no longer has a track `%s`. Delete %s.", "%s 中已没有轨道 `%s`。请删除 %s。"),
                    PARAMS,
                    name,
                    results_of(name),
                )
            continue
        elif run:
            standing = Standing((PARAMS,))
        if run and (metrics := relabelled(tree, run.record)):
            standing = standing._replace(changed=(*standing.changed, LABELS), relabelled=tuple(metrics))
        state: State = "altered" if found and not run else "stale" if standing.changed or not run else "fresh"
        live, gated = bool(track and track.live), bool(params and params.is_gated(name))
        fault, imported = found.fault if found else "", bool(params and not track)
        results[name] = Result(
            name, state, run, fault=fault, live=live, gated=gated, imported=imported, **standing._asdict()
        )
        if state == "fresh" and _lock_lags(tree, name, locked):
            log.warning(
                worded(
                    "%s: dvc.lock lags behind the results. `evalcite run` updates it.",
                    "%s：dvc.lock 落后于结果。`evalcite run` 会更新它。",
                ),
                tree.label(name),
            )
    return results


def recorded_tracks(tree: Tree) -> list[str]:
    names = [path.split("/")[1] for path in tree.files(RESULTS) if stored.is_current_record(path)]
    return [name for name in names if not name.startswith("_")]


def is_live(tree: Tree, track: str) -> bool:
    with suppress(InputError):
        return read_params(tree).track(track).live
    return False


def _usual_files(tree: Tree) -> list[str]:
    """What judging the results will read. Each separate read from a commit would start a git process."""
    results = [path for path in tree.files(RESULTS) if path.rpartition("/")[2] in stored.FILES]
    pipelines = [PIPELINE, f"{LIVE}/{PIPELINE}", *LOCKS]
    return [PARAMS, MANIFEST, *pipelines, *results, *tree.files(PROMPTS), *tree.files(SUITE)]


def _params(tree: Tree) -> Params | None:
    """A fault in the workspace is the user's to mend. One in history only makes that commit's runs stale."""
    try:
        return read_params(tree)
    except InputError:
        if tree.commit:
            return None
        raise


def _lock_lags(tree: Tree, track: str, locked: dict[str, str]) -> bool:
    path = f"{results_of(track)}/{stored.RECORD}"
    return path in locked and locked[path] not in dvc_meta.file_hashes(tree.read(path) or b"")
