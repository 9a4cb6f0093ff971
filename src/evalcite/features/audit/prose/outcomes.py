"""Results that are given in words: "c190 passes now", "all 220 cases pass", "22 条用例失败"."""

import re

from evalcite.documents.clauses import FLAGS, clause_end, clause_start, ends_with, is_denied
from evalcite.documents.numbers.quantities import CASE_NOUNS, CASES
from evalcite.documents.sentences import Sentence
from evalcite.features.audit.evidence.sources import Measured
from evalcite.features.audit.prose.quotes import Quote

_OUTCOME = re.compile(
    r"(?P<good>\b(?:pass(?:es|ed|ing)?|fixed|resolved|solved|addressed|works|succeed(?:s|ed)?|green)\b"
    r"|通过|修复|修好|解决|[✅✓✔])"
    r"|\b(?:fail(?:s|ed|ing)?|broken?|regressed|unfixed|unresolved|red)\b|失败|[❌✗✘]",
    FLAGS,
)
_VERB = (
    r" ?(?:(?:now|still|are|is|have|has) |[已仍])*"
    r"(?:(?P<good>pass(?:es|ed|ing)?\b(?![ -]rate)|通过(?!率))|fail(?:s|ed|ing)?\b|(?:失败|[未不]通过)(?!率))"
)
COUNT_VERB = re.compile(_VERB, FLAGS)
_SWEEPING = re.compile(
    rf"(?:\b(?:all|every|(?P<none>none|no))(?: of)?(?: the| our)?(?: \d+)?(?: [\w-]+)? {CASE_NOUNS}"
    r"|(?:所有|全部)的? ?(?:\d+ ?条)?(?:测试)?用例[均都]?|用例(?:全部|全都|均|都))"
    rf"{_VERB}",
    FLAGS,
)
_QUALIFIED = re.compile(
    r"\b(?:almost|nearly|virtually|except|if|until|when|once)\b|几乎|基本|除|如果|其余", FLAGS
)
_AMONG = re.compile(r"\b(?:of|among|all) (?:the |our |all )?$|共有? ?$", FLAGS)


def wrong_outcome(quote: Quote, source: Measured) -> str | None:
    """The words before a marker, or in its clause, that the figure does not bear out."""
    text, at = quote.sentence.text, quote.marker.at
    if not source.scale.has_passes or (quote.number and not quote.number.is_whole):
        return None
    floor = quote.sentence.marker_before(at - 1)
    end = clause_end(text, at)
    if source.subject.case:
        return None if quote.number else _of_one_case(text, floor, at, end, source)
    if source.figure.passed is None or source.scale.better != "higher":
        return None
    clause = range(clause_start(text, at, floor), end)
    return _of_many(quote.sentence, clause, source.figure.passed, source.figure.cases)


def _of_one_case(text: str, floor: int, at: int, end: int, source: Measured) -> str | None:
    word = next(reversed([*_OUTCOME.finditer(text, floor, at)]), _OUTCOME.search(text, at, end))
    if not word:
        return None
    denied = is_denied(text, word.start())
    if (bool(word["good"]) != denied) == source.scale.passes(source.figure.value):
        return None
    return text[max(word.start() - 20, floor) : word.end()].strip() if denied else word[0]


def _of_many(sentence: Sentence, clause: range, passed: int, n: int) -> str | None:
    text = sentence.text
    if said := _SWEEPING.search(text, clause.start, clause.stop):
        all_pass = bool(said["good"]) != bool(said["none"])
        is_asserted = not (is_denied(text, said.start()) or _QUALIFIED.search(text))
        return said[0] if is_asserted and passed != (n if all_pass else 0) else None
    for count in sentence.numbers:
        if count.start in clause and count.is_whole and count.unit == CASES:
            verb = not ends_with(_AMONG, text, count.start) and COUNT_VERB.match(text, count.end)
            if verb and count.value != (passed if verb["good"] else n - passed):
                return text[count.start : verb.end()]
    return None
