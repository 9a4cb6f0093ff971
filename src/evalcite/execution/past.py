"""A commit's system in a scratch checkout, with that commit's own weights and data."""

import json
import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import yaml

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.core.inputs import ABSENT, LOCAL, Inputs, present
from evalcite.core.language import Phrase, worded
from evalcite.core.names import listing
from evalcite.execution.scratch.checkout import ScratchTree, lend, require_fetched, scratch_checkout, top_of
from evalcite.execution.scratch.imports import importing_from, redirected_imports
from evalcite.execution.scratch.overlay import replace_folder
from evalcite.execution.system import SystemAt
from evalcite.processes.watch.hook import is_dotenv
from evalcite.project.layout import PARAMS, PROMPTS, SUITE
from evalcite.project.params import params_document
from evalcite.project.params.track import SETTINGS, Track
from evalcite.project.suite.frozen import Suite
from evalcite.runs.inputs import hashes_now, is_path, recorded_inputs
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.tree import Tree, WorkTree, is_within

log = logging.getLogger(__name__)

_TRACK_IT = Phrase(
    "Track it with `dvc add`, so that each commit has its own.",
    "请用 `dvc add` 跟踪它，使每个提交都有自己的版本。",
)


@contextmanager
def checked_out(system: SystemAt, track: Track, suite: Suite) -> Iterator[WorkTree]:
    """A scratch checkout of the commit with all that its system needs, and `suite` in place of its own.

    Imports lead into it. An editable install would otherwise run today's code, and show no change.
    """
    today = Holdings(workspace := WorkTree(system.tree.root))
    git = workspace.require_git()
    # What today's system uses is the best guess at what this one will, where that was not recorded.
    guessed = {} if system.seen.watched else recorded_inputs(workspace, track.name).files
    used = {key: hash_ for key, hash_ in present({**guessed, **system.seen.files}).items() if is_path(key)}
    needed = [*track.code, *(path for path in used if not is_within(path, SUITE))]
    with scratch_checkout(git, str(system.tree.commit), *needed) as root:
        replace_folder(root / SUITE, suite.scorers.tree.root / SUITE)
        with importing_from(root, git, track.code), redirected_imports(root, git):
            checkout = ScratchTree(root)
            ignored = [path for path, hash_ in used.items() if hash_.startswith(LOCAL)]
            _lend_ignored(system, _hashes(today, ignored, track), root)
            lend_dotenvs(git.top, top_of(root, git))
            if system.setup:
                for path in {*system.tree.files(PROMPTS)}.difference(system.setup.files(PROMPTS)):
                    (root / path).unlink(missing_ok=True)
                _take_setup(system.setup, track, checkout)
            _require_faithful(system, track, checkout)
            yield checkout


def require_own_inputs(system: SystemAt, track: Track, checkout: WorkTree, used: Inputs) -> None:
    """Refuse a run in a checkout that `used` a file of today's, or missed one that the commit needs."""
    today, name = Holdings(workspace := WorkTree(system.tree.root)), system.tree.name
    reasons = (reason.partition(": ") for reason in used.unwatched)
    if read := [path for kind, _, path in reasons if kind == "workspace"]:
        now, then = _hashes(today, read, track), _hashes(Holdings(checkout), read, track)
        if paths := [path for path in now if now[path] != then[path] and not now[path].startswith(LOCAL)]:
            raise InputError(
                worded(
                    f"{name} opens {listing(paths)} by an absolute path, and so got today's. "
                    "Make that path relative, or check the commit out and run it there.",
                    f"{name} 以绝对路径打开了 {listing(paths)}，因此读到的是现在的内容。"
                    "请改用相对路径，或检出该提交后在那里运行。",
                )
            )
    git, artifacts = workspace.require_git(), map(today.name_of, used.artifacts)
    require_fetched(git, str(system.tree.commit), top_of(checkout.root, git), artifacts)
    absent = (path for path, hash_ in used.files.items() if hash_ == ABSENT and is_path(path))
    missed = _hashes(today, [path for path in absent if system.seen.files.get(path) != ABSENT], track)
    if ignored := [path for path, hash_ in missed.items() if hash_.startswith(LOCAL)]:
        raise InputError(
            worded(
                f"{name} needs {listing(ignored)}, which git ignores. {_TRACK_IT.en}",
                f"{name} 需要 {listing(ignored)}，而 git 忽略了它。{_TRACK_IT.zh}",
            )
        )


def _hashes(holdings: Holdings, paths: Iterable[str], track: Track) -> dict[str, str]:
    return hashes_now(holdings, dict.fromkeys(paths, ABSENT), track)


def _lend_ignored(system: SystemAt, hashes_today: Mapping[str, str], checkout: Path) -> None:
    """No commit holds a file that git ignores. Today's serves, unless it is known to be another."""
    workspace, commit = WorkTree(system.tree.root), system.tree.name
    for path, now in hashes_today.items():
        if (then := system.seen.files.get(path)) not in (None, now):
            raise InputError(
                worded(
                    f"{commit} was run with a `{path}` that is not here, and git ignores that file. "
                    f"Put that version back, or compare the runs by their ids. {_TRACK_IT.en}",
                    f"运行 {commit} 时所用的 `{path}` 不在本地，且 git 忽略了该文件。"
                    f"请放回那个版本，或按运行 id 比较。{_TRACK_IT.zh}",
                )
            )
        if now.startswith(LOCAL) and not (checkout / path).exists():
            if not then:
                log.warning("git ignores %s, so %s is run with today's. %s", path, commit, worded(*_TRACK_IT))
            for name in workspace.files(path):
                lend(workspace.root / name, checkout / name)


def _require_faithful(system: SystemAt, track: Track, checkout: WorkTree) -> None:
    """The checkout must give the system's files the hashes that the commit does."""
    both = (system.hashed(track), SystemAt(checkout, system.seen).hashed(track))
    then, now = (
        {path: hash_ for path, hash_ in each.hashes.items() if not hash_.startswith(LOCAL)} for each in both
    )
    differing = (path for path in then | now if then.get(path) != now.get(path) and path != PARAMS)
    if paths := [path for path in differing if is_path(path) and not is_within(path, SUITE)]:
        raise InputError(
            worded(
                f"{listing(paths)} cannot be checked out as it is in {system.tree.name}.",
                f"无法按 {system.tree.name} 中的原样检出 {listing(paths)}。",
            )
        )


def lend_dotenvs(workspace: Path, checkout: Path) -> None:
    """Like the variables that they set, these belong to the machine, and every commit is given them."""
    for folder, below, _ in os.walk(checkout):
        below[:] = [name for name in below if name != ".git"]
        for file in (workspace / Path(folder).relative_to(checkout)).glob("*.env*"):
            if is_dotenv(file.name) and file.is_file() and not os.path.lexists(Path(folder, file.name)):
                lend(file, Path(folder, file.name))


def _take_setup(setup: Tree, track: Track, checkout: WorkTree) -> None:
    """A system may read its prompts and its settings from the files, and not from what it is handed."""
    files.write_all({checkout.root / path: setup.read(path) or b"" for path in setup.files(PROMPTS)})
    ours, theirs = (json.loads(json.dumps(params_document(tree))) for tree in (checkout, setup))
    entries = [
        (params.get("live" if track.live else "tracks") or {}).get(track.entry) or {}
        for params in (ours, theirs)
    ]
    before = yaml.safe_dump(ours)
    for key in SETTINGS:
        for mine, other in (entries, *([] if key in entries[1] else [(ours, theirs)])):
            mine.pop(key, None)
            mine |= {key: other[key]} if key in other else {}
    if (after := yaml.safe_dump(ours)) != before:
        files.write(checkout.root / PARAMS, after)
