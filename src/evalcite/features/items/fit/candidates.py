"""The models to be fitted: each family with one factor, and with a factor per scope."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.core.names import listing
from evalcite.features.items.irt.model import FAMILIES, Design, Family
from evalcite.features.items.labels import Partition


@dataclass(frozen=True)
class Candidate:
    name: str
    family: Family
    scopes: Partition | None
    """None for one factor."""

    def design(self, items: Sequence[str], rivals: Sequence[Partition], prior: bool = True) -> Design:
        """What to fit. Priors are grouped by all rival partitions at once, so as to favour no candidate."""
        single = np.zeros(len(items), int)
        labels = np.stack([single, *(rival.numbered(items) for rival in rivals)], 1)
        groups = np.unique(labels, axis=0, return_inverse=True)[1].ravel()
        factor = self.scopes.numbered(items) if self.scopes else single
        return Design(self.family, factor, groups if prior else None)

    def contains(self, other: "Candidate") -> bool:
        """Whether the other is a special case of this one."""
        if other.name == self.name or other.family > self.family:
            return False
        if not self.scopes or not other.scopes:
            return not other.scopes
        pairs = {(label, other.scopes.label[item]) for item, label in self.scopes.label.items()}
        return len(pairs) == len(dict(pairs))


def candidates(rivals: Sequence[Partition], only: Sequence[str] = ()) -> list[Candidate]:
    """Where two partitions have as many scopes, their names carry the column: `3d-2pl:topic`."""
    sizes = [len(set(rival.label.values())) for rival in rivals]
    found = [Candidate(f"1d-{family}", family, None) for family in FAMILIES]
    for rival, size in zip(rivals, sizes, strict=True):
        suffix = f":{rival.column}" if sizes.count(size) > 1 else ""
        found += [Candidate(f"{size}d-{family}{suffix}", family, rival) for family in FAMILIES]
    names, wanted = [one.name for one in found], [name.lower() for name in only]
    for name in wanted:
        if name not in names:
            hint = (
                ""
                if rivals
                else worded(
                    " A factor per scope needs --items FILE --scope COLUMN.",
                    "每个范围一个因子的模型需要 --items FILE --scope COLUMN。",
                )
            )
            raise InputError(
                worded(
                    f"there is no model `{name}`. Choose from: {listing(names, 30)}.{hint}",
                    f"没有模型 `{name}`。可选：{listing(names, 30)}。{hint}",
                )
            )
    return [one for one in found if not wanted or one.name in wanted]
