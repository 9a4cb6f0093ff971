"""The way forward from a refusal, as words and a command to paste."""

from collections.abc import Iterator, Sequence

from evalcite.core.escape import shell
from evalcite.core.rule import is_lifted_by_sharing, to_vary
from evalcite.core.run import Run
from evalcite.features.diff import remedy_words as words
from evalcite.features.diff.remedy import Remedy
from evalcite.features.diff.result import Diff, TrackDiff
from evalcite.features.status import view as status
from evalcite.output.blocks import Block, Command, Text
from evalcite.vcs.tree import WORKSPACE

SHARED = "--shared"


def blocks(name: str, track: TrackDiff, diff: Diff, command: Sequence[str] = ()) -> list[Block]:
    """`command` is another than `diff` that takes --align and --vary, such as `evalcite gate main`."""
    found = [block for remedy in track.remedies for block in _blocks(remedy, name, track, diff, command)]
    return list(dict.fromkeys(found))


def to_share(base: Run, head: Run) -> Iterator[Block]:
    """For a refusal outside `diff`: the command that compares the two on their shared cases, if it would."""
    if is_lifted_by_sharing(base, head, fields := to_vary(base.record, head.record)):
        yield _command(words.WAYS["shared"](), "evalcite", "diff", base.id, head.id, *varying(fields), SHARED)


def to_call_again(track: str) -> Command:
    return _command(words.WAYS["force"](), "evalcite", "run", "--force", track)


def diff_command(diff: Diff, *, base: str = "", head: str = "", track: str = "") -> list[str]:
    """The command that was given, without --vary and --align, and with any of these parts replaced."""
    sides = side_names(diff, base, head)
    track = "" if any(diff.named[:2]) and not diff.named[2] else track or diff.named[2] or ""
    given = sides[:1] if sides[1] == WORKSPACE else sides
    return ["evalcite", "diff", *given, *(["--track", track] if track else []), *[SHARED] * diff.shared]


def side_names(diff: Diff, base: str = "", head: str = "") -> list[str]:
    """Each side as it is typed, with its own track if it names one: `main:offline`."""
    named = zip([base or diff.base, head or diff.head], diff.named, strict=False)
    return [f"{side}:{track}" if track else side for side, track in named]


def varying(fields: Sequence[str]) -> list[str]:
    return [word for field in fields for word in ("--vary", field)]


def _blocks(remedy: Remedy, name: str, track: TrackDiff, diff: Diff, other: Sequence[str]) -> Iterator[Block]:
    again, vary = list(other) or diff_command(diff), varying(remedy.vary)
    concerned = track.base if remedy.side == "base" else track.head
    side = diff.base if remedy.side == "base" else diff.head
    own = concerned.result.track if concerned else name
    ids = [each.result.run.id for each in (track.base, track.head) if each and each.result.run]
    if remedy.way == "behind":
        yield from status.refresh([concerned.result] if concerned else [])
        return
    lead = words.WAYS[remedy.way](
        base=diff.base, side=side, track=own, detail=remedy.detail, fields=", ".join(remedy.vary)
    )
    match remedy.way:
        case "vary":
            yield _command(lead if vary else words.NOTHING_VARIED(), *again, *vary)
        case "align":
            yield _command(lead, *again, *vary, "--align")
        case "live":
            named = [*other, "--track", name] if other else diff_command(diff, track=name)
            yield _command(lead, *named, *vary, "--align")
        case "force":
            yield to_call_again(name)
        case "pull":
            yield _command(lead, *again, *vary, "--align", "--pull")
        case "replay" if track.recorded:
            yield _command(lead, "evalcite", "replay", track.recorded.id)
        case "ids":
            yield _command(lead, "evalcite", "diff", *ids, *vary)
        case "shared":
            yield _command(lead, *again, *vary, *["--align"] * diff.align, *[SHARED] * (not diff.shared))
        case "shared_ids":
            yield _command(lead, "evalcite", "diff", *ids, *vary, SHARED)
        case "sound":
            base, head = (remedy.detail, "") if remedy.side == "base" else ("", remedy.detail)
            yield _command(lead, *diff_command(diff, base=base, head=head, track=name), *varying(diff.vary))
        case "kind":
            yield _command(lead, "evalcite", "explain", *ids)
        case "served":
            pinned = (diff.base_commit or "")[:10] if diff.head != WORKSPACE else ""
            steps = [["git", "switch", "--detach", diff.head]] if diff.head != WORKSPACE else []
            steps.append(["evalcite", "run", "--force", name])
            steps.append(
                [*diff_command(diff, base=pinned, head=WORKSPACE, track=name), *varying(diff.vary), "--align"]
            )
            yield Command(lead, " && ".join(map(shell, steps)))
            yield Text(words.SERVED_BY_CODE())
        case "alone":
            yield _command(lead, "evalcite", "show", *ids)
        case _:
            yield Text(lead)


def _command(lead: str, *command: str) -> Command:
    return Command(lead, shell(command))
