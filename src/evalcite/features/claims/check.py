"""Read each claim's source again, and record what is new."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from evalcite.core.clock import now
from evalcite.core.errors import InputError
from evalcite.core.language import speaking
from evalcite.documents.document import Document
from evalcite.documents.tokens import same_value
from evalcite.features.claims import ledger
from evalcite.features.claims.anchors.locate import next_reading
from evalcite.features.claims.model import Alert, Claim, Reading, Status, meaning
from evalcite.features.claims.sources.fetch import Limits
from evalcite.features.claims.sources.load import TwiceRead, load
from evalcite.features.claims.states import ClaimState, ClaimStates, state_of, with_upkeep
from evalcite.vcs.tree import WorkTree


def check(root: Path, names: Sequence[str], limits: Limits) -> ClaimStates:
    """Check the named claims, or all of them and the suite."""
    tree = WorkTree(root)
    book = ledger.read(tree)
    claims = [book.require(name) for name in dict.fromkeys(names or book.claims)]
    by_source = sorted(claims, key=lambda claim: claim.source)  # So that each page is analysed once.
    with speaking("en"):  # The ledger keeps why a source could not be read.
        pages = load(root, (claim.source for claim in claims), limits)
        found = {claim.name: examine(claim, pages[claim.source]) for claim in by_source}
    states = [remember(root, found[claim.name]) for claim in claims]
    return ClaimStates(states) if names else with_upkeep(states, book, tree)


def examine(claim: Claim, page: Document | InputError) -> ClaimState:
    if isinstance(page, InputError):
        return state_of(claim, "UNREACHABLE", None, str(page))
    conditions = claim.conditions if claim.conditions_quoted else ""
    pages = [page, page.as_markdown] if isinstance(page, TwiceRead) else [page]
    if readings := list(filter(None, (next_reading(each, claim.reading, conditions) for each in pages))):
        seen = next((each for each in readings if compare(claim.reading, each) == "UNCHANGED"), readings[0])
        return state_of(claim, compare(claim.reading, seen), seen)
    return state_of(claim, "UNREACHABLE" if page.obstacle else "MISSING", None, page.obstacle)


def compare(old: Reading, new: Reading) -> Status:
    if not same_value(old.value, new.value):
        return "VALUE_CHANGED"
    return "UNCHANGED" if meaning(old.passage) == meaning(new.passage) else "PAGE_CHANGED"


def is_news(state: ClaimState) -> bool:
    """Whether the ledger does not know this yet. An outage is not allowed to bury a change."""
    known = state.claim.alert
    if known is None:
        return state.differs
    if state.status == "UNREACHABLE":
        return False
    if known.reading and state.seen:
        return compare(known.reading, state.seen) != "UNCHANGED"
    return known.status != state.status


def remember(root: Path, state: ClaimState) -> ClaimState:
    if not is_news(state):
        return state
    alert = Alert(state.status, now(), state.seen, state.detail) if state.differs else None
    claim = replace(state.claim, alert=alert)
    ledger.append(root, "alert" if alert else "clear", claim)
    return replace(state, claim=claim)
