"""One paired comparison for a reader: the totals, the strata that moved, and the cases behind them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from evalcite.core.change import Change
from evalcite.core.figure import Figure
from evalcite.core.language import LABELLED
from evalcite.core.names import listing
from evalcite.core.run import Run
from evalcite.core.scale import Scale
from evalcite.features.diff import words
from evalcite.features.diff.paired import Comparison
from evalcite.features.show.remarks import no_intervals
from evalcite.features.show.words import METRIC, METRIC_BY_STRATUM, STRATUM
from evalcite.output import correction, figures, replicates
from evalcite.output.blocks import Block, Cell, Table, Text, Tone
from evalcite.output.citation import About
from evalcite.output.failures import why_failed

TONES: dict[str, Tone] = {"improved": "good", "regressed": "bad", "unchanged": "dim"}

_MOST_EXPLAINED, _MOST_NAMED = 10, 6
_LONGEST_REASON = 54


def as_blocks(compared: Comparison, *, varied: bool = False) -> Iterator[Block]:
    """An experiment lists every stratum, so that it is never read as a bare ranking."""
    before, after = compared.figures()
    scales = {**compared.base.record.metrics, **compared.head.record.metrics}
    rows = [_row(compared, metric, None, (before, after), scales[metric]) for metric in after | before]
    yield Table(_header(METRIC()), rows)
    yield from map(Text, replicates.spreads(before, after))
    yield from no_intervals(compared.changes.items())
    yield from correction.of_changes(compared.changes, scales)
    if compared.head.record.is_reported:
        yield Text(words.NO_INTERVAL(), "warn")
    for stratum, metric in compared.regressed_strata:
        alone = compared.changes[metric].verdict != "regressed"
        phrase = words.STRATUM_REGRESSED_ALONE if alone else words.STRATUM_REGRESSED
        yield Text(phrase(stratum=stratum, metric=metric), "bad")
    errors = [len({row.case for row in run.rows if row.error}) for run in compared.parts]
    if any(errors):
        yield Text(words.ERRORS(base=errors[0], head=errors[1]), "warn")
    if varied or not compared.is_unchanged:
        yield from _strata(compared, varied)
        yield from _cases(compared, varied)


def change_cells(change: Change | None, scale: Scale) -> list[Cell]:
    """The change and its verdict."""
    if not change:
        return [Cell(words.ONE_SIDE_ONLY(), "dim"), Cell("")]
    verdict = Cell(figures.VERDICTS[change.verdict](), TONES.get(change.verdict, "plain"))
    return [Cell(figures.delta(change, scale)), verdict]


def flipped(compared: Comparison, varied: bool) -> list[tuple[str, str, list[str]]]:
    """The name, title and cases of each list in `Flips` that has any."""
    titles = words.VARIED_FLIPS if varied else words.FLIPS
    return [(kind, titles[kind](count=len(ids)), ids) for kind, ids in vars(compared.flips).items() if ids]


def reasons(cases: Sequence[str], run: Run, *, private: bool = False) -> list[tuple[str, str, str]]:
    """Each case with its stratum and what failed, in the last of its repeats that says."""
    wanted = set(cases)
    rows = [row for row in run.rows if row.case in wanted]
    strata = {row.case: row.stratum for row in rows}
    why = {row.case: reason for row in rows if (reason := why_failed(row, private=private))}
    return [(case, strata[case], why.get(case, "")) for case in cases]


def _header(first: str) -> list[str]:
    return [first, words.BASE(), words.HEAD(), "n", words.CHANGE(), words.VERDICT()]


def _row(
    compared: Comparison,
    metric: str,
    stratum: str | None,
    sides: Sequence[Mapping[str, Figure]],
    scale: Scale,
) -> list[str | Cell]:
    base, head = (side.get(metric) for side in sides)
    change = (compared.strata[stratum] if stratum else compared.changes).get(metric)
    ids, (delta, verdict) = (compared.base.id, compared.head.id), change_cells(change, scale)
    about = [None if compared.shared else About((run,), metric, stratum) for run in ids]
    values = [figures.value(side, scale) if side else "" for side in (base, head)]
    counts = [change.n] if change else [side.n for side in (base, head) if side]
    count = "/".join(str(n) for n in counts if n is not None)
    count = figures.with_unjudged(count, *(side.unjudged for side in (base, head) if side))
    if change and change.judged and not change.judged.corrected:  # The whole row is then the judge's.
        values = [figures.value(_by_judge(side), scale) if side else "" for side in (base, head)]
        count = figures.with_correction(count, change.judged)
        about = [
            None if side and _by_judge(side) != side else own
            for side, own in zip((base, head), about, strict=True)
        ]
    cells = [Cell(value, about=own) for value, own in zip(values, about, strict=True)]
    delta = Cell(delta.text, about=About(ids, metric, stratum)) if change else delta
    return [stratum or metric, *cells, count, delta, verdict]


def _by_judge(figure: Figure) -> Figure:
    return replace(figure, value=figure.judged.raw) if figure.judged else figure


def _strata(compared: Comparison, varied: bool) -> Iterator[Block]:
    """Other metrics than the headline get a line only where their verdict is clear."""
    rows, moved = [], set()
    for name, changes in compared.strata.items():
        sides = compared.figures(name)
        for metric, change in changes.items():
            is_headline = metric == compared.metric
            if change.verdict != "unchanged":
                moved.add(name)
            if varied or (
                change.verdict != "unchanged" and (is_headline or change.verdict != "inconclusive")
            ):
                scale = compared.head.record.metrics[metric]
                rows.append((metric, _row(compared, metric, name, sides, scale)))
    for metric in compared.changes:
        if shown := [row for name, row in rows if name == metric]:
            yield Text("")
            yield Text(METRIC_BY_STRATUM(metric=metric))
            yield Table(_header(STRATUM()), shown)
            yield from no_intervals((str(row[0]), compared.strata[str(row[0])][metric]) for row in shown)
    if not varied and (still := [name for name in compared.strata if name not in moved]):
        yield Text(words.STRATA_UNMOVED(strata=listing(still, 10)), "dim")


def _cases(compared: Comparison, varied: bool) -> Iterator[Block]:
    if compared.flips.broke or compared.flips.fixed:
        yield Text("")
    for kind, title, cases in flipped(compared, varied):
        if kind == "broke" and not varied:
            explained = reasons(cases[:_MOST_EXPLAINED], compared.head)
            yield Text(title, "bad")
            yield Table(
                [],
                [
                    [Cell(case, about=About(case=case)), Cell(stratum, "dim"), _cut(why)]
                    for case, stratum, why in explained
                ],
            )
            if len(cases) > _MOST_EXPLAINED:
                yield Text("  " + words.MORE(count=len(cases) - _MOST_EXPLAINED), "dim")
        else:
            names = ", ".join(cases[:_MOST_NAMED]) + (", …" if len(cases) > _MOST_NAMED else "")
            yield Text(LABELLED(label=title, text=names), "dim" if kind == "still_failing" else "plain")


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_REASON else text[: _LONGEST_REASON - 1] + "…"
