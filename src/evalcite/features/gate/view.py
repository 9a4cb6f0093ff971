"""The view of `gate`."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from evalcite.core.escape import shell
from evalcite.core.language import COMMA, LABELLED, SEMICOLON
from evalcite.core.names import listing
from evalcite.core.scale import Scale
from evalcite.features.diff import context_view as context
from evalcite.features.diff import plain_view as plain
from evalcite.features.diff import remedy_view as remedy
from evalcite.features.diff import view as diff_view
from evalcite.features.diff.result import Diff
from evalcite.features.diff.words import NO_INTERVAL, OTHER_ROW, VERDICT
from evalcite.features.gate import words
from evalcite.features.gate.checks import VERDICTS, Check, more_labels
from evalcite.features.gate.gate import Gated, GatedTrack
from evalcite.features.gate.terms import Loosening
from evalcite.features.show.remarks import no_intervals
from evalcite.features.status import view as status
from evalcite.features.status.words import STATES
from evalcite.output import figures
from evalcite.output.blocks import Block, Cell, Command, Fold, Footnote, Heading, Table, Text, Tone
from evalcite.output.correction import to_settle
from evalcite.project.params.gates import Gate

_TONES: dict[str, Tone] = {
    "FAIL": "bad",
    "REFUSED": "bad",
    "INCONCLUSIVE": "warn",
    "PASS": "good",
    "SKIPPED": "dim",
}


def as_blocks(gated: Gated) -> list[Block]:
    """In a terminal the verdict comes last, where the eye and a CI log end."""
    evidence = _evidence(gated, diff_view.as_blocks, gated.diff)
    return [*evidence, *_checks(gated), *_verdict(gated)]


def as_comment(gated: Gated) -> str:
    """Plain metrics files are folded, since the checks give their gated values, unless one is refused."""
    from evalcite.features.diff.comment import comment, track_blocks

    diff, checks = gated.diff, _checks(gated, cited=True)
    refused = {name: file for name, file in diff.plain.items() if name in gated.checked and file.differs}
    others = {name: file for name, file in diff.plain.items() if name not in refused}
    shown = _evidence(gated, track_blocks, replace(diff, plain=refused))
    folded = _evidence(gated, track_blocks, replace(diff, scored={}, plain=others))
    return comment([*_verdict(gated), *checks, *shown, *[Fold(words.FILES(), folded)] * bool(folded)])


def _verdict(gated: Gated) -> Iterator[Block]:
    compared = {name: track for name, track in gated.diff.scored.items() if name in gated.checked}
    title = context.headline(words.TITLE(verdict=gated.verdict), *compared.values())
    yield Heading(title, _TONES[gated.verdict])
    tally = Counter(check.verdict for check in gated.checks)
    counts = COMMA().join(f"{tally[each]} {each}" for each in VERDICTS if each in tally)
    commit = (gated.diff.base_commit or "")[:8]
    phrase = words.AGAINST if commit else words.NO_COMMITS
    yield Text(phrase(base=gated.base, commit=commit, counts=counts or words.NO_CHECKS()))
    if gated.strict and "INCONCLUSIVE" in tally:
        yield Text(words.STRICT(), "bad")
    for name, track in compared.items():
        yield from (Text(LABELLED(label=name, text=text), "warn") for text in context.cautions(track))
    yield from _unwatched(gated)
    monitored = [name for name in (*gated.diff.scored, *gated.diff.plain) if name not in gated.checked]
    if not gated.checked and (named := gated.diff.named[2]):
        yield Text(words.MONITORED(tracks=named), "warn")
    elif not gated.checked:
        yield Text(words.NO_GATES(), "warn")
    elif monitored:
        yield Text(words.MONITORED(tracks=listing(monitored, 20)), "dim")


def _unwatched(gated: Gated) -> Iterator[Text]:
    reasons = (why for track in gated.checked.values() if track.head for why in track.head.unwatched)
    if found := list(dict.fromkeys(map(words.unwatched, reasons))):
        yield Text(words.NOT_WATCHED(reasons=listing(found, 3, SEMICOLON())), "dim")


def _checks(gated: Gated, *, cited: bool = False) -> Iterator[Block]:
    if gated.loosened:
        yield Heading(words.ACCEPTED() if gated.accepted else words.WEAKENS(), "warn")
        yield Table([], [_loosening(each) for each in gated.loosened])
        if not gated.accepted:
            yield _accepting(gated)
    for name, track in gated.checked.items():
        yield Heading(LABELLED(label=name, text=track.verdict), _TONES[track.verdict])
        notes = [_footnote(check, track) if cited else None for check in track.checks]
        rows = [
            (
                _title(check),
                Cell(_measured(check, track), note=note.label if note else ""),
                Cell(check.verdict, _TONES[check.verdict]),
            )
            for check, note in zip(track.checks, notes, strict=True)
        ]
        yield Table([words.CHECK(), words.MEASURED(), VERDICT()], rows)
        yield from filter(None, notes)
        yield from dict.fromkeys(_notes(track))
        yield from _to_read(name, track, gated.diff)
        yield from _doubts(name, gated.diff)
        yield from _ways_forward(name, track, gated)


def _evidence(gated: Gated, view: Callable[[Diff], Iterable[Block]], diff: Diff) -> list[Block]:
    """The diff behind the checks, without what is said beside those."""
    scored = {
        name: replace(track, remedies=()) if name in gated.checked else track
        for name, track in diff.scored.items()
    }
    said: list[Block] = []
    for name in diff.plain.keys() & gated.checked.keys():
        said += _doubts(name, diff)
        said += plain.way_forward(name, diff.plain[name], diff) if diff.plain[name].differs else []
    said += [block for name, track in gated.checked.items() for block in _to_read(name, track, gated.diff)]
    if any(check.by_value for check in gated.checks):
        said.append(Text(NO_INTERVAL(), "warn"))
    return [block for block in view(replace(diff, scored=scored)) if block not in said]


def _to_read(name: str, track: GatedTrack, diff: Diff) -> Iterator[Block]:
    """For the cases that are named behind a failed check."""
    if cases := next(
        (check.broke for check in track.checks if check.verdict == "FAIL" and check.broke), None
    ):
        yield from diff_view.to_read(name, diff.scored[name], diff, cases)


def _doubts(name: str, diff: Diff) -> list[Block]:
    """What is not known of a plain metrics file, which a reader of its verdict must not miss."""
    results = diff.results_of(diff.plain[name]) if name in diff.plain else []
    return list(status.cautions(result for _, result in results))


def _footnote(check: Check, track: GatedTrack) -> Footnote | None:
    """For a plain metrics file. Any other track has its footnotes in the figures below."""
    run = track.head.run if track.head else None
    if not (run and run.record.pipeline and check.figure):
        return None
    text = figures.footnote_text(run, check.metric, check.figure)
    return Footnote(figures.footnote_label(run, check.metric), text, run.tag)


def _command(gated: Gated) -> list[str]:
    """The command that was given, without --vary and --align."""
    track = gated.diff.named[2]
    options = ["--strict"] * gated.strict + ["--accept-gate-changes"] * gated.accepted
    options += [remedy.SHARED] * gated.diff.shared
    return ["evalcite", "gate", *filter(None, [gated.base]), *(["--track", track] if track else []), *options]


def _accepting(gated: Gated) -> Command:
    options = [*remedy.varying(gated.diff.vary), *["--align"] * gated.align, "--accept-gate-changes"]
    return Command(words.TO_ACCEPT(), shell([*_command(gated), *options]))


def _loosening(each: Loosening) -> list[str]:
    how = words.LOOSENINGS[each.how](now=each.now, count=len(each.cases), cases=listing(each.cases))
    return [each.track, _name(each.gate) if each.gate else "", how]


def _name(gate: Gate) -> str:
    scope = words.IN_STRATUM(metric=gate.metric, stratum=gate.stratum) if gate.stratum else gate.metric
    name = LABELLED(label=scope, text=words.RULES[gate.kind](threshold=gate.threshold))
    return words.DIRECTIONS[gate.better](gate=name) if gate.better else name


def _holds_both_ways(check: Check) -> bool:
    return check.by_value and check.kind == "margin" and not check.better


def _title(check: Check) -> str:
    name = _name(check.term.gate)
    name = words.EITHER_WAY(gate=name) if _holds_both_ways(check) else name
    name = words.READINGS[check.reading](gate=name) if check.reading else name
    return words.EFFECTS[check.effect](gate=name) if check.effect else name


def _measured(check: Check, track: GatedTrack) -> str:
    scale, moved = check.scale or Scale(), check.change
    if check.term.lost:
        return words.LOSSES[check.term.lost]()
    if check.removed:
        return words.REMOVED(count=len(check.removed))
    if check.edited:
        return words.EDITED(count=len(check.edited))
    if check.not_measured_again:
        return words.NOT_MEASURED_AGAIN()
    if check.too_few_shared and not moved:
        return words.NONE_SHARED()
    if check.by_value and check.value is not None:
        return _by_value(check.value, check.delta)
    if check.figure:
        return figures.with_interval(check.figure, scale)
    if moved and check.term.gate.kind == "no_new_failures":
        return figures.with_unjudged(words.BROKE(count=len(check.broke), n=moved.n), check.unjudged)
    if moved and moved.verdict == "unchanged":
        return figures.with_unjudged(words.NOTHING_MOVED(n=moved.n), check.unjudged)
    if moved:
        count = figures.with_correction(f"n = {moved.n}", moved.judged)
        return figures.with_unjudged(f"{figures.delta(moved, scale)} ({count})", check.unjudged)
    if check.unmetered:
        return words.NONE_METERED(count=check.unmetered)
    if scale.is_corpus or scale.is_amount:
        return words.UNDEFINED()
    if check.unjudged:
        return words.NONE_JUDGED(count=check.unjudged)
    if check.reading:
        return words.NOT_RESCORED()
    if check.verdict == "SKIPPED":
        return words.NO_BASE()
    if check.of_other_rows:
        return OTHER_ROW()
    if track.head and track.head.unfetched:
        return STATES["missing"]()
    return words.NOT_COMPARABLE() if track.head and track.head.is_current else words.NO_FRESH_RESULT()


def _by_value(value: float, delta: float | None) -> str:
    """With more digits than elsewhere, since the last of them may decide the verdict."""
    return f"{value:.7g}" if delta is None else f"{value - delta:.7g} → {value:.7g} ({delta:+z.6g})"


def _notes(track: GatedTrack) -> Iterator[Block]:
    if any(check.by_value for check in track.checks):
        yield Text(words.BY_VALUE(), "warn")
    checks = [check for check in track.checks if not check.not_measured_again]
    shown = [check for check in checks if check.low is not None]
    if (levels := sorted({words.percent(1 - check.term.alpha) for check in shown})) not in ([], ["95%"]):
        yield Text(words.LEVELS(levels=COMMA().join(levels)), "dim")
    if len(levels) > 1:
        yield Text(words.LEVEL_KEPT(), "warn")
    for check in checks:
        if check.verdict == "FAIL" and (cases := check.removed or check.edited or check.broke):
            yield Text(words.BEHIND(gate=_title(check), cases=listing(cases, 10)))
        if check.removed:
            yield Text(words.REMOVED_FAIL(), "dim")
        if check.edited:
            yield Text(words.EDITED_FAIL(), "dim")
        if _holds_both_ways(check):
            yield Text(words.NO_DIRECTION(metric=check.metric), "warn")
        if check.uncorrected:
            phrase = words.JUDGES_WORD if check.kind == "no_new_failures" else words.UNCORRECTED
            yield Text(phrase(gate=_title(check), track=check.track, metric=check.metric), "warn")
        elif check.too_few_shared:
            yield Text(words.TOO_FEW_SHARED(gate=_title(check)), "warn")
        elif check.base_unjudged:
            yield Text(words.RESTS_ON_BASE_UNJUDGED(gate=_title(check), count=check.base_unjudged), "warn")
        elif check.rests_on_unjudged:
            yield Text(words.RESTS_ON_UNJUDGED(gate=_title(check), count=check.unjudged), "warn")
        elif check.unmetered and check.verdict != "FAIL":
            yield Text(words.RESTS_ON_UNMETERED(gate=_title(check), count=check.unmetered), "warn")
        elif (measured := check.figure or check.change) and measured.no_interval:
            yield from no_intervals([(_title(check), measured)])
        elif (
            check.verdict == "INCONCLUSIVE" and measured and (judged := measured.judged) and judged.corrected
        ):
            yield to_settle(_title(check), judged.labels, more_labels(check), is_paired=not check.figure)
        elif check.verdict == "INCONCLUSIVE" and check.figure:
            yield Text(words.MAY_FLAKE(gate=_title(check)), "warn")


def _ways_forward(name: str, track: GatedTrack, gated: Gated) -> Iterator[Block]:
    if (file := gated.diff.plain.get(name)) and file.differs:
        yield from plain.way_forward(name, file, gated.diff, _command(gated))
        if track.head and track.head.is_current and "missing" not in file.differs:
            yield Text(words.NEW_BASELINE())
    elif track.head and not track.head.exists:
        yield from status.refresh([track.head])
    elif track.can_align and not gated.align:
        yield Command(words.TO_ALIGN(), shell([*_command(gated), "--align"]))
    if found := gated.diff.scored.get(name):
        yield from remedy.blocks(name, found, gated.diff, _command(gated))
    if not gated.loosened and any(check.reading or check.removed or check.edited for check in track.checks):
        yield _accepting(gated)
    if any(check.not_measured_again for check in track.checks):
        yield from [] if found and found.remedies else [remedy.to_call_again(name)]
        return
    paired = [check for check in track.checks if check.change and not check.rests_on_unjudged]
    paired = [check for check in paired if check.scale and check.scale.range and not check.scale.is_corpus]
    paired = [
        check
        for check in paired
        if not (check.change and check.change.judged and check.change.judged.corrected)
    ]
    unsure = [
        check.term.gate for check in paired if check.verdict == "INCONCLUSIVE" and not check.too_few_shared
    ]
    if unsure and unsure[0].threshold:
        gate = unsure[0]
        scope = ["--stratum", gate.stratum] if gate.stratum else []
        asked = ["evalcite", "power", name, gate.metric, "--delta", f"{gate.threshold:g}", *scope]
        yield Command(words.TO_SIZE(), shell(asked))
