"""The view of `run --dry-run`."""

from collections.abc import Iterator

from evalcite.core import usage
from evalcite.core.names import listing
from evalcite.features.run import words
from evalcite.features.run.dry_run import DryRun, JudgeCalls, TrackCalls
from evalcite.output import figures
from evalcite.output.blocks import Block, Table, Text

Part = TrackCalls | JudgeCalls


def as_blocks(dry: DryRun) -> list[Block]:
    parts = dict(_parts(dry))
    rows = [[name, _calls(part), str(part.reused), _cost(part.cost)] for name, part in parts.items()]
    rows += [[words.IN_ALL(), str(dry.calls), "", _cost(dry.cost)]] if len(rows) > 1 else []
    notes = [Text(note, "dim") for note in _notes(dry, parts)]
    return [Table([column() for column in words.DRY_COLUMNS], rows), *notes, Text(words.NOTHING_CALLED())]


def _parts(dry: DryRun) -> Iterator[tuple[str, Part]]:
    for name, track in dry.tracks.items():
        yield name, track
        yield from ((words.JUDGE_OF(track=name, metric=metric), own) for metric, own in track.judges.items())


def _calls(part: Part) -> str:
    if isinstance(part, TrackCalls) and part.most_calls > part.calls:
        return words.WITH_RETRIES(calls=part.calls, most=part.most_calls)
    return str(part.calls)


def _cost(cost: float | None) -> str:
    if cost is None:
        return words.UNKNOWN()
    return figures.number(cost, usage.AMOUNT) if cost else "0"


def _notes(dry: DryRun, parts: dict[str, Part]) -> Iterator[str]:
    unknown = {name: part for name, part in parts.items() if part.cost is None}
    if names := [name for name, part in unknown.items() if not part.has_price]:
        yield words.NO_PRICE(names=listing(names), example="`price: {input: 0.5, output: 2}`")
    if names := [name for name, part in unknown.items() if part.has_price]:
        yield words.NO_TOKENS(names=listing(names))
    for name, track in dry.tracks.items():
        if track.upstream:
            yield words.UPSTREAM_FIRST(track=name, stages=listing(track.upstream))
    if any(track.calls and track.reused for track in dry.tracks.values()):
        yield words.UNLESS_MOVED()
