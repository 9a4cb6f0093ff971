"""The view of `explain`."""

from collections.abc import Iterator

from evalcite.core.names import listing
from evalcite.features.diff import differences
from evalcite.features.explain import words
from evalcite.features.explain.diagnosis import Explanation, Gap, Subject
from evalcite.features.explain.pairing import served_unannounced
from evalcite.features.explain.split import Part
from evalcite.output import correction, figures
from evalcite.output.blocks import Block, Bullets, Command, Heading, Table, Text

_CASES_SHOWN = 12


def as_blocks(found: Explanation) -> list[Block]:
    blocks = [Heading(words.HEADING()), *_context(found)]
    for name, gap in found.metrics.items():
        blocks += _gap(name, gap)
    if found.undetermined:
        doubts = [doubt.message for doubt in found.undetermined]
        blocks += [Heading(words.UNDETERMINED(), "warn"), Bullets(doubts)]
    return [*blocks, Text(""), Command("A", found.a.tag), Command("B", found.b.tag)]


def _context(found: Explanation) -> Iterator[Block]:
    a, b = found.a.run, found.b.run
    named = {"A": found.a, "B": found.b}
    rows = [[name, _subject(subject)] for name, subject in named.items()]
    yield Table([], rows + [[field, differences.describe(field, a, b)] for field in found.differs])
    if not found.differs:
        yield Text(words.SAME_RECIPE())
    if found.mirrored and {"dataset", "scoring"} & set(found.differs):
        yield Text(words.MIRRORED())
    for name, subject in named.items():
        if subject.computed:
            yield Text(words.COMPUTED(side=name, metrics=", ".join(subject.computed)))
    if served_unannounced(a, b):
        yield Text(words.SERVED(), "warn")
    for name in found.token_shifts:
        old, new = a.record.usage[name], b.record.usage[name]
        yield Text(
            words.TOKENS(name=name, a=old["value"], a_n=old["n"], b=new["value"], b_n=new["n"]), "warn"
        )


def _subject(subject: Subject) -> str:
    text = words.SUBJECT(track=subject.track, side=subject.side)
    return words.STALE(subject=text) if subject.state.state == "stale" else text


def _gap(name: str, gap: Gap) -> Iterator[Block]:
    a, b = (figures.brief(figure, gap.scale) for figure in (gap.a, gap.b))
    yield Heading(words.METRIC(metric=name, a=a, b=b, gap=_signed(gap.gap, gap)))
    if gap.a.judged or gap.b.judged:
        yield Text(correction.BY_VERDICTS(metric=name), "warn")
    if gap.causes:
        yield Table([], [row for part in gap.parts for row in _part(part, gap)])
    else:
        yield Text(words.NO_CASE())


def _part(part: Part, gap: Gap) -> Iterator[list[str]]:
    lines = [
        words.CAUSE(
            cause=words.CAUSES[name](),
            share=_signed(cause.share, gap),
            count=len(cause.cases),
            cases=listing(cause.cases, _CASES_SHOWN),
        )
        for name, cause in gap.causes.items()
        if cause.part == part
    ]
    low, high = gap.capability_low, gap.capability_high
    if part == "capability" and low is not None and high is not None:
        phrase = words.WITHIN_NOISE if low <= 0 <= high else words.BEYOND_NOISE
        lines.append(phrase(interval=f"[{_signed(low, gap)}, {_signed(high, gap)}]"))
    yield [words.PARTS[part](), _signed(gap.parts[part], gap) if lines else words.NONE(), "".join(lines[:1])]
    yield from (["", "", line] for line in lines[1:])


def _signed(value: float, gap: Gap) -> str:
    return figures.number(value, gap.scale, signed=True)
