"""Rank a number's equal values by the odds, in bits, that each is its source and no coincidence.

Among N stored values, one that is equal with probability p stands at odds of 1 / (N × p). Names and
neighbours raise them by making N smaller. They say what the figure is, which is the last part of its key,
and whose it is, which is the rest of its address. Neither can say more than that, however many agree.
"""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from heapq import nlargest
from itertools import chain

from evalcite.features.trace.matching.context import Context
from evalcite.features.trace.matching.equals import Equals, equals, is_equal, shown
from evalcite.features.trace.names import telling
from evalcite.features.trace.reading.mentions import Line, Mention
from evalcite.features.trace.sources.store import Address, StoredValue, part_words
from evalcite.files.values.base import ALL

# Where many values are equal, only the likeliest are weighed.
_MOST_FILES, _MOST_IN_A_FILE, _MOST_LOOKED_AT = 6, 8, 400
_MOST_NAMED, _VOTE = 2, 8
_MISS = 0.4
"""What it tells against a record that one of a line's numbers is not in it."""

# What breaks a tie between copies of a figure
_SPARE_WORD, _SPARE_PART, _WORKED_OUT, _SURPLUS, _AGREEMENT = 0.2, 3.0, 6.0, 0.3, 2.0
_PAST = 3.0
"""A past value must be this much likelier than a present one, unless the rest of the row is past too."""


@dataclass(eq=False)
class Candidate:
    stored: StoredValue
    scale: float
    address: Address
    value_bits: float
    what: float = 0
    """How far its neighbours' sources narrow down the last part of its key."""
    whose: float = 0
    """The same for the rest of its address."""
    odds: float = 0
    rank: float = 0
    """The odds, with ties broken."""

    @property
    def is_past(self) -> bool:
        return self.stored.version is not None


_Found = Mapping[Mention, list[Candidate]]


def ranked(context: Context) -> _Found:
    """The likeliest first."""
    found = _candidates(context)
    lines = _lines(found)
    for line in lines:
        _add_support(line, found, context)
    for mention, candidates in found.items():
        for candidate in candidates:
            _weigh(candidate, mention, context)
    _sort(found.values())
    for line in lines:
        _add_agreement(line, found)
    _sort(found.values())
    return found


def _candidates(context: Context) -> _Found:
    equal = {mention: list(equals(mention.quantity, context.store)) for mention in context.group.mentions}
    holders = {mention: {path for one in each for path in one.by_file} for mention, each in equal.items()}
    votes = {id(line): _votes(line, holders) for line in _lines(equal)}
    found = {}
    for mention, each in equal.items():
        paths = holders[mention] & context.homes(mention) if mention in context.pinned else holders[mention]
        if len(paths) > _MOST_FILES:
            merits, ordered = Counter(context.named_files(mention)), sorted(paths)
            best_named = [
                path for path in nlargest(_MOST_NAMED, ordered, key=merits.__getitem__) if merits[path]
            ]
            for line in mention.lines:
                merits.update(votes.get(id(line), {}))
            paths = {*best_named, *nlargest(_MOST_FILES, ordered, key=merits.__getitem__)}
        found[mention] = [
            candidate
            for one in each
            for path in sorted(paths)
            for candidate in _in_file(mention, one, path, context)
        ]
    return found


def _lines(mentions: Iterable[Mention]) -> list[Line]:
    return list({id(line): line for each in mentions for line in each.lines if len(line) > 1}.values())


def _votes(line: Line, holders: Mapping[Mention, set[str]]) -> Mapping[str, float]:
    """The files that hold the most of a line's numbers."""
    counts = Counter(chain.from_iterable(sorted(holders[mention]) for mention in line))
    return {path: _VOTE * count / len(line) for path, count in counts.most_common(_MOST_FILES) if count > 1}


def _in_file(mention: Mention, equal: Equals, path: str, context: Context) -> Iterator[Candidate]:
    """Of very many, such as zeros, those whose keys have the most of the number's words."""
    entries, own = equal.by_file.get(path, ()), context.own(mention)
    if len(entries) > _MOST_IN_A_FILE:
        fit = cache(lambda part: len(own & part_words(part)) - 0.1)
        entries = nlargest(
            _MOST_IN_A_FILE, entries[:_MOST_LOOKED_AT], key=lambda entry: sum(map(fit, entry[2]))
        )
    for stored in map(StoredValue._make, entries):
        if context.allows(mention, stored.address) and is_equal(
            mention.quantity, stored, equal.scale, context.store
        ):
            doubt = context.store.churn(path) if stored.version else 0
            # Many means and rates can be worked out, and few of them ever were.
            doubt += sum(1 if part == ALL else 2 for part in stored.key if part.startswith(ALL))
            yield Candidate(stored, equal.scale, stored.address, equal.bits - doubt)


def _add_support(line: Line, found: _Found, context: Context) -> None:
    """A neighbourhood that holds the line's other numbers is likely to hold this one too.

    Equal numbers count once, since a row of 1.0s is one coincidence and not several.
    """
    store = context.store
    gains: dict[int, dict[float, float]] = defaultdict(dict)
    for mention in line:
        value = shown(mention.quantity)
        for each in found[mention]:
            own = context.name_bits(mention, context.shared(mention, each.address))
            for place, size, _ in store.neighbourhoods(each.address):
                if (gain := each.value_bits - max(size - own / 2, 0) - 1) > gains[place].get(value, 0):
                    gains[place][value] = gain
    others = len({shown(mention.quantity) for mention in line if not mention.is_optional}) - 1
    totals = {place: sum(each.values()) - _MISS * max(others - len(each), 0) for place, each in gains.items()}
    for mention in line:
        value = shown(mention.quantity)
        for each in found[mention]:
            for place, size, is_what in store.neighbourhoods(each.address):
                support = min(totals[place] - gains[place].get(value, 0), store.size_bits - size)
                if is_what:
                    each.what = max(each.what, support)
                else:
                    each.whose = max(each.whose, support)


def _weigh(candidate: Candidate, mention: Mention, context: Context) -> None:
    store, address = context.store, candidate.address
    leaf = part_words(address[-1])
    what = context.name_bits(mention, leaf)
    whose = context.name_bits(mention, store.words(address) - leaf) + context.file_bits(mention, address[0])
    most_what, most_whose = store.most_narrowing(address)
    narrowing = max(min(what + candidate.what, most_what), candidate.what) + min(
        whose + candidate.whose, most_whose
    )
    against = context.unmet_bits(mention, address) * (candidate.whose < most_whose / 2)
    candidate.odds = candidate.value_bits + min(narrowing - store.size_bits, 0) - against
    candidate.rank = candidate.odds + _SURPLUS * (what + whose + candidate.what + candidate.whose)
    candidate.rank -= _unmentioned(mention, address, context) + _PAST * candidate.is_past


def _unmentioned(mention: Mention, address: Address, context: Context) -> float:
    """Whoever quotes one slice of a result names it, so each unnamed part of a key counts against it."""
    near = context.near(mention)
    parts = (
        _WORKED_OUT if part.startswith(ALL) else _SPARE_PART * near.isdisjoint(part_words(part))
        for part in address[1:]
    )
    return sum(parts) + _SPARE_WORD * len(telling(context.store.words(address)) - near)


def _add_agreement(line: Line, found: _Found) -> None:
    """Between copies of a figure, take the one that is where the rest of its row and column are."""
    best = {mention: _traits(found[mention][0].address) for mention in line if found[mention]}
    chosen = Counter(trait for traits in best.values() for trait in traits)
    past = {mention for mention in best if found[mention][0].is_past and line is mention.lines[0]}
    for mention in best if len(best) > 1 else ():
        for each in found[mention]:
            alike = sum(chosen[trait] - (trait in best[mention]) for trait in _traits(each.address))
            bonus = _AGREEMENT * alike + 3 * _PAST * each.is_past * len(past - {mention})
            each.rank += bonus / (len(best) - 1)


def _traits(address: Address) -> tuple[Hashable, ...]:
    return f"{posixpath.dirname(address[0])}/", address[0], address[:-1], ("", address[-1])


def _sort(found: Iterable[list[Candidate]]) -> None:
    for candidates in found:
        candidates.sort(key=lambda each: -each.rank)
