"""Whether anything but its value ties a number to the source that was picked for it."""

import re
from itertools import islice

from evalcite.features.trace.matching.context import Context
from evalcite.features.trace.matching.equals import shown
from evalcite.features.trace.matching.pattern import spelling
from evalcite.features.trace.matching.verdict import Verdicts
from evalcite.features.trace.names import telling
from evalcite.features.trace.reading.mentions import Mention
from evalcite.features.trace.sources.store import Address, part_words
from evalcite.files.values.base import ALL

_SURE = 12.0
"""So many bits of agreement among a line's other numbers identify a record, or a key, without any name."""
_RARE = 8.0
"""So many bits beyond the size of the store, an equal value needs no other sign."""
_WINDOW = 20
"""So many steps of its last digit, either way, are tried in place of a number."""
_COUNT_STEP = 0.05
"""A count may be written as 47.0, but a 47.00 that equals one is some other figure."""
_MOST_CHANCE = 0.03
_MOST_LOOKED_AT = 500
_SETTINGS = re.compile(
    r"(?:config|conf/|cfg|params|settings).*\.(?:ya?ml|toml)$|(?:config|args|params|settings)\.json$",
    re.IGNORECASE,
)


def is_proven(mention: Mention, found: Verdicts, context: Context) -> bool:
    """Each part of the key must be named near the number, or be borne out by the numbers beside it."""
    address = found[mention].address
    named = [at for at in range(1, len(address)) if telling(part_words(address[at]))]
    return mention in context.pinned or all(
        _is_named(mention, address[at], at in named[-1:], context)
        or is_borne_out(mention, at, found)
        or (at not in named[-1:] and len(context.store.alternatives(address, at)) == 1)
        for at in range(1, len(address))
    )


def is_borne_out(mention: Mention, at: int, found: Verdicts) -> bool:
    """Whether the other numbers of its row, or of its column, come from addresses that have this part too."""
    address = found[mention].address
    for line in mention.lines:
        bits: dict[float, float] = {}
        for each in line:
            if found[each].agrees and _shares(address, found[each].address, at):
                bits[shown(each.quantity)] = found[each].bits
                if sum(bits.values()) >= _SURE:
                    return True
    return False


def may_be_chance(mention: Mention, found: Verdicts, context: Context) -> bool:
    """Whether numbers close to this one would often find a source whose words fit as well.

    Many things come to a round number such as 0 or 5%, so that needs its key to be named.
    """
    number, verdict, store = mention.quantity, found[mention], context.store
    is_round = float(f"{number.value:.1g}") == number.value
    if (
        not verdict.scale
        or number.of
        or (is_round and not _is_named(mention, verdict.address[-1], True, context))
    ):
        return True
    centre, step = number.value / verdict.scale, number.step / verdict.scale
    if centre > 1 and float(store.value(verdict.address) or 0).is_integer():
        if step < _COUNT_STEP:
            return True
        step = max(step, 1)
    fitting = context.near(mention) & store.words(verdict.address)
    close = store.around(centre - _WINDOW * step, centre + _WINDOW * step)
    taken = {
        round((value - centre) / step)
        for value, path, key, _ in islice(close, 0, None, len(close) // _MOST_LOOKED_AT + 1)
        if not fitting or fitting <= store.words((path, *key[:-1])) | part_words(key[-1])
    }
    others = len(taken - {0}) * (len(close) // _MOST_LOOKED_AT + 1)
    return others > _MOST_CHANCE * 2 * _WINDOW


def is_stray(mention: Mention, found: Verdicts, context: Context) -> bool:
    """Whether it is one of the few cells that a table of some other run's figures matches by chance.

    Its row's and its column's words fit such a source as well as they fit the true one, so they must all be
    met. For a whole number even that is not enough.
    """
    verdict, is_whole = found[mention], mention.quantity.is_whole
    if not mention.cell or mention in context.pinned or verdict.bits - context.store.size_bits >= _RARE:
        return False
    for line in mention.lines:
        figures = (each for each in line if each is not mention and each.cell and each.cell.is_figure)
        others = [each for each in figures if is_whole or not each.is_optional]
        addresses = {found[each].address for each in others} - {(), verdict.address}
        beside = {
            other
            for other in addresses
            if are_siblings(verdict.address, other)
            or (not is_whole and (other[0] == verdict.address[0] or other[-1] == verdict.address[-1]))
        }
        if not others or 3 * sum(found[each].address in beside for each in others) >= len(others):
            return False
    stored = context.store.words(verdict.address)
    names = (context.said(name) for name in (mention.row, mention.column))
    return is_whole or not all(telling(said) & stored for said in names if telling(said))


def is_other_setting(mention: Mention, found: Verdicts, context: Context) -> bool:
    """Settings are round numbers, and some will equal any other, so most of such a key must be named."""
    verdict, own = found[mention], context.own(mention)
    if mention in context.pinned or not _SETTINGS.search(verdict.address[0]):
        return False
    name = next(filter(None, (telling(spelling(part, own)) for part in reversed(verdict.address))), own)
    value = mention.quantity.value
    return 2 * len(name & own) <= len(name) and float(f"{value:.3g}") == value


def are_siblings(one: Address, other: Address) -> bool:
    """Whether they differ in exactly one part."""
    return len(one) == len(other) and sum(map(str.__ne__, one, other)) == 1


def _is_named(mention: Mention, part: str, is_last: bool, context: Context) -> bool:
    """The last part that has words says what the figure is, so only the number's own words can name it."""
    own = context.own(mention)
    name = telling(spelling(part, own)) or spelling(part, own)
    if not name:
        return part == ALL or mention.quantity.role == "bound"
    said = own if is_last else context.weights(mention).keys() if mention.cell else context.near(mention)
    return 2 * len(name & said) >= len(name) or bool(mention.cell and name & own)


def _shares(one: Address, other: Address, at: int) -> bool:
    """Whether two addresses are alike up to a part, or have that part and differ only in one other."""
    if one == other or one[at : at + 1] != other[at : at + 1]:
        return False
    return one[:at] == other[:at] or are_siblings(one, other)
