"""The cases of one run or of two, filtered and in pages. Only a page's questions are read."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from operator import attrgetter
from typing import Any, Literal, NamedTuple, get_args

from evalcite.core.change import headline_of
from evalcite.core.run import CUT_OFF, Row
from evalcite.features.cases.casebook import Casebook
from evalcite.output.failures import why_failed

Kind = Literal["broke", "fixed", "failing", "passing", "cut_off", "error"]
KINDS: tuple[Kind, ...] = get_args(Kind)
Change = Literal["", "broke", "fixed", "added", "removed", "edited"]

_LONGEST_QUESTION = 200
_NOT_SEARCHED = ("usage", "model", "finish_reason", "role", "type")


@dataclass(frozen=True)
class Listed:
    id: str
    stratum: str
    question: str
    """Its start."""
    passed: bool | None
    passed_in_base: bool | None
    change: Change
    status: str
    """As in a `Reply`: that of the first repeat that has one."""
    why: str
    """Why it failed, in the current language."""


@dataclass(frozen=True)
class Page:
    cases: Sequence[Listed]
    total: int
    """How many match, on all pages."""
    offset: int
    counts: Mapping[Kind, int]
    """How many of each kind match the stratum and the text."""


class _Entry(NamedTuple):
    id: str
    stratum: str
    kinds: tuple[Kind, ...]


class CaseList:
    """With a base, `failing`, `passing`, `cut_off` and `error` are still of the head."""

    def __init__(self, head: Casebook, base: Casebook | None = None) -> None:
        """Give a base only if the comparison rule allows the two. An edited case is never broke or fixed."""
        self.head, self.base = head, base
        self._holding = lru_cache(4)(self._search)

    @cached_property
    def strata(self) -> dict[str, int]:
        """How many cases each has."""
        return dict(sorted(Counter(entry.stratum for entry in self._entries if entry.stratum).items()))

    def page(
        self,
        *,
        stratum: str | None = None,
        kind: Kind | None = None,
        text: str = "",
        offset: int = 0,
        limit: int = 50,
    ) -> Page:
        """`text` is sought in the ids, questions, replies and failures of both runs, in any letter case."""
        entries = self._matching(stratum, text)
        counts = Counter(each for entry in entries for each in entry.kinds)
        ids = [entry.id for entry in entries if not kind or kind in entry.kinds]
        listed = [self._listed(id_) for id_ in ids[offset : offset + limit]]
        return Page(listed, len(ids), offset, {each: counts[each] for each in KINDS})

    def ids(self, *, stratum: str | None = None, kind: Kind | None = None, text: str = "") -> list[str]:
        """All that match, in the order of the pages."""
        return [entry.id for entry in self._matching(stratum, text) if not kind or kind in entry.kinds]

    def change(self, id_: str) -> Change:
        return self._change(self.head.rows(id_), self.base.rows(id_) if self.base else [])

    def _matching(self, stratum: str | None, text: str) -> list[_Entry]:
        found = self._holding(text.strip().casefold()) if text.strip() else None
        return [
            entry
            for entry in self._entries
            if stratum in (None, entry.stratum) and (found is None or entry.id in found)
        ]

    @cached_property
    def _entries(self) -> list[_Entry]:
        before = dict(_by_case(self.base)) if self.base else {}
        entries = [
            _Entry(id_, rows[0].stratum, self._kinds(rows, before.pop(id_, [])))
            for id_, rows in _by_case(self.head)
        ]
        return sorted([*entries, *(_Entry(id_, rows[0].stratum, ()) for id_, rows in before.items())])

    def _kinds(self, rows: Sequence[Row], before: Sequence[Row]) -> tuple[Kind, ...]:
        passed, change = self.head.passed(rows), self._change(rows, before)
        has_error = any(row.error for row in rows)
        kinds: list[Kind] = ["passing"] if passed else ["failing"] if passed is False or has_error else []
        if change in ("broke", "fixed"):
            kinds.append(change)
        if any(row.reply == CUT_OFF for row in rows):
            kinds.append("cut_off")
        if has_error:
            kinds.append("error")
        return tuple(kinds)

    def _change(self, rows: Sequence[Row], before: Sequence[Row]) -> Change:
        if not self.base:
            return ""
        if not (rows and before):
            return "added" if rows else "removed"
        if not self._has_one_dataset and rows[0].case_hash != before[0].case_hash:
            return "edited"
        if not (metric := self._shared_metric):
            return ""
        now, then = self.head.passed(rows, metric), self.base.passed(before, metric)
        return "" if now is None or then is None or now == then else "fixed" if now else "broke"

    @cached_property
    def _shared_metric(self) -> str | None:
        return headline_of(self.base.run.record, self.head.run.record) if self.base else None

    @cached_property
    def _has_one_dataset(self) -> bool:
        return len({book.run.record.recipe.dataset for book in (self.head, self.base) if book}) == 1

    def _listed(self, id_: str) -> Listed:
        book = self.head if id_ in self.head or not self.base else self.base
        rows, question = book.rows(id_), " ".join(book.question(id_)[: 9 * _LONGEST_QUESTION].split())
        return Listed(
            id=id_,
            stratum=rows[0].stratum,
            question=question if len(question) <= _LONGEST_QUESTION else f"{question[:_LONGEST_QUESTION]}…",
            passed=self.head.passed(self.head.rows(id_)),
            passed_in_base=self.base.passed(self.base.rows(id_)) if self.base else None,
            change=self.change(id_),
            status=_first(rows, lambda row: "error" if row.has_no_reply else row.reply),
            why=_first(rows, lambda row: why_failed(row) if row.error or row.failed else ""),
        )

    def _search(self, text: str) -> set[str]:
        found: set[str] = set()
        for book in filter(None, (self.head, self.base)):
            found.update(row.case for row in book.run.rows if _holds([row.case, row.failed, row.error], text))
            found.update(id_ for id_, value in book.texts() if id_ not in found and _holds(value, text))
        return found


def _by_case(book: Casebook) -> Iterator[tuple[str, list[Row]]]:
    return ((id_, list(rows)) for id_, rows in groupby(book.run.rows, attrgetter("case")))


def _first(rows: Sequence[Row], told: Callable[[Row], str]) -> str:
    return next(filter(None, map(told, rows)), "")


def _holds(value: Any, text: str) -> bool:
    if isinstance(value, str):
        return text in value.casefold()
    if isinstance(value, dict):
        return any(_holds(item, text) for key, item in value.items() if key not in _NOT_SEARCHED)
    if isinstance(value, list):
        return any(_holds(item, text) for item in value)
    return value is not None and text in str(value)
