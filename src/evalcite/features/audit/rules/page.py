"""What a rule declares, what it reports, and all that it sees: a document with its citations traced."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property, partial
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from evalcite.core.errors import EvalciteError
from evalcite.core.run import Run
from evalcite.documents.document import Document
from evalcite.documents.findings import Flaw, Severity
from evalcite.documents.numbers.quantities import Quantity
from evalcite.documents.numbers.roles import quantities
from evalcite.documents.numbers.spelled import spells
from evalcite.documents.pasted import GENERATED_LABEL
from evalcite.documents.sentences import Sentence
from evalcite.features.audit.evidence.backing import Backing
from evalcite.features.audit.evidence.project import AuditedProject
from evalcite.features.audit.evidence.sources import Measured, MeasuredChange, Source
from evalcite.features.audit.prose import quotes
from evalcite.features.audit.prose.attribution import Cited
from evalcite.features.audit.prose.compared_in_rows import in_tables
from evalcite.features.audit.prose.compared_in_text import in_sentences
from evalcite.features.audit.prose.comparisons import StatedComparison
from evalcite.features.audit.prose.model_names import ModelNames
from evalcite.features.audit.prose.names import NameInText
from evalcite.features.audit.prose.quotes import Quote, Statement, quotes_in
from evalcite.features.audit.prose.restated import count_in_heading

if TYPE_CHECKING:
    from evalcite.features.replay.replay import Replay

_Kind = TypeVar("_Kind", bound=Source)


class Rule(NamedTuple):
    code: str
    severity: Severity
    """Unless params.yaml sets another."""
    check: "Callable[[Page], Iterable[Flaw]]"


def rule(code: str, severity: Severity) -> "Callable[[Callable[[Page], Iterable[Flaw]]], Rule]":
    return partial(Rule, code, severity)


def flaw(quote: Quote, message: str) -> Flaw:
    return Flaw(quote.sentence.line(quote.marker.at), message, quote.sentence)


@dataclass(frozen=True, eq=False)
class Page:
    document: Document
    backings: Sequence[Backing]
    project: AuditedProject
    """The project nearest to the document."""
    day: date
    """Today, or the day of the audited revision."""
    replay: "Callable[[AuditedProject, Run], Replay | EvalciteError] | None" = None
    """Gives a run's Replay, or the error that prevented one. None unless replays were asked for."""
    must_be_current: bool = False
    is_markdown: bool = True
    traced: Collection[tuple[Sentence, int]] = ()
    """With --trace, where each number starts that a result file bears out."""

    @cached_property
    def statements(self) -> list[Statement]:
        traced = {backing.definition: backing for backing in self.backings}
        # As on GitHub, the first of two definitions holds.
        by_label = {note.label.casefold(): traced.get(note) for note in reversed(self.document.definitions)}
        if not self.is_markdown:  # A mark without its note may be anybody's, unless we made its label.
            labels = (marker.label for sentence in self.document.sentences for marker in sentence.markers)
            by_label = {
                label.casefold(): None for label in labels if not GENERATED_LABEL.fullmatch(label)
            } | by_label
        return [quotes.read(sentence, by_label) for sentence in self.document.sentences]

    @cached_property
    def groups(self) -> list[list[Statement]]:
        """What a reader takes in at once: a sentence of prose, or a whole table row."""
        return [list(group) for _, group in groupby(self.statements, key=_row_or_sentence)]

    @cached_property
    def beside(self) -> Mapping[Sentence, Sequence[Statement]]:
        """The group of each sentence."""
        return {statement.sentence: group for group in self.groups for statement in group}

    @cached_property
    def quotes(self) -> list[Quote]:
        return quotes_in(self.statements)

    def column_count(self, quote: Quote) -> tuple[Sentence, Quantity] | None:
        """The "n = 220" in the heading of its column."""
        cell = quote.sentence.cell
        return self._column_counts.get((cell.table, cell.column)) if cell and cell.row else None

    @cached_property
    def _column_counts(self) -> dict[tuple[int, int], tuple[Sentence, Quantity]]:
        return {
            (cell.table, cell.column): (statement.sentence, count)
            for statement in self.statements
            if (cell := statement.sentence.cell) and not cell.row and (count := count_in_heading(statement))
        }

    @cached_property
    def comparisons(self) -> list[StatedComparison]:
        rows = [group for group in self.groups if group[0].sentence.cell]
        found = [*in_sentences(self.statements), *in_tables(rows)]
        return [replace(stated, difference=self._with_variables(stated)) for stated in found]

    @cached_property
    def models(self) -> ModelNames:
        cited = {side.model: () for quote in self.quotes for side in quote.sides}
        return ModelNames({**cited, **self.project.model_aliases})

    def _with_variables(self, stated: StatedComparison) -> MeasuredChange:
        """Two runs may differ in what their difference was cited with, or in a model if the words say so.

        They do by naming both models, or the one that is beaten: "ours (A) beats GPT-4o (B)".
        """
        difference = stated.difference
        if vary := self._declared.get(difference.digests):
            return replace(difference, vary=vary)
        if "model" not in difference.obstacles or (swap := replace(difference, vary=["model"])).obstacles:
            return difference
        words = " | ".join(self.words_beside(quote.sentence) for quote in stated.sides)
        named = self.models.named(words, swap.base.model, swap.head.model)
        is_rival = swap.base.model in named and any(cue.form in ("rank", "adjective") for cue in stated.cues)
        return swap if len(named) == 2 or is_rival else difference

    @cached_property
    def _declared(self) -> Mapping[frozenset[str], Sequence[str]]:
        return {cited.digests: cited.vary for _, cited in self.citing(MeasuredChange) if cited.vary}

    def is_of_its_head(self, mention: NameInText, quote: Quote, cited: Cited) -> bool:
        """Whether the name is B's in "With X, the rate rises from A to B", and so says nothing of A."""
        head = self._heads.get(quote)
        if not head or head.sentence is not quote.sentence:
            return False
        return mention.end <= min(head.start, quote.start) and bool(mention.names & cited(head))

    @cached_property
    def _heads(self) -> Mapping[Quote, Quote]:
        changes = (stated for stated in self.comparisons if all(cue.form == "change" for cue in stated.cues))
        return {stated.sides[0]: stated.sides[1] for stated in changes if stated.sides and stated.ordered}

    def set_against(self, quote: Quote) -> list[Quote]:
        """The citations of its sentence or row, and any that the text compares it with."""
        compared = (side for stated in self.comparisons if quote in stated.sides for side in stated.sides)
        return [*quotes_in(self.beside[quote.sentence]), *compared]

    def citing(self, kind: type[_Kind]) -> Iterator[tuple[Quote, _Kind]]:
        """Each quote of a figure, of a difference or of a claim, with that source."""
        return ((quote, quote.source) for quote in self.quotes if isinstance(quote.source, kind))

    def measured(self) -> Iterator[tuple[Statement, Quote, Measured, AuditedProject]]:
        """Each citation of a run. A difference gives its head."""
        for statement in self.statements:
            for quote in statement.quotes:
                if quote.backing and quote.sides:
                    yield statement, quote, quote.sides[-1], quote.backing.project

    def replays(self) -> "Iterator[tuple[Quote, Run, Replay | EvalciteError]]":
        """Each cited run with its first citation, if replays were asked for."""
        seen = set()
        for _, quote, _, project in self.measured():
            for run in (side.run for side in quote.sides):
                if self.replay and run.digest not in seen:
                    seen.add(run.digest)
                    yield quote, run, self.replay(project, run)

    def words_beside(self, sentence: Sentence) -> str:
        texts = (statement.sentence.text for statement in self.beside[sentence])
        return " | ".join([*texts, *sentence.headings])

    def gives_count(self, sentence: Sentence, n: int) -> bool:
        """Whether the sentence, or a cell's row or headings, says that there are `n` cases."""
        text = self.words_beside(sentence)
        return spells(text, n) or any(
            n == (number.of or (number.is_whole and number.value)) for number in quantities(text)
        )


def _row_or_sentence(statement: Statement) -> object:
    cell = statement.sentence.cell
    return (cell.table, cell.row) if cell else statement.sentence
