"""What a folder already has. To check results of its own in CI, it needs no suite."""

from typing import Literal

from evalcite.project.layout import SUITE, SUITE_FILE
from evalcite.project.params import params_document
from evalcite.runs.plain.find import plain_results
from evalcite.runs.plain.roles import Roles
from evalcite.runs.state import recorded_tracks
from evalcite.vcs.tree import WorkTree

Own = Literal["tracks", "documents"]
"""Imports or DVC metrics, which can be gated, or only documents to check."""


def has_suite(tree: WorkTree) -> bool:
    return tree.read(SUITE_FILE) is not None or bool(tree.files(f"{SUITE}/cases"))


def own_results(tree: WorkTree, *, starter: bool) -> Own | None:
    """None if the folder has tracks that call a system, or is to get the starter's."""
    params = params_document(tree)
    has_tracks = bool({"tracks", "live"} & params.keys())
    if has_suite(tree) and (starter or has_tracks):
        return None
    if ("gates" in params or recorded_tracks(tree)) and not has_tracks:
        return "tracks"
    if tree.git and plain_results(tree, Roles(tree), as_recorded=True):
        return "tracks"
    return None if starter else "documents"
