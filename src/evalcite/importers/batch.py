"""What every format is read into: items, and what their file says of them."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from evalcite.core.aggregators.reported import Reported
from evalcite.core.errors import Place
from evalcite.core.language import Phrase
from evalcite.core.readable import laid_out
from evalcite.core.scale import Scale
from evalcite.scoring.response import Response

UNNAMED_JUDGE = {"judge": "unrecorded"}
"""The condition of a batch that a model graded, if its file does not say which."""


@dataclass(frozen=True, slots=True)
class Item:
    """One repeat of one case."""

    case: str
    scores: Mapping[str, float | None]
    """None is a score that should be there and is not. With nothing to say of any, the item was skipped."""
    repeat: int = 0
    stratum: str = ""
    group: str = ""
    error: str = ""
    """The kind of error. Every score of such an item is the worst there is."""
    failed: str = ""
    content: str = ""
    """The hash of the question and its right answer, where the file has them."""
    place: Place | None = None
    reply: str = ""
    """`cut_off` or `filtered`, if the file says that the reply did not finish."""
    unjudged: Collection[str] = ()
    """The metrics on which the grader failed, whatever `scores` says of them. `error` overrides it."""
    response: Response | None = None
    """What the system said, if the file has it. It is kept beside the run, and out of git."""
    replicate: str = ""
    """The separately trained copy that answered. `repeat` numbers a case's rows through all of them."""
    counted: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """For each corpus metric, all that a row holds of it. An error is counted in it already."""

    @property
    def is_skipped(self) -> bool:
        return not (self.scores or self.error or self.unjudged or self.counted)


def response(text: Any, **notes: Any) -> Response | None:
    """A reply for `Item.response`. An import has no suite, so `notes` give its `input` and `expected`."""
    if text is None:
        return None
    given = {
        name: laid_out(note) if name == "input" else _as_text(note)
        for name, note in notes.items()
        if note not in (None, "", [], {})
    }
    return Response(_as_text(text), extra=given)


def with_choices(question: Any, choices: Mapping[str, Any]) -> str:
    """A reply that is one letter says nothing without them."""
    return "\n\n".join(filter(None, [laid_out(question), laid_out(choices or None)]))


def _as_text(value: Any) -> str:
    value = value[0] if isinstance(value, list) and len(value) == 1 else value
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


@dataclass(frozen=True)
class Measure:
    definition: Mapping[str, Any]
    """All that the file says of how the score was made. Runs that differ here are not compared."""
    scale: Scale = field(default_factory=Scale)


class Prompt(NamedTuple):
    label: str
    hash: str = ""
    """Empty if only its name is known."""


class Headline(NamedTuple):
    """A figure as the source's own summary gives it."""

    metric: str
    value: float
    stratum: str = ""
    why: Phrase | None = None
    """What the source does otherwise than average the items, if the reader knows."""
    rounding: float = 1e-6
    """How far the source's rounding may have moved it."""


class Shortfall(NamedTuple):
    """The source says that there are more results than it holds."""

    found: int
    expected: int | None
    why: str = ""


@dataclass(frozen=True)
class Batch:
    """The results of one model with one prompt, which become one run. None is what the file does not say."""

    items: Sequence[Item]
    metrics: Mapping[str, Measure]
    model: str | None = None
    prompt: Prompt | None = None
    dataset: str | None = None
    seed: int | str | None = None
    time: str | None = None
    served_model: tuple[str, ...] = ()
    sampling: Mapping[str, Any] = field(default_factory=dict)
    params: Mapping[str, Any] = field(default_factory=dict)
    headlines: Sequence[Headline] = ()
    shortfall: Shortfall | None = None
    conditions: Mapping[str, Any] = field(default_factory=dict)
    """What every footnote must say."""
    unseen: Collection[str] = ()
    """Files that move the scores, and of which the source holds only the names."""
    reported: Mapping[str, Reported] = field(default_factory=dict)
    """A summary has these by metric, and no items."""
    described: Mapping[str, Any] = field(default_factory=dict)
    """All that a summary says of the cases behind it, such as their count and revision."""
    corrected: Collection[str] = ()
    """The recipe's fields that an earlier importer made otherwise of this very file, such as `prompt`."""
