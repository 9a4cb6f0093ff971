"""Compare two sides, track by track, wherever the comparison rule allows."""

import logging
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from datetime import date

from evalcite.core.correction import labelled_rows
from evalcite.core.errors import InputError, RefusedError
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.core.recipe import SETUP
from evalcite.core.rule import DATASET, check_varied, obstacles, sharing, why_unshared
from evalcite.core.run import Run
from evalcite.core.shared import shared_by
from evalcite.features.diff.context import context, edited_golds
from evalcite.features.diff.paired import compare
from evalcite.features.diff.remedy import Remedy, SideResult, UnalignedError
from evalcite.features.diff.result import Diff, TrackDiff
from evalcite.features.diff.unmeasured import (
    as_unmeasured,
    hides_the_service,
    is_unmeasured,
    rests_on_old_responses,
)
from evalcite.features.show.show import track_figures
from evalcite.features.status.status import no_results
from evalcite.runs.labels import relabelled
from evalcite.runs.plain.find import distinct
from evalcite.runs.sides import Side
from evalcite.runs.state import Result
from evalcite.vcs.tree import WORKSPACE

log = logging.getLogger(__name__)

MAX_GAP = 30


def diff(
    base: Side,
    head: Side,
    *,
    track: str | None = None,
    vary: Sequence[str] = (),
    align: bool = False,
    shared: bool = False,
    max_gap: int = MAX_GAP,
) -> Diff:
    """With `align`, make the runs that are missing. A live track is called only if it is named.

    With `shared`, compare a track that is not aligned on the cases that both runs have unchanged.
    """
    vary, named = list(dict.fromkeys(vary)), (base.track, head.track, track)
    base, head = base.only(track or head.track), head.only(track or base.track)
    check_varied(vary, [each.record for side in (base, head) for each in side.plain.values() if each.record])
    _check_tracks(base, head, track)
    fields = [name for name in vary if name in SETUP]
    tracks = {}
    for old, new in _pairs(base, head, track, [*head.results, *base.results]):
        before, after = (
            SideResult(side, side.results[name]) if name in side.results else None
            for side, name in ((base, old), (head, new))
        )
        if found := _diff_track(before, after, fields, align, shared, call_live=any(named)):
            found = as_unmeasured(found) if is_unmeasured(found, base) else found
            tracks[new] = _with_gap(new, _with_context(found, before, after, bool(fields)), max_gap)
    plain = {}
    files = [{name.removeprefix("./"): each for name, each in side.plain.items()} for side in (base, head)]
    for old, new in _pairs(base, head, track, [*files[1], *files[0]]):
        paths = old.removeprefix("./"), new.removeprefix("./")
        results = [_existing(side.get(path)) for side, path in zip(files, paths, strict=True)]
        if any(results) and not (any(named) and new in tracks):
            plain[distinct(new, tracks)] = _as_recorded(results[0], results[1], vary)
    commit = base.tree.commit if base.tree else None
    return Diff(base.name, head.name, tracks, plain, vary, named, commit, (base, head), align, shared)


def _as_recorded(base: Result | None, head: Result | None, vary: Collection[str]) -> TrackDiff:
    before, after = (track_figures(result) if result else None for result in (base, head))
    unusable = [side for side in (base, head) if side and not side.is_usable]
    differs: list[str] = list(dict.fromkeys(side.state for side in unusable))
    if not (base and base.record and head and head.record):
        return TrackDiff(base=before, head=after, differs=differs)
    differs += obstacles(base.record, head.record, vary)
    compared = compare(base.run, head.run, bool(vary)) if base.run and head.run and not differs else None
    return TrackDiff(base=before, head=after, differs=differs, comparison=compared)


def _check_tracks(base: Side, head: Side, track: str | None) -> None:
    names = dict.fromkeys([*head.results, *base.results, *head.plain, *base.plain])
    if not names:
        raise no_results(worded(f"{base.name} or {head.name}", f"{base.name} 或 {head.name}"))
    if track and track not in names:
        raise InputError(
            worded(
                f"there is no track `{track}` on either side. {suggestion(track, names)}",
                f"两侧都没有轨道 `{track}`。{suggestion(track, names)}",
            )
        )
    for old, new in _pairs(base, head, track, ()):
        if old != new and (
            (old in base.plain and new in head.results) or (old in base.results and new in head.plain)
        ):
            raise RefusedError(
                worded(
                    f"`{old}` and `{new}` are not comparable: one is a plain DVC metrics file, and the "
                    "other has scores per case. Name two of one kind, or bring the cases in with `evalcite "
                    "import`.",
                    f"`{old}` 和 `{new}` 不可比较：一个是普通的 DVC 指标文件，另一个有逐用例的得分。"
                    "请指定同一类的两个，或用 `evalcite import` 导入用例。",
                )
            )


def _pairs(base: Side, head: Side, track: str | None, names: Iterable[str]) -> list[tuple[str, str]]:
    """Tracks pair by name, unless each side names its own."""
    if chosen := head.track or track or base.track:
        return [(base.track or track or chosen, chosen)]
    return [(name, name) for name in dict.fromkeys(names)]


def _existing(result: Result | None) -> Result | None:
    return result if result and result.exists else None


def _diff_track(
    base: SideResult | None,
    head: SideResult | None,
    vary: Sequence[str],
    align: bool,
    shared: bool,
    call_live: bool,
) -> TrackDiff | None:
    old, new = (_existing(side.result) if side else None for side in (base, head))
    found, failure = _as_recorded(old, new, vary), None
    if align and base and head and _lacks_a_run(found, head):
        try:
            aligned = _aligned(found, base, head, vary, call_live)
            return (
                _of_service(aligned, found, base, head, vary, shared)
                if hides_the_service(aligned)
                else aligned
            )
        except UnalignedError as error:
            failure = error.remedy
            found = replace(found, unaligned=failure.way, remedies=[failure])
    if shared and base and head and DATASET in found.differs:
        found = _on_shared_cases(found, base, head, vary)
    if found.differs:
        from evalcite.features.diff.remedies import remedies  # A diff that is not refused starts sooner.

        return replace(found, remedies=remedies(base if old else None, head if new else None, vary, failure))
    return found if old or new else None


def _of_service(
    aligned: TrackDiff,
    found: TrackDiff,
    base: SideResult,
    head: SideResult,
    vary: Sequence[str],
    shared: bool,
) -> TrackDiff:
    """The recorded runs, if they can show what the service did between them. If not, the way forward."""
    if found.comparison:
        return found
    apart = _on_shared_cases(found, base, head, vary) if DATASET in found.differs else found
    if not apart.comparison:
        can_pull = DATASET not in found.differs and base.side.workspace and not base.side.workspace.pulls
        return replace(aligned, remedies=[Remedy("pull" if can_pull else "replay", vary=vary)])
    to_share = [] if shared else [Remedy("shared", vary=vary)]
    if rests_on_old_responses(apart, base.side):
        again = [Remedy("force"), *to_share] if head.side.name == WORKSPACE else [Remedy("replay")]
        return replace(aligned, remedies=again)
    return apart if shared else replace(aligned, remedies=to_share)


def _on_shared_cases(found: TrackDiff, base: SideResult, head: SideResult, vary: Sequence[str]) -> TrackDiff:
    if not (base.result.is_usable and head.result.is_usable):
        return found
    old, new = base.with_world(), head.with_world()
    shared, differs = sharing(old, new, vary)
    if not shared:
        return replace(found, unshared=why_unshared(shared_by(old, new)))
    if differs:
        return replace(found, differs=differs)
    return TrackDiff(base=found.base, head=found.head, comparison=compare(old, new, bool(vary), shared))


def _lacks_a_run(found: TrackDiff, head: SideResult) -> bool:
    """Whether aligning has work to do: the base was never run, is refused, or lacks a metric of the head.

    So it has if more labels correct the head than the base, for which the head's tree may hold some.
    """
    if compared := found.comparison:
        lacks_metric = not compared.head.record.metrics.keys() <= compared.base.record.metrics.keys()
        return lacks_metric or _lacks_labels(compared.base, compared.head, head.side)
    return "altered" not in found.differs and bool(found.head or head.side.name != WORKSPACE)


def _lacks_labels(base: Run, head: Run, side: Side) -> bool:
    is_behind = not base.record.is_imported and labelled_rows(base) < labelled_rows(head)
    return is_behind and bool(side.tree and relabelled(side.tree, base.record))


def _aligned(
    found: TrackDiff, base: SideResult, head: SideResult, vary: Sequence[str], call_live: bool
) -> TrackDiff:
    from evalcite.features.diff.align.alignment import prepare

    runs = prepare(base, head, vary, call_live=call_live).run()
    setup_differs = runs.base.record.recipe.differences(runs.bridge.record.recipe)
    if head.result.may_change_unseen and runs.bridge is runs.head and not setup_differs:
        runs = runs._replace(bridge=runs.base)  # Only the base's own responses show the service as it was.
    return TrackDiff(
        base=track_figures(replace(base.result, state="fresh", changed=(), run=runs.bridge)),
        head=track_figures(replace(head.result, state="fresh", changed=(), run=runs.head)),
        comparison=compare(runs.bridge, runs.head, bool(vary)),
        setup=compare(runs.base, runs.bridge) if setup_differs else None,
        aligned=found.differs or ["scoring" if found.comparison else "missing"],
        recorded=base.result.run,
    )


def _with_context(
    found: TrackDiff, base: SideResult | None, head: SideResult | None, varied: bool
) -> TrackDiff:
    if not (base and head and (runs := found.runs)):
        return found
    edited = edited_golds(base, head) if found.aligned else []
    return replace(found, context=context(runs[0], runs[-1], edited, varied))


def _with_gap(name: str, found: TrackDiff, most: int) -> TrackDiff:
    if not found.comparison or not any(side and side.result.live for side in (found.base, found.head)):
        return found
    dates = [date.fromisoformat(run.record.date) for run in found.runs]
    if (days := (max(dates) - min(dates)).days) <= most:
        return found
    log.warning(
        worded(
            "%s: these live runs are %d days apart. The service may have changed between them.",
            "%s：这两次在线运行相隔 %d 天，期间服务可能已有变化。",
        ),
        name,
        days,
    )
    return replace(found, days_apart=days)
