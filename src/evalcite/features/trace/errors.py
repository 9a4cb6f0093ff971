"""Word the stale and contradicted numbers of a document, as one finding for each row or sentence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from math import log10

from evalcite.core.language import COMMA
from evalcite.documents.findings import Flaw
from evalcite.features.trace import words
from evalcite.features.trace.document import Traced
from evalcite.features.trace.sources.store import Store
from evalcite.vcs.git import Git
from evalcite.vcs.lineage import describe

STALE, CONTRADICTED, DISAGREEMENT = "stale-number", "contradicted", "disagreement"

_LONGEST_NAME = 40


class Errors:
    def __init__(self, store: Store, git: Git | None) -> None:
        self._store = store
        self._date = cache(lambda commit: describe(git, commit).date[:10] if git else "")

    def of(self, numbers: Sequence[Traced]) -> Iterator[tuple[str, Flaw]]:
        """Each with its code. A row with any stale number is stale."""
        rows = defaultdict(list)
        for traced in numbers:
            if traced.is_error:
                rows[id(traced.mention.lines[0])].append(traced)
        for row in rows.values():
            alike = defaultdict(list)
            for traced in row:
                alike[traced.verdict.status, traced.verdict.address[0]].append(traced)
            code = STALE if any(traced.verdict.then for traced in row) else CONTRADICTED
            first = row[0].mention
            message = " ".join(map(self._sentence, alike.values()))
            yield code, Flaw(first.sentence.line(first.quantity.start), message, first.sentence)

    def of_tables(self, numbers: Sequence[Traced]) -> Iterator[Flaw]:
        """Tables that are unlike their file. If the document has its figures elsewhere, the author knows."""
        quoted = {each.verdict.address for each in numbers if each.mention.cell}
        tables = defaultdict(list)
        for traced in numbers:
            if cell := traced.mention.sentence.cell:
                tables[cell.table].append(traced)
        for table in tables.values():
            unlike = [
                Traced(each.mention, each.verdict.namesake)
                for each in table
                if each.verdict.namesake and not each.may_be_old
            ]
            if unlike and quoted.isdisjoint(each.verdict.address for each in unlike):
                first = unlike[0].mention
                message = words.UNLIKE(
                    file=unlike[0].verdict.address[0],
                    differing=len(unlike),
                    count=len(table),
                    number=first.quantity.text,
                    value=self._now(unlike[0]),
                )
                yield Flaw(first.sentence.line(first.quantity.start), message, first.sentence)

    def _sentence(self, numbers: Sequence[Traced]) -> str:
        path = numbers[0].verdict.address[0]
        fields = {
            "numbers": COMMA().join(map(_named, numbers)),
            "file": path,
            "values": COMMA().join(map(self._now, numbers)),
        }
        versions = [
            each.verdict.then.version for each in numbers if each.verdict.then and each.verdict.then.version
        ]
        if not versions:
            return (words.CONTRADICTED if self._store.history.is_whole(path) else words.DIFFERENT)(**fields)
        first = min(versions, key=lambda version: self._date(version.commit))
        if not first.until:
            return words.STALE_SINCE_EDIT(since=first.commit[:7], date=self._date(first.commit), **fields)
        return words.STALE(
            since=first.commit[:7], until=first.until[:7], date=self._date(first.until), **fields
        )

    def _now(self, traced: Traced) -> str:
        """At the scale and the precision at which the document has it."""
        number, (path, *key), scale = traced.mention.quantity, traced.verdict.address, traced.verdict.scale
        values = self._store.files[path]
        value = values.numbers[tuple(key)]
        if number.of:
            text = f"{value:.6g}"
        else:
            text = f"{value * scale:.{max(round(-log10(number.step)), 0)}f}{'%' * number.text.endswith('%')}"
        return words.AT_KEY(value=text, key=values.pointer(tuple(key)))


def _named(traced: Traced) -> str:
    mention = traced.mention
    is_alone = all(each.is_optional or each.cell is mention.cell for each in mention.lines[0])
    name = (mention.row or mention.column) if is_alone else mention.column
    return f"{name if mention.cell and len(name) <= _LONGEST_NAME else ''} {mention.quantity.text}".strip()
