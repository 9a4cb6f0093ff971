"""Warn, once for each kind, of what is probably a mistake that skews a figure, but may be meant."""

import logging
import re
from collections.abc import Iterator

from evalcite.core.language import worded
from evalcite.core.names import listing
from evalcite.project.suite.case_fields import PHRASE_LISTS
from evalcite.project.suite.cases import PlacedCase
from evalcite.project.suite.dialect import OPT_IN
from evalcite.project.suite.draft import Draft
from evalcite.project.suite.values import CellText, structure
from evalcite.scoring.matching import spelt_twice

log = logging.getLogger(__name__)

_SEPARATOR = re.compile("[,;|，；、]")
_BETWEEN_PHRASES = re.compile(r"[;|；、]|(?<!\d)[,，]|[,，](?!\d{3}(?!\d))")
_BAR_IN_A_FORMULA = re.compile(r"(?:\A[-$ ]{0,9}|[=<>] ?|[({][^(){}|]{0,99}+|\\(?:left|right))\|")
_NO_VALUE = re.compile(r"#(?:N/A|DIV/0!|REF!|VALUE!|NAME\?|NUM!|NULL!)|(?i:nan|n/a)")


def warn_of_likely_mistakes(draft: Draft) -> None:
    for check in (
        _lists_as_one_id,
        _answers_of_several_lines,
        _formulas_split,
        _missing_values,
        _strata_spelt_twice,
    ):
        if first := next(check(draft), None):
            log.warning("%s", first)
    for field in PHRASE_LISTS:
        if joined := dict(_lists_as_one_phrase(draft, field)):
            first, *others = joined.values()
            log.warning(
                "%s%s",
                first,
                worded(
                    f" Likewise in {listing(list(joined)[1:])}.", f"{listing(list(joined)[1:])} 也是如此。"
                )
                if others
                else "",
            )


def _lists_as_one_phrase(draft: Draft, field: str) -> Iterator[tuple[str, str]]:
    """Case ids, each with its warning. Such a phrase is never found, so `forbidden` would pass any reply."""
    for placed in draft.cases:
        if _is_list(placed, field):
            continue
        for phrase in getattr(placed.case, field):
            if "\n" in phrase and isinstance(placed.written[field], CellText):
                advice = worded(
                    f"To read a phrase from each line, {OPT_IN.en}.", f"若要每行读作一个短语，请{OPT_IN.zh}。"
                )
            elif "\n" in phrase or _BETWEEN_PHRASES.search(phrase):
                advice = worded(
                    'For several, write a list, or a|b in a cell. If it is one, write it as ["…"].',
                    '若有多个，请写成列表，或在单元格中写 a|b。若确实只有一个，请写成 ["…"]。',
                )
            else:
                continue
            one_line = phrase.replace("\n", "\\n")
            yield (
                placed.case.id,
                worded(
                    f"{placed}: {field} `{one_line}` is read as one phrase. {advice}",
                    f"{placed}：{field} `{one_line}` 被读作一个短语。{advice}",
                ),
            )


def _answers_of_several_lines(draft: Draft) -> Iterator[str]:
    """Such a cell is not split, since a reply would then pass with one line of a long answer."""
    for placed in draft.cases:
        in_cell = isinstance(placed.written.get("answer"), CellText) and not _is_list(placed, "answer")
        if in_cell and any("\n" in answer for answer in placed.case.answer):
            yield (
                worded(
                    f"{placed}: the lines of `answer` are read as one answer. "
                    'For alternatives, write a|b. If it is one, write it as ["…"].',
                    f"{placed}：`answer` 的多行内容被读作一个答案。若是多个备选答案，请写成 a|b。"
                    '若确实只有一个，请写成 ["…"]。',
                )
            )


def _formulas_split(draft: Draft) -> Iterator[str]:
    """`|x|` and `P(A|B)` are cut at the bar, and a reply then passes with a piece."""
    for placed in draft.cases:
        for field in ("answer", *PHRASE_LISTS):
            cell = placed.written.get(field)
            if isinstance(cell, CellText) and not _is_list(placed, field) and _BAR_IN_A_FORMULA.search(cell):
                parts = listing(f"`{part}`" for part in getattr(placed.case, field))
                yield worded(
                    f'{placed}: `{field}` is split at `|` into {parts}. If it is one, write it as ["…"].',
                    f'{placed}：`{field}` 在 `|` 处被拆成了 {parts}。若确实只有一个，请写成 ["…"]。',
                )


def _is_list(placed: PlacedCase, field: str) -> bool:
    """Whether the field was written as a list, which leaves no doubt where an item ends."""
    return isinstance(structure(placed.written.get(field)), list)


def _lists_as_one_id(draft: Draft) -> Iterator[str]:
    """Gold such as `a, b`. With a corpus it needs no warning, as an unknown id is an error."""
    for placed in () if draft.corpus else draft.cases:
        for chunk in filter(_SEPARATOR.search, placed.case.gold):
            yield worded(
                f"{placed}: gold `{chunk}` is read as one id. For several, write a list, or a|b in a cell.",
                f"{placed}：gold `{chunk}` 被读作一个 id。若有多个，请写成列表，或在单元格中写 a|b。",
            )


def _missing_values(draft: Draft) -> Iterator[str]:
    for placed in draft.cases:
        case = placed.case
        for value in filter(_NO_VALUE.fullmatch, [*case.answer, *case.key_facts, *case.gold]):
            yield (
                worded(
                    f"{placed}: `{value}` looks like a spreadsheet's mark for no value, but is expected as "
                    "is. If there is none, leave the cell empty.",
                    f"{placed}：`{value}` 像是电子表格中表示没有值的符号，但会被原样当作期望值。"
                    "若没有值，请把单元格留空。",
                )
            )


def _strata_spelt_twice(draft: Draft) -> Iterator[str]:
    """Strata such as `HR` and `hr`, of which a gate on one would miss the other's cases."""
    firsts = spelt_twice(placed.case.stratum for placed in draft.cases)
    for placed in draft.cases:
        if (name := placed.case.stratum) in firsts:
            yield worded(
                f"{placed}: strata `{firsts[name]}` and `{name}` are counted apart. Check the spelling.",
                f"{placed}：分层 `{firsts[name]}` 和 `{name}` 会分开统计。请检查拼写。",
            )
