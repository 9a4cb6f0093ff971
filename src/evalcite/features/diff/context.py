"""What else differs between two runs. None of it forbids comparing them, and a reviewer should know."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from evalcite.core.errors import Problems
from evalcite.core.fields import internal
from evalcite.core.identity import canonical
from evalcite.core.inputs import conflicts, present
from evalcite.core.run import Record, Run
from evalcite.features.diff.paired import Comparison, compare
from evalcite.features.diff.remedy import SideResult
from evalcite.runs.sides import Side

_NO_GOLD = ("id", "input", "context", "stratum", "group")
_ONLY_FOR_SCORERS = ("meta", "reference", "counterexample")


@dataclass(frozen=True)
class Difference:
    """A version, an artifact's hash or an upstream param. None stands for a side that lacks it."""

    name: str
    base: Any
    head: Any


@dataclass(frozen=True)
class Context:
    environment: Sequence[Difference] = ()
    """Versions of Python and of the packages that both sides imported."""
    artifacts: Sequence[Difference] = ()
    """Weights, data and other files that the system used and that a diff of `code` does not show."""
    upstream: Sequence[Difference] = ()
    """Params of the DVC stages that made those."""
    edited: Sequence[str] = ()
    """The cases whose gold differs."""
    unedited: Comparison | None = internal(default=None)
    """The comparison without them, if there is one and any case is left."""


def context(base: Run, head: Run, edited: Sequence[str], varied: bool) -> Context:
    before, after = base.record, head.record
    versions = _differences(before.versions, after.versions)
    rest = without(edited, base), without(edited, head)
    is_known = before.inputs.watched and after.inputs.watched
    return Context(
        [each for each in versions if each.base and each.head],
        _artifacts(before, after) if is_known else (),
        _differences(before.inputs.upstream, after.inputs.upstream) if is_known else (),
        edited,
        compare(*rest, varied) if edited and rest[1].rows else None,
    )


def without(cases: Sequence[str], run: Run) -> Run:
    left_out = set(cases)
    return Run(run.record, [row for row in run.rows if row.case not in left_out])


def edited_golds(base: SideResult, head: SideResult) -> list[str]:
    """The cases that both sides' suites have, and that want another reply in each."""
    before, after = _golds(base.side), _golds(head.side)
    return sorted(case for case, gold in before.items() if after.get(case, gold) != gold)


def _golds(side: Side) -> dict[str, bytes]:
    from evalcite.project.suite.draft import read_draft
    from evalcite.scoring.metrics import has_custom

    if not (tree := side.source()):
        return {}
    draft = read_draft(tree, Problems())
    ignored = _NO_GOLD if has_custom(draft.definitions) else (*_NO_GOLD, *_ONLY_FOR_SCORERS)
    contents = (placed.case.content() for placed in draft.cases)
    return {
        case["id"]: canonical({key: case[key] for key in case if key not in ignored}) for case in contents
    }


def _artifacts(base: Record, head: Record) -> list[Difference]:
    """Prompt files are left out, being part of the recipe."""
    prompts = {*base.recipe.prompt_files, *head.recipe.prompt_files}
    moved = set(conflicts(base.inputs.files, head.inputs.files)) - prompts
    before, after = (
        present({path: inputs.files[path] for path in moved}) | dict(inputs.artifacts)
        for inputs in (base.inputs, head.inputs)
    )
    return _differences(before, after)


def _differences(base: Mapping[str, Any], head: Mapping[str, Any]) -> list[Difference]:
    pairs = (Difference(name, base.get(name), head.get(name)) for name in sorted({*base, *head}))
    return [pair for pair in pairs if canonical(pair.base) != canonical(pair.head)]
