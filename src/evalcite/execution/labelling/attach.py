"""Put the labels that hold for a run's replies into its rows."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import combinations
from statistics import fmean

from evalcite.core.aggregators.base import FEWEST_CLUSTERS
from evalcite.core.correction import LABELLED, PEOPLE, PICKED, RATERS, REPLY, unlabelled
from evalcite.core.judges import JUDGING
from evalcite.core.language import Phrase
from evalcite.core.names import listing
from evalcite.core.run import Record, Row, Run, stored_score
from evalcite.core.statistics import column
from evalcite.execution.labelling import draw
from evalcite.execution.labelling.replies import Replies, of_track
from evalcite.execution.responses import Responses
from evalcite.project.layout import results_of
from evalcite.project.suite.frozen import Suite
from evalcite.runs import stored
from evalcite.runs.labels import Label, label_hashes, read_labels
from evalcite.vcs.tree import Tree

log = logging.getLogger(__name__)

_LAPSED = Phrase(
    "{track}: labels of {metric} have lapsed, as the reply or the range has changed ({count}): {cases}. "
    "`evalcite label sample` lists the replies to label again.",
    "{track}：回复或取值范围已改变，{metric} 的标注已失效（{count}）：{cases}。"
    "`evalcite label sample` 会列出需要重新标注的回复。",
)
_NEW_RUBRIC = Phrase(
    "{track}: the rubric of {metric} has changed, and the labels from before still correct it. "
    "If it now asks another question, give the metric another name.",
    "{track}：{metric} 的评分细则已改变，而此前的标注仍用于校正。"
    "若它现在问的是另一个问题，请给该指标换一个名字。",
)


def with_labels(tree: Tree, run: Run, replies: Callable[[], Replies], *, warn: bool = True) -> Run:
    """The run with the tree's labels, in place of any that it had. Without labels, no reply is read."""
    run, track = unlabelled(run), run.record.labels.track
    if not (hashes := label_hashes(tree, track, run.record.open_to_labels)):
        return run
    rows, read = list(run.rows), replies()
    for metric in hashes:
        labelling = Labelling(run, metric, read, read_labels(tree, track, metric))
        rows = labelling.put_in(rows)
        if warn and (cases := labelling.lapsed()):
            log.warning(_LAPSED(track=track, metric=metric, count=len(cases), cases=listing(cases)))
    if warn:
        _warn_of_new_rubrics(tree, run.record, hashes)
    scales = run.record.metrics
    judged = {name: replace(scales[name], judged=True) for name in hashes}
    origin = {**run.record.origin, LABELLED: hashes}
    return Run(replace(run.record, metrics={**scales, **judged}, origin=origin), rows)


def with_own_labels(tree: Tree, run: Run, responses: Responses, suite: Suite) -> Run:
    """The same for a run that evalcite has just scored."""
    return with_labels(tree, run, lambda: of_track(run, responses, suite))


def _warn_of_new_rubrics(tree: Tree, record: Record, metrics: Iterable[str]) -> None:
    """Only for the first run under it, since labels rightly outlast a rubric that was just reworded."""
    track = record.labels.track
    if not (published := stored.read_unverified(tree, results_of(track))):
        return
    for metric in metrics:
        old, new = (each.recipe.scoring.get(metric, {}).get(JUDGING) for each in (published[1], record))
        if old and new and old["rubric"] != new["rubric"] and metric in published[1].origin.get(LABELLED, ()):
            log.warning(_NEW_RUBRIC(track=track, metric=metric))


class Labelling:
    """How far one metric of a run is labelled."""

    def __init__(self, run: Run, metric: str, replies: Replies, labels: Sequence[Label]) -> None:
        self.run, self.metric, self.replies = run, metric, replies
        self.ends = run.record.metrics[metric].range or (0, 1)
        self.clusters = draw.in_order(run.rows, metric)
        self.take(labels)

    def take(self, labels: Sequence[Label]) -> None:
        """In place of those that it had."""
        self.by_reply: dict[str, list[Label]] = {}
        for label in labels:
            self.by_reply.setdefault(label.reply, []).append(label)

    def labels_on(self, row: Row) -> list[Label]:
        """Those that were given on another scale have lapsed too."""
        reply = self.replies.get((row.case, row.repeat))
        found = self.by_reply.get(reply.id, []) if reply else []
        return [
            label
            for label in found
            if label.range == self.ends and self.ends[0] <= label.label <= self.ends[1]
        ]

    def is_done(self, row: Row) -> bool:
        """An error needs no label, being the worst there is for anyone. Nor does a row without a verdict."""
        return row.has_no_reply or self.metric not in row.scores or bool(self.labels_on(row))

    def lapsed(self) -> list[str]:
        """The cases that were labelled once, and now have a reply without a label."""
        once = {label.case for labels in self.by_reply.values() for label in labels}
        return sorted({row.case for row in self.run.rows if row.case in once and not self.is_done(row)})

    def sample(self) -> list[draw.Cluster]:
        """It ends at a cluster that was drawn, unless it has them all."""
        found = draw.unbroken(self.clusters, self.is_done)
        while 0 < len(found) < len(self.clusters) and not self.was_drawn(found[-1]):
            found.pop()
        return found

    def put_in(self, rows: Sequence[Row]) -> list[Row]:
        sample, metric = self.sample(), self.metric
        drawn = {row.case for cluster in sample for row in cluster}
        corrects = sum(any(metric in row.scores for row in cluster) for cluster in sample) >= FEWEST_CLUSTERS
        return [
            replace(row, scores={**row.scores, **self._statistics(row, row.case in drawn, corrects)})
            if metric in row.scores
            else row
            for row in rows
        ]

    def was_drawn(self, cluster: draw.Cluster) -> bool:
        return any(not label.picked for row in cluster for label in self.labels_on(row))

    def _statistics(self, row: Row, is_drawn: bool, corrects: bool) -> dict[str, float]:
        found, given = {}, [label.label for label in self.labels_on(row)]
        if given or is_drawn:
            found[PEOPLE if is_drawn else PICKED] = fmean(given) if given else row.scores[self.metric]
        if gaps := [abs(one - other) for one, other in combinations(given, 2)]:
            found[RATERS] = 1 - fmean(gaps) / (self.ends[1] - self.ends[0])
        if corrects:
            reply = self.replies.get((row.case, row.repeat))
            found[REPLY] = int(reply.id[1:9], 16) if reply else 0
        return {column(self.metric, name): stored_score(value) for name, value in found.items()}
