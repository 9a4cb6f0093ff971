"""A cited claim should be one that is still watched and within its term."""

from collections.abc import Iterator

from evalcite.core.language import Phrase
from evalcite.documents.findings import Flaw
from evalcite.features.audit.evidence.sources import Claimed
from evalcite.features.audit.rules.page import Page, flaw, rule

_EXPIRED = Phrase(
    "`{name}` expired after {day}. `evalcite claim accept {name}` reads it again and renews it.",
    "`{name}` 的有效期已于 {day} 结束。可用 `evalcite claim accept {name}` 重新读取并续期。",
)
_RETIRED = Phrase(
    "`{name}` was retired, so its source is no longer checked.", "`{name}` 已停用，其来源不再被检查。"
)


@rule("claim-expired", "warning")
def check(page: Page) -> Iterator[Flaw]:
    for quote, claimed in page.citing(Claimed):
        claim = claimed.current
        if claim.retired:
            yield flaw(quote, _RETIRED(name=claim.name))
        elif claim.expired(page.day):
            yield flaw(quote, _EXPIRED(name=claim.name, day=claim.expires))
