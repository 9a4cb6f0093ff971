"""The view of `power`."""

from collections.abc import Iterator
from dataclasses import asdict

from evalcite.features.gate.words import IN_STRATUM, percent
from evalcite.features.power import words
from evalcite.features.power.power import Power
from evalcite.output import figures
from evalcite.output.blocks import Block, Command, Heading, Table, Text
from evalcite.stats.intervals import ALPHA


def as_blocks(found: Power) -> list[Block]:
    question = found.question
    scope = IN_STRATUM(**asdict(question)) if question.stratum else question.metric
    notes = [words.SEEN(level=percent(1 - ALPHA / found.checks), power=percent(question.power))]
    if found.checks > 1:
        notes.append(words.SHARED(checks=found.checks))
    notes.append(words.BASES[found.basis](base=found.base))
    if found.figure.judged:
        notes.append(words.UNCORRECTED())
    if found.figure.s:
        notes.append(words.REPLICATES(s=figures.spread(found.figure)))
    if found.bounds and question.delta is not None:
        notes.append(words.CASE_BOUNDS(low=found.bounds[0].cases, high=found.bounds[1].cases))
    return [
        Heading(words.HEADING(track=question.track, metric=scope)),
        Table([], list(_rows(found))),
        *(Text(note) for note in notes),
        Command("", found.planned_from.tag),
    ]


def _rows(found: Power) -> Iterator[list[str]]:
    answer, scale = found.answer, found.planned_from.record.metrics[found.question.metric]
    yield [words.NOW(), figures.brief(found.figure, scale)]
    smallest = answer.smallest_change
    yield [words.SMALLEST(), figures.number(smallest, scale) if smallest else words.NOTHING_SEEN()]
    if found.question.delta is None or answer.cases is None:
        return
    more = answer.cases - found.n
    count = (words.MORE if more > 0 else words.ENOUGH)(cases=answer.cases, more=more)
    yield [words.CASES(delta=abs(found.question.delta)), count]
    if more > 0 and found.basis != "given":
        otherwise = words.NO_REPEATS_HELP if found.knows_noise else words.REPEATS_UNKNOWN
        yield [words.REPEATS(), str(answer.repeats or otherwise())]
