"""Follow a system through one run, and say at the end what it was made from."""

import ast
import posixpath
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from evalcite.core.inputs import ABSENT, Inputs
from evalcite.core.language import worded
from evalcite.core.names import listing
from evalcite.execution.observed import CASES, Activity, is_generated
from evalcite.processes.watch import hook
from evalcite.processes.watch.watching import Event, OwnWatch
from evalcite.project.layout import FROZEN, PARAMS
from evalcite.project.params.track import Track
from evalcite.project.targets.base import MismatchError
from evalcite.runs.inputs import System, is_covered, is_path, system_of
from evalcite.runs.named import command_words, named_paths, named_variables, variable_hash
from evalcite.vcs.dvc_lock import leaves
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.tree import WorkTree, is_within, overlaps

_FROZEN_CASES = f"{FROZEN}/cases.jsonl"


class InputTracker:
    def __init__(self, tree: WorkTree, track: Track, before: System) -> None:
        self._tree, self._track, self._before = tree, track, before
        self.named = [*_named_events(track, tree.root), *_unseen_program(track)]
        """What is known before the system is started."""
        self._events = list(self.named)
        self._is_due_a_check = any(event.kind == "unwatched" for event in self.named)

    def resume(self, events: Sequence[Event]) -> bool:
        """Take over what an unfinished run was seen to do, unless a file that it read has changed since."""
        if is_sound := not Activity(events, self._tree.root).edited:
            self._events[:0] = events
        return is_sound

    def see(self, events: Iterable[Event]) -> None:
        self._events += events

    def check_once(self, catch_up: Callable[[], None]) -> None:
        """Fail after one call, and not after all, if a program that cannot be watched changes its `code`."""
        if self._is_due_a_check:
            self._is_due_a_check = False
            self._refuse_changes(catch_up)

    def system(self, *, adds: bool) -> System:
        """The system with all that it used. It raises if any of that changed during the run.

        `adds` says that the run only adds calls to an earlier one, whose inputs are therefore its own.
        """
        has_reported = adds or any(event.kind == "start" for event in self._events)
        self.see(_unseen_program(self._track, has_reported=has_reported))
        activity, holdings = self._refuse_changes(lambda: None), Holdings(self._tree)
        return system_of(holdings, self._track, self._inputs(activity, holdings, adds))

    def _inputs(self, activity: Activity, holdings: Holdings, adds: bool) -> Inputs:
        """The files are not hashed yet."""
        root, track, before = self._tree.root, self._track, self._before.inputs
        cases = {(root / path).resolve() for path in self._tree.files(CASES)}
        gold = [
            path for path in activity.opened if _shows_gold(path, root) or (root / path).resolve() in cases
        ]
        gold = [path for path in gold if (root / path).exists() and not activity.is_output(path)]
        used = [*activity.used, *_named_in_source(activity, holdings, track)]
        keys = activity.input_keys(holdings, [*used, CASES] if _FROZEN_CASES in gold else used)
        written = [*activity.written, *(path for path in before.written if path not in activity.opened)]
        earlier = before if adds else Inputs(watched=True)
        return Inputs(
            watched=earlier.watched,
            files={
                **earlier.files,
                **{key: ABSENT for key in keys if not _is_declared(key, holdings, track)},
            },
            written=tuple(
                sorted({path for path in written if holdings.at([path]) or path in before.written})
            ),
            gold=tuple(sorted({*gold, *earlier.gold})),
            unwatched=tuple(sorted({*activity.unwatched, *earlier.unwatched})),
        )

    def _refuse_changes(self, catch_up: Callable[[], None]) -> Activity:
        then = dict(self._before.hashes)
        now = dict(system_of(Holdings(self._tree), self._track, self._before.inputs).hashes)
        catch_up()  # After hashing, so that whatever the system wrote by then is known.
        activity = Activity(self._events, self._tree.root)
        differing = [path for path in then | now if then.get(path) != now.get(path) and is_path(path)]
        unexplained = [path for path in differing if not overlaps(path, activity.written)]
        if changed := [path for path in dict.fromkeys([*activity.edited, *unexplained]) if path != PARAMS]:
            raise MismatchError(
                worded(
                    f"{listing(changed)} changed while track `{self._track.name}` ran, so nothing was "
                    "published. Run it again. If the system itself writes there, add that to .gitignore.",
                    f"{listing(changed)} 在轨道 `{self._track.name}` 运行期间发生了变化，"
                    "因此未发布任何结果。请重新运行。如果是系统自己写入的，请把它加入 .gitignore。",
                )
            )
        return activity


def _named_events(track: Track, root: Path) -> Iterator[Event]:
    """The variables and files that the target's own text names, as if they had been seen in use."""
    for name in named_variables(track):
        yield Event("variable", f"${name}", variable_hash(name) or "")
    names = OwnWatch(root)
    for path in named_paths(track):
        if (root / path).exists() and names.name_of(str(root.resolve() / path)):
            yield Event("read" if _shows_gold(path, root) else "check", path, hook.mark(str(root / path)))


def _unseen_program(track: Track, *, has_reported: bool = True) -> Sequence[Event]:
    """Name a command's program as unwatched, unless it is a Python that reports. An isolated one does not."""
    programs = [posixpath.basename(word) for word in command_words(track) if "=" not in word]
    is_python = any(name.startswith("python") or name.endswith(".py") for name in programs)
    if not programs or (is_python and has_reported):
        return []
    starts = [at + 1 for at, word in enumerate(programs[:-1]) if word in ("&&", ";")]
    return [Event("unwatched", f"program: {programs[starts[-1] if starts else 0]}")]


def _is_declared(key: str, holdings: Holdings, track: Track) -> bool:
    """True if the hash of `code` covers it already. That leaves out what git ignores."""
    if key.endswith("/*") or not is_covered(track, key):
        return False
    return key.endswith("/") or any(holding.by != "link" for holding in holdings.at([key]).values())


def _shows_gold(path: str, root: Path) -> bool:
    is_result = is_generated(path, root) and not is_within(path, FROZEN)
    return is_result or is_within(path, CASES) or path == _FROZEN_CASES


def _named_in_source(activity: Activity, holdings: Holdings, track: Track) -> Iterator[str]:
    """Compiled code opens files unseen. Where some was loaded, what the source or `params` name counts."""
    if not any(reason.startswith("compiled") for reason in activity.unwatched):
        return
    root, names = holdings.tree.root, OwnWatch(holdings.tree.root)
    outputs = [holdings.path_of(output.name) for output in holdings.outputs(".")]
    texts = [("", value) for _, value in leaves(dict(track.params), lists=True)]
    for module in [path for path in activity.used if path.endswith(".py")]:
        texts += [(posixpath.dirname(module), text) for text in _constants(holdings.tree.read(module))]
    for folder, text in texts:
        if isinstance(text, str) and 0 < len(text) < 200 and text.isprintable() and not text.startswith("/"):
            paths = [
                text,
                f"{folder or '.'}/{text}",
                *(path for path in outputs if path.endswith(f"/{text}")),
            ]
            for path in map(posixpath.normpath, paths):
                is_there = path in outputs or (root / path).is_file()
                if is_there and names.name_of(str(root.resolve() / path)) and not activity.is_output(path):
                    yield path


def _constants(source: bytes | None) -> list[Any]:
    with suppress(SyntaxError, ValueError):
        return [node.value for node in ast.walk(ast.parse(source or b"")) if isinstance(node, ast.Constant)]
    return []
