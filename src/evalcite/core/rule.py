"""The comparison rule: the one place that decides whether two runs may be subtracted."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Literal

from evalcite.core import scored
from evalcite.core.errors import InputError
from evalcite.core.inputs import conflicts
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.core.pipeline import (
    COMMAND,
    PARAMS,
    UNRECORDED,
    changed_keys,
    differs_only_by,
    displaced,
    names_param,
)
from evalcite.core.recipe import CHECKS, COVERED, RULER, SETUP
from evalcite.core.run import Record, Run
from evalcite.core.shared import Shared, shared_by

CODE, DATASET, SCORING = "code", "dataset", "scoring"

Unshared = Literal["reported", "corpus", "world", "unhashed", "none"]


def obstacles(base: Record, head: Record, vary: Collection[str] = ()) -> list[str]:
    """The fields that forbid a comparison. The runs are comparable when there are none.

    `vary` declares an experiment on setup fields, in which nothing else may differ, the code included.
    Between plain DVC runs it may also name `command`, a single param, or a group of params.
    """
    if not (base.pipeline and head.pipeline):
        check_varied(vary)
        return recipe_obstacles(base, head, vary)
    before, after = base.recipe.params, head.recipe.params
    changed = changed_keys(before, after)
    named = [key for key in changed if any(name == PARAMS or names_param(name, key) for name in vary)]
    swaps, now = [(before.get(key), after.get(key)) for key in named], head.pipeline.commands
    commands = [
        now[stage] if differs_only_by(swaps, command, now.get(stage, "")) else command
        for stage, command in base.pipeline.commands.items()
    ]
    recipe = replace(base.recipe, others={COMMAND: sorted(now.values() if COMMAND in vary else commands)})
    found = recipe_obstacles(replace(base, recipe=recipe), head, [PARAMS] if vary else [])
    return [*found, PARAMS] if vary and named != changed else found


def of_other_rows(base: Record, head: Record) -> set[str]:
    """The metrics of a plain DVC file that go by a position at which the two have different rows."""
    starts = tuple(displaced(base.pipeline, head.pipeline))
    return {name for name in head.metrics if name.startswith(starts)} if starts else set()


def varied(base: Record, head: Record) -> list[str]:
    """What differs between two runs that the rule allows, by the names that `vary` takes."""
    if base.pipeline and head.pipeline:
        keys = changed_keys(base.recipe.params, head.recipe.params)
        return [*keys, COMMAND] if COMMAND in obstacles(base, head, keys) else keys
    fields = _differences(base, head)
    fields = [name for name in fields if name not in RULER]
    return [name for name in fields if name != "served_model" or "model" not in fields]


def to_vary(base: Record, head: Record) -> list[str]:
    """The fewest setup fields that an experiment on these two must declare."""
    fields = [name for name in obstacles(base, head) if name in SETUP]
    return [name for name in fields if name not in freed({*fields} - {name})]


def sharing(base: Run, head: Run, vary: Collection[str] = ()) -> tuple[Shared | None, list[str]]:
    """The cases that `--shared` compares, and the fields that still forbid it.

    There are none where the datasets are the same, or where `why_unshared` has a reason.
    """
    found = obstacles(base.record, head.record, vary)
    if DATASET not in found or why_unshared(shared := shared_by(base, head)):
        return None, found
    return shared, obstacles(_on_shared(base, head, shared), _on_shared(head, base, shared), vary)


def is_lifted_by_sharing(base: Run, head: Run, vary: Collection[str] = ()) -> bool:
    """Whether the two are refused, and `--shared` would compare them."""
    shared, found = sharing(base, head, vary)
    return bool(shared) and not found


def why_unshared(shared: Shared) -> Unshared | None:
    """Why two runs of different datasets cannot be put on one by leaving cases out."""
    base, head = shared.base.record, shared.head.record
    if base.is_reported or head.is_reported:
        return "reported"
    if base.origin.get("corpus") != head.origin.get("corpus"):
        return "corpus"
    if len({base.world, head.world} - {None}) > 1 or not (shared.left_out or head.is_imported):
        return "world"
    if shared.cases and shared.left_out:
        return None
    is_hashed = all(row.case_hash for run in (shared.base, shared.head) for row in run.rows)
    return "unhashed" if not is_hashed and (shared.edited or shared.cases) else "none"


def _on_shared(run: Run, other: Run, shared: Shared) -> Record:
    """The record that the run would have if it had only these cases, as far as the rule reads it."""
    scoring = {}
    for name, definition in run.record.recipe.scoring.items():
        theirs = other.record.recipe.scoring.get(name, {})
        scoring[name] = own = dict(definition)
        if CHECKS in own or CHECKS in theirs:  # A shared case names the same checks on both sides.
            own[CHECKS] = {
                key: code for key, code in own.get(CHECKS, {}).items() if key in theirs.get(CHECKS, {})
            }
        if COVERED in own or COVERED in theirs:
            own[COVERED] = sorted({row.case for row in shared.part_of(run).rows if name in row.metrics})
    return replace(run.record, recipe=replace(run.record.recipe, dataset="", scoring=scoring))


def recipe_obstacles(base: Record, head: Record, vary: Collection[str] = ()) -> list[str]:
    """The same with each recipe field taken whole, and a command to the letter."""
    free = freed(vary)
    found = [name for name in _differences(base, head) if name not in free]
    if SCORING not in found and moved_scorers(base, head):
        found.append(SCORING)
    if vary and not base.has_code_of(head):
        found.append(CODE)
    if _is_unexplained(base, head):
        found.append(UNRECORDED)
    return found


def freed(vary: Collection[str]) -> set[str]:
    """The fields that may differ in an experiment. Another model has its own served name and price."""
    return {*vary, "served_model", "price"} if "model" in vary else set(vary)


def _differences(base: Record, head: Record) -> list[str]:
    """An aligned run had the same prompts/ at hand. Which of its files it opened is up to its code."""
    recipe, used = base.recipe, head.recipe.prompt_files
    if base.aligned is not None and not conflicts(recipe.prompt_files, used):
        recipe = replace(recipe, prompt_files=used)
    return recipe.differences(head.recipe)


def _is_unexplained(base: Record, head: Record) -> bool:
    """Whether a file that no stage declares has changed, and no run of a pipeline accounts for that."""
    if not (base.pipeline and head.pipeline) or base.pipeline.undeclared == head.pipeline.undeclared:
        return False
    has_run = base.code != head.code or base.recipe.differences(head.recipe)
    return not (base.pipeline.commands and head.pipeline.commands and has_run)


def moved_scorers(base: Record, head: Record) -> list[str]:
    """The metrics that are defined alike, and yet gave other scores to the very same replies."""
    differing = conflicts(head.scored, base.scored)
    moved = [metric for metric in differing if scored.moved_rows(base.scored[metric], head.scored[metric])]
    return [metric for metric in moved if metric not in base.recipe.redefined_metrics(head.recipe)]


def rescored_cases(base: Run, head: Run, metric: str) -> list[str]:
    """For one of `moved_scorers`, the cases whose reply stayed the same while its score changed."""
    positions = scored.moved_rows(base.record.scored[metric], head.record.scored[metric])
    return list(dict.fromkeys(head.rows[position].case for position in positions))


def check_varied(vary: Collection[str], plain: Iterable[Record] = ()) -> None:
    """Raise unless each name is a setup field, or may be varied in one of these plain DVC runs."""
    params = [record.recipe.params for record in plain]
    for name in vary:
        if any(name == COMMAND or any(names_param(name, key) for key in keys) for keys in params):
            continue
        if name in RULER:
            raise InputError(
                worded(
                    f"`{name}` is part of the ruler, so it cannot be varied. "
                    "Use --align to measure both sides with the same ruler.",
                    f"`{name}` 是尺子的一部分，不能作为变量。请用 --align 以同一把尺子衡量两侧。",
                )
            )
        if name not in SETUP:
            raise InputError(
                worded(
                    f"`{name}` is not a setup field, so it cannot be varied. {suggestion(name, SETUP)}",
                    f"`{name}` 不是设置字段，不能作为变量。{suggestion(name, SETUP)}",
                )
            )
