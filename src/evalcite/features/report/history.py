"""The history chart. No line joins two runs whose recipes differ."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from markupsafe import Markup

from evalcite.core.figure import Figure
from evalcite.core.language import SPACE
from evalcite.core.run import Run
from evalcite.features.log.log import LogEntry
from evalcite.features.report import summary, words
from evalcite.features.report.report import TrackReport
from evalcite.output import figures
from evalcite.output.html.svg import Axis, element

_MOST_RUNS = 60
_NARROWEST_LABELLED = 0.04
_TOP, _HEIGHT = 24, 170


class _Point(NamedTuple):
    series: int | None
    run: Run
    figure: Figure
    link: str


def chart(track: TrackReport) -> Markup:
    if not (lead := summary.headline(track)):
        return Markup()
    # A stale run shares a series with its base, and a line between them would be a trend all the same.
    refused = bool(track.diff and "stale" in track.diff.differs)
    return chart_of(track.history, lead[1], lines=not refused)


def chart_of(
    oldest_first: Sequence[LogEntry],
    metric: str,
    *,
    lines: bool = True,
    link: Callable[[LogEntry], str] = lambda _: "",
) -> Markup:
    """`link` gives the address to which a run's point leads."""
    every = [
        _Point(entry.series, entry.verified, entry.metrics[metric], link(entry))
        for entry in oldest_first
        if entry.verified and metric in entry.metrics
    ]
    if not (points := every[-_MOST_RUNS:]):
        return Markup()
    phrase = words.REPORTED_PLOT if points[-1].run.record.is_reported else words.HISTORY_PLOT
    caption = [phrase(metric=metric), *[words.LATEST_RUNS(count=len(points))] * (len(every) > len(points))]
    svg = element("svg", *_Chart(points, metric).marks(lines=lines), role="img", aria_label=caption[0])
    return element("figure", svg, element("figcaption", SPACE().join(caption)), class_="history")


class _Chart:
    def __init__(self, points: Sequence[_Point], metric: str) -> None:
        self._points, self._metric = points, metric
        ends = (end for point in points for end in (point.figure.value, point.figure.low, point.figure.high))
        self._axis = Axis.covering("", (end for end in ends if end is not None))

    def marks(self, *, lines: bool) -> Iterator[Markup]:
        for value, text in self._axis.ticks:
            yield element("line", x1=0, x2="100%", y1=self._y(value), y2=self._y(value), class_="line grid")
            yield element("text", text, x=-8, y=self._y(value) + 4, text_anchor="end")
        for series, members in groupby(range(len(self._points)), key=lambda n: self._points[n].series):
            places = list(members)
            links = map(self._link, places[1:]) if lines else ()
            marks = [*self._divider(series, places[0], len(places)), *links, *map(self._mark, places)]
            yield element("g", *marks, class_="series")
        first, last = (point.run.record.date for point in (self._points[0], self._points[-1]))
        yield element("text", first, x=0, y=_TOP + _HEIGHT + 20)
        yield element("text", last, x="100%", y=_TOP + _HEIGHT + 20, text_anchor="end")

    def _divider(self, series: int | None, start: int, count: int) -> Iterator[Markup]:
        if start:
            x = self._x(start - 0.5)
            yield element("line", x1=x, x2=x, y1=4, y2=_TOP + _HEIGHT, class_="line dashed")
        if (share := count / len(self._points)) >= _NARROWEST_LABELLED:
            label = f"{words.SERIES()} {series}" if share >= 0.2 else str(series)
            yield element("text", label, x=self._x(start + (count - 1) / 2), y=14, text_anchor="middle")

    def _link(self, index: int) -> Markup:
        """The line to a point from the one before it."""
        y1, y2 = (self._y(self._points[n].figure.value) for n in (index - 1, index))
        return element("line", x1=self._x(index - 1), y1=y1, x2=self._x(index), y2=y2, class_="link")

    def _mark(self, index: int) -> Markup:
        x, (_, run, figure, link) = self._x(index), self._points[index]
        tip = element("title", f"{figures.footnote_text(run, self._metric, figure)} {run.tag}")
        bar = ""
        if figure.low is not None and figure.high is not None:
            bar = element("line", x1=x, x2=x, y1=self._y(figure.low), y2=self._y(figure.high), class_="bar")
        radius = 4.5 if len(self._points) <= 25 else 2.5
        dot = element("circle", cx=x, cy=self._y(figure.value), r=radius, class_="point")
        return element("a", tip, bar, dot, href=link, tabindex=-1) if link else element("g", tip, bar, dot)

    def _x(self, index: float) -> str:
        return f"{(index + 0.5) / len(self._points):.2%}"

    def _y(self, value: float) -> float:
        return _TOP + (1 - self._axis.share(value)) * _HEIGHT
