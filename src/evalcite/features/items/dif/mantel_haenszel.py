"""The Mantel-Haenszel test, for every item of a stack of matrices at once."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.features.items.matrix import Array

Bands = int | Literal["exact"]

# Added above and below an odds ratio. It does about what half a count in each cell does for one table.
_SMOOTHING = 0.25


def parse_bands(text: str) -> Bands:
    if text == "exact":
        return "exact"
    if not text.isdecimal() or int(text) < 2:
        raise InputError(
            worded(
                f"--bands is `exact` or a whole number from 2 up, not `{text}`.",
                f"--bands 应为 `exact` 或不小于 2 的整数，而不是 `{text}`。",
            )
        )
    return int(text)


def banded(score: Array, bands: Bands) -> Array:
    """Each model's band in each draw: by quantiles, with ties in the lower band, or one for each total."""
    if bands != "exact":
        cuts = np.quantile(score, np.arange(1, bands) / bands, axis=1)
        return np.asarray(np.sum(score > cuts[:, :, None], 0))
    order = np.argsort(score, 1)
    ordered = np.round(np.take_along_axis(score, order, 1))
    band = np.empty_like(order)
    np.put_along_axis(band, order, np.cumsum(np.diff(ordered, axis=1, prepend=ordered[:, :1]) > 0, 1), 1)
    return band


@dataclass(frozen=True)
class Tables:
    """The 2 × 2 table of group against result, by draw, band and item."""

    first_passes: Array
    first_tries: Array
    second_passes: Array
    second_tries: Array

    @classmethod
    def of(cls, passed: Array, seen: Array, band: Array, second: Array) -> Self:
        """`passed` is draws × models × items, and `second` marks the models of the second group."""
        count = int(band.max()) + 1
        member = ((band + count * second)[:, None, :] == np.arange(2 * count)[:, None]).astype(passed.dtype)
        passes = member @ passed
        tries = member.sum(2, keepdims=True) if seen.all() else member @ seen.astype(passed.dtype)
        return cls(passes[:, :count], tries[:, :count], passes[:, count:], tries[:, count:])

    def excess(self) -> tuple[Array, Array]:
        """How many more passes the first group has than its bands predict, and the variance of that."""
        passes, tries = self.first_passes + self.second_passes, self.first_tries + self.second_tries
        share = self.first_tries / np.maximum(tries, 1)
        variance = share * (1 - share) / np.maximum(tries - 1, 1) * passes * (tries - passes)
        return (self.first_passes - share * passes).sum(1), variance.sum(1)

    def z(self) -> Array:
        """Positive where the item favours the first group, and 0 where no band can tell."""
        excess, variance = self.excess()
        return np.asarray(excess / np.sqrt(np.where(variance > 0, variance, np.inf)))

    def chi2(self) -> Array:
        """With the continuity correction as R applies it: only where the excess is at least a half."""
        excess, variance = self.excess()
        size = np.round(np.abs(excess), 12)
        return np.asarray(
            np.where(size >= 0.5, size - 0.5, size) ** 2 / np.where(variance > 0, variance, np.inf)
        )

    def odds_ratio(self) -> Array:
        """The first group's odds of a pass over the second's, smoothed so that it is never 0 or infinite."""
        tries = np.maximum(self.first_tries + self.second_tries, 1)
        above = self.first_passes * (self.second_tries - self.second_passes) / tries
        below = self.second_passes * (self.first_tries - self.first_passes) / tries
        return np.asarray((above.sum(1) + _SMOOTHING) / (below.sum(1) + _SMOOTHING))
