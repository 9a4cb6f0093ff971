"""Hold a batch to the cases of an earlier run, so that the two can be compared."""

from dataclasses import replace

from evalcite.core.run import Run
from evalcite.importers.batch import Batch, Item
from evalcite.importers.names import clean


def on_cases_of(batch: Batch, base: Run) -> Batch:
    """A case that the base scored counts as an error if it is gone or skipped. Any other is left out."""
    wanted = {row.case: row for row in base.rows if row.scores or row.error}
    ours = [replace(item, case=clean(item.case)) for item in batch.items]
    skipped = {item.case for item in ours if item.is_skipped}
    items = [
        replace(item, stratum=wanted[item.case].stratum, group=wanted[item.case].group)
        for item in ours
        if item.case in wanted and not item.is_skipped
    ]
    scored = {item.case for item in items}
    for case, row in wanted.items():
        if case not in scored:
            error = "skipped" if case in skipped else "missing"
            scores = dict.fromkeys(row.scores)
            items.append(Item(case, scores, 0, row.stratum, row.group, error, content=row.case_hash))
    others = [item for item in ours if item.case not in wanted]
    left_out = len({item.case for item in others if not item.is_skipped})
    return replace(
        batch,
        items=items + [item for item in others if item.is_skipped],
        conditions={**batch.conditions, **({"left_out": left_out} if left_out else {})},
    )
