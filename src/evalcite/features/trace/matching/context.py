"""How far the words around a number, and the files named there, single out a stored value."""

import posixpath
from collections.abc import Collection, Mapping, Sequence
from functools import cache, cached_property
from math import fsum, log2

from evalcite.features.trace.names import Words, initials, joined, telling, words
from evalcite.features.trace.reading.mentions import Group, Mention
from evalcite.features.trace.sources.store import Address, Store
from evalcite.files.values.base import ALL

# How much a word counts, by where it stands
_OWN, _NEAR, _WIDE = 1.0, 0.6, 0.4
_AFTER_THE_FIRST = 0.6
"""Words that stand together in a name say much the same, so each but the most telling counts for less."""
_BESIDE = 2.0
"""What it adds that a file is in the document's own folder."""
_MOST_UNMET = 4

Aliases = Sequence[tuple[Words, Words]]
"""Where a document has all the first words, it means the second."""


class Context:
    """What the numbers of one group have around them."""

    def __init__(
        self, path: str, group: Group, store: Store, aliases: Aliases, named: frozenset[str]
    ) -> None:
        self.path, self.group, self.store, self._aliases = path, group, store, aliases
        self.named = named
        """The files that its text names."""
        self.pinned: dict[Mention, tuple[frozenset[str], str]] = {}
        """The files, and the start of the key, to which a comment holds a number."""
        self.weights, self.said = cache(self._weights), cache(self._said)
        self.own, self.near = cache(self._own), cache(self._near)
        self._narrowing = cache(self._narrowing_to)

    def homes(self, mention: Mention) -> frozenset[str]:
        return self.pinned[mention][0] if mention in self.pinned else self.named

    def allows(self, mention: Mention, address: Address) -> bool:
        """A pin must not exclude it, and a mean over one group of rows needs that group to be named."""
        groups = (words(part.partition("=")[2]) for part in address[1:-1] if part.startswith(ALL))
        if any(2 * len(name - self.near(mention)) > len(name) for name in groups):
            return False
        if mention not in self.pinned:
            return True
        files, key = self.pinned[mention]
        if address[0] not in files:
            return False
        forms = (self.store.files[address[0]].pointer(address[1:]), "/".join(("", *address[1:])))
        return not key or any(f"{form}/".startswith(f"/{key.strip('/')}/") for form in forms)

    def shared(self, mention: Mention, address: Address) -> Words:
        """The number's own words that its source has too."""
        return self.own(mention) & self.store.words(address)

    def name_bits(self, mention: Mention, stored: Words) -> float:
        weights = self.weights(mention)
        bits = [weights[word] * self.store.bits(word) for word in stored if word in weights]
        return max(bits) * (1 - _AFTER_THE_FIRST) + fsum(bits) * _AFTER_THE_FIRST if bits else 0

    def unmet_bits(self, mention: Mention, address: Address) -> float:
        """A bit for each word of its row and column that other stored values have, and this one lacks."""
        said = self.meant(words(mention.row) | words(mention.column))
        unmet = [word for word in telling(said) - self.store.words(address) if self.store.has(word)]
        return min(len(unmet), _MOST_UNMET) / (1 if mention.cell else 2)

    def file_bits(self, mention: Mention, path: str) -> float:
        """Likelier than others are a file that is named, a notebook's own outputs, and a file close by."""
        if path in (homes := self.homes(mention)):
            return self._narrowing(homes)
        if path == self.path:
            return self._narrowing(frozenset([path]))
        return _BESIDE * path.startswith(f"{posixpath.dirname(self.path)}/")

    def named_files(self, mention: Mention) -> Mapping[str, float]:
        """Roughly how far the words around a number point at each file. It is 0 for those left out."""
        found = dict.fromkeys([*self.homes(mention), self.path], self.store.size_bits / 2)
        for word, weight in self.weights(mention).items():
            for path in self.store.files_about(word):
                found[path] = found.get(path, 0) + weight * self.store.bits(word)
        return found

    def meant(self, found: Words) -> Words:
        """With each alias in place of the words that it stands for."""
        for said, meant in self._aliases:
            if said <= found:
                found = (found - said) | meant
        return found

    def _narrowing_to(self, files: Collection[str]) -> float:
        return self.store.size_bits - log2(sum(len(self.store.files[path].numbers) for path in files))

    def _said(self, text: str) -> Words:
        return self.meant(words(text)) | initials(text) | joined(text)

    def _own(self, mention: Mention) -> Words:
        return self.said(mention.column) | self.said(mention.row)

    def _near(self, mention: Mention) -> Words:
        return frozenset(word for word, weight in self.weights(mention).items() if weight >= _NEAR)

    def _weights(self, mention: Mention) -> Mapping[str, float]:
        text = mention.section if mention.cell else mention.sentence.text
        for number in mention.sentence.numbers:
            text = text if number.is_whole else text.replace(number.text, " ", 1)
        near = dict.fromkeys(self.meant(words(text)), _NEAR)
        return self._around | near | dict.fromkeys(self.own(mention), _OWN)

    @cached_property
    def _around(self) -> dict[str, float]:
        table, headings = self.group.table, self.group.mentions[0].sentence.outline.headings
        wide = [*headings, posixpath.splitext(self.path)[0]]
        wide += [each.text for each in self.group.around[:6]] if table or self.group.is_listing else []
        near = [*headings[:1]]
        if table:
            near += [*(each.text for each in table.caption), *table.outline.leads, *table.columns[0]]
        return {
            word: weight
            for texts, weight in ((wide, _WIDE), (near, _NEAR))
            for text in texts
            for word in telling(self.meant(words(text)) | joined(text))
            if not word.isdigit()
        }
