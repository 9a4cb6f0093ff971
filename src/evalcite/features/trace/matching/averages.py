"""Trace a table's average through its cells, since scripts seldom store it."""

from collections.abc import Mapping

from evalcite.features.trace import words
from evalcite.features.trace.arithmetic import averaged
from evalcite.features.trace.matching.context import Context
from evalcite.features.trace.matching.equals import agrees
from evalcite.features.trace.matching.verdict import Verdict
from evalcite.features.trace.reading.mentions import Mention


def with_averages(found: Mapping[Mention, Verdict], context: Context) -> dict[Mention, Verdict]:
    verdicts, first = dict(found), {mention.cell: mention for mention in reversed(list(found))}
    is_mixed = {"current", "untraced"} <= {verdict.status for verdict in found.values()}
    for cell, cells in averaged(context.group.table).items() if context.group.table and is_mixed else ():
        mention, parts = first.get(cell), [found[first[each]] for each in cells if each in first]
        if not mention or found[mention].address or len(parts) < len(cells):
            continue
        if {(part.status, part.scale) for part in parts} == {("current", parts[0].scale)}:
            mean = sum(context.store.value(part.address) or 0 for part in parts) / len(parts)
            if agrees(mention.quantity, mean, parts[0].scale):
                sources = sorted(part.address for part in parts)
                verdicts[mention] = Verdict(
                    "current", scale=parts[0].scale, evidence=[words.AVERAGE()], parts=sources
                )
    return verdicts
