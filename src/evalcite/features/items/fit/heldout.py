"""Log-loss on cells that a fit did not see."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import exp, sqrt

import numpy as np

from evalcite.features.items.estimate import Estimate
from evalcite.features.items.matrix import Array, Matrix
from evalcite.stats.usual import Z

FOLDS = 5

# Without priors a fit can be certain and wrong. One such cell must not outweigh all the others.
_SUREST = 1e-6


@dataclass(frozen=True)
class Loss:
    """Log-loss and cells, summed for each model, since a model's cells are not independent."""

    sums: Array
    cells: Array

    @property
    def mean(self) -> float:
        return float(self.sums.sum() / self.cells.sum())

    def ratio_to(self, other: "Loss") -> Estimate:
        """This perplexity over the other's, paired on the same cells. Below 1, this one predicts better."""
        gap, n = self.mean - other.mean, len(self.sums)
        spread = np.sum((self.sums - other.sums - gap * self.cells) ** 2) * n / (n - 1)
        half = Z * sqrt(spread) / float(self.cells.sum())
        return Estimate(exp(gap), exp(gap - half), exp(gap + half))


def splits(seen: Array, count: int, random: np.random.Generator) -> list[Array]:
    """Which cells each 80/20 split holds out. Every five splits hold out each cell once."""
    found = []
    fold = np.full(seen.shape, -1)
    for n in range(count):
        if n % FOLDS == 0:
            fold[seen] = random.permutation(int(seen.sum())) % FOLDS
        found.append(fold == n % FOLDS)
    return found


def loss(matrix: Matrix, held_out: Sequence[Array], predict: Callable[[Array], Array]) -> Loss | None:
    """`predict` is told which cells it may see, and gives the chance of a pass in every cell."""
    if not held_out:
        return None
    sums = np.zeros(len(matrix.models))
    for hidden in held_out:
        chance = np.clip(predict(matrix.seen & ~hidden), _SUREST, 1 - _SUREST)
        sums -= np.sum(np.log(np.where(matrix.passed, chance, 1 - chance)) * hidden, 1)
    return Loss(sums, np.sum([hidden.sum(1) for hidden in held_out], 0))
