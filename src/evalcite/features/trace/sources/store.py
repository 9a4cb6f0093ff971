"""Every stored number, past and present, by its value and by the words of its place."""

import posixpath
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cache, cached_property
from itertools import count
from math import log2
from operator import itemgetter
from typing import NamedTuple

from evalcite.features.trace.names import Words, initials, words
from evalcite.features.trace.sources.history import FileHistory, FileVersion
from evalcite.files.values.base import Key, Values, name_of

_MOST_FILES_OF_A_WORD = 100

Address = tuple[str, ...]
"""A file's path, and then a key in it."""


class StoredValue(NamedTuple):
    value: float
    path: str
    key: Key
    version: FileVersion | None = None
    """For a value that the key no longer has, the last version in which it had it."""

    @property
    def address(self) -> Address:
        return (self.path, *self.key)


class Neighbourhood(NamedTuple):
    """A set of values to which an address belongs."""

    number: int
    size_bits: float
    shares_key: bool = False


StoredFields = tuple[float, str, Key, FileVersion | None]
"""The fields of a `StoredValue`, which takes several times as long to make."""


class Store:
    def __init__(self, files: Mapping[str, Values], history: FileHistory) -> None:
        self.files, self.history = files, history
        self.size = sum(len(values.numbers) for values in files.values())
        self.size_bits = log2(self.size or 1)
        self.words = cache(self._words)
        self.neighbourhoods = cache(self._neighbourhoods)
        self.between = cache(self._between)
        self._holders = cache(lambda key: [path for path, file in files.items() if key in file.numbers])
        self._listing, self._parts_by_word = cache(self._list), cache(self._index_parts)
        self.bits = cache(self._bits)
        self._numbers: dict[Hashable, int] = defaultdict(count().__next__)
        self._replaced: Counter[str] = Counter()
        self._thens: dict[FileVersion, Values] = {}

    def value(self, address: Address) -> float | None:
        return self.files[address[0]].numbers.get(address[1:]) if address[0] in self.files else None

    def around(self, low: float, high: float) -> Sequence[StoredFields]:
        return self._entries[bisect_left(self._sorted, low) : bisect_right(self._sorted, high)]

    def _between(self, low: float, high: float) -> Mapping[str, Sequence[StoredFields]]:
        """By file, with the shortest keys first."""
        found = defaultdict(list)
        for entry in sorted(self.around(low, high), key=lambda entry: len(entry[2])):
            found[entry[1]].append(entry)
        return found

    def files_about(self, word: str) -> Sequence[str]:
        """Those whose path or title has a word, unless so many have it that it says nothing."""
        return paths if len(paths := self._by_word.get(word, ())) <= _MOST_FILES_OF_A_WORD else ()

    def count_between(self, low: float, high: float) -> int:
        return bisect_right(self._sorted, high) - bisect_left(self._sorted, low)

    def past_of(self, address: Address) -> Iterator[StoredValue]:
        """All that a key said before, newest first."""
        path, key = address[0], address[1:]
        for version, values in self.history.of(path):
            if values and key in values.numbers:
                self._thens[version] = values
                yield StoredValue(values.numbers[key], path, key, version)

    def churn(self, path: str) -> float:
        """How much likelier a chance match is in a file's past than in its present, in bits."""
        return log2(1 + self._replaced[path] / len(self.files[path].numbers))

    def has(self, word: str) -> bool:
        return word in self._word_counts

    def most_narrowing(self, address: Address) -> tuple[float, float]:
        """How far the last part of an address narrows down the values, and how far the rest of it does."""
        record = self.files[address[0]].sizes[address[1:-1]]
        return self.size_bits - log2(self._leaves[address[-1]]), self.size_bits - log2(record)

    def _neighbourhoods(self, address: Address) -> list[Neighbourhood]:
        """Its folder, its file and each record around it; and its key in any record, or in any file."""
        sizes, folder, key = self.files[address[0]].sizes, posixpath.dirname(address[0]), address[1:]
        found: list[tuple[Hashable, int, bool]] = [
            *((address[:end], sizes[address[1:end]], False) for end in range(1, len(address))),
            (f"{folder}/", self._folders[folder], False),
            (("", key[-1]), self._leaves[key[-1]], True),
            (("", "", *key), self._keys[key], True),
        ]
        return [Neighbourhood(self._numbers[name], log2(size), shares) for name, size, shares in found]

    def alternatives(self, address: Address, position: int, having: Set[str] = frozenset()) -> list[Address]:
        """The addresses that differ from this one at most in one part, `having` one of some words there."""
        before, after = address[:position], address[position + 1 :]
        if having:
            index = self._parts_by_word(before)
            parts: Iterable[str] = dict.fromkeys(
                part for word in sorted(having) for part in index.get(word, ())
            )
        else:
            parts = self._parts(before) if position else self._holders(after)
        return [other for part in parts if self.value(other := (*before, part, *after)) is not None]

    def called(self, record: Words, key: Words) -> Iterator[Address]:
        """The addresses whose last two parts have exactly these words."""
        for start in self._records.get(record, ()) if record and key else ():
            parts = (part for part in self._parts(start) if words(name_of(part)) == key)
            yield from (address for part in parts if self.value(address := (*start, part)) is not None)

    def labels(self, stored: StoredValue) -> Words:
        """The words of the texts that stand beside a value, or stood there in its day."""
        values = self._thens[stored.version] if stored.version else self.files[stored.path]
        texts = (text for end in range(len(stored.key)) for text in values.labels.get(stored.key[:end], ()))
        return frozenset().union(*map(words, texts))

    def _words(self, address: Address) -> Words:
        """Those of an address or of the start of one, with the texts that stand beside it."""
        labels = self.files[address[0]].labels.get(address[1:], ())
        before = self.words(address[:-1]) if address[1:] else frozenset()
        return before.union(part_words(address[-1]), *map(words, labels))

    def _bits(self, word: str) -> float:
        """How far a word narrows down the values."""
        return max(log2((self.size + 1) / (self._word_counts[word] or 1)), 0)

    @cached_property
    def _entries(self) -> list[StoredFields]:
        entries: list[StoredFields] = [
            (value, path, key, None)
            for path, file in self.files.items()
            for key, value in file.numbers.items()
        ]
        seen = set()
        for version, then in self.history.searched():
            path, now = version.path, self.files[version.path].numbers
            for key, value in then.numbers.items():
                if now.get(key, value) != value and (path, key, value) not in seen:
                    seen.add((path, key, value))
                    entries.append((value, path, key, version))
                    self._replaced[path] += 1
                    self._thens[version] = then
        entries.sort(key=itemgetter(0))
        return entries

    @cached_property
    def _sorted(self) -> list[float]:
        return list(map(itemgetter(0), self._entries))

    @cached_property
    def _keys(self) -> Counter[Key]:
        found = Counter[Key]()
        for values in self.files.values():
            found.update(values.numbers.keys())
        return found

    @cached_property
    def _leaves(self) -> Counter[str]:
        return _totals((key[-1], size) for key, size in self._keys.items())

    @cached_property
    def _folders(self) -> Counter[str]:
        return _totals((posixpath.dirname(path), len(file.numbers)) for path, file in self.files.items())

    @cached_property
    def _word_counts(self) -> Counter[str]:
        texts = self._leaves.copy()
        for path, values in self.files.items():
            for start, size in values.sizes.items():
                own = start[-1] if start else path
                texts[own] += size
                for label in values.labels.get(start, ()):
                    texts[label] += size * (label not in own)
        return _totals((word, size) for text, size in texts.items() for word in part_words(text))

    @cached_property
    def _by_word(self) -> Mapping[str, Sequence[str]]:
        found = defaultdict(list)
        for path in self.files:
            for word in self.words((path,)):
                found[word].append(path)
        return found

    @cached_property
    def _records(self) -> Mapping[Words, Sequence[Address]]:
        found = defaultdict(list)
        for path, values in self.files.items():
            for start in filter(None, values.sizes):
                found[words(name_of(start[-1]))].append((path, *start))
        return found

    def _parts(self, start: Address) -> Iterable[str]:
        """What may follow the start of an address."""
        return self._listing(start[0]).get(start[1:], ()) if start else self.files

    def _list(self, path: str) -> Mapping[Key, Iterable[str]]:
        found = defaultdict(list)
        for key in filter(None, {**self.files[path].sizes, **self.files[path].numbers}):
            found[key[:-1]].append(key[-1])
        return found

    def _index_parts(self, start: Address) -> Mapping[str, Sequence[str]]:
        found = defaultdict(list)
        for part in self._parts(start):
            for word in part_words(part):
                found[word].append(part)
        return found


@cache
def part_words(part: str) -> Words:
    """Those of a path or of one part of a key. `false_positive_rate` is also known as `fpr`."""
    return words(name := name_of(part)) | initials(name, whole=True)


def _totals(counts: Iterable[tuple[str, int]]) -> Counter[str]:
    found = Counter[str]()
    for name, size in counts:
        found[name] += size
    return found
