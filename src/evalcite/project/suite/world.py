"""Recordings of the outside world. Like the corpus, they are a part of the dataset that every case has."""

from evalcite.core.identity import content_hash, digest
from evalcite.project.suite.manifest import Manifest
from evalcite.project.suite.records import content_files
from evalcite.vcs.tree import Tree

WORLD = "suite/world"


def recordings(tree: Tree) -> dict[str, str]:
    """The hash of each."""
    return {path: content_hash(tree.read(path) or b"") for path in content_files(tree, WORLD)}


def world_hash(tree: Tree, manifest: Manifest) -> str:
    """Empty if the suite has none. If the tree lacks them, it is the dataset's, which no other suite has."""
    parts = {"cases": manifest.hashes.cases, "corpus": manifest.hashes.corpus}
    if digest(parts) == manifest.dataset:
        return ""
    world = digest(recordings(tree))
    return world if digest(parts | {"world": world}) == manifest.dataset else manifest.dataset
