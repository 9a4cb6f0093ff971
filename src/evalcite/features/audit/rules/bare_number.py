"""A percentage or a score should have a citation or a denominator."""

import re
from collections.abc import Iterator, Sequence

from evalcite.core.language import COMMA, Phrase
from evalcite.documents.clauses import FLAGS, TARGET, clause_end, clause_start, ends_with
from evalcite.documents.findings import Flaw
from evalcite.documents.numbers.quantities import CASES, PERCENT, Quantity, with_role
from evalcite.documents.numbers.roles import quantities
from evalcite.documents.sentences import Sentence
from evalcite.features.audit.prose.metric_names import MetricNames
from evalcite.features.audit.prose.quotes import Statement, quotes_in
from evalcite.features.audit.prose.values import states, states_an_end
from evalcite.features.audit.rules.model_card import listed
from evalcite.features.audit.rules.page import Page, rule

_MESSAGE = Phrase(
    "neither a citation nor a denominator backs {numbers}.", "{numbers} 既没有引用，也没有分母。"
)

# A plain decimal is a result only beside one of these, or beside the name of a metric or track.
_SCORE = re.compile(
    r"\b(?:scor(?:e[sd]?|ing)|accuracy|acc|bleu|rouge|auc|perplexity|ppl|elo|(?:\d+|zero|few)-shot|avg|average"
    r"|(?:win|success|error) rate)\b|得分|分数|评分|成绩|[准正]确率|[胜错]误?率|成功率|平均|均分|困惑度",
    FLAGS,
)
# A percentage is one unless it is of a machine, of money, of the work, or of how the suite is made up.
_NO_RESULT = re.compile(
    r"\b(?:[CG]PUs?|V?RAM|memory|disk|battery|discount|off(?![ -]\w)|prices?|tax|traffic|uptime"
    r"|costs?|cache|coverage|progress|width|height|zoom"
    r"|opacity|sure|certain|compatible|open.source|sampled?|split|h[eo]ld.out|roll(?:ed| \w+)? ?out|canary)\b"
    r"|\b(?:(?:are|were) (?:written|drawn|taken|generated|translated|collected|synthetic)|c[oa]me from)\b"
    r"|(?:测试|数据|评测)集中[^，。]{0,8}% ?(?:为|是|来自)"
    r"|显存|内存|磁盘|占用|利用率|折扣|价格|流量|灰度|抽样|抽取|划分|兼容|开源|确定|成本|人力|缓存|覆盖率|进度|完成[度率]",
    FLAGS,
)
# What is hoped for has not been measured.
_PLANNED = re.compile(
    r"\b(?:(?:goal|target|aim|plan)s? (?:for|is|to|by)|(?:wants?|hopes?) to|expects?)\b"
    r"|目标[:：是为]|计划[^内外中的]|预计|争取|力争",
    FLAGS,
)
_MEASURED_ON = re.compile(
    r"(?:\b(?:o[nf]|in|over|across|among|with|ran|tested|evaluated)(?: [a-z]+)?"
    r"|[=:(在共对]|[测试行含]了?) ?$",
    FLAGS,
)
_COUNT_COLUMN = re.compile(
    r"^(?:n|#.*|cases|count|total|samples|questions)$|\bnumber of\b|用例|样本|[数总]量|[总题次]数", FLAGS
)
_SETTING_COLUMN = re.compile(
    rf"{TARGET}|\b(?:temperature|weight|default|p-value|size)\b|温度|权重|默认", FLAGS
)


@rule("bare-number", "warning")
def check(page: Page) -> Iterator[Flaw]:
    metrics, tracks = MetricNames(page.project.metric_aliases), page.project.track_aliases
    deltas = {id(amount) for comparison in page.comparisons for amount in comparison.amounts}
    metadata = {sentence for row in listed(page) for cell in row.cells for sentence in cell.sentences}
    for statements in (group for group in page.groups if group[0].sentence not in metadata):
        bare = [
            (statement.sentence, number)
            for statement in statements
            for number in statement.loose
            if id(number) not in deltas and (statement.sentence, number.start) not in page.traced
            if _is_result(number, statement.sentence, metrics, list(tracks))
            if not _repeats_a_citation(number, statements)
        ]
        if bare and not any(_gives_denominator(statement, bare[0][1]) for statement in statements):
            (sentence, first), numbers = bare[0], dict.fromkeys(number.text for _, number in bare)
            yield Flaw(sentence.line(first.start), _MESSAGE(numbers=COMMA().join(numbers)), sentence)


def _is_result(number: Quantity, sentence: Sentence, metrics: MetricNames, tracks: Sequence[str]) -> bool:
    text = sentence.text
    if number.role != "value" or number.of or number.is_whole or number.unit not in ("", PERCENT):
        return False
    start = clause_start(text, number.start)
    clause = text[start : clause_end(text, number.end)]
    headings = " | ".join(sentence.headings)
    if _SETTING_COLUMN.search(headings) or _PLANNED.search(text, start, number.start):
        return False
    is_fraction = abs(number.value) <= 1 and number.step <= 0.01
    words = f"{text if is_fraction else clause} | {headings}"
    # The "2.3" beside a metric's name is far more often a release than a rate.
    may_be_version = not (number.unit or sentence.cell) and 1 < number.value < 10 and number.step > 0.05
    is_named = bool(_SCORE.search(words)) or (
        not may_be_version and any(mention.certain for mention in metrics.find(words))
    )
    if number.unit == PERCENT:
        return is_named or not _NO_RESULT.search(f"{clause} | {headings}")
    return is_named or (is_fraction and any(track in words.lower() for track in tracks))


def _repeats_a_citation(number: Quantity, statements: Sequence[Statement]) -> bool:
    sources = filter(None, (quote.source for quote in quotes_in(statements)))
    return any(states(number, source) or states_an_end(number, source) for source in sources)


def _gives_denominator(statement: Statement, result: Quantity) -> bool:
    heading = statement.sentence.cell.heading if statement.sentence.cell else ""
    if _COUNT_COLUMN.search(heading.strip()) and any(number.is_whole for number in statement.loose):
        return True
    numbers = [*statement.loose, *quantities(heading)]
    counts = [count for count in with_role("count", numbers) if count.unit == CASES or count.value > 1]
    return any(number.of for number in numbers) or any(_is_its(count, result, statement) for count in counts)


def _is_its(count: Quantity, result: Quantity, statement: Statement) -> bool:
    """A count in another clause may count anything, as in "We added 12 cases, and accuracy is 95%"."""
    text = statement.sentence.text
    start = clause_start(text, count.start)
    if statement.sentence.cell or start == clause_start(text, result.start):
        return True
    return not text[start : count.start].strip() or bool(ends_with(_MEASURED_ON, text, count.start))
