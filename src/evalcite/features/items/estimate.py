"""An estimate with its 95% interval."""

from dataclasses import dataclass
from math import atanh, hypot, sqrt, tanh

from evalcite.core.fields import rounded
from evalcite.stats.usual import Z


@dataclass(frozen=True)
class Estimate:
    value: float = rounded()
    low: float = rounded()
    high: float = rounded()

    def minus(self, other: "Estimate") -> "Estimate":
        """The difference of independent estimates whose intervals may be lopsided (Zou's method)."""
        value = self.value - other.value
        below = hypot(self.value - self.low, other.high - other.value)
        above = hypot(self.high - self.value, other.value - other.low)
        return Estimate(value, value - below, value + above)


def fisher_interval(r: float, n: int, error: float | None = None) -> Estimate:
    """Fisher's interval, taken on the attenuated correlation that would have this standard error."""
    if n <= 3:
        return Estimate(r, -1.0, 1.0)
    spread = max((error or 0) * sqrt(n), 1 - r * r, 1e-6)
    attenuation = 2 / (spread + sqrt(spread**2 + 4 * r * r))
    centre, half = atanh(attenuation * r), Z / sqrt(n - 3)
    low, high = (tanh(centre + sign * half) / attenuation for sign in (-1, 1))
    return Estimate(r, max(low, -1.0), min(high, 1.0))
