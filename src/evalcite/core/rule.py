"""The comparison rule: the one place that decides whether two runs may be subtracted."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from evalcite.core import scored
from evalcite.core.errors import InputError
from evalcite.core.inputs import conflicts
from evalcite.core.names import suggestion
from evalcite.core.pipeline import COMMAND, PARAMS, UNRECORDED, changed_keys, differs_only_by, names_param
from evalcite.core.recipe import RULER, SETUP
from evalcite.core.run import Record, Run

CODE, SCORING = "code", "scoring"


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


def varied(base: Record, head: Record) -> list[str]:
    """What differs between two runs that the rule allows, by the names that `vary` takes."""
    if base.pipeline and head.pipeline:
        keys = changed_keys(base.recipe.params, head.recipe.params)
        return [*keys, COMMAND] if COMMAND in obstacles(base, head, keys) else keys
    fields = base.recipe.differences(head.recipe)
    return [name for name in fields if name != "served_model" or "model" not in fields]


def recipe_obstacles(base: Record, head: Record, vary: Collection[str] = ()) -> list[str]:
    """The same with each recipe field taken whole, and a command to the letter."""
    free = freed(vary)
    found = [name for name in base.recipe.differences(head.recipe) if name not in free]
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
                f"`{name}` is part of the ruler, so it cannot be varied. "
                "Use --align to measure both sides with the same ruler."
            )
        if name not in SETUP:
            raise InputError(
                f"`{name}` is not a setup field, so it cannot be varied. {suggestion(name, SETUP)}"
            )
