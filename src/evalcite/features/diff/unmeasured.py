"""Responses that are compared with themselves show no change, whatever has happened to the system."""

from dataclasses import replace

from evalcite.core.recipe import SETUP
from evalcite.features.diff.result import TrackDiff
from evalcite.runs.sides import Side


def is_unmeasured(found: TrackDiff, base: Side) -> bool:
    """Whether nothing moved only because the system was not asked on both sides."""
    if not (compared := found.comparison) or found.setup or not compared.is_unchanged:
        return False
    is_one_old_run = found.lags and compared.base.id == compared.head.id
    return is_one_old_run or hides_the_service(found) or rests_on_old_responses(found, base)


def hides_the_service(found: TrackDiff) -> bool:
    """Whether the head's run stands in for the base's own run of the same system, which is a service."""
    if not (found.is_one_run and found.recorded and found.head and found.head.result.may_change_unseen):
        return False
    old, new = found.recorded.record, found.runs[-1].record
    declared = set(SETUP) - {"served_model"}
    return old.has_code_of(new) and declared.isdisjoint(old.recipe.differences(new.recipe))


def rests_on_old_responses(found: TrackDiff, base: Side) -> bool:
    """Whether, after a change of cases, the head reuses a service's responses no newer than the base's."""
    if not (found.unasked and found.base and (found.shared or hides_the_service(found))):
        return False
    from evalcite.execution.responses import stored_header

    # A run that is repeated with the same scores keeps its first time, and only its responses show the last.
    latest = stored_header(base.tree, found.base.result.track) if base.tree else None
    first = (found.recorded or found.runs[0]).record.time
    return bool(found.unasked["oldest"] <= max(first, latest.time if latest else ""))


def as_unmeasured(found: TrackDiff) -> TrackDiff:
    compared = found.comparison
    return replace(found, not_measured_again=True, comparison=compared and compared.without_verdicts())
