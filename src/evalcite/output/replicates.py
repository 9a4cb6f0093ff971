"""How far the separately trained copies behind some figures differ."""

from collections.abc import Iterator, Mapping

from evalcite.core.figure import Figure
from evalcite.core.language import COMMA, Phrase
from evalcite.output import figures

_SPREAD = Phrase(
    "Between replicates, s = {spreads}. The intervals allow for it.", "各副本之间 s = {spreads}，区间已计入。"
)
_ON = Phrase("{s} on {metric}", "{s}（{metric}）")


def spreads(*sides: Mapping[str, Figure]) -> Iterator[str]:
    """A sentence on one run's figures, or on a base's and a head's. None without replicates."""
    shared = {name: [side[name] for side in sides] for name in sides[-1] if name in sides[0]}
    found = [
        _ON(s=figures.spread(*own), metric=name)
        for name, own in shared.items()
        if any(figure.s is not None for figure in own)
    ]
    if found:
        yield _SPREAD(spreads=COMMA().join(found))
