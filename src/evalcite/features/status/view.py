"""The view of `status`."""

from collections.abc import Iterable, Iterator, Sequence

from evalcite.core.escape import shell
from evalcite.core.language import COMMA, SEMICOLON
from evalcite.core.names import listing
from evalcite.core.run import Run
from evalcite.features.status import words
from evalcite.features.status.status import Status
from evalcite.output.blocks import Block, Cell, Command, Table, Text, Tone
from evalcite.project.layout import results_of
from evalcite.runs.state import Result
from evalcite.vcs.tree import WORKSPACE

TONES: dict[str, Tone] = {
    "fresh": "good",
    "stale": "warn",
    "altered": "bad",
    "unverified": "warn",
    "missing": "warn",
}

_MOST_PATHS = 12


def as_blocks(status: Status) -> list[Block]:
    rows = [
        [Cell(result.track), Cell(words.STATES[result.state](), TONES[result.state]), Cell(reason(result))]
        for result in status.results
    ]
    behind = [result for result in status.results if not result.is_in_order and status.side == WORKSPACE]
    return [
        Table([], rows),
        *refresh(behind),
        *cautions(status.results),
        *roles(result.run for result in status.results),
    ]


def reason(result: Result) -> str:
    """Why a result is not fresh, or the id of one that is."""
    if result.state == "altered":
        return result.fault
    if result.unfetched:
        stale = [words.CHANGED(fields=listing(result.changed))] if result.changed else []
        return SEMICOLON().join([words.UNFETCHED(), *stale])
    if not result.run:
        return words.NOT_RUN()
    if result.is_current:
        return result.run.id
    fields = listing(result.changed) if result.stage else COMMA().join(result.changed)
    fields = words.CAUSES(fields=fields, causes=listing(result.causes)) if result.causes else fields
    changed = words.CHANGED(fields=fields)
    return words.LAGS(reason=changed) if result.is_usable else changed


def refresh(results: Sequence[Result]) -> list[Block]:
    """The commands that would make these results fresh."""
    native = [result.track for result in results if not (result.imported or result.stage)]
    importing = [stage for result in results if result.imported for stage in result.stages]
    edited = [
        results_of(result.track)
        for result in results
        if result.imported and not result.stages and not result.relabelled
    ]
    plain = [result.stage for result in results if result.stage and not result.unfetched]
    unfetched = ["--pull" for result in results if result.unfetched and not result.pull_failed]
    lost = [result.stage for result in results if result.stage and result.pull_failed]
    commands = [
        (words.TO_REFRESH, ["evalcite", "run"], native),
        (words.TO_REFRESH, ["dvc", "repro"], importing),
        (words.TO_RESTORE, ["git", "restore", "--source=HEAD"], edited),
        (words.TO_REFRESH, ["dvc", "repro"], plain),
        (words.TO_FETCH, ["evalcite", "status"], unfetched),
        (words.TO_MAKE, ["dvc", "repro"], lost),
    ]
    for result in (result for result in results if result.imported and not result.stages):
        add = ["evalcite", "label", "add", result.track]
        commands += [(words.TO_REFRESH, add, [metric]) for metric in result.relabelled]
    return [
        Command(lead(), shell([*command, *dict.fromkeys(names)]))
        for lead, command, names in commands
        if names
    ]


def cautions(results: Iterable[Result]) -> Iterator[Text]:
    """What is not known of these plain DVC metrics files, and what was left out of them."""
    every = list(results)
    undeclared = [
        (result.track, result.record.pipeline) for result in every if result.record and result.is_undeclared
    ]
    for phrase, has_stages in ((words.UNDECLARED, True), (words.NO_RECIPE, False)):
        if files := {name: None for name, made in undeclared if bool(made and made.commands) == has_stages}:
            yield Text(f"{phrase(files=listing(files))} {words.TO_DECLARE()}", "warn")
    if unchecked := {path for result in every for path in result.unchecked}:
        yield Text(words.UNCHECKED(paths=listing(sorted(unchecked))), "warn")
    for file in dict.fromkeys(result.track for result in every if result.skipped):
        keys = dict.fromkeys(key for result in every if result.track == file for key in result.skipped)
        yield Text(words.SKIPPED(file=file, keys=listing(keys)), "warn")


def roles(runs: Iterable[Run | None]) -> Iterator[Block]:
    """Which dependencies of the plain DVC runs among these were taken for code, and which for data."""
    pipelines = [run.record.pipeline for run in runs if run and run.record.pipeline]
    code = {path for pipeline in pipelines for path in pipeline.code}
    data = {path for pipeline in pipelines for path in pipeline.data}
    rows = [
        [Cell(role(), "dim"), Cell(listing(sorted(paths), _MOST_PATHS), "dim")]
        for role, paths in ((words.CODE, code), (words.DATA, data))
        if paths
    ]
    if rows:
        yield from (Text(""), Table([], rows), Text(words.TO_CORRECT(), "dim"))
