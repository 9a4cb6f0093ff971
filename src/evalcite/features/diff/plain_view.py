"""What `diff` shows of a plain DVC metrics file in place of intervals, strata and aligning."""

from collections.abc import Iterator, Mapping, Sequence

from evalcite.core.escape import shell
from evalcite.core.language import LABELLED
from evalcite.core.names import listing
from evalcite.core.pipeline import COMMAND, PARAMS, UNRECORDED, changed_keys, displaced
from evalcite.core.rule import obstacles
from evalcite.core.run import Run
from evalcite.features.diff import differences, words
from evalcite.features.diff import remedy_view as remedy
from evalcite.features.diff.remedy_words import NOTHING_VARIED, WAYS
from evalcite.features.diff.result import Diff, TrackDiff
from evalcite.features.show.show import TrackFigures
from evalcite.features.show.words import METRIC
from evalcite.features.status import view as status
from evalcite.features.status.words import TO_FETCH
from evalcite.output.blocks import Block, Cell, Command, Table, Text
from evalcite.output.citation import About
from evalcite.output.figures import VERDICTS
from evalcite.runs.sides import AFTER_FAILED_PULL
from evalcite.runs.state import Result
from evalcite.vcs.tree import WORKSPACE

_MOST_ROWS = 30


def number(value: float, *, signed: bool = False) -> str:
    """Nothing is known of a plain metric's scale, so it is given by significant digits."""
    return format(value, f"{'+' if signed else ''}z{'.0f' if 1e4 <= abs(value) < 1e15 else '.4g'}")


def values(track: TrackDiff) -> Iterator[Block]:
    before, after = (side.metrics if side else {} for side in (track.base, track.head))
    header, rows, compared = [METRIC(), words.BASE(), words.HEAD()], [], track.comparison
    for metric in {**after, **before}:
        row: list[str | Cell] = [metric, *(_value(side, metric) for side in (track.base, track.head))]
        if compared and (change := compared.changes.get(metric)):
            about = About((compared.base.id, compared.head.id), metric)
            row += [Cell(number(change.delta, signed=True), about=about), VERDICTS[change.verdict]()]
        elif compared:
            row += [words.OTHER_ROW() if metric in before and metric in after else words.ONE_SIDE_ONLY(), ""]
        rows.append(row)
    yield Table(header + [words.BARE_CHANGE(), words.VERDICT()] * bool(compared), rows[:_MOST_ROWS])
    if len(rows) > _MOST_ROWS:
        yield Text(words.MORE(count=len(rows) - _MOST_ROWS), "dim")


def _value(side: TrackFigures | None, metric: str) -> str | Cell:
    if not (side and side.run and metric in side.metrics):
        return ""
    return Cell(number(side.metrics[metric].value), about=About((side.run,), metric))


def compared(track: TrackDiff, diff: Diff) -> Iterator[Block]:
    if diff.vary:
        yield Table([], differences.rows([PARAMS, COMMAND], *track.runs))
    yield from values(track)
    if code := differences.changed_files(*map(_code, track.runs)):
        yield Text(LABELLED(label=words.CODE_CHANGES(), text=listing(code)), "dim")


def notes(diff: Diff) -> Iterator[Block]:
    """What is said once, below all the files."""
    tracks = diff.plain.values()
    if any(change.verdict != "unchanged" for track in tracks for change in (track.changes or {}).values()):
        yield from (Text(""), Text(words.NO_INTERVAL(), "warn"))
    for name, track in diff.plain.items():
        if track.runs and (moved := displaced(*(run.record.pipeline for run in track.runs))):
            start, (was, now) = next(iter(moved.items()))
            yield Text(words.DISPLACED(track=name, row=start.removesuffix("."), was=was, now=now), "warn")
    yield from status.cautions(result for track in tracks for _, result in diff.results_of(track))
    yield from status.roles(side.result.run for track in tracks for side in (track.base, track.head) if side)


def way_forward(name: str, track: TrackDiff, diff: Diff, command: Sequence[str] = ()) -> Iterator[Block]:
    """What to do about a refusal. `command` is the one that was refused, if that was not `diff`."""
    sides = diff.results_of(track)
    unusable = [(side, result) for side, result in sides if not result.is_usable]
    runs = [result.run for _, result in sides if result.run]
    again = command or remedy.diff_command(diff, track=name)
    if any(result.pull_failed for _, result in unusable):
        yield Text(AFTER_FAILED_PULL())
    elif any(result.unfetched for _, result in unusable):
        yield Command(TO_FETCH(), shell([*again, *remedy.varying(diff.vary), "--pull"]))
    elif behind := [result for side, result in unusable if side == WORKSPACE]:
        yield from status.refresh(behind)
    elif UNRECORDED in track.differs:
        return  # The notes below all the files say how to have it recorded.
    elif len(runs) < 2:
        yield Command(words.TO_FIND_UNALTERED(), shell(["evalcite", "log", unusable[0][0], "--track", name]))
    else:
        yield _comparing(runs, again, stale=bool(unusable)) or _rerunning(name, runs, sides[1][1], diff)


def _comparing(runs: Sequence[Run], command: Sequence[str], stale: bool) -> Command | None:
    """The command that would compare the runs as they are, if the comparison rule allows any."""
    base, head = (run.record for run in runs)
    again = ["evalcite", "diff", *(run.id for run in runs)] if stale else command
    if not obstacles(base, head):
        return Command(WAYS["ids"]() if stale else NOTHING_VARIED(), shell(again))
    keys = changed_keys(base.recipe.params, head.recipe.params)
    for vary in (keys, [*keys, COMMAND]):
        if not obstacles(base, head, vary):
            fields = vary if len(vary) <= 3 else [PARAMS, *({COMMAND} & {*vary})]
            return Command(WAYS["vary"](fields=", ".join(fields)), shell([*again, *remedy.varying(fields)]))
    return None


def _rerunning(name: str, runs: Sequence[Run], head: Result, diff: Diff) -> Block:
    before, after = map(_code, runs)
    if not (code := [path for path in changed_keys(before, after) if path in before]):
        return Text(words.NEW_BASELINE(head=diff.head))
    steps = [
        ["git", "diff", "--quiet", "HEAD"],
        ["git", "restore", f"--source={(diff.base_commit or 'BASE')[:10]}", "--", *code],
        ["dvc", "repro", str(head.stage)],
        ["evalcite", "diff", WORKSPACE, "HEAD", "--track", name],
    ]
    phrase = words.TO_RERUN_HERE if diff.head == WORKSPACE else words.TO_RERUN
    return Command(phrase(base=diff.base, head=diff.head), " && ".join(map(shell, steps)))


def _code(run: Run) -> Mapping[str, str]:
    return run.record.pipeline.code if run.record.pipeline else {}
