"""Cite the current numbers of one document, short of those that its reader or the audit would not take."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from evalcite.core.errors import InputError
from evalcite.core.run import Run
from evalcite.documents.blocks import Paragraph
from evalcite.documents.document import Document
from evalcite.documents.find import DocumentPath
from evalcite.documents.findings import Flaw
from evalcite.documents.numbers.quantities import Quantity
from evalcite.documents.sentences import Sentence
from evalcite.features.cite import notes
from evalcite.features.cite.markup import format_for
from evalcite.features.cite.placing import place
from evalcite.features.trace.citing import places
from evalcite.features.trace.citing.draft import DigitIndex, DigitSpot, Draft
from evalcite.features.trace.citing.figures import Citable, CitableFinder, citations
from evalcite.features.trace.citing.words import UncitableError
from evalcite.features.trace.document import Traced, TracedDocument, is_cited
from evalcite.features.trace.reading.mentions import Mention
from evalcite.files.splice import Edit

Audit = Callable[[Path, Document, Sequence[Run]], Iterable[tuple[str, Flaw]]]
"""The errors of a document that cites these runs, each with its code."""

_SPREAD = re.compile(r" ?(?:±|\+/?-) ?")
_TOUCHING = re.compile(r"[^\w,，;；]{0,2}")


class _Plan(NamedTuple):
    mention: Mention
    figure: Citable
    spot: DigitSpot
    at: int
    """Where the marker goes, in the text of the spot's file."""


class Citer:
    """It saves nothing, but leaves the new `contents` of files, and the `runs` for each project to keep."""

    def __init__(
        self, traced: TracedDocument, source: DocumentPath, figures: CitableFinder, audit: Audit
    ) -> None:
        self.cited: list[Mention] = []
        """Those that have a citation as the document stands."""
        self.added: list[Mention] = []
        self.refused: dict[Mention, UncitableError] = {}
        self.contents: dict[Path, bytes] = {}
        self.runs: dict[Path, dict[str, Run]] = defaultdict(dict)
        self._document, self._source, self._audit = traced.document, source, audit
        self._format = format_for(source.name) or ""
        self._labels = {note.label.casefold() for note in traced.document.definitions if notes.read(note)}
        wanted: dict[Mention, Citable] = {}
        found = {number.mention: number.verdict for number in traced.numbers}
        for number in traced.numbers:
            if number.verdict.status == "current" and self._has_marker(number.mention):
                self.cited.append(number.mention)
            elif number.verdict.status == "current":
                with self._refusing(number.mention):
                    self._check(number)
                    wanted[number.mention] = figures.of(number, found)
        try:
            if wanted:
                self._cite(wanted)
        except InputError as error:
            self.refused = dict.fromkeys(wanted, UncitableError("unwritable", error.message)) | self.refused

    def _has_marker(self, mention: Mention) -> bool:
        sentence, ends = mention.sentence, [_with_spread(mention), *mention.quantities]
        return any(
            marker.label.casefold() in self._labels
            and number.end <= marker.at
            and _TOUCHING.fullmatch(sentence.text, number.end, marker.at)
            for marker in sentence.markers
            for number in ends
        )

    def _check(self, number: Traced) -> None:
        sentence, quantity = number.mention.sentence, number.mention.quantity
        role = sentence.origin.role if isinstance(sentence.origin, Paragraph) else ""
        code = sentence.in_code(quantity.start)
        if not self._format:
            raise UncitableError("format")
        if role == "code" or (code and code.stop > quantity.end):
            raise UncitableError("listing")
        if role == "heading":
            raise UncitableError("heading")
        if number.verdict.parts:
            raise UncitableError("average")

    def _cite(self, wanted: dict[Mention, Citable]) -> None:
        draft, before = Draft(self._source), DigitIndex(self._document)
        plans = list(self._plans(draft, before, wanted))
        old = (
            Counter(_same(*each) for each in self._audit(self._source.path, self._document, []))
            if plans
            else Counter()
        )
        while plans:
            cited = citations([plan.figure for plan in plans])
            placed, edits = place(cited, draft.raw("")), defaultdict[str, list[Edit]](list)
            for plan, written in zip(plans, placed.citations, strict=True):
                edits[plan.spot.file].append(Edit(plan.at, plan.at, written.marker))
            edits[""] = _with_notes(edits[""], placed.edits)
            runs, after = [each.runs[0] for each in cited], draft.read(edits)
            refused = _misread(plans, before, after) or self._failing(plans, after, runs, old)
            if not refused:
                self.contents, self.added = draft.contents(edits), [plan.mention for plan in plans]
                for plan, run in zip(plans, runs, strict=True):
                    self.runs[plan.figure.project][run.id] = run
                return
            self.refused |= refused
            plans = [plan for plan in plans if plan.mention not in refused]

    def _plans(self, draft: Draft, before: DigitIndex, wanted: dict[Mention, Citable]) -> Iterator[_Plan]:
        spots = {each: before.spot(each.sentence, _with_spread(each).end) for each in wanted}
        ends = places.locate(draft, before, {spot: _with_spread(each) for each, spot in spots.items()})
        is_latex = self._format == "latex"
        drops_notes = is_latex and not any(
            r"\makesavenoteenv" in draft.raw(file).text for file in ("", *self._document.included)
        )
        for mention, spot in spots.items():
            with self._refusing(mention):
                if (end := ends.get(spot)) is None:
                    raise UncitableError("macro" if is_latex and spot not in ends else "not-located")
                text = draft.raw(spot.file).text
                at = places.marker_place(text, end, mention.sentence, _with_spread(mention), self._format)
                if drops_notes and (mention.cell or places.in_float(text, at)):
                    raise UncitableError("latex-float")
                if is_cited(mention, self._labels):
                    raise UncitableError("beside-citation")
                yield _Plan(mention, wanted[mention], spot, at)

    def _failing(
        self, plans: Sequence[_Plan], after: DigitIndex, runs: Sequence[Run], old: Counter[tuple[object, ...]]
    ) -> dict[Mention, UncitableError]:
        """Those in the sentence of a new error, or else on its line, or else all."""
        refused, left = dict[Mention, UncitableError](), old.copy()
        for code, flaw in self._audit(self._source.path, after.document, runs):
            left[_same(code, flaw)] -= 1
            if left[_same(code, flaw)] < 0:
                own = [plan for plan in plans if after.marked[plan.spot] is flaw.sentence]
                own = own or [plan for plan in plans if plan.spot[:2] == (flaw.file, flaw.line)]
                for plan in own or ([] if refused else plans):
                    refused.setdefault(plan.mention, UncitableError("audit", code))
        return refused

    @contextmanager
    def _refusing(self, mention: Mention) -> Iterator[None]:
        try:
            yield
        except UncitableError as error:
            self.refused[mention] = error


def _with_spread(mention: Mention) -> Quantity:
    """What the marker follows: the 0.02 of `0.91 ± 0.02`, or else the number itself."""
    sentence: Sentence = mention.sentence
    later = (each for each in sentence.numbers if each.role == "aside" and each.start > mention.quantity.end)
    return next(
        (n for n in later if _SPREAD.fullmatch(sentence.text, mention.quantity.end, n.start)),
        mention.quantity,
    )


def _with_notes(markers: list[Edit], added: Sequence[Edit]) -> list[Edit]:
    """Where the last number ends the text, its marker and the notes are one edit, so that it comes first."""
    by_place = {edit.start: edit for edit in markers}
    for edit in added:
        marker = by_place[edit.start].text if edit.start in by_place else ""
        by_place[edit.start] = edit._replace(text=marker + edit.text)
    return list(by_place.values())


def _misread(plans: Sequence[_Plan], before: DigitIndex, after: DigitIndex) -> dict[Mention, UncitableError]:
    """Those whose marker is not read as one, or changes what is read."""
    return {
        plan.mention: UncitableError("markup")
        for plan in plans
        if plan.spot not in after.marked or after.lines[plan.spot[:2]] != before.lines[plan.spot[:2]]
    }


def _same(code: str, flaw: Flaw) -> tuple[object, ...]:
    return code, flaw.file, flaw.line, flaw.message
