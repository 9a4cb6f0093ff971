"""Choose the one place that a claim means: when it is added, and on each later version of the page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from evalcite.core.clock import now
from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.documents.document import Document
from evalcite.documents.tokens import overlap, same_value, tokens, words
from evalcite.features.claims.anchors import cells, conditions, quotes
from evalcite.features.claims.anchors.spot import SECTION_JOINER, Spot
from evalcite.features.claims.model import Anchor, Line, Reading
from evalcite.features.claims.sources.pdf import PdfPage

_MOST_LISTED = 20


@dataclass(frozen=True)
class Target:
    """What the user pointed at: a quotation and its value, or a row and a column."""

    quote: str | None = None
    value: str | None = None
    row: str | None = None
    column: str | None = None
    pick: int | None = None
    """The number of a candidate, counted from 1."""

    def __post_init__(self) -> None:
        by_quote = self.quote and self.value and not (self.row or self.column)
        if not (by_quote or (self.row and self.column and not self.quote)):
            raise InputError(
                worded(
                    "anchor the claim with --quote and --value, or with --row and --column.",
                    "请用 --quote 和 --value，或用 --row 和 --column 定位声明。",
                )
            )
        if self.value is not None and sum(token.is_number for token in tokens(self.value)) != 1:
            raise InputError(
                worded(
                    f"--value must be one number, such as 92.1 or 92.1%, and not `{self.value}`.",
                    f"--value 必须是单个数字，如 92.1 或 92.1%，而不是 `{self.value}`。",
                )
            )


def first_reading(page: Document, target: Target, quoted_conditions: str = "") -> Reading:
    if target.quote and target.value:
        spots = quotes.search(page, target.quote, target.value)
    else:
        page = _with_tables(page)
        spots = cells.search(page, target.row or "", target.column or "", target.value)
    return _reading(page, _picked(spots, target.pick), quoted_conditions)


def next_reading(page: Document, old: Reading, quoted_conditions: str = "") -> Reading | None:
    """What the page says now in the place of an earlier reading. None if that place is gone."""
    page = page if old.anchor.quote else _with_tables(page)
    spot = _follow(_resembling(page, old.anchor, old.value), old)
    return _reading(page, spot, quoted_conditions, old) if spot and spot.value else None


def _with_tables(page: Document) -> Document:
    return page.with_tables if isinstance(page, PdfPage) else page


def _picked(spots: Sequence[Spot], pick: int | None) -> Spot:
    if pick is not None and 1 <= pick <= len(spots):
        return spots[pick - 1]
    distinct = {(spot.value, spot.anchor.context, spot.section, spot.passage) for spot in spots}
    if pick is None and len(distinct) == 1:
        return spots[0]
    lines = [
        f"  {number}. {spot.value}  {spot.summary[:200]}{_whereabouts(spot)}"
        for number, spot in enumerate(spots[:_MOST_LISTED], 1)
    ]
    problem = (
        worded(f"there is no candidate {pick}", f"没有第 {pick} 个候选")
        if pick is not None
        else worded("the anchor is ambiguous", "定位有歧义")
    )
    remedy = worded(
        "Give fuller labels or a longer quotation, or choose one with --pick NUMBER.",
        "请给出更完整的标签或更长的引文，或用 --pick NUMBER 选择一个。",
    )
    raise InputError(
        "\n".join(
            [
                worded(f"{problem}. Candidates ({len(spots)}):", f"{problem}。候选共 {len(spots)} 个："),
                *lines,
                remedy,
            ]
        )
    )


def _whereabouts(spot: Spot) -> str:
    titles = [*spot.headings[-1:], *(line.text for line in spot.passage if line.kind == "caption")]
    return f"  (under: {SECTION_JOINER.join(dict.fromkeys(titles))[:120]})" if titles else ""


def _resembling(page: Document, anchor: Anchor, value: str) -> list[Spot]:
    return (quotes.resembling if anchor.quote else cells.resembling)(page, anchor, value)


def _reading(page: Document, spot: Spot, quoted_conditions: str, old: Reading | None = None) -> Reading:
    """The spot as a reading. It lists the similar places, lest one be taken for the claim once that goes."""
    similar = _resembling(page, spot.anchor, spot.value)
    twins = [other for other in similar if other.anchor.context == spot.anchor.context]
    place = next((at for at, twin in enumerate(twins) if twin.position == spot.position), 0)
    anchor = replace(
        spot.anchor,
        twins=tuple(twin.value for at, twin in enumerate(twins) if at != place),
        place=place,
        lookalikes=tuple(sorted({other.anchor.context for other in similar} - {spot.anchor.context})),
    )
    stated = conditions.lines(page, spot, quoted_conditions, old.passage if old else ())
    passage = (*_telling_heading(spot, twins, old), *spot.passage, *stated)
    return Reading(spot.value, now(), tuple(dict.fromkeys(passage)), spot.section, anchor)


def _telling_heading(spot: Spot, twins: Sequence[Spot], old: Reading | None) -> list[Line]:
    """The heading above, where it alone says whose number this is, or did when the claim was added."""
    if old:
        tells = any(line.kind == "heading" for line in old.passage)
    else:
        others = [twin.headings[-1:] for twin in twins if not _among(twin, [spot.value])]
        tells = bool(others) and spot.headings[-1:] not in others
    return [Line("heading", title) for title in spot.headings[-1:] if tells]


def _follow(similar: Sequence[Spot], old: Reading) -> Spot | None:
    anchor = old.anchor
    twins = [spot for spot in similar if spot.anchor.context == anchor.context]
    spots = [spot for spot in similar if spot.anchor.context not in anchor.lookalikes]
    if len(twins) <= len(anchor.twins):
        spots = [spot for spot in spots if spot not in twins or _outlived_its_twins(spot, old)]
    if not spots:
        return None
    ranks = {spot: (_same_headings(spot, old), spot.likeness, _same_words(spot, old)) for spot in spots}
    top = max(ranks.values())
    best = [spot for spot in spots if ranks[spot] == top]
    if len(twins) > len(anchor.twins) + 1:
        # The old passage may have been kept for the record, word for word, beside the one that replaced it.
        beside = [spot for spot in twins if ranks[spot][0] == top[0] and spot.value]
        best += [spot for spot in beside if not _among(spot, [old.value, *anchor.twins])]
    if len(twins) == len(anchor.twins) + 1 and twins[anchor.place] in best:
        return twins[anchor.place]
    # With nothing else to go by, a value that is new to the page is the one to report.
    return min(
        best, key=lambda spot: (_among(spot, [old.value, *anchor.twins]), not _among(spot, [old.value]))
    )


def _outlived_its_twins(spot: Spot, old: Reading) -> bool:
    """Of several places with the same words, one has gone. Whether this one is the claim's own."""
    return _same_headings(spot, old) > 0 and (_among(spot, [old.value]) or not _among(spot, old.anchor.twins))


def _among(spot: Spot, values: Sequence[str]) -> bool:
    return any(
        same_value(spot.value, value) if spot.value and value else spot.value == value for value in values
    )


def _same_headings(spot: Spot, old: Reading) -> int:
    """How many headings agree, counted from the nearest."""
    paths = (reversed(section.split(SECTION_JOINER)) for section in (spot.section, old.section))
    return len(list(takewhile(lambda pair: words(pair[0]) == words(pair[1]), zip(*paths, strict=False))))


def _same_words(spot: Spot, old: Reading) -> float:
    """How alike the passages are apart from the value, which must not draw the choice to its old self."""
    then, later = _words_around(old.passage, old.value), _words_around(spot.passage, spot.value)
    return overlap(then, later) + overlap(later, then)


def _words_around(passage: Sequence[Line], value: str) -> list[str]:
    found = [
        word for line in passage if line.kind not in ("conditions", "heading") for word in words(line.text)
    ]
    if value and (number := words(value)[0]) in found:
        found.remove(number)
    return found
