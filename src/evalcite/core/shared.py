"""The cases that two runs both have unchanged. `core.rule` says whether they may be compared on those."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from evalcite.core.aggregators.base import FEWEST_CLUSTERS
from evalcite.core.run import SKIPPED, Run


@dataclass(frozen=True)
class Shared:
    """Two are equal if they hold the same cases, whichever run is the base."""

    cases: frozenset[str]
    added: Sequence[str] = field(compare=False)
    removed: Sequence[str] = field(compare=False)
    edited: Sequence[str] = field(compare=False)
    """Under one id, each run has another case."""
    base: Run = field(compare=False, repr=False)
    head: Run = field(compare=False, repr=False)

    @property
    def left_out(self) -> int:
        return len(self.added) + len(self.removed) + len(self.edited)

    @property
    def is_by_id(self) -> bool:
        """Whether an import gave no content for some of them, so that an edit would go unseen."""
        return any(not row.case_hash for row in self.head.rows if row.case in self.cases)

    def is_between(self, one: Run, other: Run) -> bool:
        return {one.digest, other.digest} == {self.base.digest, self.head.digest}

    def other_than(self, run: Run) -> Run:
        return self.base if run.digest == self.head.digest else self.head

    def part_of(self, run: Run) -> Run:
        """For measuring only: it has no id of its own, and `core.usage` can add no figure to it."""
        return Run(run.record, [row for row in run.rows if row.case in self.cases])


def shared_by(base: Run, head: Run) -> Shared:
    before, after = _identities(base), _identities(head)
    return Shared(
        cases=frozenset(case for case, identity in after.items() if before.get(case) == identity),
        added=[case for case in after if case not in before],
        removed=[case for case in before if case not in after],
        edited=[case for case, identity in after.items() if before.get(case, identity) != identity],
        base=base,
        head=head,
    )


def are_too_few(kept: int, of: int) -> bool:
    """Whether the shared cases are too few to speak for those that the base had."""
    return kept < min(FEWEST_CLUSTERS, of / 2)


def _identities(run: Run) -> dict[str, set[tuple[str, str, str]]]:
    """An import without the cases' content has only its dataset's name to vouch for them."""
    found: dict[str, set[tuple[str, str, str]]] = {}
    for row in run.rows:
        if row.case_hash != SKIPPED:
            content = row.case_hash or f"in {run.record.labels.dataset}"  # English: it is compared.
            found.setdefault(row.case, set()).add((row.stratum, row.group, content))
    return found
