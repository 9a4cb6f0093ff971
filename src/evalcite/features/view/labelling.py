"""Label one reply at a time, as `label sample` draws them. Nothing of the judge's verdict is on the page."""

import math
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from evalcite.core.aggregators.base import FEWEST_CLUSTERS
from evalcite.core.errors import InputError, Problems
from evalcite.core.escape import shell
from evalcite.execution.labelling.attach import Labelling
from evalcite.execution.labelling.replies import RatedReply
from evalcite.features.label import sheet
from evalcite.features.label import words as label_words
from evalcite.features.label.add import rater_name
from evalcite.features.label.sample import to_read
from evalcite.features.label.subject import open_labelling
from evalcite.features.view import words
from evalcite.features.view.address import Address
from evalcite.features.view.page import Page
from evalcite.features.view.reader import Chosen, Reader
from evalcite.output.blocks import Command
from evalcite.project.suite.settings import read_settings
from evalcite.runs.labels import Label, read_labels, save_labels
from evalcite.runs.sides import command_for
from evalcite.vcs.tree import WORKSPACE

_MOST_KEYS = 10


def label_page(reader: Reader, at: Address) -> Page | Address:
    head = reader.head(at)
    if not at.metric and (metrics := head.run.record.open_to_labels):
        return at.but(track=head.result.track, metric=metrics[0])
    labelling, rater = _open(reader, head, at), rater_name(reader.tree, at.rater)
    reply, (low, high) = _chosen(labelling, at, rater), labelling.ends
    drawn = [
        each.id for each in _drawn(labelling) if (own := _own(labelling, each, rater)) and not own.picked
    ]
    earlier = drawn[: drawn.index(at.reply)] if at.reply in drawn else drawn
    is_keyed = float(low).is_integer() and float(high).is_integer() and 0 <= low < high < _MOST_KEYS
    values = {
        "metrics": head.run.record.open_to_labels,
        "rater": rater,
        "reply": reply,
        "cells": sheet.cells_of(reply) if reply else {},
        "given": _own(labelling, reply, rater) if reply else None,
        "rubric": "" if head.run.record.is_imported else _rubric(reader, at.metric),
        "ends": (low, high),
        "keys": range(int(low), int(high) + 1) if is_keyed else (),
        "back": at.but(reply=earlier[-1]) if earlier and not at.case else None,
        "own": len(drawn),
        "sampled": len(labelling.sample()),
        "fewest": FEWEST_CLUSTERS,
        "cautions": [
            *[label_words.TOO_FEW()] * (len(labelling.clusters) < FEWEST_CLUSTERS),
            *[label_words.NO_REPLIES()] * bool(reply and reply.source),
        ],
        "finish": _finish(head, at),
    }
    return Page(words.TABS["label"](), "label", values, head)


def save(reader: Reader, at: Address, form: Mapping[str, str]) -> Address:
    """A label counts as drawn on the sample's next reply, or on one that was drawn before."""
    head = reader.head(at)
    labelling, rater = _open(reader, head, at), rater_name(reader.tree, at.rater)
    if not rater:
        raise InputError(words.NO_RATER())
    of_case = _of_case(labelling, unquote(form.get("case", "")))  # A page shows some characters as escapes.
    if not (reply := next((each for each in of_case if each.id == form.get("reply")), None)):
        raise InputError(words.REPLY_CHANGED())
    was_drawn = any(not label.picked for label in labelling.by_reply.get(reply.id, ()))
    is_drawn = was_drawn or (not at.case and reply is _next(labelling, at, rater))
    score = _score(form.get("label", ""), labelling)
    label = Label(reply.case, reply.id, score, rater, not is_drawn, labelling.ends)
    save_labels(reader.tree, head.result.track, at.metric, [label])
    if not at.case:
        return at.but(reply="")
    waiting = (each for each in of_case if each is not reply and not _own(labelling, each, rater))
    return at.but(reply=next(waiting, reply).id)


def _finish(head: Chosen, at: Address) -> Command | None:
    """What takes the labels into a run, since the viewer writes none."""
    track = head.result.track
    if head.side.name != WORKSPACE:
        add = ["evalcite", "label", "add", track, at.metric, "--at", head.side.name]
        return Command(words.TO_SEE(), shell(add))
    if not head.result.relabelled:
        return None
    return Command(label_words.TO_RUN(), command_for(head.result))


def _open(reader: Reader, head: Chosen, at: Address) -> Labelling:
    track = head.result.track
    key = track, at.metric, head.side.name, id(head.run)
    labelling = reader.kept(
        key, lambda: open_labelling(reader.tree, track, at.metric, head.side.name, on_demand=True)
    )
    labelling.take(read_labels(reader.tree, track, at.metric))
    return labelling


def _chosen(labelling: Labelling, at: Address, rater: str) -> RatedReply | None:
    if not (at.case or at.reply):
        return _next(labelling, at, rater)
    among = _of_case(labelling, at.case) if at.case else _drawn(labelling)
    if not (found := next((each for each in among if at.reply in ("", each.id)), None)):
        raise InputError(words.REPLY_CHANGED() if at.reply else words.NOTHING_TO_LABEL(case=at.case))
    return found


def _next(labelling: Labelling, at: Address, rater: str) -> RatedReply | None:
    """With `again`, another rater's labels do not count."""
    waiting = (
        each for cluster in labelling.clusters for each in to_read(labelling, [cluster], again=at.again)
    )
    return next((each for each in waiting if not _own(labelling, each, rater)), None)


def _drawn(labelling: Labelling) -> Iterator[RatedReply]:
    """In their order, as far as the first group that is not yet labelled."""
    for cluster in labelling.clusters:
        yield from to_read(labelling, [cluster], again=True)
        if not all(map(labelling.is_done, cluster)):
            return


def _of_case(labelling: Labelling, case: str) -> list[RatedReply]:
    rows = [row for row in labelling.run.rows if row.case == case and labelling.metric in row.metrics]
    return to_read(labelling, [rows], again=True)


def _own(labelling: Labelling, reply: RatedReply, rater: str) -> Label | None:
    labels = labelling.by_reply.get(reply.id, ())
    return next((label for label in labels if (label.rater, label.range) == (rater, labelling.ends)), None)


def _score(text: str, labelling: Labelling) -> float:
    low, high = labelling.ends
    try:
        score = float(text)
    except ValueError:
        score = math.nan
    if not low <= score <= high:
        raise InputError(words.BAD_LABEL(low=low, high=high))
    return score


def _rubric(reader: Reader, metric: str) -> str:
    judged = read_settings(reader.tree, Problems()).judged.get(metric)
    return judged.rubric.text.strip() if judged else ""
