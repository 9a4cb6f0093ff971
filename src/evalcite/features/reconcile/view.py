"""The view of `reconcile`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from evalcite.core.escape import shell
from evalcite.core.language import COMMA
from evalcite.features.reconcile import words
from evalcite.features.reconcile.conditions import Condition
from evalcite.features.reconcile.gap import ClaimGap
from evalcite.features.reconcile.reconcile import Reconciliation
from evalcite.features.reconcile.rerun import Rerun
from evalcite.output import figures
from evalcite.output.blocks import Block, Cell, Command, Footnote, Heading, Table, Text


def as_blocks(result: Reconciliation) -> list[Block]:
    title = words.TITLE(claim=result.claim.name, track=result.track, metric=result.metric)
    blocks = [Heading(title), _side_by_side(result), *_cautions(result), _chance(result.gap)]
    if result.conditions:
        blocks += [Heading(words.WALK()), _conditions(result.conditions)]
    else:
        blocks.append(Text(words.NARROW(threshold=result.threshold)))
    if result.reruns is not None:
        blocks += [Heading(words.RERUNS()), *_reruns(result.reruns, result.conditions)]
    elif not result.ours.record.is_imported and any(
        condition.can_be_tried for condition in result.conditions
    ):
        command = ["evalcite", "reconcile", result.claim.name, result.track, result.metric, "--rerun"]
        blocks.append(Command(words.TO_RERUN(), shell(command)))
    return blocks if result.state == "unpublished" else [*blocks, Text(""), _footnote(result)]


def _side_by_side(result: Reconciliation) -> Table:
    claim, gap = result.theirs, result.gap
    value, ours = claim.value, figures.brief(gap.ours, gap.scale)
    if gap.claimed != float(claim.reading.number):
        value = words.TAKEN_AS(written=value, number=f"{gap.claimed:g}")
    if gap.ours.low is not None:
        ours = words.MEASURED(figure=ours, low=figures.number(gap.ours.low, gap.scale))
    stated = claim.conditions
    rows = [
        (words.THEIRS, words.REPORTED(value=value, source=claim.source, day=claim.read_on)),
        (
            words.CONDITIONS,
            f'"{stated}"' if claim.conditions_quoted else stated and words.USERS_WORDS(text=stated),
        ),
        (words.OURS, ours),
        (words.GAP, words.DIFFERENCE(gap=_size(gap))),
    ]
    return Table([], [[Cell(name(), "dim"), text] for name, text in rows if text])


def _cautions(result: Reconciliation) -> Iterator[Block]:
    if result.state in words.STATES:
        yield Text(words.STATES[result.state](), "warn")
    if result.theirs.alert:
        yield Text(words.CLAIM_ALERT(status=result.claim.status), "warn")
    if result.claim.expired:
        yield Text(words.CLAIM_EXPIRED(day=result.theirs.expires), "warn")


def _chance(gap: ClaimGap) -> Text:
    phrase = {True: words.WITHIN, False: words.OUTSIDE, None: words.NO_INTERVAL}[gap.within_interval]
    return Text(phrase(interval=figures.interval(gap.ours, gap.scale)))


def _size(gap: ClaimGap) -> str:
    if gap.scale.is_rate:
        return words.POINTS(points=gap.points)
    return f"{figures.number(gap.gap, gap.scale, signed=True)} {gap.scale.unit}".rstrip()


def _conditions(conditions: Sequence[Condition]) -> Table:
    rows: list[list[str | Cell]] = [
        [
            condition.condition,
            _setting(condition.theirs),
            _setting(condition.ours),
            Cell(words.MARKS[condition.status](), "warn" if condition.status == "different" else "plain"),
        ]
        for condition in conditions
    ]
    return Table([words.CONDITION(), words.THEIRS(), words.OURS(), ""], rows)


def _setting(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key}={_setting(item)}" for key, item in value.items()) or "-"
    return "-" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def _reruns(reruns: Sequence[Rerun], conditions: Sequence[Condition]) -> Iterator[Block]:
    if reruns:
        yield Table([name() for name in words.RERUN_HEADER], list(map(_rerun_row, reruns)))
        yield from (Text(f"{_label(rerun)}: {rerun.failure}", "warn") for rerun in reruns if rerun.failure)
        yield from _conclusions(reruns)
    else:
        yield Text(words.NOTHING_TO_RERUN())
    tested = {name for rerun in reruns if rerun.left for name in rerun.conditions}
    unsettled = [condition.condition for condition in conditions if condition.status != "same"]
    if untested := [name for name in unsettled if name not in tested]:
        yield Text(words.UNTESTED(conditions=COMMA().join(untested)))


def _rerun_row(rerun: Rerun) -> list[str]:
    if not (rerun.left and rerun.change):
        return [_label(rerun), words.FAILED(), "", ""]
    figure, scale = rerun.left.ours, rerun.left.scale
    share = "-" if rerun.explained is None else f"{rerun.explained:z.0%}"
    return [_label(rerun), figures.brief(figure, scale), figures.delta(rerun.change, scale), share]


def _label(rerun: Rerun) -> str:
    return rerun.conditions[0] if len(rerun.conditions) == 1 else words.TOGETHER()


def _conclusions(reruns: Sequence[Rerun]) -> Iterator[Block]:
    """A condition is named as a cause only when its effect is beyond chance and towards the claim."""
    alone = [rerun for rerun in reruns if len(rerun.conditions) == 1 and rerun.change]
    clear = [rerun for rerun in alone if rerun.change and rerun.change.verdict in ("higher", "lower")]
    causes = {_label(rerun): rerun.explained for rerun in clear if rerun.explained and rerun.explained > 0}
    for condition, share in causes.items():
        yield Text(
            (words.EXPLAINS if share < 1 else words.EXPLAINS_ALL)(condition=condition, share=f"{share:.0%}")
        )
    if alone and not causes and all(rerun.change and rerun.change.low is not None for rerun in alone):
        yield Text(words.EXPLAINS_NOTHING())
    if left := reruns[-1].left:
        yield Text(words.LEFT(gap=_size(left)))
        yield _chance(left)


def _footnote(result: Reconciliation) -> Footnote:
    run, metric = result.ours, result.metric
    return Footnote(
        figures.footnote_label(run, metric), figures.footnote_text(run, metric, result.gap.ours), run.tag
    )
