"""A cited claim must still be what its source says."""

from collections.abc import Iterator

from evalcite.core.language import Phrase
from evalcite.documents.findings import Flaw
from evalcite.features.audit.evidence.sources import Claimed
from evalcite.features.audit.rules.page import Page, flaw, rule
from evalcite.features.claims.model import Claim

_ALERT = Phrase(
    "the last check of `{name}` found {status}{value}. "
    "Review it, run `evalcite claim accept`, and cite it again.",
    "最近一次检查 `{name}` 的结果是 {status}{value}。请复核，运行 `evalcite claim accept` 后重新引用。",
)
_NOW = Phrase(" (the source now says {value})", "（来源现为 {value}）")
_SUPERSEDED = Phrase(
    "`{name}` has been accepted anew, as {value}, with another value, source or conditions. Cite it again.",
    "`{name}` 已重新接受（{value}），其数值、来源或条件有变。请重新引用。",
)


@rule("claim-changed", "error")
def check(page: Page) -> Iterator[Flaw]:
    for quote, claimed in page.citing(Claimed):
        current = claimed.current
        if current.changed and (alert := current.alert):
            value = _NOW(value=alert.reading.value) if alert.reading else ""
            yield flaw(quote, _ALERT(name=current.name, status=alert.status, value=value))
        elif _terms(claimed.cited) != _terms(current):
            yield flaw(quote, _SUPERSEDED(name=current.name, value=current.value))


def _terms(claim: Claim) -> tuple[object, ...]:
    """What a footnote quotes. A rewording that was accepted with all of these unchanged is no change."""
    return claim.reading.number, claim.source, claim.conditions, claim.settings
