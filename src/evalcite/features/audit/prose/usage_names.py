"""What prose calls the figures of speed and cost."""

import re
from collections.abc import Iterator

from evalcite.core.usage import COST, LATENCY, P95, PER_SUCCESS
from evalcite.documents.clauses import FLAGS
from evalcite.features.audit.prose.names import NameInText

_TIME = r"(?:latency|response time|延迟|时延|耗时|响应时间)"
_TAIL = r"(?:p95|95th[ -]percentile|95 ?百?分位数?)"
_MEAN = r"(?:mean|average|avg\.?|平均)"
_MONEY = r"(?:costs?|成本|费用|花费)"
_SUCCESS = r"(?:success|(?:successful|solved|passed|correct) \w+)"
_EXACT = {
    P95: rf"{_TIME}[ _,(的]{{0,2}}(?:at the )?{_TAIL}|{_TAIL}(?: (?:of )?| ?的?){_TIME}|{_TAIL}",
    LATENCY: rf"{_MEAN} ?{_TIME}",
    PER_SUCCESS: rf"{_MONEY}[ _]per[ _]{_SUCCESS}|[每单]次成功的?{_MONEY}",
    COST: rf"{_MEAN} ?{_MONEY}(?! per {_SUCCESS})|{_MONEY} per (?:case|call|request|question|query)",
}
_LOOSE = {_TIME: (LATENCY, P95), _MONEY: (COST, PER_SUCCESS)}
_MEANINGS = [*((name,) for name in _EXACT), *_LOOSE.values()]
_NAMES = re.compile(
    rf"(?<![a-z\d_])(?:{'|'.join(f'({words})' for words in (*_EXACT.values(), *_LOOSE))})(?![a-z\d_])", FLAGS
)
_STATED = re.compile(r" *(?:$|[=:：为是]|(?:is|was)\b)", FLAGS)


def find(text: str) -> Iterator[NameInText]:
    """A bare "cost" or "latency" is an everyday word, unless the sentence goes on to say what it is."""
    for found in _NAMES.finditer(text):
        names = _MEANINGS[(found.lastindex or 1) - 1]
        is_certain = len(names) == 1 or bool(_STATED.match(text, found.end()))
        yield NameInText(*found.span(), found[0], frozenset(names), is_certain)
