"""`label sample`: draw whole clusters at random, and write their replies as a sheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from evalcite import files
from evalcite.core.aggregators.base import FEWEST_CLUSTERS
from evalcite.core.errors import InputError
from evalcite.core.fields import internal
from evalcite.core.language import worded
from evalcite.execution.labelling import draw
from evalcite.execution.labelling.attach import Labelling
from evalcite.execution.labelling.replies import RatedReply
from evalcite.features.label import sheet
from evalcite.features.label.filled import rows_of
from evalcite.features.label.subject import open_labelling
from evalcite.output.formats import check_name
from evalcite.vcs.tree import WORKSPACE, WorkTree


@dataclass(frozen=True)
class LabelSheet:
    track: str
    metric: str
    run: str
    file: str | None
    """None if every reply of the sample has a label already."""
    cases: int
    clusters: int
    """Both are of the whole sample, labelled or not."""
    rows: int
    """The replies in the sheet."""
    range: Sequence[float]
    """Of a label."""
    fewest: int | None = internal()
    """The smallest sample that corrects the figure. None if the run has too few clusters for any."""
    lacks_replies: bool = internal()
    at: str = internal()


def sample(
    tree: WorkTree, track: str, metric: str, n: int, file: Path, *, again: bool = False, at: str = WORKSPACE
) -> LabelSheet:
    """With `again`, the sheet also has the replies that are labelled, for another rater."""
    check_name(file, endings=sheet.ENDINGS)
    if n < 1:
        raise InputError(
            worded(
                f"a sample cannot have {n} cases. Give -n as 20 or more.",
                f"样本不能只有 {n} 个用例。请把 -n 设为 20 或更大。",
            )
        )
    labelling = open_labelling(tree, track, metric, at)
    drawn = draw.first(labelling.clusters, n)
    if replies := to_read(labelling, drawn, again=again):
        _check_free(file)
        files.write(file, sheet.encode(replies, file))
    enough = labelling.clusters[:FEWEST_CLUSTERS]
    return LabelSheet(
        track,
        metric,
        labelling.run.id,
        files.shown(file) if replies else None,
        draw.cases_in(drawn),
        len(drawn),
        len(replies),
        list(labelling.ends),
        draw.cases_in(enough) if len(enough) == FEWEST_CLUSTERS else None,
        any(reply.source for reply in replies),
        at,
    )


def to_read(
    labelling: Labelling, clusters: Sequence[draw.Cluster], *, again: bool = False
) -> list[RatedReply]:
    """Their replies that lack a label, in the order drawn. Repeats that say the same are read once."""
    rows = (row for cluster in clusters for row in cluster if again or not labelling.labels_on(row))
    found = (labelling.replies.get((row.case, row.repeat)) for row in rows)
    return list({reply.id: reply for reply in found if reply}.values())


def _check_free(file: Path) -> None:
    """Only a sheet that nobody has begun is written over."""
    if not file.exists():
        return
    try:
        is_free = not any(cells[sheet.LABEL] for _, cells in rows_of(files.read_bytes(file), file.name))
    except InputError:
        is_free = False
    if not is_free:
        raise InputError(
            worded(
                "this file may hold somebody's work. Give another name with -o.",
                "该文件中可能有他人的工作成果。请用 -o 另取一个名称。",
            ),
            files.shown(file),
        )
