"""A document's own arithmetic. A rule is a module with a `check`, and a line in a table here."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from evalcite.core.language import Phrase
from evalcite.documents.document import Document
from evalcite.documents.findings import Flaw, Severity
from evalcite.features.trace.arithmetic import (
    averages,
    bold,
    delta_sentences,
    delta_series,
    percentages,
    restatements,
    translations,
)
from evalcite.features.trace.arithmetic.averages import averaged

__all__ = ["SEVERITIES", "Miscalculation", "averaged", "check"]

SEVERITIES: Mapping[str, Severity] = {
    "wrong-percentage": "error",
    "wrong-average": "error",
    "wrong-delta": "error",
    "wrong-best": "warning",
    "disagreement": "warning",
}
_RULES: list[tuple[str, Callable[[Document], Iterable[Flaw]]]] = [
    ("wrong-percentage", percentages.check),
    ("wrong-average", averages.check),
    ("wrong-delta", delta_series.check),
    ("wrong-delta", delta_sentences.check),
    ("wrong-best", bold.check),
    ("disagreement", restatements.check),
]

_SHOWN = 2
_MORE = Phrase("And {count} more like it here.", "此处另有 {count} 个同类问题。")


class Miscalculation(NamedTuple):
    code: str
    severity: Severity
    path: str
    flaw: Flaw


def check(documents: Mapping[str, Document]) -> Iterator[Miscalculation]:
    """Those of each document, by its path: one of a kind for each sentence or row of a table."""
    originals = translations.originals(documents)
    for path, document in documents.items():
        found = [(code, flaw) for code, rule in _RULES for flaw in rule(document)]
        for other in originals[path]:
            found += [
                ("disagreement", flaw) for flaw in translations.check(document, documents[other], other)
            ]
        places: dict[tuple[str, object], list[Flaw]] = {}
        for code, flaw in sorted(found, key=lambda each: each[1].line):
            cell = flaw.sentence and flaw.sentence.cell
            places.setdefault((code, (cell.table, cell.row) if cell else flaw.sentence), []).append(flaw)
        for (code, _), flaws in places.items():
            yield Miscalculation(code, SEVERITIES[code], path, _joined(flaws))


def _joined(flaws: list[Flaw]) -> Flaw:
    messages = list(dict.fromkeys(flaw.message for flaw in flaws))
    more = [_MORE(count=len(messages) - _SHOWN)] if len(messages) > _SHOWN else []
    return flaws[0]._replace(message=" ".join([*messages[:_SHOWN], *more]))
