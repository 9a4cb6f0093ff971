"""What a track's run is made from, as a tree has it now."""

from collections.abc import Mapping, Sequence
from typing import Any

from evalcite.core.errors import InputError, Problems
from evalcite.core.identity import digest
from evalcite.core.recipe import Recipe
from evalcite.core.run import FIRST_ATTEMPT, PASS
from evalcite.params.track import Track
from evalcite.store.layout import PARAMS, PROMPTS, SUITE
from evalcite.store.tree import Tree, is_within
from evalcite.suite.manifest import Manifest, current_manifest


class NoCodeError(InputError):
    """A track's `code` names no file."""


def code_hash(tree: Tree, track: Track) -> str:
    """The identity of the system under test: its target and its files. Prompts are setup, not code."""
    hashes = tree.versioned_hashes(track.code)
    if not hashes and not is_within(track.code, PROMPTS):
        raise NoCodeError(
            f"track `{track.name}` has `code: {track.code}`, where there is no file, or only files that git "
            "ignores. Point it at the system's source.",
            tree.label(PARAMS),
        )
    files = {
        path: sha
        for path, sha in hashes.items()
        if not is_within(path, PROMPTS) and not is_within(path, SUITE)
    }
    return digest({"target": track.target, "options": track.options, "files": files})


def recipe_of(track: Track, manifest: Manifest, served: Sequence[str] = ()) -> Recipe:
    names = manifest.metrics_of(track.name, track.kind)
    scoring: dict[str, Mapping[str, Any]] = {name: manifest.scoring[name] for name in names}
    if track.retries and PASS in scoring:
        scoring[FIRST_ATTEMPT] = scoring[PASS]
    return Recipe(track.kind, manifest.dataset, scoring, served_model=tuple(served), **track.setup())


def suite_at(tree: Tree) -> Manifest | None:
    """What the tree's suite is, frozen or not. None if it cannot be read there."""
    if manifest := current_manifest(tree):
        return manifest
    from evalcite.suite.draft import read_draft

    problems = Problems()
    with problems.caught():
        draft = read_draft(tree, problems)
    return None if problems else draft.manifest
