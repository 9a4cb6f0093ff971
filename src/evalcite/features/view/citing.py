"""Cite the figure that a page showed."""

from collections.abc import Mapping
from typing import Any

import msgspec

from evalcite.core.errors import InputError, RefusedError
from evalcite.core.escape import one_line
from evalcite.features.cite.cite import cite
from evalcite.features.cite.keep import home_of
from evalcite.features.cite.words import KEPT
from evalcite.features.view import words
from evalcite.features.view.address import Address
from evalcite.features.view.reader import Reader
from evalcite.output.citation import About


def cited(reader: Reader, at: Address, form: Mapping[str, str]) -> dict[str, Any]:
    """The text to paste, or why `cite` refuses. With `by_id`, a run is cited whatever its side's state."""
    try:
        about = msgspec.json.decode(form["about"], type=About)
    except msgspec.DecodeError as error:
        raise InputError(words.BAD_ADDRESS(fault=error)) from None
    format_ = form.get("format")
    if about.claim or not about.runs:
        found = cite(reader.tree, claim=about.claim, format_=format_)
    else:
        *base, side = about.runs if "by_id" in form else (_side_of(reader, at, run) for run in about.runs)
        try:
            found = cite(
                reader.tree,
                reader.side(side).track or at.track,
                about.metric,
                at=side,
                stratum=about.stratum,
                base=base[0] if base else None,
                vary=at.varied if base and at.view == "compare" else (),
                shared=at.shared and bool(base) and at.view == "compare",
                percent="percent" in form,
                format_=format_,
            )
        except RefusedError as error:
            return {"error": str(error), "may_cite_by_id": (*base, side) != about.runs}
    text = "\n\n".join(filter(None, [one_line(found.value) + found.marker, found.footnote]))
    return {"text": text, "remark": KEPT(folder=home_of(found.kept)) if found.kept else ""}


def _side_of(reader: Reader, at: Address, run_id: str) -> str:
    """The page's side if it still holds that run, so that a stale one is refused. Otherwise the run's id."""
    for name in filter(None, (at.side, at.base)):
        side = reader.side(name)
        track = side.track or at.track
        result = side.results.get(track) or side.plain.get(track)
        if result and result.run and result.run.id == run_id:
            return name
    return run_id
