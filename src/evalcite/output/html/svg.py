"""Inline SVG charts. Marks take their colour from a class, so they follow the page into dark mode and print.

The classes are the tones (`good`, `bad`, `warn`, `dim`) and those that `series` names.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10
from typing import NamedTuple, Self

from markupsafe import Markup, escape
from rich.cells import cell_len, set_cell_size

from evalcite.core.escape import one_line

SERIES_COLOURS = 8

_WIDTH, _LINE, _LETTER = 560, 20, 7
_LONGEST_LABEL = 28
_RISES = (-17, 4, -31, 18, -45, 32)
"""From a point to the top of its label, in the order in which they are tried."""


class _Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def overlap(self, other: "_Box") -> float:
        across = min(self.right, other.right) - max(self.left, other.left)
        return max(across, 0) * max(min(self.bottom, other.bottom) - max(self.top, other.top), 0)


def element(name: str, /, *children: str, **attributes: str | float) -> Markup:
    """An SVG element, in which a `str` is always text. `class_` is `class`, and `aria_label` `aria-label`."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_attribute(value)}"' for key, value in attributes.items()
    )
    content = Markup().join(child if isinstance(child, Markup) else one_line(child) for child in children)
    return Markup(f"<{name}{written}>{content}</{name}>")


def _attribute(value: str | float) -> str:
    return escape(one_line(value)) if isinstance(value, str) else f"{round(value, 1):g}"


def series(index: int) -> str:
    """The class of the nth series."""
    return f"s{index % SERIES_COLOURS}"


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]

    @classmethod
    def covering(cls, title: str, values: Iterable[float], *, percent: bool = False) -> Self:
        """An axis with round ends and about five ticks."""
        found = list(values) or [0.0]
        low, high = min(found), max(found)
        if high - low < 1e-9:
            low, high = low - 0.5, high + 0.5
        power = 10.0 ** floor(log10((high - low) / 6))
        step = next(power * size for size in (1, 2, 5, 10) if power * size * 6 >= high - low)
        marks = [n * step for n in range(floor(low / step + 1e-9), ceil(high / step - 1e-9) + 1)]
        ticks = [(mark, f"{mark * 100:g}%" if percent else f"{mark:g}") for mark in marks]
        return cls(title, marks[0], marks[-1], ticks)

    @classmethod
    def of_powers(cls, title: str, values: Sequence[float]) -> Self:
        """A logarithmic axis for values above 0. Marks are placed on it by their log10."""
        low, high = floor(log10(min(values))), ceil(log10(max(values)))
        powers = range(low, high + 1, ceil((high - low + 1) / 7))
        return cls(title, low, high, [(power, f"{10.0**power:.{max(-power, 0)}f}") for power in powers])

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        return min(max((value - self.low) / (self.high - self.low), 0.0), 1.0)


@dataclass(frozen=True)
class Chart:
    """Axes that place marks, given in the data's own units. A mark's `tip` shows on hover."""

    x: Axis
    y: Axis
    height: int = 260
    """Of the area inside the axes."""

    @classmethod
    def of_rows(cls, x: Axis, names: Sequence[str]) -> Self:
        """A chart with a row for each name, from the top down at 0, 1, 2 and so on."""
        rows = Axis("", len(names) - 0.5, -0.5, list(enumerate(map(_shortened, names))))
        return cls(x, rows, height=24 * len(names))

    def dot(self, x: float, y: float, style: str, tip: str = "", radius: float = 3.5) -> Markup:
        return element("circle", _tip(tip), cx=self._x(x), cy=self._y(y), r=radius, class_=f"dot {style}")

    def line(self, points: Iterable[tuple[float, float]], style: str, tip: str = "") -> Markup:
        """Add the class `dashed` for a threshold."""
        path = " ".join(f"{self._x(x):.1f},{self._y(y):.1f}" for x, y in points)
        return element("polyline", _tip(tip), points=path, class_=f"line {style}")

    def interval(
        self, row: float, value: float, low: float, high: float, style: str, tip: str = ""
    ) -> Markup:
        return self.line([(low, row), (high, row)], style, tip) + self.dot(value, row, style, tip, radius=4.5)

    def labels(self, points: Sequence[tuple[float, float, str, str]]) -> Iterator[Markup]:
        """Each point's name in its class, at the nearest place where it covers the least."""
        dots = [(self._x(x), self._y(y)) for x, y, _, _ in points]
        taken = [_Box(x - 6, y - 6, x + 6, y + 6) for x, y in dots]
        for (x, y), (_, _, name, style) in zip(dots, points, strict=True):
            width = _LETTER * cell_len(text := _shortened(name))
            corners = ((left, y + rise) for rise in _RISES for left in (x + 7, x - 7 - width))
            places = (_Box(left, top, left + width, top + 13) for left, top in corners)
            inside = [box for box in places if box.left > self._left and box.right < _WIDTH and box.top > 12]
            box = min(inside, key=lambda place: sum(map(place.overlap, taken)))
            taken.append(box)
            end, anchor = (box.left, "start") if box.left > x else (box.right, "end")
            if abs(box.top + 6 - y) > _LINE:
                yield element("line", x1=x, y1=y, x2=end, y2=box.top + 6, class_=f"line leader {style}")
            yield element("text", text, x=end, y=box.top + 11, text_anchor=anchor, class_=f"label {style}")

    def svg(
        self, description: str, marks: Iterable[Markup], legend: Sequence[tuple[str, str]] = ()
    ) -> Markup:
        """The picture. `legend` pairs each name with its class."""
        x, y, keys = _LINE, self.height + 4 * _LINE, []
        for name, style in legend:
            width = 28 + _LETTER * cell_len(label := _shortened(name))
            if x + width > _WIDTH:
                x, y = _LINE, y + _LINE
            keys.append(element("circle", cx=x, cy=y - 4, r=4.5, class_=f"dot {style}"))
            keys.append(element("text", label, x=x + 9, y=y))
            x += width
        box = f"0 0 {_WIDTH} {y + _LINE / 2 if keys else y - _LINE / 2:g}"
        return element("svg", *self._frame(), *marks, *keys, viewBox=box, role="img", aria_label=description)

    @property
    def _left(self) -> float:
        return _LINE + _LETTER * max((cell_len(text) for _, text in self.y.ticks), default=0)

    def _x(self, value: float) -> float:
        return self._left + self.x.share(value) * (_WIDTH - self._left - _LINE)

    def _y(self, value: float) -> float:
        return _LINE + (1 - self.y.share(value)) * self.height

    def _frame(self) -> Iterator[Markup]:
        bottom = _LINE + self.height
        for value, text in self.x.ticks:
            yield self.line([(value, self.y.low), (value, self.y.high)], "grid")
            yield element("text", text, x=self._x(value), y=bottom + 16, text_anchor="middle")
        for value, text in self.y.ticks:
            yield self.line([(self.x.low, value), (self.x.high, value)], "grid")
            yield element("text", text, x=self._left - 8, y=self._y(value) + 4, text_anchor="end")
        middle = (self._left + _WIDTH - _LINE) / 2
        yield element("text", self.x.title, x=middle, y=bottom + 36, text_anchor="middle")
        yield element("text", self.y.title, x=4, y=11)


def _tip(text: str) -> str:
    return element("title", text) if text else ""


def _shortened(name: str) -> str:
    return name if cell_len(name) <= _LONGEST_LABEL else f"{set_cell_size(name, _LONGEST_LABEL - 1)}…"
