"""The comparison rule: the one place that decides whether two runs may be subtracted."""

from collections.abc import Collection

from evalcite.core.errors import InputError, suggestion
from evalcite.core.recipe import RULER, SETUP
from evalcite.core.run import Record

CODE = "code"


def obstacles(base: Record, head: Record, vary: Collection[str] = ()) -> list[str]:
    """The fields that forbid a comparison. The runs are comparable when there are none.

    `vary` declares an experiment on setup fields, in which nothing else may differ, the code included.
    """
    check_varied(vary)
    free = {*vary, "served_model"} if "model" in vary else set(vary)
    found = [name for name in base.recipe.differences(head.recipe) if name not in free]
    if vary and base.code != head.code:
        found.append(CODE)
    return found


def check_varied(vary: Collection[str]) -> None:
    for name in vary:
        if name in RULER:
            raise InputError(
                f"`{name}` is part of the ruler, so it cannot be varied. "
                "Use --align to measure both sides with the same ruler."
            )
        if name not in SETUP:
            raise InputError(
                f"`{name}` is not a setup field, so it cannot be varied. {suggestion(name, SETUP)}"
            )
