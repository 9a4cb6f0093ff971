"""Run suite/scorers.py and build the suite's metrics, watching what each scorer uses."""

import contextlib
import functools
import importlib
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.core.recipe import CHECKS
from evalcite.core.scale import Scale
from evalcite.processes.watch.watching import Event, OwnWatch
from evalcite.project.layout import SUITE
from evalcite.project.suite.manifest import Definitions
from evalcite.project.suite.scorer_source import ScorerSource
from evalcite.project.suite.settings import Settings
from evalcite.scoring import derived
from evalcite.scoring.case import Case
from evalcite.scoring.checks import check
from evalcite.scoring.custom import SCORERS, custom, raised
from evalcite.scoring.metric import Metric
from evalcite.scoring.metrics import built_in, has_custom, is_custom
from evalcite.scoring.metrics.corpus import corpus_metric
from evalcite.scoring.reading import Check
from evalcite.vcs.tree import WorkTree


class Scorers:
    """The project's modules that they import are theirs alone, so two revisions can score side by side."""

    def __init__(self, tree: WorkTree) -> None:
        self.tree = tree
        self.timed: set[str] = set()
        """The metrics that have read a reply's latency, and so may rightly score one reply in two ways."""
        self.checks: dict[str, Check] = {}
        """Those of the cases' `checks` that are functions."""
        self._functions: dict[str, list[str]] = {}
        """For each metric, the user's functions that decide it."""
        self._loading = OwnWatch(tree.root)
        self._watches: dict[str, OwnWatch] = {}
        self._defining: dict[str | None, Collection[str]] = {}
        self._sharing: dict[str, list[str]] = {}
        self._modules: dict[str, ModuleType] = {}

    def build(
        self, source: ScorerSource, settings: Settings, definitions: Definitions, cases: Sequence[Case]
    ) -> dict[str, Metric]:
        definitions = derived.left_to_score(definitions)
        checks = sorted({name for case in cases for name in case.every_check})
        module = self._load(source) if checks or has_custom(definitions) else None
        for name in checks:
            if callable(function := getattr(module, name, None)):
                self.checks[name] = check(name, self._watched(name, function, source))
        metrics = {}
        for name, definition in definitions.items():
            self._functions[name] = [name] if is_custom(definition) else list(definition.get(CHECKS, ()))
            if not is_custom(definition) and (metric := built_in(name, settings.rules)):
                metrics[name] = metric
            elif not is_custom(definition):
                metrics[name] = corpus_metric(name, cases, settings.rules)
            elif callable(function := getattr(module, name, None)):
                scale = settings.declared[name].scale or Scale()
                metrics[name] = custom(name, self._watched(name, function, source), scale, definition)
            else:
                raise InputError(
                    worded(
                        f"`{name}` must be a function `{name}(case, response)`.",
                        f"`{name}` 必须是形如 `{name}(case, response)` 的函数。",
                    ),
                    SCORERS,
                )
        for name in self._watches:
            self._sharing[name] = [
                other for other in self._watches if other == name or source.share_memory(name, other)
            ]
        return metrics

    def events(self, metric: str) -> list[Event] | None:
        """What a metric has done so far, short of reading its own definition. None for a built-in."""
        if not (functions := self._functions.get(metric)):
            return None
        loading = [event for event in self._loading.events if event.name not in self._defining[None]]
        sharing = dict.fromkeys(name for function in functions for name in self._sharing[function])
        scoring = [event for name in sharing for event in self._watches[name].events]
        defining = {path for function in functions for path in self._defining[function]}
        return [event for event in [*loading, *scoring] if event.name not in defining]

    def _load(self, source: ScorerSource) -> ModuleType:
        self._defining[None] = source.helpers_of(None)
        module = sys.modules["evalcite_scorers"] = ModuleType("evalcite_scorers")
        module.__file__ = str(self.tree.root / SCORERS)
        importlib.invalidate_caches()
        try:
            with self._running(self._loading), contextlib.redirect_stdout(sys.stderr):
                exec(compile(source.text, SCORERS, "exec"), module.__dict__)
        except (Exception, SystemExit) as error:
            raise raised(worded("loading it", "加载该文件时"), error) from error
        return module

    def _watched(self, name: str, function: Callable[..., Any], source: ScorerSource) -> Callable[..., Any]:
        self._defining[name] = {*source.helpers_of(name), SCORERS}
        watch = self._watches.setdefault(name, OwnWatch(self.tree.root))

        def on_latency() -> None:
            self.timed.update(metric for metric, functions in self._functions.items() if name in functions)

        def scorer(case: Mapping[str, Any], response: Mapping[str, Any]) -> Any:
            with self._running(watch):
                return function(case, _Response(response, on_latency))

        return functools.update_wrapper(scorer, function)

    @contextlib.contextmanager
    def _running(self, watch: OwnWatch) -> Iterator[None]:
        folders = [str(self.tree.root / SUITE), str(self.tree.root)]
        sys.modules.update(self._modules)
        sys.path[:0] = folders
        count = len(sys.modules)
        try:
            with contextlib.chdir(self.tree.root), watch.watching():
                yield
        finally:
            for folder in folders:
                sys.path.remove(folder)
            for name in list(sys.modules)[count:] if len(sys.modules) > count else ():
                if _is_the_projects(sys.modules[name], watch):
                    self._modules[name] = sys.modules[name]
            for name in self._modules:
                sys.modules.pop(name, None)


class _Response(dict[str, Any]):
    def __init__(self, response: Mapping[str, Any], on_latency: Callable[[], None]) -> None:
        super().__init__(response)
        self._on_latency = on_latency

    def __getitem__(self, key: str) -> Any:
        if key == "latency":
            self._on_latency()
        return super().__getitem__(key)

    def get(self, key: str, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401 - this is `get`

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def _is_the_projects(module: ModuleType, watch: OwnWatch) -> bool:
    found = getattr(module, "__dict__", {})
    places = [found.get("__file__")] if found.get("__file__") else list(found.get("__path__") or ())
    return any(
        isinstance(place, str) and Path(place).is_absolute() and watch.name_of(place) for place in places
    )
