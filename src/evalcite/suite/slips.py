"""What is probably a slip that would skew a figure, but may be meant. Each kind is named once."""

import logging
import re
from collections.abc import Iterator

from evalcite.scoring.matching import normalise
from evalcite.suite.draft import Draft

log = logging.getLogger(__name__)

_SEPARATOR = re.compile("[,;|，；、]")
_NO_VALUE = re.compile(r"#(?:N/A|DIV/0!|REF!|VALUE!|NAME\?|NUM!|NULL!)|(?i:nan|n/a)")


def warn_of_slips(draft: Draft) -> None:
    for slips in (_lists_as_one_id, _missing_values, _strata_spelt_twice):
        if first := next(slips(draft), None):
            log.warning("%s", first)


def _lists_as_one_id(draft: Draft) -> Iterator[str]:
    """With a corpus, such an id is unknown, and so an error."""
    for placed in () if draft.corpus else draft.cases:
        for chunk in filter(_SEPARATOR.search, placed.case.gold):
            yield f"{placed}: gold `{chunk}` is read as one id. For several, write a list, or a|b in a cell."


def _missing_values(draft: Draft) -> Iterator[str]:
    for placed in draft.cases:
        case = placed.case
        for value in filter(_NO_VALUE.fullmatch, [*case.answer, *case.key_facts, *case.gold]):
            yield (
                f"{placed}: `{value}` looks like a spreadsheet's mark for no value, but is expected as is. "
                "If there is none, leave the cell empty."
            )


def _strata_spelt_twice(draft: Draft) -> Iterator[str]:
    """A gate on one of them would miss the other's cases."""
    spellings: dict[str, str] = {}
    for placed in draft.cases:
        name = placed.case.stratum
        if (first := spellings.setdefault(normalise(name).rstrip(".。"), name)) != name:
            yield f"{placed}: strata `{first}` and `{name}` are counted apart. Check the spelling."
