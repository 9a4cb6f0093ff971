"""Other people's numbers, set beside our own. They are shown, and never compared or gated on."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from evalcite.core.language import ASIDE, COMMA
from evalcite.features.show.remarks import about_claim
from evalcite.features.show.show import Shown, TrackFigures
from evalcite.output.blocks import Cell
from evalcite.output.lines import Line, fill, joined
from evalcite.vcs.tree import WorkTree

if TYPE_CHECKING:
    from evalcite.features.claims.model import Claim

_TERMS = ("name", "value", "source", "conditions", "settings", "essential")


def with_references(shown: Shown, workspace: WorkTree) -> Shown:
    if not (claims := current_claims(workspace)):
        return shown
    return replace(shown, tracks={name: _linked(track, claims) for name, track in shown.tracks.items()})


def current_claims(workspace: WorkTree) -> "list[Claim]":
    """The claims are today's on any side, so that a number which has since moved is never shown as sound."""
    if not workspace.files("claims"):
        return []
    from evalcite.features.claims import ledger

    return list(ledger.current(workspace).values())


def terms(claim: "Claim") -> dict[str, Any]:
    """A claim as JSON gives it."""
    standing = {"read": claim.read_on, "changed": claim.changed, "expired": claim.expired()}
    return {key: getattr(claim, key) for key in _TERMS} | standing


def cited(claims: "Sequence[Claim]") -> Cell:
    """The claims in one cell, each with its footnote, its essential conditions and any doubt."""
    from evalcite.features.claims.citation import cite_claim

    lines: list[Line] = []
    for claim in claims:
        aside = joined([*claim.essential, *about_claim(claim)], COMMA())
        lines.append([cite_claim(claim), fill(ASIDE, text=aside) if aside else ""])
    doubted, wraps = any(map(about_claim, claims)), any(claim.essential for claim in claims)
    return Cell(joined(lines, COMMA()), "warn" if doubted else "plain", wraps=wraps)


def _linked(track: TrackFigures, claims: "Iterable[Claim]") -> TrackFigures:
    """A conditional rate has no claim beside it, as no one claimed that."""
    if track.given:
        return track
    linked = [
        claim for claim in claims if claim.track == track.result.track and claim.metric in track.metrics
    ]
    by_metric: dict[str, list[dict[str, Any]]] = {}
    for claim in linked:
        by_metric.setdefault(claim.metric or "", []).append(terms(claim))
    return replace(track, reported_by_others=by_metric, claims=linked)
