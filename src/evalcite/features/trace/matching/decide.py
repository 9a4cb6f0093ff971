"""Decide each number's status: first by its value, and then by the pattern that its neighbours show."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import log10

from evalcite.core.language import COMMA, Phrase
from evalcite.documents.numbers.quantities import Quantity
from evalcite.features.trace import words
from evalcite.features.trace.matching import pattern
from evalcite.features.trace.matching.context import Context
from evalcite.features.trace.matching.doubts import doubt
from evalcite.features.trace.matching.equals import agrees, scales, shown
from evalcite.features.trace.matching.pattern import Expected
from evalcite.features.trace.matching.proof import is_other_setting, is_proven, is_stray, may_be_chance
from evalcite.features.trace.matching.ranking import Candidate, ranked
from evalcite.features.trace.matching.verdict import UNTRACED, Verdict, Verdicts
from evalcite.features.trace.names import telling
from evalcite.features.trace.reading.mentions import Line, Mention
from evalcite.features.trace.sources.store import Address, StoredValue
from evalcite.files.values.base import is_worked_out

# Odds, in bits
_LIKELY = 2.0
_BY_VALUE_ALONE = 8.0
_SUPPORTED = 4.0
_ANCHORED = 8.0
_EXCHANGED = 14.0
_TIE = 3.0

# A number that is further than this from a value is taken for another figure, or for another unit.
_NEAR, _FAR, _MOST_GAP = 1.5, 3, 0.4
_ROUNDS = 2
"""What one round places gives the next more corners to go by."""
_LONGEST_QUOTED = 60


def decide(context: Context) -> dict[Mention, Verdict]:
    found = {mention: _by_value(mention, each, context) for mention, each in ranked(context).items()}
    found |= {
        mention: found[mention].withdrawn(words.CHANCE, context.store)
        for mention in found
        if _is_chance(mention, found, context)
    }
    unsettled = list(found)
    for _ in range(_ROUNDS):
        placed = {mention: verdict.address for mention, verdict in found.items() if verdict.agrees}
        found |= {mention: _by_pattern(mention, found, placed, context) for mention in unsettled}
        unsettled = [mention for mention in unsettled if found[mention].status != "current"]
        if sum(verdict.agrees for verdict in found.values()) == len(placed):
            break
    found |= dict(_exchanged(found, context))
    return {mention: _checked(mention, found, context) for mention in found}


def _by_value(mention: Mention, candidates: Sequence[Candidate], context: Context) -> Verdict:
    likely = [each for each in candidates[:8] if _is_likely(mention, each, context)]
    if not likely:
        return UNTRACED
    best, homes = likely[0], context.homes(mention)
    if best.rank < candidates[0].rank - _TIE or (best.is_past and best is not candidates[0]):
        return UNTRACED
    if best.address[0] not in homes:  # It may be a copy that was left behind when the named file moved on.
        named = (each for each in likely if each.address[0] in homes)
        best = next((each for each in named if each.address[-1] == best.address[-1]), best)
    if instead := set(pattern.named_instead(mention, best.address, context)):  # Two keys may round alike.
        best = next((each for each in likely if each.address in instead and not each.is_past), best)
    evidence = list(_evidence(mention, best.address, context))
    evidence += [words.NEIGHBOURS()] if best.what + best.whose >= _SUPPORTED else []
    verdict = Verdict("current", best.address, best.scale, None, best.value_bits, evidence or [words.RARE()])
    if any(pattern.named_instead(mention, best.address, context)):
        withdrawn = verdict.withdrawn(words.MISNAMED, context.store)
        return withdrawn if best.is_past else replace(withdrawn, misnamed=verdict)
    if agrees(mention.quantity, context.store.value(best.address) or 0, best.scale):
        return verdict
    return replace(
        verdict, status="stale", then=_last_said(mention.quantity, verdict, context) or best.stored
    )


def _is_likely(mention: Mention, candidate: Candidate, context: Context) -> bool:
    is_named = bool(telling(context.shared(mention, candidate.address))) or mention in context.pinned
    if is_named or candidate.what + candidate.whose >= _SUPPORTED:
        return candidate.odds >= _LIKELY
    return candidate.odds >= _BY_VALUE_ALONE and not candidate.is_past


def _is_chance(mention: Mention, found: Verdicts, context: Context) -> bool:
    return (
        found[mention].agrees
        and not is_proven(mention, found, context)
        and may_be_chance(mention, found, context)
    )


def _by_pattern(mention: Mention, found: Verdicts, placed: pattern.Placed, context: Context) -> Verdict:
    verdict, number, row = found[mention], mention.quantity, mention.lines[0]
    # In a row that is stale, a cell's old value may well be left over under some other key.
    is_settled = verdict.status == "current" and 2 * sum(found[each].status == "stale" for each in row) < len(
        row
    )
    for expected, why in _expectations(mention, placed, context):
        if expected.address == verdict.address:
            break
        if not (context.allows(mention, expected.address) and (options := _scales(number, expected, found))):
            continue
        now = context.store.value(expected.address) or 0
        scale = min(options, key=lambda scale: _distance(number, now, scale))
        evidence = [why(), *_evidence(mention, expected.address, context)]
        new = Verdict("current", expected.address, scale, None, verdict.bits, evidence)
        if agrees(number, now, scale):
            return new
        if not is_settled and (then := _last_said(number, new, context)):
            return replace(new, status="stale", then=then)
        if twin := _twin(mention, new, context):
            return verdict if verdict.address else replace(new, address=twin)
        if not verdict.address and _may_be_contradicted(mention, expected, now, scale, found):
            return replace(new, status="contradicted")
    return verdict


def _expectations(
    mention: Mention, placed: pattern.Placed, context: Context
) -> Iterator[tuple[Expected, Phrase]]:
    if mention.cell and (expected := pattern.by_layout(mention, placed, context)):
        yield expected, words.LAYOUT
    if mention not in placed and not mention.is_change and not mention.is_optional:
        yield from (
            (expected, words.LIKE_THE_REST) for expected in pattern.by_names(mention, placed, context)
        )
        if expected := pattern.in_named_file(mention, context):
            yield expected, words.ONLY_KEY


def _scales(number: Quantity, expected: Expected, found: Verdicts) -> list[float]:
    """That of a neighbour which is written alike, or else any at which it may be stored."""
    like = expected.like
    if (
        like
        and (bool(like.quantity.of), like.quantity.unit) == (bool(number.of), number.unit)
        and not number.of
    ):
        return [found[like].scale]
    return [*(scale for scale, _ in scales(number)), *[0] * bool(number.of)]


def _twin(mention: Mention, verdict: Verdict, context: Context) -> Address | None:
    """The same key in another file that fits the number's words as well, and agrees with it."""
    if verdict.address[0] in context.homes(mention):
        return None
    fitting, store = context.shared(mention, verdict.address), context.store
    for other in store.alternatives(verdict.address, 0):
        if agrees(mention.quantity, store.value(other) or 0, verdict.scale) and fitting <= store.words(other):
            return other if fitting & store.words(other[:1]) else None
    return None


def _may_be_contradicted(
    mention: Mention, expected: Expected, now: float, scale: float, found: Verdicts
) -> bool:
    if mention.is_optional or mention.quantity.limit or mention.is_qualified:
        return False
    distance, written = _distance(mention.quantity, now, scale), shown(mention.quantity) / (scale or 1)
    is_near = distance <= log10(_NEAR)
    are_rates = bool(scale) and 0 <= now <= 1 and 0 <= written <= 1 and abs(now - written) <= _MOST_GAP
    if not expected.lines:
        return is_near or are_rates
    # A slip is an exception. Where much of a line differs, it may be from a run that the file never held.
    is_crossed = len(expected.lines) > 1
    # We may work out a mean over other rows than the author did.
    share = 0.9 if is_worked_out(expected.address) else 0.5 if is_crossed else 0.7
    for line in expected.lines:
        # A number that has changed places with this one is part of the same slip.
        rest = [each for each in line if found[each].agrees or not agrees(each.quantity, now, scale)]
        if _anchor(rest, mention, found, share) < _ANCHORED:
            return False
    return is_near or (expected.witnesses > 1 and (are_rates or (is_crossed and distance <= log10(_FAR))))


def _anchor(line: Line, mention: Mention, found: Verdicts, share: float) -> float:
    """How surprising it is that the rest of a line agrees with its sources. 0 unless this share does."""
    others = [each for each in line if each is not mention and not (each.is_optional or each.is_change)]
    agreeing = [each for each in others if found[each].agrees]
    if len(agreeing) < share * len(others):
        return 0
    return sum({shown(each.quantity): found[each].bits for each in agreeing}.values())


def _exchanged(found: Verdicts, context: Context) -> Iterator[tuple[Mention, Verdict]]:
    """Pairs of numbers that have changed places: each equals the key that the other names."""
    mixed = [
        (mention, equal, named)
        for mention, verdict in found.items()
        if (equal := verdict.misnamed) and not (mention.is_optional or mention.is_change)
        for named in pattern.named_instead(mention, equal.address, context)
    ]
    bits = {(equal.address, named): equal.bits for _, equal, named in mixed}
    for mention, equal, named in mixed:
        if (other := bits.get((named, equal.address))) and other + equal.bits >= _EXCHANGED:
            evidence = [words.EXCHANGED(), *_evidence(mention, named, context)]
            verdict = replace(equal, status="contradicted", address=named, evidence=evidence)
            if not agrees(mention.quantity, context.store.value(named) or 0, verdict.scale):
                then = _last_said(mention.quantity, verdict, context)
                yield mention, replace(verdict, status="stale", then=then) if then else verdict


def _checked(mention: Mention, found: Verdicts, context: Context) -> Verdict:
    verdict, number = found[mention], mention.quantity
    if verdict.address and (
        is_other_setting(mention, found, context)
        or (verdict.status == "current" and is_stray(mention, found, context))
    ):
        return verdict.withdrawn(words.CHANCE, context.store)
    if not verdict.differs:
        return verdict
    if number.limit and number.is_true_of((context.store.value(verdict.address) or 0) * verdict.scale):
        return replace(verdict, status="current", then=None)
    return verdict.withdrawn(why, context.store) if (why := doubt(mention, found, context)) else verdict


def _last_said(number: Quantity, verdict: Verdict, context: Context) -> StoredValue | None:
    past = context.store.past_of(verdict.address)
    return next((then for then in past if agrees(number, then.value, verdict.scale)), None)


def _distance(number: Quantity, value: float, scale: float) -> float:
    """In powers of ten."""
    written, stored = (shown(number), value * scale) if scale else (number.value, value)
    return 0 if written == stored else abs(log10(written / stored)) if written * stored > 0 else 9


def _evidence(mention: Mention, address: Address, context: Context) -> Iterator[str]:
    if mention in context.pinned:
        yield words.PINNED()
    elif address[0] in context.named:
        yield words.NAMED()
    stored = context.store.words(address)
    if fitting := [text for text in (mention.row, mention.column) if context.said(text) & stored]:
        yield words.WORDS(words=COMMA().join(f"“{text[:_LONGEST_QUOTED]}”" for text in fitting))
