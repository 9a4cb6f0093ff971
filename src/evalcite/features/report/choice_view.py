"""A report's section on the tracks of one kind, with its plot of quality against cost."""

from collections.abc import Iterator, Sequence
from math import ceil, log10

from markupsafe import Markup

from evalcite.core import usage
from evalcite.core.language import ASIDE, SEMICOLON, SPACE
from evalcite.features.report import words
from evalcite.features.report.choice import Choice
from evalcite.features.show.words import METRIC_BY_STRATUM
from evalcite.features.table import apart, grid, view
from evalcite.features.table.result import TableFigure
from evalcite.output import figures
from evalcite.output.blocks import Block, Fold, Heading, Plot, Section
from evalcite.output.html.svg import Axis, Chart, series
from evalcite.output.lines import Name, fill

_WIDEST_LINEAR = 20
"""Prices that are further apart than so many times get a logarithmic axis."""
_MOST_ABREAST = 6
_Point = tuple[TableFigure, TableFigure]
"""A track's cost and its quality."""


def section(choice: Choice) -> Section:
    title = fill(words.CHOICE, kind=Name(choice.kind), metric=Name(choice.table.metrics[choice.kind]))
    return Section(title, list(_blocks(choice)), f"kind-{choice.kind}", "choice")


def _blocks(choice: Choice) -> Iterator[Block]:
    table = choice.table
    points = [(cost, quality) for cost, quality in zip(choice.costs, table.standing, strict=False) if cost]
    costs = [grid.of_figures(points[0][0].entry.metric, choice.costs, grid.cited)] if points else []
    yield from view.ranked(table, costs, {})
    if points:
        yield _plot(points, choice.kind)
    if strata := grid.strata(table, grid.cited):
        names = grid.summary(table, grid.bare)[0]
        abreast = ceil(len(strata) / ceil(len(strata) / _MOST_ABREAST))
        parts = (strata[at : at + abreast] for at in range(0, len(strata), abreast))
        title = Heading(fill(METRIC_BY_STRATUM, metric=Name(table.metrics[choice.kind])))
        yield Fold(title, [grid.as_table([names, *part]) for part in parts])
    yield from apart.blocks(table, grid.cited)


def _plot(points: Sequence[_Point], kind: str) -> Plot:
    """No line joins the points: which of them are beyond noise is for the ranks to say."""
    costs, qualities = ([end for point in points for end in _ends(point[axis])] for axis in (0, 1))
    cost, quality = (figure.entry for figure in points[0])
    is_log = min(costs) > 0 and max(costs) > _WIDEST_LINEAR * min(costs)
    per_case = words.COST_AXIS if cost.metric == usage.COST else words.LATENCY_AXIS
    title = per_case() + (ASIDE(text=cost.scale.unit) if cost.scale.unit else "")
    x = Axis.of_powers(title + words.LOGARITHMIC(), costs) if is_log else Axis.covering(title, [0, *costs])
    chart = Chart(x, Axis.covering(quality.metric, qualities), height=300)
    models = list(dict.fromkeys(figure.entry.model for _, figure in points))
    marks, labels = list[Markup](), list[tuple[float, float, str, str]]()
    for spent, scored in points:
        left, middle, right = (log10(end) if is_log else end for end in _ends(spent))
        low, value, high = _ends(scored)
        style = series(models.index(scored.entry.model))
        said = (
            f"{each.entry.metric} {figures.with_interval(each, each.entry.scale)}" for each in (scored, spent)
        )
        tip = f"{scored.entry.name}: {SEMICOLON().join(said)}"
        bars = [(left, value), (right, value)], [(middle, low), (middle, high)]
        marks += [
            *(chart.line(bar, f"{style} whisker", tip) for bar in bars),
            chart.dot(middle, value, style, tip, 5),
        ]
        labels.append((middle, value, scored.entry.name.removeprefix(f"{kind}-"), style))
    corner = words.LOWER_LEFT if quality.scale.better == "lower" else words.UPPER_LEFT
    caption = [
        words.COST_PLOT(metric=quality.metric, cost=cost.metric),
        corner() * bool(quality.scale.better),
    ]
    return Plot(chart.svg(caption[0], [*marks, *chart.labels(labels)]), SPACE().join(caption).strip())


def _ends(figure: TableFigure) -> tuple[float, float, float]:
    """Its value between its bounds. One that it lacks is the value itself."""
    low, high = (figure.value if bound is None else bound for bound in (figure.low, figure.high))
    return low, figure.value, high
