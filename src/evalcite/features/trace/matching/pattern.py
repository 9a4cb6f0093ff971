"""Where a number must come from, going by where its neighbours come from. Its own value plays no part."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from evalcite.features.trace.matching.context import Context
from evalcite.features.trace.names import Words, telling, words
from evalcite.features.trace.reading.mentions import Line, Mention
from evalcite.features.trace.sources.store import Address, part_words
from evalcite.files.values.base import ALL, is_numbered, is_worked_out, name_of

_NEAREST = 5
_AGREEMENT = 0.75
_MOST_OPTIONS = 500

Placed = Mapping[Mention, Address]


class Expected(NamedTuple):
    address: Address
    witnesses: int
    """How many other rows or numbers show the pattern."""
    like: Mention | None = None
    """One of them, which is written at the same scale."""
    lines: Sequence[Line] = ()
    """The row and the column, or the one of them, on whose other numbers it rests."""


def by_layout(mention: Mention, placed: Placed, context: Context) -> Expected | None:
    """Three corners of a rectangle of cells give the fourth: this row's record, with that column's key."""
    row, column = (_nearest(line, mention, placed) for line in mention.lines)
    votes: dict[Address, dict[Mention, None]] = {}
    for above in column:
        for beside in row:
            corner = next((each for each in above.lines[0] if each.lines[1] is beside.lines[1]), None)
            if corner and corner in placed:
                for address in _fourth(placed[corner], placed[above], placed[beside]):
                    if context.store.value(address) is not None:
                        votes.setdefault(address, {})[above] = None
    if not votes:
        return None
    address, witnesses = max(votes.items(), key=lambda vote: len(vote[1]))
    is_agreed = len(witnesses) >= _AGREEMENT * sum(map(len, votes.values()))
    return Expected(address, len(witnesses), next(iter(witnesses)), mention.lines) if is_agreed else None


def by_names(mention: Mention, placed: Placed, context: Context) -> Iterator[Expected]:
    """The sources of a line's other numbers differ in one part, which their names give. So may this one's."""
    for line, is_row in zip(mention.lines, (True, False), strict=True):
        others = _nearest(line, mention, placed)
        if not others or not (family := _family(others, placed)):
            continue
        position, members = family

        def name(each: Mention, is_row: bool = is_row) -> str:
            return each.column if is_row or not each.cell else each.row

        options = context.store.alternatives(placed[members[0]], position)
        if len(options) > _MOST_OPTIONS:
            continue
        spare = frozenset().union(
            *(part_words(placed[each][position]) - context.said(name(each)) for each in members)
        )
        spare = spare if len(members) > 1 else frozenset()
        proven = [
            each
            for each in members
            if _pick(name(each), options, position, context, spare, False) == placed[each]
        ]
        if len(proven) < _AGREEMENT * len(members):
            continue
        # Where every name has a gloss that its key lacks, as in `风味 (Flavor)`, so may this one.
        is_glossed = len(proven) > 2 and all(
            _unexplained(name(each), placed[each], context) for each in proven
        )
        if address := _pick(name(mention), options, position, context, spare, True, is_glossed):
            yield Expected(address, len(proven), proven[0], [line])


def in_named_file(mention: Mention, context: Context) -> Expected | None:
    """The one value of a named or pinned file whose key the number's words spell out."""
    own, around = context.own(mention), context.weights(mention).keys()
    fits: list[tuple[int, Address]] = []
    for path in context.homes(mention):
        for key in context.store.files[path].numbers:
            leaf = spelling(key[-1], own)
            if not (telling(leaf) and telling(leaf) <= own) or is_numbered(key) or is_worked_out(key):
                continue
            address = (path, *key)
            wanted = telling(frozenset().union(*(spelling(part, own) for part in key[:-1])))
            if context.allows(mention, address) and (wanted <= around or mention in context.pinned):
                fits.append((len(own & context.store.words(address)), address))
    fits.sort(reverse=True)
    if not fits or (len(fits) > 1 and fits[0][0] == fits[1][0]):
        return None
    address = fits[0][1]
    return (
        Expected(address, 0)
        if mention in context.pinned or _is_all_explained(mention, address, context)
        else None
    )


def named_instead(mention: Mention, address: Address, context: Context) -> Iterator[Address]:
    """The other keys of the same record that its heading names, and the other records that its row does."""
    own = context.own(mention)
    unmet = {word for word in telling(own) - context.store.words(address) if context.store.has(word)}
    for position, part in enumerate(address if unmet else ()):
        ours = part_words(part)
        for other in () if part.startswith(ALL) else context.store.alternatives(address, position, unmet):
            name = telling(spelling(other[position], own) - ours)
            is_ours_named = (ours - part_words(other[position])) & own
            if name & unmet and name <= own and not is_ours_named and not all(map(str.isdigit, name)):
                yield other


def _nearest(line: Line, mention: Mention, placed: Placed) -> list[Mention]:
    at = line.index(mention)
    outwards = chain.from_iterable(zip_longest(reversed(line[:at]), line[at + 1 :]))
    return list(islice(filter(placed.__contains__, outwards), _NEAREST))


def _fourth(corner: Address, above: Address, beside: Address) -> Iterator[Address]:
    """`corner` is to `above` as `beside` is to what this gives."""
    if corner in (above, beside):
        return
    if len(corner) == len(above) == len(beside):
        parts = list(zip(corner, above, beside, strict=True))
        if all(old in (up, side) for old, up, side in parts):
            yield tuple(side if old == up else up for old, up, side in parts)
        return
    for one, other in ((above, beside), (beside, above)):
        shared = next((at for at, pair in enumerate(zip(corner, one, strict=False)) if pair[0] != pair[1]), 0)
        ending = corner[shared:]
        if shared and other[-len(ending) :] == ending:
            yield (*other[: -len(ending)], *one[shared:])


def _family(others: Sequence[Mention], placed: Placed) -> tuple[int, list[Mention]] | None:
    """The most numbers whose addresses differ in just one part, with the position of that part."""
    distinct = {placed[each]: each for each in others}
    counts = Counter(
        (at, address[:at], address[at + 1 :]) for address in distinct for at in reversed(range(len(address)))
    )
    (at, before, after), count = counts.most_common(1)[0]
    members = [
        each for address, each in distinct.items() if (address[:at], address[at + 1 :]) == (before, after)
    ]
    return (at, members) if count > len(distinct) / 2 else None


def _pick(
    name: str,
    options: Sequence[Address],
    position: int,
    context: Context,
    spare: Words,
    exactly: bool,
    is_glossed: bool = False,
) -> Address | None:
    """The one option that a name fits best. To fit `exactly`, neither has a telling word to spare."""
    said = context.said(name)
    scored = []
    for option in options:
        part = spelling(option[position], said)
        scored.append((len(part & said), -len(part - said - spare), option))
    scored.sort(reverse=True)
    shared, extra, best = scored[0]
    if not shared or (len(scored) > 1 and scored[1][:2] == (shared, extra)):
        return None
    part = spelling(best[position], said)
    unexplained = not is_glossed and _unexplained(name, best, context)
    return (
        None if exactly and (telling(part - said - spare) or (unexplained and part <= words(name))) else best
    )


def _unexplained(name: str, address: Address, context: Context) -> Words:
    return telling(context.meant(words(name))) - context.store.words(address)


def spelling(part: str, said: Words) -> Words:
    """A part's words, or its initials if those are what is said."""
    full = words(name_of(part))
    return ((part_words(part) - full) & said) or full


def _is_all_explained(mention: Mention, address: Address, context: Context) -> bool:
    """A word that the address lacks may be what makes this another figure, as in "accuracy on hard cases"."""
    said = context.meant(words(mention.column) | words(mention.row))
    return not telling(said) - context.store.words(address)
