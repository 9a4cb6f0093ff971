"""End an alert: accept what the source says now, or retire the claim."""

import logging
from dataclasses import replace
from pathlib import Path

from evalcite.core.errors import CheckError
from evalcite.core.language import worded
from evalcite.core.names import listing
from evalcite.features.claims import ledger, terms
from evalcite.features.claims.anchors import conditions
from evalcite.features.claims.check import examine, is_news, remember
from evalcite.features.claims.model import Reading
from evalcite.features.claims.sources.fetch import Limits
from evalcite.features.claims.sources.load import is_later_reading, load
from evalcite.features.claims.states import ClaimState, Recorded, Retired, state_of
from evalcite.vcs.tree import WorkTree

log = logging.getLogger(__name__)


def accept(root: Path, name: str, expires: str | None, limits: Limits) -> Recorded:
    """Read the source, make that the accepted reading, and renew the expiry."""
    old = ledger.read(WorkTree(root)).require(name)
    until = terms.parse_expiry(expires) if expires else max(old.expires, terms.parse_expiry(None))
    page = load(root, [old.source], limits)[old.source]
    state = examine(old, page)
    reading = _acceptable(root, state)
    if not state.differs:
        # The old spelling is kept so that the id is, and with it every footnote that cites the claim.
        reading = replace(reading, value=old.value, passage=old.reading.passage)
    claim = replace(old, reading=reading, expires=until, alert=None, earlier=(*old.earlier, old))
    if old.conditions_quoted and not conditions.stated(old.conditions, reading.passage):
        heir = conditions.successor(old.conditions, old.reading.passage, reading.passage)
        claim = replace(claim, conditions=heir, conditions_quoted=bool(heir))
        log.warning(
            worded(
                'the conditions "%s" have left the source. Now recorded: "%s".',
                '来源中已没有条件 "%s"。现记录为："%s"。',
            ),
            old.conditions,
            heir,
        )
    if state.differs and (stated := [*(f"{k}={v}" for k, v in old.settings.items()), *old.essential]):
        log.warning(
            worded(
                "kept as before: %s. If that is no longer so, use `claim add --replace`.",
                "以下内容保持不变：%s。如果已不再如此，请使用 `claim add --replace`。",
            ),
            listing(stated),
        )
    ledger.append(root, "accept", claim, is_later_reading=is_later_reading(page, reading.anchor))
    return Recorded((replace(state_of(claim, "UNCHANGED", reading), previous=old.value),))


def retire(root: Path, name: str) -> Retired:
    ledger.append(root, "retire", ledger.read(WorkTree(root)).require(name))
    return Retired(name)


def _acceptable(root: Path, state: ClaimState) -> Reading:
    """The reading that the user reviewed. A later change, which nobody has seen, is refused."""
    name, reviewed = state.claim.name, state.claim.alert and state.claim.alert.reading
    if state.status == "UNREACHABLE" and reviewed:
        log.warning(
            worded(
                "%s is unreachable, so the reading of %s is accepted.",
                "无法访问 %s，因此接受 %s 读到的内容。",
            ),
            state.claim.source,
            reviewed.time,
        )
        return reviewed
    if state.seen is None:
        raise CheckError(
            worded(
                f"there is nothing to accept: {state.detail or 'the passage is no longer in the source.'}\n"
                f"Anchor the claim anew with `evalcite claim add {name} SOURCE --replace ...`, "
                f"or stop watching it with `evalcite claim retire {name}`.",
                f"没有可接受的内容：{state.detail or '来源中已没有该段落。'}\n"
                f"请用 `evalcite claim add {name} SOURCE --replace ...` 重新定位该声明，或用 `evalcite "
                f"claim retire {name}` 停止关注它。",
            ),
            state.claim.source,
        )
    if reviewed and state.differs and is_news(state):
        remember(root, state)
        raise CheckError(
            worded(
                f"the source has changed again since the last check, and now gives {state.seen.value}. "
                f"Review it with `evalcite claim check {name}`, then accept.",
                f"上次检查之后来源又有变化，现在给出的是 {state.seen.value}。"
                f"请先用 `evalcite claim check {name}` 复查，再接受。",
            ),
            state.claim.source,
        )
    return state.seen
