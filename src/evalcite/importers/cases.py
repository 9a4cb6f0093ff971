"""Name the cases of a file that has no ids, and settle what rows under one name are."""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from evalcite.core.identity import digest
from evalcite.core.language import worded
from evalcite.core.names import listing
from evalcite.importers import names
from evalcite.importers.batch import Item

log = logging.getLogger(__name__)


def named_by(question: str) -> str:
    """A hash stays the same when the rows are reordered, and puts no private text in git."""
    return f"q-{digest(question)[:12]}"


def as_repeats(items: Sequence[Item], source: str) -> list[Item]:
    """Rows with the same name and content are repeats, since as cases they would narrow the interval."""
    uses: Counter[tuple[str, ...]] = Counter()
    numbered = []
    for item in items:
        key = (item.case, item.stratum, item.group, item.content)
        numbered.append(replace(item, repeat=uses[key]))
        uses[key] += 1
    if again := dict.fromkeys(item.case for item in numbered if item.repeat):
        log.warning(
            worded(
                "%s: cases with several rows count once, as their mean: %s.",
                "%s：有多行的用例只计一次，取其平均值：%s。",
            ),
            source,
            listing(again),
        )
    keys = sorted(uses)
    apart = dict(zip(keys, names.distinct(key[0] for key in keys), strict=True))
    return [replace(item, case=apart[item.case, item.stratum, item.group, item.content]) for item in numbered]


def by_replicate(items: Sequence[Item], settle: Callable[[Sequence[Item]], list[Item]]) -> list[Item]:
    """Settle each replicate's rows apart, and then number each case's repeats through all of them."""
    copies: dict[str, list[Item]] = {}
    for item in items:
        copies.setdefault(item.replicate, []).append(item)
    if len(copies) == 1:
        return settle([replace(item, replicate="") if item.replicate else item for item in items])
    settled = (item for own in copies.values() for item in settle(own))
    numbers: dict[str, Iterator[int]] = defaultdict(count)
    in_order = sorted(settled, key=lambda item: (item.replicate, item.repeat))
    return [replace(item, repeat=next(numbers[item.case])) for item in in_order]


def kept_apart(items: Sequence[Item], source: str) -> list[Item]:
    """Rows under one name are repeats only where their `repeat` differs."""
    uses = Counter((item.case, item.repeat) for item in items)
    if not (twice := dict.fromkeys(case for (case, _), times in uses.items() if times > 1)):
        return list(items)
    message = worded(
        "%s: repeated names count as separate cases: %s. If they are repeats, add a `repeat` column.",
        "%s：重名的行按不同用例计：%s。如果它们是重复，请添加 `repeat` 列。",
    )
    log.warning(message, source, listing(twice))
    by_repeat: dict[int, list[Item]] = {}
    for item in sorted(items, key=lambda item: (item.stratum, item.group, item.content)):
        by_repeat.setdefault(item.repeat, []).append(item)
    return [
        replace(item, case=case)
        for repeat in by_repeat.values()
        for item, case in zip(repeat, names.distinct(item.case for item in repeat), strict=True)
    ]
