"""The Beta distribution's CDF and quantile. SciPy has both, but takes over a second to import."""

from functools import lru_cache
from math import exp, lgamma, log, log1p, sqrt
from statistics import NormalDist

_TINY = 1e-300


def cdf(x: float, a: float, b: float) -> float:
    """The regularised incomplete beta function."""
    if not 0 < x < 1:
        return float(x >= 1)
    front = _density(x, a, b) * x * (1 - x)
    if x < (a + 1) / (a + b + 2):
        return front * _continued_fraction(x, a, b) / a
    return 1 - front * _continued_fraction(1 - x, b, a) / b


@lru_cache(4096)  # Runs of one suite keep arriving at the same few counts.
def quantile(p: float, a: float, b: float) -> float:
    """Invert the CDF by Halley's method, bisecting whenever a step would leave the bracket."""
    low, high, x = 0.0, 1.0, _guess(p, a, b)
    for _ in range(200):
        gap = cdf(x, a, b) - p
        low, high = (low, x) if gap > 0 else (x, high)
        step = gap / max(_density(x, a, b), _TINY)
        bend = step * ((a - 1) / x - (b - 1) / (1 - x))
        if abs(bend) < 1:
            step /= 1 - bend / 2
        if abs(step) < 1e-13 or high - low < 1e-14:
            break
        if abs(bend) < 1e-4 and abs(step) < 1e-5 * min(x, 1 - x):
            return x - step  # What is left is of the order of the step's cube.
        x = x - step if low < x - step < high else (low + high) / 2
    return x


def _guess(p: float, a: float, b: float) -> float:
    """The normal quantile corrected for skew, which two steps are usually enough to finish."""
    z, mean, n = NormalDist().inv_cdf(p), a / (a + b), a + b
    guess = mean + z * sqrt(mean * (1 - mean) / (n + 1)) + (z**2 - 1) * (1 - 2 * mean) / (3 * (n + 2))
    return guess if 0 < guess < 1 else mean


def _density(x: float, a: float, b: float) -> float:
    return exp(lgamma(a + b) - lgamma(a) - lgamma(b) + (a - 1) * log(x) + (b - 1) * log1p(-x))


def _continued_fraction(x: float, a: float, b: float) -> float:
    """DLMF 8.17.22, by the modified Lentz method. It needs about sqrt(max(a, b)) terms."""
    c, d = 1.0, 1 / ((1 - (a + b) * x / (a + 1)) or _TINY)
    result = d
    for m in map(float, range(1, 100_000)):  # Python is twice as quick when it need not mix in integers.
        middle = a + 2.0 * m
        even = m * (b - m) * x / ((middle - 1.0) * middle)
        odd = -(a + m) * (a + b + m) * x / (middle * (middle + 1.0))
        for term in (even, odd):
            d = 1.0 / ((1.0 + term * d) or _TINY)
            c = (1.0 + term / c) or _TINY
            result *= c * d
        if abs(c * d - 1.0) < 1e-15:
            break
    return result
