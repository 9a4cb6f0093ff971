"""The cases of one run or of two, filtered and in pages. Only a page's questions are read."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Literal, get_args

from evalcite.core.change import headline_of
from evalcite.core.run import CUT_OFF, Row, Run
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
class ListPage:
    cases: Sequence[Listed]
    total: int
    """How many match, on all pages."""
    offset: int
    counts: Mapping[Kind, int]
    """How many of each kind match the stratum and the text."""


class CaseList:
    """With a base, `failing`, `passing`, `cut_off` and `error` are still of the head."""

    def __init__(self, head: Casebook, base: Casebook | None = None) -> None:
        """Give a base only if the comparison rule allows the two. An edited case is never broke or fixed."""
        self.head, self.base = head, base
        self._holding = lru_cache(4)(self._search)

    @cached_property
    def strata(self) -> dict[str, int]:
        """How many cases each has."""
        return dict(sorted(Counter(filter(None, self._stratum_of.values())).items()))

    def page(
        self,
        *,
        stratum: str | None = None,
        kind: Kind | None = None,
        text: str = "",
        offset: int = 0,
        limit: int = 50,
    ) -> ListPage:
        """`text` is sought in the ids, questions, replies and failures of both runs, in any letter case."""
        matching = self.ids(stratum=stratum, text=text)
        counts = {each: len(self._of_kind[each].intersection(matching)) for each in KINDS}
        ids = self._only(kind, matching)
        listed = [self._listed(id_) for id_ in ids[offset : offset + limit]]
        return ListPage(listed, len(ids), offset, counts)

    def ids(self, *, stratum: str | None = None, kind: Kind | None = None, text: str = "") -> list[str]:
        """All that match, in the order of the pages."""
        found = self._holding(text.strip().lower()) if text.strip() else self._stratum_of
        ids = [id_ for id_, own in self._stratum_of.items() if stratum in (None, own) and id_ in found]
        return self._only(kind, ids)

    def change(self, id_: str) -> Change:
        if not self.base:
            return ""
        if not (id_ in self.base and id_ in self.head):
            return "added" if id_ in self.head else "removed"
        if id_ in self._edited:
            return "edited"
        return "broke" if id_ in self._of_kind["broke"] else "fixed" if id_ in self._of_kind["fixed"] else ""

    def _only(self, kind: Kind | None, ids: list[str]) -> list[str]:
        return list(filter(self._of_kind[kind].__contains__, ids)) if kind else ids

    @cached_property
    def _stratum_of(self) -> dict[str, str]:
        """Every case of either run, in order."""
        found = {row.case: row.stratum for book in (self.base, self.head) if book for row in book.run.rows}
        return {id_: found[id_] for id_ in sorted(found)} if self.base else found

    @cached_property
    def _of_kind(self) -> dict[Kind, set[str]]:
        record, rows = self.head.run.record, self.head.run.rows
        passing, failing = _outcomes(self.head.run, record.headline)
        errors = {row.case for row in rows if row.error}
        broke, fixed = set[str](), set[str]()
        if self.base and (metric := headline_of(self.base.run.record, record)):
            passed, failed = _outcomes(self.base.run, metric)
            passes, fails = (
                (passing, failing) if metric == record.headline else _outcomes(self.head.run, metric)
            )
            broke, fixed = (passed & fails) - self._edited, (failed & passes) - self._edited
        return {
            "broke": broke,
            "fixed": fixed,
            "failing": failing | (errors - passing),
            "passing": passing,
            "cut_off": {row.case for row in rows if row.reply == CUT_OFF},
            "error": errors,
        }

    @cached_property
    def _edited(self) -> set[str]:
        if not self.base or self.base.run.record.recipe.dataset == self.head.run.record.recipe.dataset:
            return set()
        before = {row.case: row.case_hash for row in self.base.run.rows}
        return {
            row.case for row in self.head.run.rows if before.get(row.case, row.case_hash) != row.case_hash
        }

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
            found.update(
                row.case for row in book.run.rows if text in f"{row.case}\n{row.failed}\n{row.error}".lower()
            )
            found.update(id_ for id_, value in book.texts(text) if id_ not in found and _holds(value, text))
        return found


def _outcomes(run: Run, metric: str) -> tuple[set[str], set[str]]:
    """The cases that pass a metric, in every repeat, and those that fail it."""
    if not (scale := run.record.metrics[metric]).has_passes:
        return set(), set()
    scored = [row for row in run.rows if metric in row.scores]
    failing = {row.case for row in scored if not scale.passes(row.scores[metric])}
    return {row.case for row in scored} - failing, failing


def _first(rows: Sequence[Row], told: Callable[[Row], str]) -> str:
    return next(filter(None, map(told, rows)), "")


def _holds(value: Any, text: str) -> bool:
    if isinstance(value, str):
        return text in value.lower()
    if isinstance(value, dict):
        return any(_holds(item, text) for key, item in value.items() if key not in _NOT_SEARCHED)
    if isinstance(value, list):
        return any(_holds(item, text) for item in value)
    return value is not None and text in str(value)
