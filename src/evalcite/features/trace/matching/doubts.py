"""Reasons to withdraw an error. It stands only if the number and the key are surely about the same thing."""

import re
from collections.abc import Callable

from evalcite.core.language import Phrase
from evalcite.documents.numbers.quantities import TIMES
from evalcite.features.trace import names, words
from evalcite.features.trace.matching.context import Context
from evalcite.features.trace.matching.equals import shown
from evalcite.features.trace.matching.proof import are_siblings, is_borne_out, is_proven
from evalcite.features.trace.matching.verdict import UNTRACED, Verdicts
from evalcite.features.trace.names import telling
from evalcite.features.trace.reading.mentions import Mention
from evalcite.features.trace.sources.store import Address, part_words
from evalcite.files.values.base import is_worked_out

_STATISTICS = names.words("min max median mean best worst std IQR default 最大 最小 中位 默认")
# English: words to look for.
_OLD_COPY = names.words("old before pre previous backup bak legacy archive")
_RATIO = re.compile("ratio|speed.?up|factor|times|倍", re.IGNORECASE)
_SEVERAL = 3


def doubt(mention: Mention, found: Verdicts, context: Context) -> Phrase | None:
    checks = _CHECKS[:1] if mention in context.pinned and not mention.cell else _CHECKS
    return next((why for why, check in checks if check(mention, found, context)), None)


def _is_rounding(mention: Mention, found: Verdicts, context: Context) -> bool:
    number, verdict = mention.quantity, found[mention]
    now = (context.store.value(verdict.address) or 0) * verdict.scale
    return not number.of and abs(number.value - now) < number.step * 0.999


def _is_anothers(mention: Mention, found: Verdicts, context: Context) -> bool:
    """Whether its sentence, or the name of its row, cites another paper."""
    table, cell = context.group.table, mention.sentence.cell
    row = table.cells[cell.row][0].sentences if table and cell else ()
    return any(sentence.cites for sentence in (mention.sentence, *row))


def _is_shared(mention: Mention, found: Verdicts, context: Context) -> bool:
    """Two different numbers from one key are a before and an after, or two experiments of one script."""
    value, slack = _as_stored(mention, found)
    rivals = (_as_stored(each, found) for each in found if found[each].address == found[mention].address)
    return any(abs(other - value) > slack + theirs for other, theirs in rivals)


def _is_relabelled(mention: Mention, found: Verdicts, context: Context) -> bool:
    then, store = found[mention].then, context.store
    return bool(then and telling((store.labels(then) - store.words(then.address)) & context.near(mention)))


def _is_one_of_many(mention: Mention, found: Verdicts, context: Context) -> bool:
    """Whether it is in one of several rows that a file may have held in turn, and nothing says which."""
    address = found[mention].address
    if not mention.cell or mention in context.pinned:
        return False
    for line, name in zip(mention.lines, (mention.column, mention.row), strict=True):
        others = [each for each in line if each.cell is not mention.cell and not each.is_optional]
        said = context.said(name)
        is_unnamed = telling(said) and not said & context.store.words(address)
        if others and is_unnamed and all(found[each].address in ((), address) for each in others):
            return True
    return False


def _is_ratio(mention: Mention, found: Verdicts, context: Context) -> bool:
    """`13.9×` is worked out from two figures, unless a key says that it holds a ratio."""
    return mention.quantity.unit == TIMES and not _RATIO.search(found[mention].address[-1])


def _is_statistic(mention: Mention, found: Verdicts, context: Context) -> bool:
    """A column of maxima or defaults may equal one record's values in most rows, and not be that record's."""
    address = found[mention].address
    return (
        bool(context.own(mention) & _STATISTICS - context.store.words(address))
        and mention not in context.pinned
    )


def _is_of_another_file(mention: Mention, found: Verdicts, context: Context) -> bool:
    """Whether the words near it name another file that has this key, and nothing of this file's own."""
    address, near, store = found[mention].address, telling(context.near(mention)), context.store
    ours = store.words(address[:1])
    rivals = {path for word in near - store.words(address) for path in store.files_about(word)}
    return (
        address[0] not in context.homes(mention)
        and not mention.cell
        and any(
            store.value((path, *address[1:])) is not None and near.isdisjoint(ours - store.words((path,)))
            for path in rivals
        )
    )


def _is_from_old_copy(mention: Mention, found: Verdicts, context: Context) -> bool:
    path = found[mention].address[0]
    return bool(part_words(path) & _OLD_COPY - context.near(mention)) and path not in context.homes(mention)


def _is_lone(mention: Mention, found: Verdicts, context: Context) -> bool:
    """Whether, in a row and a column of several, few other cells come from beside its source."""
    address = found[mention].address
    others = [
        [each for each in line if each is not mention and not each.is_optional] for line in mention.lines
    ]
    if not mention.cell or mention in context.pinned or sum(map(len, others)) < _SEVERAL:
        return False

    def is_beside(other: Address) -> bool:
        """A table with a single column may gather its figures from anywhere."""
        return are_siblings(address, other) if all(others) else bool(other)

    return not any(
        line and 3 * sum(is_beside(found[each].address) for each in line) >= len(line) for line in others
    )


def _is_unproven(mention: Mention, found: Verdicts, context: Context) -> bool:
    """A difference, a count, or a mean that we worked out, needs more than a name."""
    address = found[mention].address
    if is_worked_out(address):  # A figure that is stored says nothing for a mean beside it.
        found = {each: its if is_worked_out(its.address) else UNTRACED for each, its in found.items()}
    is_weak = mention.is_change or mention.is_optional or is_worked_out(address)
    if is_weak and not any(is_borne_out(mention, at, found) for at in (0, len(address) - 1)):
        return mention not in context.pinned
    return not is_proven(mention, found, context)


def _as_stored(mention: Mention, found: Verdicts) -> tuple[float, float]:
    """A number at its source's scale, and how far rounding may have moved it."""
    number, scale = mention.quantity, found[mention].scale
    if not scale:
        return number.value, 0
    return shown(number) / scale, 0.001 if number.of else number.step / 2 / scale


_CHECKS: list[tuple[Phrase, Callable[[Mention, Verdicts, Context], bool]]] = [
    (words.ROUNDED, _is_rounding),
    (words.NOT_HELD_TO, _is_anothers),
    (words.SHARED, _is_shared),
    (words.RELABELLED, _is_relabelled),
    (words.UNNAMED, _is_one_of_many),
    (words.NOT_HELD_TO, _is_ratio),
    (words.NOT_HELD_TO, _is_statistic),
    (words.NOT_HELD_TO, _is_of_another_file),
    (words.NOT_HELD_TO, _is_from_old_copy),
    (words.NOT_HELD_TO, _is_lone),
    (words.NOT_HELD_TO, _is_unproven),
]
