"""Recover the weights of an average that a table does not state, from its own figures."""

from collections.abc import Sequence


def fitted(
    parts: Sequence[Sequence[float]], averages: Sequence[float], step: float, spare: int
) -> list[float] | None:
    """Weights, none negative and adding to 1, that give all but `spare` averages to their last place."""
    import numpy as np

    # Measured from the last part, whose weight is then what the others leave.
    table = np.array(parts)
    given, wanted = table[:, :-1] - table[:, -1:], np.array(averages) - table[:, -1]
    if not np.isfinite(table).all() or not np.isfinite(wanted).all():
        return None
    for _ in range(spare + 1):
        solution = np.linalg.lstsq(given, wanted, rcond=None)[0]
        misses = np.abs(given @ solution - wanted)
        if misses.max() <= 1.5 * step:
            weights = [*solution.tolist(), 1 - float(solution.sum())]
            return [max(weight, 0) for weight in weights] if min(weights) > -1e-3 else None
        given, wanted = np.delete(given, misses.argmax(), 0), np.delete(wanted, misses.argmax())
    return None
