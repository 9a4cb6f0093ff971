"""Hold the workspace to its gates, against its merge base with a branch."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from evalcite.core.errors import CheckError, InputError, RefusedError
from evalcite.core.fields import internal
from evalcite.core.language import worded
from evalcite.core.recipe import SETUP
from evalcite.core.rule import moved_scorers
from evalcite.features.diff.diff import diff
from evalcite.features.diff.remedy import SideResult
from evalcite.features.diff.result import Diff, TrackDiff
from evalcite.features.diff.unmeasured import rests_on_old_responses
from evalcite.features.gate.checks import (
    VERDICTS,
    Check,
    Verdict,
    read,
    unless_passed_on_old,
    unless_uncorrected,
)
from evalcite.features.gate.shape import result_on
from evalcite.features.gate.terms import Loosening, Terms, terms_by_track
from evalcite.runs.plain.roles import Roles
from evalcite.runs.sides import Side, fetch_command, resolve, unknown_revision
from evalcite.runs.state import Result, results_at
from evalcite.vcs.git import Git
from evalcite.vcs.lineage import common_ancestor
from evalcite.vcs.tree import WORKSPACE, CommitTree, WorkTree

_USUAL_BASES = ("origin/HEAD", "origin/main", "main", "origin/master", "master", "HEAD")


@dataclass(frozen=True)
class GatedTrack:
    verdict: Verdict
    checks: Sequence[Check]
    head: Result | None
    can_align: bool = False
    """The base has the track but no result for it, which `--align` would make."""


@dataclass(frozen=True)
class Gated:
    verdict: Verdict
    blocks: bool
    """Whether the command's exit code would be other than 0."""
    base: str | None
    """The revision that was asked for or chosen. None before the first commit."""
    merge_base: str | None
    checks: Sequence[Check]
    loosened: Sequence[Loosening]
    accepted: bool
    gated: Mapping[str, Verdict]
    tracks: Mapping[str, TrackDiff]
    """Every track against the merge base, gated or not."""
    checked: Mapping[str, GatedTrack] = internal()
    """The tracks that have gates."""
    diff: Diff = internal()
    strict: bool = internal()
    align: bool = internal()
    exit_code: int = internal()


def gate(
    workspace: WorkTree,
    base: str | None = None,
    *,
    track: str | None = None,
    strict: bool = False,
    vary: Sequence[str] = (),
    align: bool = False,
    shared: bool = False,
    accept_gate_changes: bool = False,
) -> Gated:
    """Without `base`, the repository's default branch. Gates are validated before any run is paid for."""
    base = base or _default_base(workspace.git)
    old = _merge_base(workspace, base) if base else Side("HEAD", None, {})
    roles = Roles(workspace)
    old, new = (replace(side, roles=roles) for side in (old, resolve(workspace, WORKSPACE)))
    every = terms_by_track(old, new, accept_gate_changes)
    terms = {name: own for name, own in every.items() if track in (None, name)}
    gated = [name for name, own in terms.items() if own.applied]
    old, new = _as_gated(old, gated), _as_gated(new, gated)
    found = diff(old, new, track=track, vary=vary, align=align, shared=shared)
    tracks = {name: _checked(name, terms[name], old, new, found) for name in gated}
    verdict = _worst(own.verdict for own in tracks.values())
    checks = [check for own in tracks.values() for check in own.checks]
    exit_code = _exit_code(verdict, checks, strict)
    return Gated(
        verdict=verdict,
        blocks=exit_code != 0,
        base=base,
        merge_base=found.base_commit,
        checks=checks,
        loosened=[loosening for own in terms.values() for loosening in own.loosened],
        accepted=accept_gate_changes,
        gated={name: own.verdict for name, own in tracks.items()},
        tracks=found.tracks,
        checked=tracks,
        diff=found,
        strict=strict,
        align=align,
        exit_code=exit_code,
    )


def _exit_code(verdict: Verdict, checks: Sequence[Check], strict: bool) -> int:
    if verdict == "FAIL" or (strict and any(check.verdict == "INCONCLUSIVE" for check in checks)):
        return CheckError.exit_code
    return RefusedError.exit_code if verdict == "REFUSED" else 0


def _default_base(git: Git | None) -> str | None:
    found = next((name for name in _USUAL_BASES if git and git.commit(name)), None)
    if git and found == "HEAD" and git.is_shallow():
        raise InputError(
            worded(
                "this clone is shallow and has no default branch. Name it: evalcite gate origin/main",
                "这是浅克隆，且没有默认分支。请明确指定：evalcite gate origin/main",
            )
        )
    return found


def _merge_base(workspace: WorkTree, name: str) -> Side:
    git = workspace.require_git()
    if name == WORKSPACE or ":" in name:
        raise InputError(
            worded(
                "BASE must be a branch or a commit, such as `origin/main`. For one track, add --track.",
                "BASE 必须是分支或提交，如 `origin/main`。若只看一条轨道，请加上 --track。",
            )
        )
    if not (tip := git.commit(name)):
        raise unknown_revision(git, name)
    if not (commit := common_ancestor(git, tip, "HEAD")):
        if git.is_shallow():
            raise InputError(
                worded(
                    f"this clone is shallow, and lacks the commit at which HEAD left `{name}`. "
                    f"Fetch the rest: {fetch_command(git, name)}",
                    f"这是浅克隆，缺少 HEAD 从 `{name}` 分出时的提交。请取回其余部分："
                    f"{fetch_command(git, name)}",
                )
            )
        raise InputError(
            worded(
                f"HEAD and `{name}` share no history. Give the branch that this work will join.",
                f"HEAD 和 `{name}` 没有共同的历史。请给出当前工作将要并入的分支。",
            )
        )
    tree = CommitTree(git, commit, name if commit == tip else None)
    return Side(tree.name, tree, results_at(tree), workspace=workspace)


def _as_gated(side: Side, tracks: Collection[str]) -> Side:
    """Mark these tracks as gated, so that a live one cannot lag just because the change drops its gates."""
    results = {name: replace(result, gated=name in tracks) for name, result in side.results.items()}
    return replace(side, results=results) if results else side


def _checked(name: str, terms: Terms, old: Side, new: Side, compared: Diff) -> GatedTrack:
    base, head, found = result_on(old, name), result_on(new, name), compared.tracks.get(name)
    run = head.run if head and head.is_current else None
    refused = not run or bool(found and (found.differs or _lacks_its_base(found, base)))
    moved = moved_scorers(base.run.record, run.record) if refused and run and base and base.run else []
    edits = None
    if base and head and found and terms.before and terms.after and not terms.after.is_reported:
        from evalcite.features.gate.suite_edits import SuiteEdits

        sides = SideResult(old, base), SideResult(new, head)
        vary = [field for field in compared.vary if field in SETUP]
        edits = SuiteEdits(*sides, terms.before, terms.after, found, vary)
    shared = found.comparison.shared if found and found.comparison else None
    checks: list[Check] = []
    for term in terms.applied:
        if term.lost:
            own = [Check(term, "FAIL")]
        elif not run or (refused and term.gate.is_paired) or term.gate.metric in moved:
            own = [Check(term, "REFUSED")]
        else:
            own = read(term, (found.runs if found else []) or [run], terms.before, shared)
            own = list(map(unless_uncorrected, own)) if terms.needs_labels(term) else own
        is_open = term.inherited and all(check.verdict != "FAIL" and not check.uncorrected for check in own)
        checks += [objection] if edits and is_open and (objection := edits.objection(term)) else own
    if found and rests_on_old_responses(found, old):
        checks = list(map(unless_passed_on_old, checks))
    elif found and found.not_measured_again:
        checks = [unless_passed_on_old(check) if check.term.gate.is_paired else check for check in checks]
    verdicts: list[Verdict] = [check.verdict for check in checks]
    lacks_base = any(check.verdict == "SKIPPED" and not check.uncorrected for check in checks)
    can_align = bool(base and not base.exists and not base.live and lacks_base)
    can_align &= name in old.results
    return GatedTrack(_worst([*verdicts, "REFUSED"] if refused else verdicts), checks, head, can_align)


def _lacks_its_base(found: TrackDiff, base: Result | None) -> bool:
    """Whether aligning failed to make the base's run, which refuses the gate instead of skipping it.

    Where results are not committed every base lacks a run, so a missing one does not mean a new track.
    """
    if not base or found.comparison or found.unaligned in ("", "remote"):
        return False
    return not (base.live and found.unaligned == "live")


def _worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=VERDICTS.index, default="SKIPPED")
