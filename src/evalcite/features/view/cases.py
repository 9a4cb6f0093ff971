"""The list of cases, and one case among its neighbours in that list."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from math import ceil
from typing import Any, NamedTuple

from evalcite.core import rule
from evalcite.core.correction import LABELS
from evalcite.core.language import COMMA
from evalcite.features.cases.casebook import Casebook
from evalcite.features.cases.listing import KINDS, CaseList
from evalcite.features.diff.words import STALE_IN
from evalcite.features.report import case_page, case_words
from evalcite.features.status.view import reason
from evalcite.features.view import words
from evalcite.features.view.address import Address
from evalcite.features.view.page import Page
from evalcite.features.view.reader import Chosen, Reader
from evalcite.output.blocks import Block, Caution, Widget
from evalcite.output.html.svg import element
from evalcite.runs.state import Result

_PAGE = 50
_FLIPS = ("broke", "fixed")


class _Lists(NamedTuple):
    listed: CaseList
    """It has the base only if the rule allows the comparison."""
    read: CaseList
    """It has the base in any event, since replies may be read side by side without a verdict."""

    @property
    def is_whole(self) -> bool:
        """If not, replies may have been fetched by the next page."""
        return not any(book and book.missing_replies for book in (self.read.head, self.read.base))


def cases_page(reader: Reader, at: Address) -> Page:
    head, lists, cautions = _open(reader, at)
    cases, filters = lists.listed, _filters(at, lists.listed)
    page = cases.page(**filters, offset=(max(at.page, 1) - 1) * _PAGE, limit=_PAGE)
    pages = max(ceil(page.total / _PAGE), 1)
    if (number := min(max(at.page, 1), pages)) != at.page:
        page = cases.page(**filters, offset=(number - 1) * _PAGE, limit=_PAGE)
    varied = bool(at.varied)
    names = {**words.KINDS, **(case_words.VARIED_CHANGES if varied else {})}
    shown = (
        kind
        for kind in KINDS
        if page.counts[kind] or kind == filters["kind"] or (cases.base and kind in _FLIPS)
    )
    values = {
        "page": page,
        "number": number,
        "pages": pages,
        "kind": filters["kind"],
        "kinds": [(kind, names[kind](), page.counts[kind]) for kind in shown],
        "strata": cases.strata,
        "cautions": cautions,
        "missing": cases.head.missing_replies,
        "marks": lambda case: [
            case_page.changed(case.change, varied),
            *case_page.outcome(None if case.change in _FLIPS else case.passed, case.status),
        ],
    }
    return Page(words.TABS["cases"](), "cases", values, head)


def case_page_of(reader: Reader, at: Address) -> Page:
    head, lists, cautions = _open(reader, at)
    ids = lists.listed.ids(**_filters(at, lists.listed))
    before, after = bisect_left(ids, at.case), bisect_right(ids, at.case)
    names, flips = (at.base, at.side), lists.listed is lists.read
    has_reply = any(not row.has_no_reply for row in lists.read.head.rows(at.case))
    values = {
        "case": Widget(
            lambda html: case_page.draw(html, lists.read, at.case, names, varied=bool(at.varied), flips=flips)
        ),
        "cautions": cautions,
        "list": at.but(view="cases", case="", page=before // _PAGE + 1),
        "previous": at.but(case=ids[before - 1]) if before else None,
        "next": at.but(case=ids[after]) if after < len(ids) else None,
        "place": words.PLACE(number=after, count=len(ids)) if after > before else "",
        "to_label": head.to_label if has_reply else [],
    }
    return Page(at.case, "case", values, head)


def _filters(at: Address, cases: CaseList) -> dict[str, Any]:
    kind = None if at.kind in _FLIPS and not cases.base else at.kind
    return {"kind": kind, "stratum": at.stratum, "text": at.text}


def _open(reader: Reader, at: Address) -> tuple[Chosen, _Lists, list[Block]]:
    head = reader.head(at)
    at = at.but(track=head.result.track)
    head.run.require_cases(words.TABS["cases"]())
    base = reader.base(at)
    is_behind = bool(base and _is_behind(base, head))
    key = at.track, at.side, at.base, at.vary, at.shared, id(head.run), base and id(base.run), is_behind

    def make() -> _Lists:
        read = CaseList(*(Casebook.at(each.side, each.result.track) for each in (head, base) if each))
        return _Lists(
            CaseList(read.head) if base and (is_behind or _obstacles(base, head, at)) else read, read
        )

    lists = reader.kept(key, make, lambda kept: kept.is_whole)
    return head, lists, list(_cautions(head, base, lists, at))


def _is_stale(result: Result) -> bool:
    """Labels change no case's result."""
    return result.state == "stale" and result.changed != (LABELS,)


def _is_behind(base: Chosen, head: Chosen) -> bool:
    """Whether `diff` gives no verdict for being stale: it refuses that, or finds one run on both sides."""
    stale = [result for _, result in (base, head) if _is_stale(result)]
    return any(not result.is_usable or base.run.id == head.run.id for result in stale)


def _obstacles(base: Chosen, head: Chosen, at: Address) -> list[str]:
    if not at.shared:
        return rule.obstacles(base.run.record, head.run.record, at.varied)
    return rule.sharing(base.side.with_world(base.run), head.side.with_world(head.run), at.varied)[1]


def _cautions(head: Chosen, base: Chosen | None, lists: _Lists, at: Address) -> Iterator[Block]:
    for side, result in filter(None, (base, head)):
        if _is_stale(result):
            yield Caution(words.AS_RECORDED(stale=STALE_IN(side=side.name, reason=reason(result))), "warn")
    if at.base and not base:
        yield Caution(words.NO_BASE(side=at.base), "warn")
    if base and lists.listed is not lists.read:
        link = element("a", words.WAY_FORWARD(), href=str(at.to("compare")))
        fields = _obstacles(base, head, at)
        why = words.NO_FLIPS(fields=COMMA().join(fields)) if fields else words.NO_FLIPS_IF_STALE()
        yield Caution([why, " ", link], "warn")
