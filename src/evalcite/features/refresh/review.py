"""The words that a move may have made untrue."""

import re
from collections.abc import Iterator, Sequence

from evalcite.core.language import COMMA
from evalcite.documents.clauses import FLAGS, TARGET
from evalcite.documents.findings import Flaw, included
from evalcite.documents.numbers.quantities import PERCENT, POINTS, TIMES, Quantity
from evalcite.documents.numbers.roles import limit_of
from evalcite.documents.sentences import Sentence
from evalcite.documents.silences import silences
from evalcite.documents.text import MARKER, OPAQUE
from evalcite.features.audit import rules
from evalcite.features.audit.evidence.sources import MeasuredChange
from evalcite.features.audit.prose.comparisons import connecting_words
from evalcite.features.audit.prose.cues import cues
from evalcite.features.audit.prose.quotes import Statement, quotes_in
from evalcite.features.audit.prose.values import states
from evalcite.features.audit.rules.page import Page
from evalcite.features.refresh import words
from evalcite.features.refresh.form import with_numerals
from evalcite.features.refresh.history import DATED
from evalcite.features.refresh.move import Move
from evalcite.features.refresh.result import Doubt

_RANK = re.compile(
    r"\b(?:best(?! (?:practices?|effort))|worst|(?:high|low|strong|weak|fast|slow|cheap)est|winner|leading"
    r"|(?:most|least) accurate|top(?![- ](?:\d|[kp]\b))|(?:first|second|third|last) place|rank(?:s|ed)?"
    r"|state.of.the.art|SOTA|a record|tied|no lead)\b"
    r"|最[好佳优高低差强弱快慢]|第 ?[一二三\d–]+ ?[名位]|并列|排名|[居榜]首|冠军|[🥇🥈🥉🏆]",
    FLAGS,
)
_VERDICT = re.compile(
    r"\b(?:significant(?:ly)?|inconclusive|noise|comparable|similar|close to|nearly|almost|only"
    r"|perfect(?:ly)?|half|twice|majority|meets?|met|miss(?:es|ed)|clears?|solid|directional|insufficient)\b"
    rf"|{TARGET}|显著|明显|无定论|噪声|接近|相当|几乎|仅|满分|过半|一半|达标|合格|充分|[✅❌✓✗]",
    FLAGS,
)
_EVIDENCE = re.compile(r"\bevidence is (?:solid|directional|insufficient)\b|证据[^，。；]{1,8}", FLAGS)
# A row or column that is worked out from the others
_SUMMARY = re.compile(
    r"\b(?:avg|average|mean|overall|total|rank|change|diff(?:erence)?|delta|gain|gap|improvement|vs)\b"
    r"|[Δ∆]|平均|均值|均分|总[体分计]|合计|排名|名次|变化|差[值异距]|提升",
    FLAGS,
)
_SAID_BY_AN_ERROR = ("words", "limit", "sign", "number", "repeat")
_FEWEST_DIGITS = 3
"""A shorter number elsewhere may equal a figure by chance."""


def doubts(name: str, before: Page, after: Page, moves: Sequence[Move]) -> Iterator[Doubt]:
    """`after` has the sentences of `before`, in their order."""
    now = dict(zip(before.document.sentences, after.document.sentences, strict=True))
    found = _findings(before, after, now)
    changed = [move for move in moves if move.changes_value]
    reviewer = _Reviewer(before, after, changed)
    for old, new in zip(before.statements, after.statements, strict=True):
        sentence = new.sentence
        file, text = included(name, sentence.file), re.sub(f"[{MARKER}{OPAQUE}]", "", sentence.text).strip()
        own = found.get(sentence, [])
        yield from (
            Doubt(file, flaw.line, text, code, flaw.message, is_error) for code, flaw, is_error in own
        )
        for reason, said in reviewer.doubts(old, new).items():
            if reason not in _SAID_BY_AN_ERROR or not any(is_error for *_, is_error in own):
                message = words.DOUBTS[reason](text=COMMA().join(dict.fromkeys(said)))
                yield Doubt(file, sentence.line(), text, reason, message)


def _findings(
    before: Page, after: Page, now: dict[Sentence, Sentence]
) -> dict[Sentence | None, list[tuple[str, Flaw, bool]]]:
    """What the audit finds after the moves and did not before, with whether each is an error."""
    severities, quiet = after.project.severities, silences(after.document)
    found: dict[Sentence | None, list[tuple[str, Flaw, bool]]] = {}
    for code, rule in rules.RULES.items():
        severity = severities.get(code, rule.severity)
        flaws = [flaw for flaw in rule.check(after) if not any(each.covers(code, flaw) for each in quiet)]
        known = {flaw.sentence and now[flaw.sentence] for flaw in rule.check(before)} if flaws else set()
        for flaw in flaws:
            if severity != "off" and flaw.sentence not in known:
                found.setdefault(flaw.sentence, []).append((code, flaw, severity == "error"))
    return found


class _Reviewer:
    def __init__(self, before: Page, after: Page, moves: Sequence[Move]) -> None:
        self._before, self._moves = before, moves
        self._own = {move.quote: move for move in moves}
        self._rewrites = {
            (each.sentence, each.number): each.numerals for move in moves for each in move.rewrites
        }
        changed = [move.quote.sentence for move in moves]
        self._near = {other.sentence for sentence in changed for other in before.beside[sentence]}
        self._passages = {sentence.passage for sentence in changed}
        self._columns = {(each.cell.table, each.cell.column) for each in changed if each.cell}
        self._sections = {each.outline.section for each in changed if each.cell}
        self._borne_out = {
            (stated.quote.sentence, cue.text)
            for stated in after.comparisons
            if stated.ordered and (change := stated.difference.paired) and change.verdict != "inconclusive"
            for cue in stated.cues
            if cue.has_direction
        }
        self._old_names = dict.fromkeys(name for move in moves for name in _old_names(move))
        self._amounts = {amount for stated in before.comparisons for amount in stated.amounts}

    def doubts(self, old: Statement, new: Statement) -> dict[str, list[str]]:
        """By reason, the words or numbers in doubt."""
        sentence = old.sentence
        is_near = sentence in self._near
        in_column = bool(sentence.cell and (sentence.cell.table, sentence.cell.column) in self._columns)
        loose = [number for number in old.loose if (sentence, number) not in self._rewrites]
        unsure = [number for number in sentence.numbers if self._rewrites.get((sentence, number), ()) is None]
        is_summary = (is_near and _SUMMARY.search(" ".join(sentence.headings[:1]))) or (
            in_column and _SUMMARY.search(" ".join(sentence.headings[1:]))
        )
        unsure += [each for each in loose if is_summary or (is_near and self._is_derived(each, sentence))]
        bold = [number.text for number in new.sentence.numbers if new.sentence.is_bold(number.start)]
        moved = [
            (self._own[then], now.number)
            for then, now in zip(old.quotes, new.quotes, strict=True)
            if then in self._own and now.number
        ]
        found = {
            "words": self._words(old, new),
            "limit": [each.text for _, each in moved if not each.limit and limit_of(each, new.sentence.text)],
            "dated": self._dates(old),
            "old-run": [name for name in self._old_names if name in sentence.text],
            "denominator": [text for move, _ in moved for text in _with_assumed_total(move)],
            "bold": bold[:1] if sentence.cell and sentence.cell.row and (is_near or in_column) else [],
            "sign": [number.text for move, number in moved if _has_turned(move) and not number.signed],
            "number": [number.text for number in unsure],
            "repeat": [each.text for each in loose if each not in unsure and self._repeats(each, is_near)],
        }
        return {reason: said for reason, said in found.items() if said}

    def _words(self, old: Statement, new: Statement) -> list[str]:
        """Any judgement beside a figure or in its paragraph, and any ranking in its table's section."""
        sentence = old.sentence
        is_close = sentence in self._near or (not old.quotes and sentence.passage in self._passages)
        if not (is_close or (not sentence.cell and sentence.outline.section in self._sections)):
            return []
        text = connecting_words(new)
        said = [
            cue.text
            for cue in cues(text)
            if (new.sentence, cue.text) not in self._borne_out
            and (cue.form == "rank" or (is_close and cue.sense != "differs"))
        ]
        verdicts = (_VERDICT if sentence in self._near else _EVIDENCE).findall(text) if is_close else []
        return [*_RANK.findall(text), *said, *verdicts]

    def _dates(self, old: Statement) -> list[str]:
        """Beside a base or in a difference, a date is likelier to be the base's."""
        sentence = old.sentence
        if self._moves and getattr(sentence.origin, "level", 0) == 1:  # The title dates all of them.
            return DATED.findall(sentence.text)
        beside = quotes_in(self._before.beside[sentence])
        if not old.quotes or any(quote not in self._own or len(quote.sides) > 1 for quote in beside):
            return []
        headings = sentence.headings if sentence.cell else sentence.outline.headings[:1]
        return DATED.findall(" | ".join([sentence.text, *headings]))

    def _is_derived(self, number: Quantity, sentence: Sentence) -> bool:
        """An uncited difference or ratio, or in prose any uncited rate."""
        is_rate = not sentence.cell and (number.unit == PERCENT or bool(number.of))
        is_change = number in self._amounts or number.signed or number.unit in (POINTS, TIMES)
        return number.role == "bound" or (number.role == "value" and (is_change or is_rate))

    def _repeats(self, number: Quantity, is_near: bool) -> bool:
        digits = len(re.sub(r"\D", "", number.text).strip("0"))
        is_telling = is_near or (digits >= _FEWEST_DIGITS and not number.is_whole)
        if number.role != "value" or number.limit or not is_telling:
            return False
        return any(states(number, move.old) and not states(number, move.new) for move in self._moves)


def _with_assumed_total(move: Move) -> list[str]:
    """The fractions of a reported rate, which has no count of its own."""
    new = move.heads[1]
    return [
        with_numerals(number.text, numerals, number.start)
        for _, number, numerals in move.rewrites
        if number.of and numerals and not new.figure.n and new.scale.may_be_rate(new.figure.value)
    ]


def _old_names(move: Move) -> list[str]:
    """The id of the replaced run, and its dataset if that was replaced too."""
    old, new = (side.run for side in move.heads)
    datasets = [run.record.dataset_tag for run in (old, new)]
    return [old.id, *datasets[:1] * (datasets[0] != datasets[1])]


def _has_turned(move: Move) -> bool:
    old, new = move.old, move.new
    return isinstance(old, MeasuredChange) and isinstance(new, MeasuredChange) and old.delta * new.delta < 0
