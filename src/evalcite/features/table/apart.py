"""Why a track stands apart, and the way forward."""

from collections.abc import Iterator

from evalcite.core.escape import shell
from evalcite.core.language import LABELLED
from evalcite.core.pipeline import COMMAND
from evalcite.core.recipe import SETUP
from evalcite.features.diff import differences
from evalcite.features.diff.remedy_view import to_share, varying
from evalcite.features.status import view as status
from evalcite.features.status.words import STATES
from evalcite.features.table import grid, words
from evalcite.features.table.entries import TrackOnSide
from evalcite.features.table.field import Refusal
from evalcite.features.table.result import Table
from evalcite.output.blocks import Block, Bullets, Command, Heading, Text
from evalcite.output.lines import Name, fill
from evalcite.vcs.tree import WORKSPACE


def blocks(table: Table, quote: grid.WriteValue) -> list[Block]:
    if not table.apart:
        return []
    return [Heading(words.APART()), grid.as_table(grid.background(table, quote)), *reasons(table)]


def reasons(table: Table) -> Iterator[Block]:
    for apart in table.apart.values():
        yield from _refused(apart.refusal, table) if apart.refusal else _unusable(apart.found)


def _refused(refusal: Refusal, table: Table) -> Iterator[Block]:
    entry, rival, fields = refusal
    record, other = entry.run.record, Name(rival.name)
    yield Text(fill(words.DIFFERS, name=Name(entry.name), rival=other), "warn")
    yield Bullets(
        [
            fill(LABELLED, label=Name(field), text=Name(how)) if how else Name(field)
            for field, how in differences.rows(fields, rival.run, entry.run)
        ]
    )
    if set(fields) <= {*SETUP, COMMAND} and record.has_code_of(rival.run.record):
        yield Command(words.TO_VARY(), shell([*table.command, *varying(fields)]))
    else:
        phrase = (
            words.TO_REPRO if record.pipeline else words.TO_IMPORT if record.is_imported else words.TO_RUN
        )
        keys = {key: Name(key) for key in ("target", "code", "prompts")}
        yield Text(fill(phrase, rival=other, openai=Name("openai:"), **keys))
        yield from to_share(rival.run, entry.run)


def _unusable(found: TrackOnSide) -> Iterator[Block]:
    result = found.result
    state, reason = STATES[result.state](), Name(status.reason(result))
    yield Text(fill(words.UNUSABLE, name=Name(found.name), state=state, reason=reason), "warn")
    if found.side == WORKSPACE or result.unfetched:
        yield from status.refresh([result])
    elif result.run:
        yield Text([words.TO_NAME(), " ", Name(result.run.id)])
    else:
        yield Command(words.TO_GO_BACK(), shell(["evalcite", "log", "--track", result.track]))
