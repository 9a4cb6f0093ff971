"""The result of `import`: the tracks that it wrote."""

from evalcite.features.show.show import Shown, show
from evalcite.importers.intake import Request, import_runs
from evalcite.runs.sides import Side
from evalcite.runs.state import Result
from evalcite.vcs.tree import WORKSPACE, WorkTree


def import_(tree: WorkTree, request: Request) -> Shown:
    runs = {run.record.labels.track: run for run in import_runs(tree, request)}
    return show(Side(WORKSPACE, tree, {track: Result(track, "fresh", run) for track, run in runs.items()}))
