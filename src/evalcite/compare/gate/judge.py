"""Hold the workspace to its gates, against its merge base with a branch."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from evalcite.compare.diff import Diff, TrackDiff, diff
from evalcite.compare.gate import checks as gate_checks
from evalcite.compare.gate.checks import VERDICTS, Check, Effect, Verdict
from evalcite.compare.gate.terms import Loosening, Term, Terms, terms_by_track
from evalcite.compare.remedy import Held, Remedy, UnalignedError
from evalcite.core.errors import CheckError, InputError, RefusedError
from evalcite.core.rule import check_varied
from evalcite.runs.sides import Side, fetch_command, resolve, unknown_revision
from evalcite.runs.state import Result, results_at
from evalcite.store.git import Git
from evalcite.store.tree import WORKSPACE, CommitTree, WorkTree

_USUAL_BASES = ("origin/HEAD", "origin/main", "main", "origin/master", "master", "HEAD")


@dataclass(frozen=True)
class GatedTrack:
    verdict: Verdict
    checks: Sequence[Check]
    head: Result | None
    can_align: bool = False
    """The base has the track but no result for it, which `--align` would make."""
    unmade: Remedy | None = None
    """Why `--align` could not."""


@dataclass(frozen=True)
class Gated:
    base: str | None
    """The revision that was asked for or chosen. None before the first commit."""
    tracks: Mapping[str, GatedTrack]
    """Those that have gates."""
    loosened: Sequence[Loosening]
    diff: Diff
    """Of every track, from the merge base."""
    strict: bool = False
    align: bool = False
    accepted: bool = False

    @property
    def checks(self) -> list[Check]:
        return [check for track in self.tracks.values() for check in track.checks]

    @property
    def verdict(self) -> Verdict:
        return _worst(track.verdict for track in self.tracks.values())

    @property
    def exit_code(self) -> int:
        unsure = self.strict and any(check.verdict == "INCONCLUSIVE" for check in self.checks)
        if self.verdict == "FAIL" or unsure:
            return CheckError.exit_code
        return RefusedError.exit_code if self.verdict == "REFUSED" else 0


def gate(
    workspace: WorkTree,
    base: str | None = None,
    *,
    track: str | None = None,
    strict: bool = False,
    vary: Sequence[str] = (),
    align: bool = False,
    accept_gate_changes: bool = False,
) -> Gated:
    """Without `base`, the repository's default branch. Gates are validated before any run is paid for."""
    check_varied(vary)
    base = base or _default_base(workspace.git)
    old = _merge_base(workspace, base) if base else Side("HEAD", None, {})
    new = resolve(workspace, WORKSPACE)
    every = terms_by_track(old, new, accept_gate_changes)
    terms = {name: its for name, its in every.items() if track in (None, name)}
    held = [name for name, its in terms.items() if its.terms]
    old, new = _held(old, held), _held(new, held)
    found = diff(old, new, track=track, vary=vary, align=align)
    tracks = {}
    for name in held:
        unmade = _unmade(name, old, new, found) if align else None
        results = old.results.get(name), new.results.get(name)
        tracks[name] = _judge(terms[name], found.tracks.get(name), *results, unmade)
    loosened = [each for its in terms.values() for each in its.loosened]
    return Gated(base, tracks, loosened, found, strict, align, accept_gate_changes)


def _default_base(git: Git | None) -> str | None:
    found = next((name for name in _USUAL_BASES if git and git.commit(name)), None)
    if git and found == "HEAD" and git.is_shallow():
        raise InputError(
            "this clone is shallow and has no default branch. Name it: evalcite gate origin/main"
        )
    return found


def _merge_base(workspace: WorkTree, name: str) -> Side:
    git = workspace.require_git()
    if name == WORKSPACE or ":" in name:
        raise InputError(
            "BASE must be a branch or a commit, such as `origin/main`. For one track, add --track."
        )
    if not (tip := git.commit(name)):
        raise unknown_revision(git, name)
    if not (commit := git.answer("merge-base", tip, "HEAD")):
        if git.is_shallow():
            raise InputError(
                f"this clone is shallow, and lacks the commit at which HEAD left `{name}`. "
                f"Fetch the rest: {fetch_command(git, name)}"
            )
        raise InputError(f"HEAD and `{name}` share no history. Give the branch that this work will join.")
    tree = CommitTree(git, commit, name if commit == tip else None)
    return Side(tree.name, tree, results_at(tree), workspace=workspace)


def _held(side: Side, tracks: Collection[str]) -> Side:
    """A live track without gates may lag, so dropping its gates must not count until that is accepted."""
    results = {name: replace(result, gated=name in tracks) for name, result in side.results.items()}
    return replace(side, results=results)


def _unmade(name: str, old: Side, new: Side, found: Diff) -> Remedy | None:
    """Where results are not committed, every base lacks one, and failing to make it is no first run."""
    from evalcite.compare.align import prepare

    base, head, track = old.results.get(name), new.results.get(name), found.tracks.get(name)
    if not (base and head and track) or base.exists or base.live or track.comparison or track.differs:
        return None
    try:
        prepare(Held(old, base), Held(new, head), found.vary, call_live=any(found.named))
    except UnalignedError as error:
        remedy = error.remedy
        return None if remedy.way == "remote" else Remedy("align") if remedy.way == "experiment" else remedy
    return Remedy("failed")


def _judge(
    terms: Terms, found: TrackDiff | None, base: Result | None, head: Result | None, unmade: Remedy | None
) -> GatedTrack:
    run = head.run if head and head.state == "fresh" else None
    refused = not run or bool(found and found.differs) or bool(unmade)
    checks: list[Check] = []
    for term in terms.terms:
        if term.lost:
            checks.append(Check(term, "FAIL"))
        elif run and not term.gate.is_paired:
            checks.append(gate_checks.floor(term, run, terms.base))
        elif removed := _removed(term, terms, base):
            checks.append(Check(term, "FAIL", removed=removed))
        elif refused:
            checks.append(Check(term, "REFUSED"))
        else:
            checks += _paired(term, terms, found)
    verdicts: list[Verdict] = [check.verdict for check in checks]
    can_align = bool(base and not base.exists and not base.live and "SKIPPED" in verdicts)
    return GatedTrack(
        _worst([*verdicts, "REFUSED"] if refused else verdicts), checks, head, can_align, unmade
    )


def _paired(term: Term, terms: Terms, found: TrackDiff | None) -> Iterator[Check]:
    if not found or not found.comparison:
        yield Check(term, "SKIPPED")
        return
    code, setup = found.comparison, found.setup
    if not setup:
        yield gate_checks.paired(term, code.base, code.head, terms.base)
        return
    effects: tuple[Effect, ...] = ("code", "setup")
    for effect, pair in zip(effects, (code, setup), strict=True):
        yield replace(gate_checks.paired(term, pair.base, pair.head, terms.base), effect=effect)


def _removed(term: Term, terms: Terms, base: Result | None) -> list[str]:
    """Deleting a case that must keep passing is as good as failing it."""
    if not (term.inherited and term.gate.kind == "no_new_failures" and terms.base and terms.head):
        return []
    gone = terms.base.members(term.gate.stratum) - terms.head.cases.keys()
    if gone and base and base.run and base.state == "fresh":
        metric, rows = term.gate.metric, [row for row in base.run.rows if row.case in gone]
        passes = base.run.record.metrics[metric].passes
        gone -= {row.case for row in rows if metric not in row.scores or not passes(row.scores[metric])}
    return sorted(gone)


def _worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=VERDICTS.index, default="SKIPPED")
