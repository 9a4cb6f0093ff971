"""An improvement or a regression should not be asserted where the paired interval holds zero."""

from collections.abc import Iterator
from itertools import pairwise

from evalcite.core.language import Phrase
from evalcite.documents.findings import Flaw
from evalcite.features.audit.prose.cues import HEDGE
from evalcite.features.audit.rules.page import Page, flaw, rule
from evalcite.features.audit.rules.wrong_delta import misstated
from evalcite.output import figures

_MESSAGE = Phrase(
    "a change is asserted, but its 95% interval holds zero: {delta}. Say that it is within noise.",
    "文中断言有变化，但其 95% 置信区间包含零：{delta}。请写明差异在噪声范围内。",
)
_UNTESTED = Phrase(
    "a change is asserted, but {delta} has {why}. Say that it may be noise.",
    "文中断言有变化，但 {delta} {why}。请写明差异可能只是噪声。",
)
_HALF_CORRECTED = Phrase(
    "Only the judge gives this change, {delta}, and labels correct one side. Label the same sample on both.",
    "该变化（{delta}）仅出自评判模型，而只有一侧经过标注校正。请在两侧标注同一样本。",
)
_WAS_NARROWER = Phrase(
    " evalcite 0.1.0 gave {delta}, which was too narrow.", "evalcite 0.1.0 给出的 {delta} 偏窄。"
)


@rule("within-noise", "warning")
def check(page: Page) -> Iterator[Flaw]:
    # The next sentence of the paragraph may hedge this one, unless it has a citation of its own.
    sequels = {
        sentence: after.text
        for sentence, after in pairwise(page.document.sentences)
        if after.passage == sentence.passage and not after.markers
    }
    for comparison in page.comparisons:
        head, quote = comparison.difference.head, comparison.quote
        if head.subject.case or not any(cue.has_direction for cue in comparison.cues):
            continue
        change = comparison.difference.paired
        is_unlike = comparison.difference.is_half_corrected
        if not change or (change.verdict != "inconclusive" and not is_unlike) or misstated(comparison):
            continue
        if change.low is None and not change.is_thin:
            continue
        if not HEDGE.search(f"{page.words_beside(quote.sentence)} {sequels.get(quote.sentence, '')}"):
            phrase = _HALF_CORRECTED if is_unlike else _UNTESTED if change.is_thin else _MESSAGE
            message = phrase(delta=figures.delta(change, head.scale), why=figures.no_interval(change))
            if (
                not is_unlike
                and (earlier := comparison.difference.without_continuity)
                and earlier.verdict != "inconclusive"
            ):
                message += _WAS_NARROWER(delta=figures.delta(earlier, head.scale))
            yield flaw(quote, message)
