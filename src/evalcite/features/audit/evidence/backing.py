"""Follow each footnote of a document to the run or claim behind it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Literal

from evalcite.core.errors import InputError
from evalcite.core.figure import Figure
from evalcite.core.language import speaking
from evalcite.core.recipe import SETUP
from evalcite.core.rule import varied
from evalcite.core.run import ALIGNED, REPLIES, REUSED, Run
from evalcite.core.shared import shared_by
from evalcite.documents.document import Definition
from evalcite.features.audit.evidence import fields
from evalcite.features.audit.evidence.archive import Archive, FoundRun
from evalcite.features.audit.evidence.fields import Disagreement
from evalcite.features.audit.evidence.project import AuditedProject
from evalcite.features.audit.evidence.sources import Claimed, Measured, MeasuredChange, Source
from evalcite.features.cite import notes
from evalcite.features.cite.citation import cite_change, cite_figure, figure_label
from evalcite.features.cite.notes import ClaimNote, RunNote
from evalcite.features.cite.subject import Subject
from evalcite.features.claims.citation import cite_claim
from evalcite.output.citation import Citation
from evalcite.output.figures import MACRO
from evalcite.runs.stored import Stored


@dataclass(frozen=True)
class Unverified:
    """Why a footnote leads to nothing that can be trusted."""

    kind: Literal["run", "claim"]
    name: str
    fault: str = ""
    """What is wrong with its files. Empty if there are none."""


@dataclass(frozen=True, eq=False)
class Backing:
    definition: Definition
    project: AuditedProject
    language: str
    source: Source | None = None
    unverified: Unverified | None = None
    disagreements: Sequence[Disagreement] = ()

    def regenerated(self) -> Citation | None:
        """The source as it would be cited now, in the author's language."""
        with speaking(self.language):
            return _cite(self.source)


def backings_of(
    definitions: Iterable[Definition], archive: Archive, nearest: list[AuditedProject]
) -> list[Backing]:
    """Ordinary footnotes are left out."""
    read = [(definition, note) for definition in definitions if (note := notes.read(definition))]
    run_ids = (run for _, note in read if isinstance(note, RunNote) for run in (note.run, note.other) if run)
    runs = archive.find(run_ids, nearest)
    return [
        _of_run(Backing(definition, nearest[0], note.language), note, runs)
        if isinstance(note, RunNote)
        else _of_claim(Backing(definition, nearest[0], note.language), note, archive.projects(nearest))
        for definition, note in read
    ]


def _of_run(backing: Backing, note: RunNote, runs: dict[str, FoundRun]) -> Backing:
    sound, names = [], [note.run, *filter(None, [note.other])]
    for run_id in names:
        stored = runs[run_id].stored if run_id in runs else None
        if not (stored and stored.run):
            return replace(backing, unverified=Unverified("run", run_id, stored.fault if stored else ""))
        sound.append(stored.run)
    found, (run, *base) = runs[note.run], sound
    if labels := fields.in_labels(note, [run]):
        copies = sorted([run, *found.runs.copies(run)], key=lambda copy: len(fields.in_labels(note, [copy])))
        run, labels = copies[0], fields.in_labels(note, copies)
    read = partial(_read_source, note, backing.definition.label, found.stored)
    source, others = read(run, *base)
    is_metered = "usage=" in note.words.get("details", "")
    if any(is_metered or other.field in (*REPLIES, ALIGNED, REUSED, "oldest") for other in others):
        # Another record of the digest may differ in these, or in its times.
        sides = [runs[name].runs.copies(record) for name, record in zip(names, sound, strict=True)]
        readings = (read(*records) for records in product(*sides))
        source, others = next((reading for reading in readings if not reading[1]), (source, others))
    if isinstance(source, MeasuredChange):
        source = replace(source, head=_directed(source.head, found.project))
    elif isinstance(source, Measured):
        source = _directed(source, found.project)
    return replace(backing, project=found.project, source=source, disagreements=[*labels, *others])


def _directed(measured: Measured, project: AuditedProject) -> Measured:
    return replace(measured, better=project.direction(measured.run.record, measured.subject.metric))


def _read_source(
    note: RunNote, label: str, stored: Stored, run: Run, base: Run | None = None
) -> tuple[Source | None, list[Disagreement]]:
    """What the footnote cites, and where it disagrees with the run.

    Its words name the metric and the scope. If they do not fit the run, its generated label is tried instead.
    """
    measure = partial(_source, note, run, base, stored.figures if run is stored.run else {})
    named = measure(note.subject(run))
    wrong = fields.in_figures(note, named) if named else []
    if named and not wrong:
        return named, []
    fitting = (subject for subject in _subjects(run) if figure_label(run, subject).lower() == label.lower())
    subject = next(fitting, None)
    if subject and subject != note.subject(run) and (labelled := measure(subject)):
        name = " ".join(
            filter(None, [subject.stratum, subject.case, MACRO() * subject.macro, subject.metric])
        )
        return labelled, [Disagreement("metric", note.words.get("scope", ""), name)]
    return named, wrong or [Disagreement("metric", note.words.get("scope", ""), "")]


def _source(
    note: RunNote, run: Run, base: Run | None, known: Mapping[str, Figure], subject: Subject | None
) -> Measured | MeasuredChange | None:
    """`known` has the whole run's figures, which verifying it has worked out."""
    if not subject:
        return None
    if base and note.shared_with:
        subject = replace(subject, shared=shared_by(base, run))
    if not base and subject == Subject(subject.metric) and subject.metric in known:
        return Measured(run, subject, known[subject.metric])
    try:
        head = Measured.of(run, subject)
        if not (base and note.base):
            return head
        records = base.record, run.record
        names = varied(*records) if all(record.pipeline for record in records) else SETUP
        return MeasuredChange(Measured.of(base, subject), head, note.varied(names))
    except InputError:
        return None


def _subjects(run: Run) -> Iterator[Subject]:
    metrics = run.record.metrics
    givens, rows = ((), ()) if run.record.is_reported else (metrics, run.rows)
    yield from (Subject(*scope) for scope in product(metrics, [None, *run.strata], [None, *givens]))
    yield from (Subject(metric, given=given, macro=True) for metric in metrics for given in [None, *givens])
    yield from (Subject(metric, case=row.case) for metric in metrics for row in rows)


def _of_claim(backing: Backing, note: ClaimNote, projects: Iterable[AuditedProject]) -> Backing:
    fault = ""
    for project in projects:
        book = project.ledger
        current = book.claims.get(note.name) or book.retired.get(note.name)
        fault = fault or book.damaged.get(note.name, "")
        if current and (versions := current.versions(note.id)):
            dated = [claim for claim in versions if claim.read_on == note.words.get("date")]
            source = Claimed((dated or versions)[-1], current)
            wrong = fields.in_claim(note, versions)
            return replace(backing, project=project, source=source, disagreements=wrong)
    return replace(backing, unverified=Unverified("claim", f"{note.name} ({note.id})", fault))


def _cite(source: Source | None) -> Citation | None:
    match source:
        case Measured(run, Subject(metric, stratum, given, case, macro, shared)):
            return cite_figure(
                run, metric, stratum=stratum, given=given, case=case, macro=macro, shared=shared
            )
        case MeasuredChange(base, Measured(head, subject), vary) if not source.obstacles:
            return cite_change(
                base.run,
                head,
                subject.metric,
                stratum=subject.stratum,
                macro=subject.macro,
                vary=vary,
                shared=bool(subject.shared),
            )
        case Claimed(cited):
            return cite_claim(cited)
    return None
