"""`label add`: keep a sheet's labels, and say what all the labels now show."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from evalcite import files
from evalcite.core.aggregators.base import FEWEST_CLUSTERS
from evalcite.core.fields import internal
from evalcite.core.figure import Figure, measure
from evalcite.core.run import Run
from evalcite.execution.labelling import draw
from evalcite.execution.labelling.attach import Labelling, with_labels
from evalcite.features.label.filled import Filled, read_sheet
from evalcite.features.label.republish import republish, undo_interrupted
from evalcite.features.label.subject import open_labelling
from evalcite.runs.labels import Label, read_labels, save_labels
from evalcite.stats.correction import agreement
from evalcite.vcs.tree import WORKSPACE, WorkTree


@dataclass(frozen=True)
class RaterAgreement:
    rater: str
    other: str | None
    """None for the judge."""
    replies: int
    agreement: float
    kappa: float | None


@dataclass(frozen=True)
class LabelsAdded:
    track: str
    metric: str
    added: int
    replaced: int
    """Of those, the labels that overrule one by the same rater. That one stays in the file."""
    blank: int
    lapsed: Sequence[str]
    """The sheet's cases whose reply has changed. Their labels are kept, and count if it comes back."""
    gaps: Sequence[str]
    """Drawn cases without a label. Labels that were drawn after them correct nothing until they have one."""
    files: Sequence[str]
    figure: Figure | None
    agreements: Sequence[RaterAgreement]
    run: str | None
    """The run that has the labels. None until `evalcite run` makes it."""
    labelled: Run = internal()
    next_size: int | None = internal()
    """The sample to draw next, if this one has gaps or is too small."""
    at: str = internal()


def add(
    tree: WorkTree, track: str, metric: str, file: Path | None, rater: str | None = None, at: str = WORKSPACE
) -> LabelsAdded:
    """Without a file, it takes the labels as they stand. An imported run is published with them at once."""
    undo_interrupted(tree, track)
    before, filled = open_labelling(tree, track, metric, at), Filled([], 0)
    if file:
        filled = read_sheet(files.read_bytes(file), files.shown(file), before, rater_name(tree, rater))
    known = {(each.rater, each.reply): each for labels in before.by_reply.values() for each in labels}
    new = [each for each in filled.labels if _is_news(each, known.get((each.rater, each.reply)))]
    written = save_labels(tree, track, metric, new)
    now = Labelling(before.run, metric, before.replies, read_labels(tree, track, metric))
    run = with_labels(tree, before.run, lambda: before.replies, warn=False)
    if run.record.is_imported:
        run = republish(tree, run)
    current, (gaps, next_size) = {reply.id for reply in now.replies.values()}, _gaps(now)
    return LabelsAdded(
        track,
        metric,
        len(new),
        sum((each.rater, each.reply) in known for each in new),
        filled.blank,
        list(dict.fromkeys(each.case for each in filled.labels if each.reply not in current)),
        gaps,
        written,
        measure(run.rows, metric, run.record.metrics[metric]),
        _agreements(now),
        run.id if run.record.is_imported or run.record == before.run.record else None,
        run,
        next_size,
        at,
    )


def rater_name(tree: WorkTree, given: str | None) -> str:
    return " ".join((given or (tree.git and tree.git.answer("config", "user.name")) or "").split())


def _is_news(label: Label, earlier: Label | None) -> bool:
    is_same = earlier and (earlier.label, earlier.range) == (label.label, label.range)
    return not (earlier and is_same) or (earlier.picked and not label.picked)


def _gaps(labelling: Labelling) -> tuple[list[str], int | None]:
    """The cases that hold up later labels, and the size of a sample that has them and corrects the figure."""
    clusters = labelling.clusters
    reach = max((at for at, cluster in enumerate(clusters, 1) if labelling.was_drawn(cluster)), default=0)
    gaps = [row.case for cluster in clusters[:reach] for row in cluster if not labelling.is_done(row)]
    is_short = len(labelling.sample()) < FEWEST_CLUSTERS <= len(clusters)
    size = draw.cases_in(clusters[: max(reach, FEWEST_CLUSTERS)]) if gaps or is_short else None
    return list(dict.fromkeys(gaps)), size


def _agreements(labelling: Labelling) -> list[RaterAgreement]:
    """Each rater against each other and against the judge, on the replies that both scored."""
    scores: dict[str | None, dict[str, float]] = {}
    judge, width = {}, labelling.ends[1] - labelling.ends[0]
    for row in (row for row in labelling.run.rows if labelling.metric in row.scores):
        for label in labelling.labels_on(row):
            scores.setdefault(label.rater, {})[label.reply] = label.label
            judge[label.reply] = row.scores[labelling.metric]
    found, sides = [], [*sorted(scores.items()), (None, judge)]
    for (rater, own), (other, theirs) in combinations(sides, 2):
        if pairs := [(score, theirs[reply]) for reply, score in own.items() if reply in theirs]:
            found.append(RaterAgreement(str(rater), other, len(pairs), *agreement(pairs, width)))
    return found
