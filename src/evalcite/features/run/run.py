"""The result of `run`: the tracks that it brought up to date."""

from collections.abc import Sequence
from dataclasses import replace

from evalcite.features.run.pipeline import reproduce
from evalcite.features.show.show import Shown, show
from evalcite.runs.sides import resolve
from evalcite.vcs.tree import WORKSPACE, WorkTree


def run(tree: WorkTree, tracks: Sequence[str] = (), *, force: bool = False) -> Shown:
    names = reproduce(tree, tracks, force=force)
    side = resolve(tree, WORKSPACE)
    return show(replace(side, results={name: side.results[name] for name in names}))
