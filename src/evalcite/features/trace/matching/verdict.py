"""What was decided about one number."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from evalcite.core.language import Phrase
from evalcite.features.trace.reading.mentions import Mention
from evalcite.features.trace.result import Status
from evalcite.features.trace.sources.store import Address, Store, StoredValue


@dataclass(frozen=True)
class Verdict:
    status: Status
    address: Address = ()
    scale: float = 1
    """The number over the stored value, or 0 where a fraction's count is stored."""
    then: StoredValue | None = None
    """What the source of a stale number said."""
    bits: float = 0
    """How surprising it is that the value agrees."""
    evidence: Sequence[str] = ()
    parts: Sequence[Address] = ()
    """For an average that is stored nowhere, the sources of the cells that it averages."""
    misnamed: "Verdict | None" = None
    """For a number whose words name another key than the one that it equals, what its value alone says."""
    namesake: "Verdict | None" = None
    """In a table that differs throughout from a file with its rows and columns, what that file would say."""

    @property
    def agrees(self) -> bool:
        """Whether its source says so, or once did."""
        return self.status in ("current", "stale")

    @property
    def differs(self) -> bool:
        return self.status in ("stale", "contradicted")

    def withdrawn(self, why: Phrase, store: Store) -> "Verdict":
        """Untraced, with a word on the source that came close."""
        place = f"{self.address[0]} {store.files[self.address[0]].pointer(self.address[1:])}"
        return Verdict("untraced", evidence=[why(place=place)])


UNTRACED = Verdict("untraced")
Verdicts = Mapping[Mention, Verdict]
