"""What a folder already has. One with results of its own has no use for the starter suite."""

import re
from typing import Literal

from evalcite.documents.find import is_vendored
from evalcite.documents.formats import BY_ENDING
from evalcite.files import yaml12
from evalcite.files.values import READERS, ending
from evalcite.project.layout import PARAMS, SUITE, SUITE_FILE
from evalcite.runs.plain.find import plain_results
from evalcite.runs.plain.roles import Roles
from evalcite.runs.state import recorded_tracks
from evalcite.vcs.dvc_stages import PIPELINE
from evalcite.vcs.tree import WorkTree

Own = Literal["tracks", "pipeline", "documents"]
"""Imports or DVC metrics, which can be gated; a DVC pipeline without metrics; a paper or its results."""

# English: a pattern.
_NAMED_AS_RESULTS = re.compile(
    r"result|metric|score|结果|(?:^|/)(?:runs|outputs?|experiments?)/", re.IGNORECASE
)


def has_suite(tree: WorkTree) -> bool:
    return tree.read(SUITE_FILE) is not None or bool(tree.files(f"{SUITE}/cases"))


def own_results(tree: WorkTree) -> Own | None:
    """None if the folder has a suite, or nothing that evalcite could check without one."""
    params, pipeline = (yaml12.load_mapping(tree.read(path) or b"", path) for path in (PARAMS, PIPELINE))
    stages = str(pipeline.get("stages") or "")
    if has_suite(tree) or "evalcite freeze" in stages:
        return None
    if ("gates" in params or recorded_tracks(tree)) and not {"tracks", "live"} & params.keys():
        return "tracks"
    if pipeline.get("metrics") or "'metrics':" in stages:
        return "tracks"
    if tree.git and plain_results(tree, Roles(tree), as_recorded=True):
        return "tracks"
    return "pipeline" if stages else "documents" if _has_a_paper(tree) else None


def _has_a_paper(tree: WorkTree) -> bool:
    """Any repository has a README and some JSON, so that is not enough."""
    names = tree.git.unignored(".") if tree.git else tree.files(".")
    names = [name for name in names if not is_vendored(name) and "/." not in f"/{name}"]
    endings = set(map(ending, names))
    has_results = any(ending(name) in READERS and _NAMED_AS_RESULTS.search(name) for name in names)
    return ".tex" in endings or (has_results and not endings.isdisjoint(BY_ENDING))
