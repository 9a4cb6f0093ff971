"""What `diff` says of two sides, with its figures to cite and its ways forward as links."""

import argparse
import shlex
from collections.abc import Iterable, Iterator

from evalcite.core.names import listing
from evalcite.features.diff import view as diff_view
from evalcite.features.diff.comparison_view import TONES, flipped
from evalcite.features.diff.diff import diff
from evalcite.features.diff.paired import Comparison
from evalcite.features.diff.result import TrackDiff
from evalcite.features.view import words
from evalcite.features.view.address import Address
from evalcite.features.view.history import previous_side
from evalcite.features.view.page import Page, citable
from evalcite.features.view.reader import Reader
from evalcite.output import figures
from evalcite.output.blocks import Block, Caution, Cell, Command, FigureTable, Table, Text, as_cell
from evalcite.output.html.svg import element
from evalcite.output.lines import as_text
from evalcite.vcs import lineage
from evalcite.vcs.tree import WORKSPACE

_MOST_OFFERED = 200


def compare_page(reader: Reader, at: Address) -> Page | Address:
    head = reader.head(at)
    if not at.base:
        return at.but(base=previous_side(reader, head), track=head.result.track)
    name = head.result.track
    found = diff(reader.side(at.base), head.side, track=name, vary=at.varied, shared=at.shared)
    track = next(iter(found.tracks.values()), None)
    first, *rest = diff_view.as_blocks(found)
    commands = (block for block in rest if isinstance(block, Command))
    ways = {block: to for block in commands if (to := _address_of(block.command, at))}
    values = {
        "ways": [(block.lead.rstrip(":："), to) for block, to in ways.items()],
        "heading": first,
        "is_refused": found.is_refused,
        "has_cases": bool(head.result.run and not head.result.run.record.is_reported),
        "verdict": _verdict(track) if track else None,
        "regressed": _regressed_elsewhere(track.comparison) if track and track.comparison else "",
        "flips": list(_flips(track, at)) if track else [],
        "blocks": list(_for_a_page(rest, at)),
        "sides": _sides(reader),
    }
    return Page(words.TABS["compare"](), "compare", values, head)


def _sides(reader: Reader) -> list[str]:
    if not (git := reader.tree.git):
        return []
    refs = lineage.refs(git, "refs/heads", "refs/exps", "refs/tags", "refs/remotes")
    return list(dict.fromkeys([WORKSPACE, "HEAD", *(ref.name for ref in refs[:_MOST_OFFERED])]))


def _verdict(track: TrackDiff) -> Text | None:
    """Of the metric that leads. A reported value has none that could stand alone."""
    compared = track.comparison
    if (
        not compared
        or track.not_measured_again
        or compared.head.record.is_reported
        or not (change := compared.changes.get(compared.metric or ""))
    ):
        return None
    verdict = change.verdict
    said = words.VERDICT(
        metric=compared.metric, verdict=figures.with_correction(figures.VERDICTS[verdict](), change.judged)
    )
    said = words.OF_STALE_RUN(verdict=said) if track.lags else said
    return Text(said, TONES.get(verdict, "plain"))


def _regressed_elsewhere(compared: Comparison) -> str:
    """As in a comment's title, a regression is the news even if it is not of the metric that leads."""
    totals = [name for name, change in compared.changes.items() if change.verdict == "regressed"]
    places = [name for name in totals if name != compared.metric]
    places += [f"{stratum} ({name})" for stratum, name in compared.regressed_strata if name not in totals]
    return words.REGRESSED(places=listing(places)) if places else ""


def _flips(track: TrackDiff, at: Address) -> Iterator[tuple[str, Address]]:
    for kind, title, _ in flipped(track.comparison, bool(at.varied)) if track.comparison else ():
        if kind in ("broke", "fixed"):
            yield title, at.to("cases", kind=kind)


def _for_a_page(blocks: Iterable[Block], at: Address) -> Iterator[Block]:
    """Links take the place of the command that opens a case."""
    for block in blocks:
        if isinstance(block, Table):
            rows = [[_linked(as_cell(cell), at) for cell in row] for row in block.rows]
            yield (FigureTable if block.header else Table)(block.header, rows)
        elif isinstance(block, Text) and block.tone == "warn":
            yield Caution(block.text, "warn")
        elif block != Text("") and not (isinstance(block, Command) and " --case " in block.command):
            yield block


def _linked(cell: Cell, at: Address) -> Cell:
    if not (about := cell.about) or not (text := as_text(cell.text)):
        return cell
    if about.case:
        return Cell(element("a", text, href=str(at.to("case", case=about.case, kind="broke"))), cell.tone)
    return Cell(citable(text, about), cell.tone)


def _address_of(command: str, at: Address) -> Address | None:
    """The view that shows what a command would print, if it is a `diff` that calls and fetches nothing."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("base")
    parser.add_argument("side", nargs="?", default=WORKSPACE)
    parser.add_argument("--track", default=at.track)
    parser.add_argument("--vary", action="append", default=[])
    parser.add_argument("--shared", action="store_true")
    if not command.startswith("evalcite diff "):
        return None
    given, others = parser.parse_known_args(shlex.split(command)[2:])
    return None if others else at.to("compare", **vars(given) | {"vary": ",".join(given.vary)})
