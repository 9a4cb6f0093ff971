"""Read and validate params.yaml: tracks, gates and runner settings."""

from evalcite.files.yaml12 import Map, load_mapping
from evalcite.project.layout import PARAMS
from evalcite.vcs.tree import Tree


def params_document(tree: Tree) -> Map:
    """The tree's params.yaml as it is written. Empty if there is none."""
    return load_mapping(tree.read(PARAMS) or b"", tree.label(PARAMS))
