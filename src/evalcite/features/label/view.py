"""The views of `label sample` and `label add`."""

from collections.abc import Iterator

from evalcite.core.escape import shell
from evalcite.core.names import listing
from evalcite.features.label import words
from evalcite.features.label.add import LabelsAdded
from evalcite.features.label.sample import LabelSheet
from evalcite.output import correction, figures
from evalcite.output.blocks import Block, Command, Table, Text
from evalcite.vcs.tree import WORKSPACE


def sheet_blocks(sheet: LabelSheet) -> list[Block]:
    if not sheet.file:
        return [Text(words.ALL_LABELLED(cases=sheet.cases))]
    cautions = [
        sheet.lacks_replies and words.NO_REPLIES(),
        not sheet.fewest and words.TOO_FEW(),
        sheet.cases < (sheet.fewest or 0) and words.TOO_SMALL(fewest=sheet.fewest),
    ]
    return [
        Text(words.DRAWN(cases=sheet.cases, run=sheet.run, file=sheet.file, rows=sheet.rows)),
        Text(words.HOW(low=sheet.range[0], high=sheet.range[1])),
        *(Text(text, "warn") for text in cautions if text),
        Command(
            words.THEN(),
            shell(["evalcite", "label", "add", sheet.track, sheet.metric, sheet.file, *_at(sheet.at)]),
        ),
    ]


def added_blocks(added: LabelsAdded) -> list[Block]:
    blocks = [*_taken(added), *_found(added)]
    if added.next_size:
        draw = ["label", "sample", added.track, added.metric, "-n", str(added.next_size), "-o", "more.csv"]
        blocks.append(Command(words.TO_DRAW(), shell(["evalcite", *draw, *_at(added.at)])))
    if _at(added.at):
        commands = (["evalcite", "run", added.track], ["evalcite", "diff", added.at, "--align"])
        return [*blocks, Command(words.TO_COMPARE(), " && ".join(map(shell, commands)))]
    if added.run:
        return [*blocks, Text(words.IN_RUN(run=added.run))] if added.agreements else blocks
    return [*blocks, Command(words.TO_RUN(), shell(["evalcite", "run", added.track]))]


def _at(side: str) -> list[str]:
    return [] if side == WORKSPACE else ["--at", side]


def _taken(added: LabelsAdded) -> Iterator[Block]:
    yield Text(
        words.ADDED(count=added.added, files=listing(added.files)) if added.added else words.NOTHING_NEW()
    )
    for phrase, count in ((words.REPLACED, added.replaced), (words.BLANK, added.blank)):
        yield from [Text(phrase(count=count), "warn")] if count else []
    for phrase, cases in ((words.LAPSED, added.lapsed), (words.GAPS, added.gaps)):
        yield from [Text(phrase(count=len(cases), cases=listing(cases)), "warn")] if cases else []


def _found(added: LabelsAdded) -> Iterator[Block]:
    if figure := added.figure:
        scale = added.labelled.record.metrics[added.metric]
        yield Text(f"{added.metric} = {figures.with_interval(figure, scale)}")
        yield from (
            Text(phrase(**fields), tone)
            for phrase, fields, tone in correction.of_figure(added.metric, figure, scale)
        )
    rows = [
        [
            each.rater,
            each.other or words.JUDGE(),
            str(each.replies),
            *map(correction.share, (each.agreement, each.kappa)),
        ]
        for each in added.agreements
    ]
    if rows:
        yield Table([column() for column in words.COLUMNS], rows)
