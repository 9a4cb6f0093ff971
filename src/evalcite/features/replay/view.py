"""The view of `replay`."""

from collections.abc import Iterator

from evalcite.core.rule import moved_scorers
from evalcite.core.scale import Scale
from evalcite.features.diff.differences import describe
from evalcite.features.replay import words
from evalcite.features.replay.replay import Replay
from evalcite.features.show.words import METRIC
from evalcite.output import figures
from evalcite.output.blocks import Block, Cell, Heading, Table, Text, Tone

_MOST_MOVES, _MOST_ERRORS = 20, 5
_TONES: dict[str, Tone] = {"identical": "good", "consistent": "good", "different": "bad"}


def as_blocks(replay: Replay) -> list[Block]:
    verdict = words.VERDICTS[replay.verdict]()
    source = words.FROM_COMMIT if replay.commit == replay.suite_commit else words.FROM_COMMITS
    return [
        Heading(words.HEADING(track=replay.track, run=replay.run, verdict=verdict), _TONES[replay.verdict]),
        Text(_reason(replay)),
        Table([], [[name, describe(name, replay.then, replay.now)] for name in replay.differs]),
        *(_values(replay) if replay.then.record.is_reported else [_figures(replay), *_moves(replay)]),
        *_errors(replay),
        Text(source(commit=replay.commit[:8], suite=replay.suite_commit[:8])),
        *_versions(replay),
    ]


def _reason(replay: Replay) -> str:
    if moved_scorers(replay.then.record, replay.now.record):
        return words.SCORER_MOVED()
    if replay.differs:
        return words.NOT_COMPARABLE()
    if replay.then.record.is_reported:
        return words.SAME_VALUES() if replay.reproduces else words.OTHER_VALUES(count=len(replay.scores))
    if replay.verdict == "different":
        return words.STEADY() if replay.is_steady else words.BEYOND_NOISE()
    return words.IDENTICAL() if replay.verdict == "identical" else words.CONSISTENT()


def _figures(replay: Replay) -> Table:
    sides = [replay.recorded, replay.replayed]
    header = [METRIC(), words.RECORDED(), words.REPLAYED(), *([words.CHANGE()] if replay.scores else [])]
    rows = []
    for name, scale in replay.then.record.metrics.items():
        row = [name, *(figures.brief(side[name], scale) if name in side else "" for side in sides)]
        if replay.scores:
            row.append(figures.delta(replay.changes[name], scale) if name in replay.changes else "")
        rows.append(row)
    return Table(header, rows)


def _values(replay: Replay) -> Iterator[Block]:
    """Those that moved come first, with enough digits to show it."""
    sides, moved = (replay.recorded, replay.replayed), dict.fromkeys(move.metric for move in replay.scores)
    names = list(dict.fromkeys([*moved, *replay.recorded]))
    rows = [
        [
            Cell(name, "bad" if name in moved else "plain"),
            *(Cell(f"{side[name].value:.12g}" if name in side else "") for side in sides),
        ]
        for name in names[:_MOST_MOVES]
    ]
    yield Table([METRIC(), words.RECORDED(), words.REPLAYED()], rows)
    if len(names) > _MOST_MOVES:
        yield Text(words.MORE(count=len(names) - _MOST_MOVES), "dim")


def _moves(replay: Replay) -> Iterator[Block]:
    if not replay.scores:
        return
    scales = replay.then.record.metrics
    rows = [
        [
            case,
            metric,
            *(
                "" if score is None else figures.number(score, scales.get(metric, Scale()))
                for score in scores
            ),
        ]
        for case, metric, *scores in replay.scores[:_MOST_MOVES]
    ]
    yield Text(words.MOVED(count=len(replay.moved)))
    yield Table([words.CASE(), METRIC(), words.RECORDED(), words.REPLAYED()], rows)
    if len(replay.scores) > _MOST_MOVES:
        yield Text(words.MORE(count=len(replay.scores) - _MOST_MOVES), "dim")


def _errors(replay: Replay) -> Iterator[Block]:
    if replay.errors:
        yield Text(words.NEW_ERRORS(count=len(replay.errors)), "warn")
        yield Table([], [list(error) for error in replay.errors.items()][:_MOST_ERRORS])


def _versions(replay: Replay) -> list[Block]:
    if not replay.versions:
        return [Text(words.SAME_VERSIONS() if replay.then.record.environment else words.NO_VERSIONS())]
    rows = [
        [Cell(name), Cell(f"{then or words.NOT_USED()} → {now or words.NOT_USED()}", "warn")]
        for name, then, now in replay.versions
    ]
    return [Text(words.VERSIONS()), Table([], rows)]
