"""What a track's run is made from, as a tree has it now."""

import os
import posixpath
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from evalcite.core import usage
from evalcite.core.errors import InputError, Problems
from evalcite.core.identity import digest
from evalcite.core.inputs import ABSENT, LOCAL, Inputs, present
from evalcite.core.judges import JUDGING, SERVED
from evalcite.core.language import worded
from evalcite.core.recipe import FILES, Recipe
from evalcite.core.run import FIRST_ATTEMPT, PASS
from evalcite.project.layout import PARAMS, PROMPTS, RESULTS, SUITE, results_of
from evalcite.project.params import params_document
from evalcite.project.params.read import TOP_LEVEL
from evalcite.project.params.track import SETTINGS, Track
from evalcite.project.suite.manifest import Manifest, current_manifest
from evalcite.project.targets.kinds import kind_of
from evalcite.runs import stored
from evalcite.runs.named import named_paths, variable_hash
from evalcite.vcs.dvc_lock import storable
from evalcite.vcs.holdings import Holding, Holdings
from evalcite.vcs.tree import Tree, is_within

UNWATCHED = Inputs()

_OWN_KEYS = (*TOP_LEVEL, "audit")
_GENERATED = (RESULTS, "dvc.lock", "dvc.yaml")


class NoCodeError(InputError):
    """A track's `code` names no file."""


class System(NamedTuple):
    """The system under test. Prompts are setup, and not code."""

    code: str
    inputs: Inputs
    hashes: Mapping[str, str]
    """Of each file behind `code`."""

    @property
    def prompt_files(self) -> dict[str, str]:
        return prompt_files(self.inputs)


def system_of(
    holdings: Holdings, track: Track, seen: Inputs = UNWATCHED, prompts: Holdings | None = None
) -> System:
    """The track's `code`, and all that a run of it was `seen` to use, each with its hash in this tree.

    `prompts` is the tree that gives the setup, if that is another.
    """
    declared, wanted = dict[str, Holding](), dict(seen.files)
    for path in track.code:
        declared |= (under := holdings.at([path], seen.written))
        if not under and not is_within(path, PROMPTS):
            wanted.setdefault(path, ABSENT)
    declared = {path: holding for path, holding in declared.items() if not _is_setup_or_suite(path)}
    named = (holdings.holder(path) for path in named_paths(track) if holdings.at([path], seen.written))
    outside = [path for path in named if not is_covered(track, path) and not is_within(path, SUITE)]
    wanted = dict.fromkeys(outside, ABSENT) | wanted
    wanted.pop(track.prompt.path, None)
    ours = {path: was for path, was in wanted.items() if not is_within(path, PROMPTS)}
    theirs = {path: was for path, was in wanted.items() if path not in ours}
    files = hashes_now(holdings, ours, track, seen.written)
    if missing := next((path for path in track.code if files.get(path) == ABSENT), None):
        raise NoCodeError(
            worded(
                f"track `{track.name}` has `{missing}` under `code`, where there is no file. "
                "Point it at the system's source.",
                f"轨道 `{track.name}` 的 `code` 下有 `{missing}`，但那里没有文件。请把它指向系统的源代码。",
            ),
            holdings.tree.label(PARAMS),
        )
    # A pointer that is itself among the files already stands for its output.
    own = {path: holding.hash for path, holding in declared.items() if holding.pointer not in declared}
    code, alone = _code_hash(track, own | present(files)), _code_hash(track, own)
    used = declared | holdings.at(filter(is_path, files), seen.written)
    artifacts = {
        path: holding.hash for path, holding in used.items() if holding.by in ("dvc", "lfs", "submodule")
    }
    inputs = replace(
        seen,
        files=dict(sorted((files | hashes_now(prompts or holdings, theirs, track, seen.written)).items())),
        declared="" if alone == code else alone,
        artifacts=artifacts,
        upstream=holdings.upstream_params(used),
    )
    return System(code, inputs, own | present(files))


def recorded_inputs(tree: Tree, track: str) -> Inputs:
    """What the track's run in this tree says that it used. It is unverified, and says where to look."""
    found = stored.read_unverified(tree, results_of(track))
    return found[1].inputs if found else UNWATCHED


def hashes_now(
    holdings: Holdings, recorded: Mapping[str, str], track: Track, written: Collection[str] = ()
) -> dict[str, str]:
    """The hash in this tree of each recorded file or variable. An absent local one keeps its old hash."""
    holdings.at(filter(is_path, recorded))  # Many files are read more quickly at once.
    return {
        key: _hash(holdings, key, track, written) or (was if was.startswith(LOCAL) else ABSENT)
        for key, was in recorded.items()
    }


def taken_on_trust(holdings: Holdings, recorded: Mapping[str, str], track: Track) -> list[str]:
    """The recorded files and variables that cannot be checked, being in no commit and not here."""
    return [
        key for key, was in recorded.items() if was.startswith(LOCAL) and not _hash(holdings, key, track, ())
    ]


def is_path(key: str) -> bool:
    """Whether a key of `Inputs.files` is a file or a whole folder, and not a listing or a variable."""
    return not key.startswith("$") and not key.endswith(("/", "/*"))


def is_covered(track: Track, path: str) -> bool:
    return not _is_setup_or_suite(path) and any(is_within(path, code) for code in track.code)


def prompt_files(inputs: Inputs) -> dict[str, str]:
    """Those of the files in prompts/ that the system used. They count only if one of them exists."""
    files = {path: hash_ for path, hash_ in inputs.files.items() if is_within(path, PROMPTS)}
    return files if present(files) else {}


def recipe_of(
    track: Track,
    manifest: Manifest,
    served: Sequence[str] = (),
    inputs: Inputs = UNWATCHED,
    scorer_files: Mapping[str, Mapping[str, str]] | None = None,
    served_judges: Mapping[str, Sequence[str]] | None = None,
) -> Recipe:
    """`scorer_files` has the files that each metric's scorer used, and `served_judges` who judged it."""
    scoring: dict[str, Mapping[str, Any]] = {}
    for name in manifest.metrics_of(track.name, track.kind):
        files = (scorer_files or {}).get(name, {})
        scoring[name] = {**manifest.scoring[name], FILES: files} if files else manifest.scoring[name]
        if JUDGING in scoring[name] and (judges := (served_judges or {}).get(name)):
            scoring[name] = {**scoring[name], SERVED: judges}
    if track.retries and PASS in scoring:
        scoring[FIRST_ATTEMPT] = scoring[PASS]
    if track.price:
        priced = (name for name in usage.SCALES if name != usage.PER_SUCCESS or PASS in scoring)
        scoring |= {name: usage.DEFINITION for name in priced if name not in scoring}
    recipe = Recipe(track.kind, manifest.dataset, scoring, price=track.price, **track.setup())
    return replace(recipe, served_model=tuple(served), prompt_files=prompt_files(inputs))


def recipe_now(
    holdings: Holdings, track: Track, manifest: Manifest, recorded: Recipe, inputs: Inputs
) -> Recipe:
    """The recipe that this tree would give the run that has the `recorded` one."""
    files = {name: hashes_now(holdings, used, track) for name, used in recorded.scorer_files.items()}
    return recipe_of(track, manifest, recorded.served_model, inputs, files, recorded.served_judges)


def suite_at(tree: Tree) -> Manifest | None:
    """What the tree's suite is, frozen or not. None if it cannot be read there."""
    if manifest := current_manifest(tree):
        return manifest
    from evalcite.project.suite.draft import read_draft

    problems = Problems()
    with problems.caught():
        draft = read_draft(tree, problems)
    return None if problems else draft.manifest


def client_hash(track: Track, code: str) -> str | None:
    """How a bare model is asked, wherever it is served. None if `code` is the hash of more than that."""
    if code != _code_hash(track, {}) or not (address := kind_of(track.target).address_options):
        return None
    return digest({name: value for name, value in track.options.items() if name not in address})


def _code_hash(track: Track, files: Mapping[str, str]) -> str:
    return digest({"target": track.target, "options": track.options, "files": files})


def _is_setup_or_suite(path: str) -> bool:
    return is_within(path, PROMPTS) or is_within(path, SUITE)


def _hash(holdings: Holdings, key: str, track: Track, written: Collection[str]) -> str | None:
    if key.startswith("$"):
        return None if holdings.tree.commit else variable_hash(key[1:])
    if not is_path(key):
        return _listing_hash(holdings, key, written)
    if key == PARAMS:
        return _params_hash(holdings.tree, track)
    found = holdings.at([key], written)
    if any(holding.by != "link" for holding in found.values()):
        hashes = {path: holding.hash for path, holding in found.items()}
        return hashes[key] if list(hashes) == [key] else digest(hashes)
    return (local := holdings.local_hash(key)) and LOCAL + local


def _listing_hash(holdings: Holdings, key: str, written: Collection[str]) -> str | None:
    folder = posixpath.dirname(key)
    kept = _significant(
        name for name in holdings.listing(folder) if posixpath.normpath(f"{folder}/{name}") not in written
    )
    if key.endswith("/"):
        return digest(kept) if kept else None
    ignored = []
    with suppress(OSError):
        here = [] if holdings.tree.commit else os.listdir(holdings.tree.root / folder)  # noqa: PTH208
        ignored = [
            name
            for name in _significant(here)
            if name not in kept and holdings.tree.files(f"{folder}/{name}")
        ]
    return LOCAL + digest(ignored) if ignored else None


def _significant(names: Iterable[str]) -> list[str]:
    """Hidden and generated names come and go as a project is run."""
    return sorted(name for name in names if not name.startswith(".") and name not in _GENERATED)


def _params_hash(tree: Tree, track: Track) -> str:
    """Of the keys that are not evalcite's own. The setup is in the recipe, and gates decide no reply."""
    document = params_document(tree)
    section = document.get("live" if track.live else "tracks")
    own = section.get(track.entry) if isinstance(section, dict) else None
    overridden = [key for key in SETTINGS if isinstance(own, dict) and key in own | own.get("matrix", {})]
    return digest(
        storable({key: value for key, value in document.items() if key not in _OWN_KEYS or key in overridden})
    )
