"""Put the labels that hold for a run's replies into its rows."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from statistics import fmean

from evalcite.core.aggregators.base import FEWEST_CLUSTERS
from evalcite.core.correction import LABELLED, PEOPLE, PICKED, RATERS, REPLY, unlabelled
from evalcite.core.language import Phrase
from evalcite.core.names import listing
from evalcite.core.run import Row, Run, stored_score
from evalcite.core.statistics import column
from evalcite.execution.labelling import draw
from evalcite.execution.labelling.replies import Replies, of_track
from evalcite.execution.responses import Responses
from evalcite.project.suite.frozen import Suite
from evalcite.runs.labels import Label, label_hashes, read_labels
from evalcite.vcs.tree import Tree

log = logging.getLogger(__name__)

_LAPSED = Phrase(
    "{track}: labels of {metric} have lapsed, as the reply has changed ({count}): {cases}. "
    "`evalcite label sample` lists the replies to label again.",
    "{track}：回复已改变，{metric} 的标注已失效（{count}）：{cases}。"
    "`evalcite label sample` 会列出需要重新标注的回复。",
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
    scales = run.record.metrics
    judged = {name: replace(scales[name], judged=True) for name in hashes}
    origin = {**run.record.origin, LABELLED: hashes}
    return Run(replace(run.record, metrics={**scales, **judged}, origin=origin), rows)


def with_own_labels(tree: Tree, run: Run, responses: Responses, suite: Suite) -> Run:
    """The same for a run that evalcite has just scored."""
    return with_labels(tree, run, lambda: of_track(run, responses, suite))


class Labelling:
    """How far one metric of a run is labelled."""

    def __init__(self, run: Run, metric: str, replies: Replies, labels: Sequence[Label]) -> None:
        self.run, self.metric, self.replies = run, metric, replies
        self.ends = run.record.metrics[metric].range or (0, 1)
        self.clusters = draw.in_order(run.rows, metric)
        self.by_reply: dict[str, list[Label]] = {}
        for label in labels:
            self.by_reply.setdefault(label.reply, []).append(label)

    def labels_on(self, row: Row) -> list[Label]:
        """Those outside the metric's range were given on another scale, and have lapsed too."""
        reply = self.replies.get((row.case, row.repeat))
        found = self.by_reply.get(reply.id, []) if reply else []
        return [label for label in found if self.ends[0] <= label.label <= self.ends[1]]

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
