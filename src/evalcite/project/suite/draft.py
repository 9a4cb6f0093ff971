"""A suite as its source files stand, and its fingerprint."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from evalcite.core import pass_k, usage
from evalcite.core.errors import InputError, Problems
from evalcite.core.identity import digest, digest_lines
from evalcite.core.language import Phrase, worded
from evalcite.core.names import suggestion
from evalcite.core.recipe import CHECKS
from evalcite.core.run import FIRST_ATTEMPT, PASS
from evalcite.core.scale import Scale
from evalcite.project.suite.cases import PlacedCase, read_cases
from evalcite.project.suite.corpus import Chunk, read_corpus
from evalcite.project.suite.dialect import read_dialect
from evalcite.project.suite.manifest import Definitions, Hashes, Manifest
from evalcite.project.suite.scorer_source import ScorerSource
from evalcite.project.suite.settings import OPTIONS, Settings, read_settings
from evalcite.project.suite.sources import Sources
from evalcite.project.suite.world import recordings
from evalcite.scoring import derived
from evalcite.scoring.case import Case
from evalcite.scoring.custom import SCORERS
from evalcite.scoring.metrics import built_in, is_custom, names_like
from evalcite.scoring.metrics.corpus import SCALES, corpus_metric
from evalcite.scoring.metrics.passing import KEPT
from evalcite.vcs.tree import Tree

_HAS_ITS_RANGE = Phrase(
    "`{name}` is built in, so its range cannot be declared. Give only its name.",
    "`{name}` 是内置指标，不能声明取值范围。请只写名称。",
)


@dataclass(frozen=True)
class Draft:
    sources: Sources
    settings: Settings
    cases: Sequence[PlacedCase]
    corpus: Mapping[str, Chunk]
    world: Mapping[str, str]
    """The hash of each recording of the outside world. The system reads them, so they are data."""
    scorers: ScorerSource | None
    definitions: Definitions

    @cached_property
    def manifest(self) -> Manifest:
        settings, cases = self.settings, [placed.case for placed in self.cases]
        hashed = digest_lines(case.content() for case in cases)
        given = {"corpus": digest_lines(self.corpus.values())} | (
            {"world": digest(self.world)} if self.world else {}
        )
        dataset = digest({"cases": hashed, **given})
        questions = digest({"cases": digest_lines(case.question() for case in cases), **given})
        return Manifest(
            name=settings.name,
            version=settings.version,
            corpus_version=settings.corpus_version,
            review_by=settings.review_by,
            fingerprint=digest({"dataset": dataset, "scoring": self._scoring()}),
            dataset=dataset,
            hashes=Hashes(hashed, given["corpus"], questions),
            cases=len(cases),
            chunks=len(self.corpus),
            strata=dict(sorted(Counter(case.stratum for case in cases if case.stratum).items())),
            metrics=settings.metrics,
            track_metrics=dict(sorted(settings.track_metrics.items())),
            scoring=dict(sorted(self.definitions.items())),
            sources=self.sources,
            default_rules=settings.default_rules,
        )

    def scale_of(self, metric: str) -> Scale:
        if self.definitions.get(metric, usage.DEFINITION) == usage.DEFINITION and metric in usage.SCALES:
            return usage.SCALES[metric]
        if metric in SCALES and not is_custom(self.definitions[metric]):
            return SCALES[metric]
        return ((named := self.settings.declared.get(metric)) and named.scale) or Scale()

    def _scoring(self) -> dict[str, object]:
        """What the user decides about scoring. Built-ins' versions are left out: an upgrade is no edit."""
        rules, declared = self.settings.rules, self.settings.declared
        judges = {name: metric.settings for name, metric in self.settings.judged.items()}
        return {
            **({"judges": judges} if judges else {}),
            "metrics": {
                name: entry.scale.definition() if entry.scale else {} for name, entry in declared.items()
            },
            "rules": rules.identity(*OPTIONS),
            "code": self.scorers and self.scorers.whole_hash(),
        }


def read_draft(tree: Tree, problems: Problems) -> Draft:
    """Read a suite at any revision, adding its faults to `problems`. None of the project's code is run."""
    sources, settings = Sources.of(tree), read_settings(tree, problems)
    for path in sources.dvc:
        if not tree.files(path):
            problems.add(
                worded(
                    "DVC tracks this, but it is not here. Run `dvc pull`.",
                    "它由 DVC 跟踪，但本地没有。请运行 `dvc pull`。",
                ),
                path,
            )
    dialect = read_dialect(settings.document, settings.rules.version, problems)
    corpus = read_corpus(tree, dialect, problems)
    cases = read_cases(tree, dialect, problems)
    world = recordings(tree)
    scorers = None
    with problems.caught():
        scorers = ScorerSource(tree)
    definitions = (
        define_metrics(settings, scorers, [each.case for each in cases], problems) if scorers else {}
    )
    return Draft(sources, settings, cases, corpus, world, scorers, definitions)


def define_metrics(
    settings: Settings, source: ScorerSource, cases: Sequence[Case], problems: Problems
) -> Definitions:
    """The definition of each metric that suite.yaml names, found without running the project's code."""
    definitions = {}
    checks = {name: source.hash_of(name) for name in sorted({n for case in cases for n in case.every_check})}
    for name, declared in settings.declared.items():
        with problems.caught(declared.place):
            definitions[name] = _definition(name, settings, source, cases)
            if checks and (name in (PASS, KEPT) or pass_k.tries(name)) and not is_custom(definitions[name]):
                definitions[name] = {**definitions[name], CHECKS: checks}
    return definitions


def _definition(
    name: str, settings: Settings, source: ScorerSource, cases: Sequence[Case]
) -> Mapping[str, Any]:
    scale = settings.declared[name].scale
    is_users = name == KEPT and name in source.names  # A scorer of this name is older than the built-in.
    metric = None if is_users else built_in(name, settings.rules)
    if judged := settings.declared[name].judged:
        is_built_in = metric or name in (FIRST_ATTEMPT, *SCALES) or derived.definition(name, settings.rules)
        if is_built_in or name in source.names:
            owner = (
                worded("is built in", "是内置指标")
                if is_built_in
                else worded(f"is a function in {SCORERS}", f"是 {SCORERS} 中的函数")
            )
            raise InputError(
                worded(
                    f"`{name}` {owner}, so it cannot have a judge. Give the judged one another name.",
                    f"`{name}` {owner}，因此不能有评判模型。请为由模型评判的指标另取一个名称。",
                )
            )
        return {**judged.definition, **settings.rules.identity()}
    if (metric or name == FIRST_ATTEMPT) and name in source.names:
        raise InputError(
            worded(
                f"`{name}` is built in, and {SCORERS} defines it too. Rename yours.",
                f"`{name}` 是内置指标，而 {SCORERS} 也定义了它。请为你的函数改名。",
            )
        )
    if name in SCALES and name not in source.names:
        metric = corpus_metric(name, cases, settings.rules)
    if metric:
        if scale not in (None, metric.scale):
            raise InputError(worded(*_HAS_ITS_RANGE).format(name=name))
        return metric.definition
    if name not in source.names and (definition := derived.definition(name, settings.rules)):
        if scale:
            raise InputError(worded(*_HAS_ITS_RANGE).format(name=name))
        return definition
    if name not in source.names:
        advice = suggestion(name, [*names_like(name), *usage.SCALES, *source.names])
        raise InputError(
            worded(
                f"`{name}` is neither a built-in metric nor a function in {SCORERS}. {advice}",
                f"`{name}` 既不是内置指标，也不是 {SCORERS} 中的函数。{advice}",
            )
        )
    # These decide the `text` and the `action` that it sees.
    reading = settings.rules.identity("refusal_markers", "denial_markers")
    return {"source": source.hash_of(name), **(scale or Scale()).definition(), **reading}
