"""Where LaTeX prints a footnote. One in a box is dropped without a warning, unless something saves it."""

from collections.abc import Collection, Iterable

BOXES = {"resizebox", "scalebox", "rotatebox", "adjustbox", "parbox", "makebox", "framebox", "raisebox"}
"""Commands whose last argument is such a box."""

_DROP = {"tabular", "tabular*", "tblr", "table", "table*", "figure", "figure*", "wraptable", "wrapfigure"}
_DROP |= {"sidewaystable", *BOXES}
_PRINT_THEIR_OWN = {"minipage", "subtable", "subfigure", "NiceTabular"}
_PASS_ON = {"savenotes", "longtable", "tabularx", "tabulary", "xltabular"}


def is_printed(environments: Iterable[str], saving: Collection[str]) -> bool:
    """`environments` are those around it, innermost first. `\\makesavenoteenv` named those in `saving`."""
    is_dropped = False
    for name in environments:
        if name in _PRINT_THEIR_OWN:
            return True
        is_dropped = not (name in saving or name in _PASS_ON) and (is_dropped or name in _DROP)
    return not is_dropped
