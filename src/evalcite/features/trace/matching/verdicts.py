"""Decide each number's status. An error needs more evidence than a match does."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import log10

from evalcite.core.language import COMMA, Phrase
from evalcite.documents.numbers.quantities import Quantity
from evalcite.features.trace import words
from evalcite.features.trace.matching import pattern
from evalcite.features.trace.matching.context import Context
from evalcite.features.trace.matching.equals import agrees, scales, shown
from evalcite.features.trace.matching.pattern import Expected
from evalcite.features.trace.matching.ranking import Candidate, ranked
from evalcite.features.trace.names import telling
from evalcite.features.trace.reading.mentions import Mention
from evalcite.features.trace.result import Status
from evalcite.features.trace.sources.store import Address, Stored

# Odds, in bits
_LIKELY = 2.0
_BY_VALUE_ALONE = 8.0
_SUPPORTED = 4.0
_ANCHORED = 8.0
_TIE = 3.0

_NEAR = 1.5
"""Where only names tie a number to a key, one that is this many times off is taken for another figure."""


@dataclass(frozen=True)
class Verdict:
    status: Status
    address: Address = ()
    scale: float = 1
    then: Stored | None = None
    """What the source of a stale number said."""
    bits: float = 0
    """How surprising it is that the value agrees."""
    evidence: Sequence[str] = ()
    parts: Sequence[Address] = ()
    """For an average that is stored nowhere, the sources of the cells that it averages."""

    def withdrawn(self, why: Phrase, context: Context) -> "Verdict":
        place = f"{self.address[0]} {context.store.files[self.address[0]].pointer(self.address[1:])}"
        return Verdict("untraced", evidence=[why(place=place)])


UNTRACED = Verdict("untraced")
_Verdicts = Mapping[Mention, Verdict]


def judge(context: Context) -> dict[Mention, Verdict]:
    found = {mention: _by_value(mention, each, context) for mention, each in ranked(context).items()}
    # What the first round places gives the second more corners to go by.
    for _ in range(2):
        placed = {
            mention: each.address for mention, each in found.items() if each.status in ("current", "stale")
        }
        before = dict(found)
        found |= {mention: _by_pattern(mention, before, placed, context) for mention in found}
        if found == before:
            break
    return {mention: _checked(mention, found, context) for mention in found}


def _by_value(mention: Mention, candidates: Sequence[Candidate], context: Context) -> Verdict:
    likely = [each for each in candidates[:8] if _is_likely(mention, each, context)]
    if not likely:
        return UNTRACED
    best, homes = likely[0], context.homes(mention)
    if best.rank < candidates[0].rank - _TIE or (best.is_past and best is not candidates[0]):
        return UNTRACED
    if best.address[0] not in homes:  # It may be a copy that was left behind when the named file moved on.
        best = next(
            (each for each in likely if each.address[0] in homes and each.address[-1] == best.address[-1]),
            best,
        )
    stored, scale = best.equal.stored, best.equal.scale
    evidence = list(_evidence(mention, best.address, context))
    evidence += [words.NEIGHBOURS()] if best.what + best.whose >= _SUPPORTED else []
    verdict = Verdict("current", best.address, scale, None, best.value_bits, evidence or [words.RARE()])
    if pattern.is_misnamed(mention, best.address, context):
        return verdict.withdrawn(words.MISNAMED, context)
    if agrees(mention.quantity, context.store.value(best.address) or 0, scale):
        return verdict
    return replace(
        verdict, status="stale", then=_last_said(mention.quantity, best.address, scale, context) or stored
    )


def _is_likely(mention: Mention, candidate: Candidate, context: Context) -> bool:
    is_named = bool(telling(context.shared(mention, candidate.address))) or mention in context.pinned
    if is_named or candidate.what + candidate.whose >= _SUPPORTED:
        return candidate.odds >= _LIKELY
    return candidate.odds >= _BY_VALUE_ALONE and not candidate.is_past


def _by_pattern(mention: Mention, found: _Verdicts, placed: pattern.Placed, context: Context) -> Verdict:
    verdict = found[mention]
    for expected, why in _expectations(mention, found, placed, context):
        address = expected.address
        if address == verdict.address:
            break
        if not context.allows(mention, address):
            continue
        now = context.store.value(address) or 0
        evidence = [why(count=expected.witnesses), *_evidence(mention, address, context)]
        options = (
            [found[expected.like].scale]
            if expected.like
            else [scale for scale, _ in scales(mention.quantity)]
        )
        if expected.like and bool(expected.like.quantity.of) != bool(mention.quantity.of):
            options = [scale for scale, _ in scales(mention.quantity)]
        if not options:
            continue
        scale = min(options, key=lambda scale: _distance(mention.quantity, now, scale))
        if agrees(mention.quantity, now, scale):
            return Verdict("current", address, scale, None, verdict.bits, evidence)
        # In a row that is stale, a cell's old value may well be left over under some other key.
        is_in_stale_row = 2 * sum(found[each].status == "stale" for each in mention.lines[0]) >= len(
            mention.lines[0]
        )
        if verdict.status == "current" and not is_in_stale_row:
            break
        if then := _last_said(mention.quantity, address, scale, context):
            return Verdict("stale", address, scale, then, verdict.bits, evidence)
        if not verdict.address and _may_be_contradicted(mention, expected, why, now, scale, found):
            return Verdict("contradicted", address, scale, None, 0, evidence)
    return verdict


def _expectations(
    mention: Mention, found: _Verdicts, placed: pattern.Placed, context: Context
) -> Iterator[tuple[Expected, Phrase]]:
    if mention.cell and (expected := pattern.by_layout(mention, placed, context)):
        yield expected, words.LAYOUT
    if mention not in placed and not mention.is_change and not mention.is_optional:
        yield from (
            (expected, words.LIKE_THE_REST) for expected in pattern.by_names(mention, placed, context)
        )
        if expected := pattern.in_named_file(mention, context):
            yield expected, words.ONLY_KEY


def _may_be_contradicted(
    mention: Mention, expected: Expected, why: Phrase, now: float, scale: float, found: _Verdicts
) -> bool:
    if mention.is_optional or mention.quantity.limit:
        return False
    is_near = _distance(mention.quantity, now, scale) <= log10(_NEAR)
    are_rates = bool(scale) and 0 <= now <= 1 and 0 <= shown(mention.quantity) / scale <= 1
    if why is words.ONLY_KEY:
        return is_near or are_rates
    anchors = [_anchor(line, mention, found) for line in mention.lines]
    if why is words.LAYOUT:
        return min(anchors) >= _ANCHORED and (is_near or expected.witnesses > 1)
    return max(anchors) >= _ANCHORED and (is_near or (are_rates and expected.witnesses > 1))


def _anchor(line: Sequence[Mention], mention: Mention, found: _Verdicts) -> float:
    """How surprising it is that the rest of a line agrees with its sources. 0 if most of it does not."""
    others = [each for each in line if each is not mention]
    agreeing = [each for each in others if found[each].status in ("current", "stale")]
    if 2 * sum(not each.is_optional for each in agreeing) < sum(not each.is_optional for each in others):
        return 0
    return sum({shown(each.quantity): found[each].bits for each in agreeing if not each.is_optional}.values())


def _checked(mention: Mention, found: _Verdicts, context: Context) -> Verdict:
    """An error stands only if the number and the key are about the same thing."""
    verdict, store = found[mention], context.store
    if verdict.status not in ("stale", "contradicted"):
        return verdict
    number, now = mention.quantity, store.value(verdict.address) or 0
    if not number.of and abs(number.value - now * verdict.scale) < number.step * 0.999:
        return verdict.withdrawn(words.ROUNDED, context)
    if number.limit and number.is_true_of(now * verdict.scale):
        return replace(verdict, status="current", then=None)
    if mention in context.pinned and not context.group.table:
        return verdict
    rivals = (each for each, other in found.items() if other.address == verdict.address)
    if any(
        abs(_stored(each, found) - _stored(mention, found)) > _slack(each, found) + _slack(mention, found)
        for each in rivals
    ):
        return verdict.withdrawn(words.SHARED, context)
    if then := verdict.then:
        lost = store.labels(then) - store.words(then.address)
        if telling(lost & context.own(mention)):
            return verdict.withdrawn(words.RELABELLED, context)
    if mention.cell and mention not in context.pinned and not _is_told_apart(mention, found, context):
        return verdict.withdrawn(words.UNNAMED, context)
    return verdict


def _is_told_apart(mention: Mention, found: _Verdicts, context: Context) -> bool:
    """False for one of several rows that a file may have held in turn, such as experiments of one script."""
    address = found[mention].address
    for line, name in zip(mention.lines, (mention.column, mention.row), strict=True):
        others = [each for each in line if each.cell is not mention.cell and not each.is_optional]
        said = context.said(name)
        is_unnamed = telling(said) and not said & context.store.words(address)
        if others and is_unnamed and all(found[each].address in ((), address) for each in others):
            return False
    return True


def _stored(mention: Mention, found: _Verdicts) -> float:
    scale = found[mention].scale
    return shown(mention.quantity) / scale if scale else mention.quantity.value


def _slack(mention: Mention, found: _Verdicts) -> float:
    return 0.001 if mention.quantity.of else mention.quantity.step / 2 / found[mention].scale


def _last_said(number: Quantity, address: Address, scale: float, context: Context) -> Stored | None:
    return next((then for then in context.store.past_of(address) if agrees(number, then.value, scale)), None)


def _distance(number: Quantity, value: float, scale: float) -> float:
    """In powers of ten."""
    written, stored = (shown(number), value * scale) if scale else (number.value, value)
    return 0 if written == stored else abs(log10(written / stored)) if written * stored > 0 else 9


def _evidence(mention: Mention, address: Address, context: Context) -> Iterator[str]:
    if mention in context.pinned:
        yield words.PINNED()
    elif address[0] in context.named:
        yield words.NAMED()
    fitting = [
        text for text in (mention.row, mention.column) if context.said(text) & context.store.words(address)
    ]
    if fitting:
        yield words.WORDS(words=COMMA().join(f"“{text[:60]}”" for text in fitting))
