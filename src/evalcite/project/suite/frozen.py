"""A frozen suite, ready to run and to score against."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from evalcite.core.errors import InputError, Problems
from evalcite.core.fields import derive
from evalcite.core.identity import canonical
from evalcite.core.language import worded
from evalcite.project.layout import FROZEN
from evalcite.project.suite.draft import define_metrics
from evalcite.project.suite.judged import JudgedMetric
from evalcite.project.suite.manifest import Manifest, current_manifest
from evalcite.project.suite.scorer_source import ScorerSource
from evalcite.project.suite.scorers import Scorers
from evalcite.project.suite.settings import read_settings
from evalcite.project.suite.world import world_hash
from evalcite.scoring.case import Case
from evalcite.scoring.examiner import Examiner
from evalcite.vcs.tree import WorkTree

CASES, CORPUS = "cases.jsonl", "corpus.jsonl"


@dataclass(frozen=True)
class Suite:
    manifest: Manifest
    cases: Sequence[Case]
    """Sorted by id."""
    corpus: Path
    examiner: Examiner
    """With the metrics of every track."""
    scorers: Scorers
    judged: Mapping[str, JudgedMetric]
    """The metrics that a model judges. They are not among those of `examiner`, which calls nothing."""
    has_turns: bool = False
    """It stays true of a few of its cases, so that their calls are the same as in a whole run."""

    def __post_init__(self) -> None:
        derive(self, has_turns=self.has_turns or any(case.turns for case in self.cases))

    @cached_property
    def world(self) -> str:
        """The hash of its recordings of the outside world, or empty."""
        return world_hash(self.scorers.tree, self.manifest)

    def judged_of(self, track: str, kind: str) -> dict[str, JudgedMetric]:
        return {
            name: self.judged[name] for name in self.manifest.metrics_of(track, kind) if name in self.judged
        }

    def examiner_of(self, track: str, kind: str) -> Examiner:
        names = self.manifest.metrics_of(track, kind)
        every = self.examiner.metrics
        return self.examiner._replace(metrics={name: every[name] for name in names if name in every})


def require_manifest(tree: WorkTree) -> Manifest:
    if not (manifest := current_manifest(tree)):
        raise InputError(
            worded(
                "the suite is not frozen as it now stands. Run `evalcite freeze`, or `evalcite run`.",
                "测试集的当前内容尚未冻结。请运行 `evalcite freeze` 或 `evalcite run`。",
            )
        )
    return manifest


def open_frozen(tree: WorkTree) -> Suite:
    """The workspace's frozen suite, checked against its manifest."""
    manifest, problems = require_manifest(tree), Problems()
    settings, source = read_settings(tree, problems), ScorerSource(tree)
    lines = frozen_lines(tree, manifest)
    cases = [Case(**json.loads(line)) for line in lines[0]] if lines else []
    definitions = define_metrics(settings, source, cases, problems)
    problems.raise_any()
    if lines is None or canonical(definitions) != canonical(manifest.scoring):
        raise InputError(
            worded(
                "the frozen inputs are missing or out of date. Run `evalcite freeze`.",
                "冻结的输入缺失或已过时。请运行 `evalcite freeze`。",
            ),
            FROZEN,
        )
    chunks = citable((json.loads(line)["id"] for line in lines[1]), cases)
    scorers = Scorers(tree)
    examiner = Examiner(
        scorers.build(source, settings, definitions, cases), settings.rules, chunks, scorers.checks
    )
    return Suite(manifest, cases, tree.root / FROZEN / CORPUS, examiner, scorers, settings.judged)


def frozen_lines(tree: WorkTree, manifest: Manifest) -> list[list[bytes]] | None:
    """The lines of the frozen cases and corpus, or None unless they are those that the manifest names."""
    found = []
    for name, expected in ((CASES, manifest.hashes.cases), (CORPUS, manifest.hashes.corpus)):
        data = tree.read(f"{FROZEN}/{name}")
        if data is None or hashlib.sha256(data).hexdigest() != expected:
            return None
        found.append(data.splitlines())
    return found


def citable(corpus: Iterable[str], cases: Iterable[Case]) -> set[str]:
    return {*corpus, *(chunk for case in cases for each in (case, *case.by_turn()) for chunk in each.gold)}
