"""`evalcite run`: `dvc repro`, with each stage forced if DVC wrongly thinks it up to date."""

from collections.abc import Callable, Sequence

from evalcite.core.errors import InputError
from evalcite.params.read import read_params
from evalcite.params.track import Track
from evalcite.runner.merges import clear_conflicts
from evalcite.runner.plan import PLAN
from evalcite.runner.responses import stored_plan
from evalcite.runner.stages import FORCE_VARIABLE, QUIET_VARIABLE, current_plan
from evalcite.runs import stored
from evalcite.runs.inputs import recipe_of
from evalcite.store import dvc_repo, files
from evalcite.store.layout import LIVE, PARAMS, PROMPTS, SUITE_FILE, results_of
from evalcite.store.tree import WorkTree
from evalcite.suite.frozen import frozen_lines, require_manifest
from evalcite.suite.manifest import current_manifest


def chosen_tracks(tree: WorkTree, names: Sequence[str]) -> list[Track]:
    """The named tracks, or else all that are not live."""
    if tree.read(SUITE_FILE) is None:
        raise InputError(
            f"there is no {SUITE_FILE} here or above. Run `evalcite init`, or go to your project."
        )
    params = read_params(tree)
    tracks = [params.track(name) for name in dict.fromkeys(names)]
    if not (tracks := tracks or [track for track in params.tracks.values() if not track.live]):
        advice = f"Name a live one: {', '.join(params.tracks)}." if params.tracks else "Add one."
        raise InputError(f"there is no track under `tracks`. {advice}", PARAMS)
    return tracks


def reproduce(tree: WorkTree, names: Sequence[str] = (), *, force: bool = False) -> list[str]:
    """Bring tracks up to date, and return their names. `force` calls the system even if nothing changed."""
    tracks = chosen_tracks(tree, names)
    for file in {_pipeline_file(track) for track in tracks}:
        if tree.read(file) is None:
            raise InputError(f"there is no {file}. `evalcite init` writes it, and overwrites nothing.")
    clear_conflicts(tree)
    with files.explained(PROMPTS, "create"):
        (tree.root / PROMPTS).mkdir(exist_ok=True)  # DVC needs it, and git keeps no empty folder.
    with dvc_repo.pipeline(
        tree.root, {QUIET_VARIABLE: "1", FORCE_VARIABLE: "1" if force else ""}
    ) as pipeline:

        def ensure(
            stage: str, is_sound: Callable[[], bool], *, forced: bool = False, upstream: bool = False
        ) -> None:
            pipeline.reproduce([stage], force=forced, upstream=upstream)
            if not is_sound():
                pipeline.reproduce([stage], force=True)

        ensure("dvc.yaml:freeze", lambda: _is_frozen(tree), upstream=True)
        for track in tracks:
            checks, file = _Checks(tree, track), _pipeline_file(track)
            ensure(f"{file}:plan@{track.name}", checks.is_planned, upstream=True)
            ensure(f"{file}:run@{track.name}", checks.has_responses, forced=force)
            ensure(f"{file}:score@{track.name}", checks.is_scored, forced=force)
    return [track.name for track in tracks]


def _pipeline_file(track: Track) -> str:
    return f"{LIVE}/dvc.yaml" if track.live else "dvc.yaml"


def _is_frozen(tree: WorkTree) -> bool:
    manifest = current_manifest(tree)
    return bool(manifest and frozen_lines(tree, manifest))


class _Checks:
    """Whether each stage's output is really what its inputs call for."""

    def __init__(self, tree: WorkTree, track: Track) -> None:
        self._tree, self._track = tree, track
        self._plan = current_plan(tree, track.name)

    def is_planned(self) -> bool:
        return self._tree.read(f"{results_of(self._track.name)}/{PLAN}") == self._plan.encode().encode()

    def has_responses(self) -> bool:
        return stored_plan(self._tree, self._track.name) == self._plan

    def is_scored(self) -> bool:
        found, manifest = stored.read(self._tree, results_of(self._track.name)), require_manifest(self._tree)
        if not (found and found.run):
            return False
        record = found.run.record
        expected = recipe_of(self._track, manifest, record.recipe.served_model)
        made = (record.recipe.as_dict(), record.code, record.labels.dataset)
        return made == (expected.as_dict(), self._plan.code, manifest.label)
