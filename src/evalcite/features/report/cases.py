"""The list of cases. The page holds them all as data, and draws only those that the reader asks for."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from math import fsum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from markupsafe import Markup

from evalcite.core import rule
from evalcite.core.escape import one_line
from evalcite.core.figure import measure
from evalcite.core.language import ASIDE
from evalcite.core.run import Row, Run
from evalcite.features.cases.listing import CaseList
from evalcite.features.report import case_page, words
from evalcite.features.report.report import TrackReport
from evalcite.features.show import words as show
from evalcite.output import figures
from evalcite.output.blocks import Tone
from evalcite.output.failures import why_failed

if TYPE_CHECKING:
    from evalcite.output.html.writer import Html

_FIRST_PAGE = 10
_MOST_PAGES, _MOST_CHARACTERS = 2_000, 20_000_000
"""Of a track's case pages."""
_TONES: dict[str, Tone] = {"broke": "bad", "error": "bad", "failed": "bad", "fixed": "good", "passed": "good"}
_WIDER = {"failed": ("broke", "error", "failed"), "passed": ("fixed", "passed")}
"""What each choice of the filter takes in: a case that broke has failed too."""


class _Case(NamedTuple):
    id: str
    stratum: str
    outcome: str
    score: str
    why: str


def draw(track: TrackReport, run: Run, html: "Html") -> str:
    order = list(words.OUTCOMES)
    cases = sorted(_cases(track, run), key=lambda case: order.index(case.outcome))
    pages = _pages(track, cases, html) if track.books else {}
    labels = {outcome: phrase() for outcome, phrase in words.OUTCOMES.items()}
    texts = [case._replace(outcome=labels[case.outcome]) for case in cases]
    tones = {labels[outcome]: _TONES.get(outcome, "dim") for outcome in {case.outcome for case in cases}}
    return html.render(
        Path(__file__).with_name("templates") / "cases.jinja",
        words=words,
        header=[words.CASE(), show.STRATUM(), words.RESULT(), run.record.headline, words.WHY()],
        first=texts[:_FIRST_PAGE],
        count=len(cases),
        tones=tones,
        filters=_filters(cases, labels),
        data=_data(texts, tones),
        track=track.name,
        pages=pages,
    )


def _pages(track: TrackReport, cases: Sequence[_Case], html: "Html") -> dict[str, Markup]:
    """As many as fit, of the cases that broke, failed or were fixed before the others."""
    pages, size = dict[str, Markup](), 0
    *base, head = track.books
    changes = CaseList(head, *base)
    varied = bool(base and rule.varied(base[0].run.record, head.run.record))
    for case in cases[:_MOST_PAGES]:
        if size > _MOST_CHARACTERS:
            break
        pages[case.id] = page = case_page.draw(html, changes, case.id, varied=varied)
        size += len(page)
    return pages


def _cases(track: TrackReport, run: Run) -> Iterator[_Case]:
    metric = run.record.headline
    scale, compared = run.record.metrics[metric], track.comparison
    flips = {}
    if compared and compared.metric == metric:
        flips = dict.fromkeys(compared.flips.broke, "broke") | dict.fromkeys(compared.flips.fixed, "fixed")
    for case, repeats in groupby(run.rows, key=lambda row: row.case):
        rows = list(repeats)
        scores = [row.scores[metric] for row in rows if metric in row.scores]
        if any(row.error for row in rows):
            outcome = "error"
        elif scores and scale.has_passes:
            outcome = "passed" if all(map(scale.passes, scores)) else "failed"
        else:
            outcome = "scored" if scores else "unscored"
        value = fsum(scores) / len(scores) if scores else None
        if scale.is_corpus:
            value = alone.value if (alone := measure(rows, metric, scale)) else None
        score = "" if value is None else figures.number(value, scale)
        why = _why(rows, private=not track.books)
        yield _Case(case, one_line(rows[0].stratum), flips.get(case, outcome), score, why)


def _why(rows: Sequence[Row], *, private: bool) -> str:
    reasons = (why_failed(row, private=private) for row in rows)
    return one_line("; ".join(dict.fromkeys(filter(None, reasons))))


def _filters(cases: Sequence[_Case], labels: Mapping[str, str]) -> list[tuple[object, ...]]:
    """Each filter's name, its label, its choice of everything and its other choices."""
    strata, outcomes = Counter(case.stratum for case in cases), Counter(case.outcome for case in cases)
    by_stratum = [_option(name, [name], count) for name, count in sorted(strata.items()) if name]
    by_outcome = []
    for outcome, label in labels.items():
        if taken := {labels[one]: outcomes[one] for one in _WIDER.get(outcome, (outcome,)) if outcomes[one]}:
            by_outcome.append(_option(label, list(taken), sum(taken.values())))
    return [
        ("stratum", show.STRATUM(), words.ALL_STRATA(), by_stratum),
        ("outcome", words.RESULT(), words.ALL_RESULTS(), by_outcome),
    ]


def _option(label: str, accepted: Sequence[str], count: int) -> tuple[str, str]:
    return label + ASIDE(text=count), json.dumps(accepted, ensure_ascii=False)


def _data(cases: Sequence[_Case], tones: Mapping[str, str]) -> Markup:
    """The cases as JSON for cases.js. Most texts recur, so each is stored once and referred to by index."""
    places: dict[str, int] = {}
    rows = [
        [one_line(case.id), *(places.setdefault(text, len(places)) for text in case[1:])] for case in cases
    ]
    data = {
        "page": _FIRST_PAGE,
        "showing": words.SHOWING(shown="{shown}", count="{count}"),
        "tones": dict(sorted(tones.items())),
        "texts": list(places),
        "rows": rows,
    }
    return Markup(json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"))
