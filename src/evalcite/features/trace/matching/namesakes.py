"""A table that has a file's rows and columns, word for word, and yet few of its figures.

It may be wrong throughout, or report a run that was never stored. Only its author can say which.
"""

from collections import defaultdict
from dataclasses import replace

from evalcite.features.trace import names, words
from evalcite.features.trace.matching.context import Context
from evalcite.features.trace.matching.equals import agrees, scales
from evalcite.features.trace.matching.verdict import Verdict, Verdicts
from evalcite.features.trace.reading.mentions import Mention
from evalcite.features.trace.sources.store import Address

_LEAST_CELLS = 6
_NAMED = 0.75
"""The share of a table's figures whose row and column must be in the file."""
_NEAR = 0.25


def with_namesakes(found: Verdicts, context: Context) -> Verdicts:
    cells = [
        each for each in found if each.cell and not (each.is_optional or each.is_change or each.quantity.of)
    ]
    untraced = [each for each in cells if not found[each].address and each not in context.pinned]
    if len(untraced) < max(_LEAST_CELLS, _NAMED * len(cells)):
        return found
    homes: dict[Address, dict[Mention, Address]] = defaultdict(dict)
    for mention in untraced:
        row, column = (context.meant(names.words(name)) for name in (mention.row, mention.column))
        for address in (*context.store.called(row, column), *context.store.called(column, row)):
            homes[address[:-2]][mention] = address
    fitting = [home for home in homes.values() if len(home) >= max(_LEAST_CELLS, _NAMED * len(cells))]
    if len(fitting) != 1:
        return found
    differing = {
        mention: verdict
        for mention, address in fitting[0].items()
        if (verdict := _differing(mention, address, context))
    }
    return {**found, **differing} if 2 * len(differing) > len(cells) else found


def _differing(mention: Mention, address: Address, context: Context) -> Verdict | None:
    """None if it agrees, or is too far off to be the same measure."""
    number, value = mention.quantity, context.store.value(address) or 0
    scale = min((scale for scale, _ in scales(number)), key=lambda scale: abs(value * scale - number.value))
    if agrees(number, value, scale) or abs(value * scale - number.value) > _NEAR * abs(number.value):
        return None
    verdict = Verdict("contradicted", address, scale)
    return replace(verdict.withdrawn(words.OTHER_RUN, context.store), namesake=verdict)
