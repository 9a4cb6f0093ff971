"""Which way a reported figure should move. It is declared, and never guessed from the metric's name."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from evalcite.core.scale import Scale
from evalcite.project.params.gates import Direction, Gate

_IMPLIED: dict[str, Direction] = {"min": "higher", "max": "lower"}


def directed(gates: Sequence[Gate], scales: Mapping[str, Scale]) -> list[Gate]:
    """One track's gates, in which only the margins on reported figures have a `better`."""

    def direction(gate: Gate) -> Direction | None:
        scale = scales.get(gate.metric)
        if gate.kind != "margin" or not scale or not scale.is_reported:
            return None
        return declared([other for other in gates if other.metric == gate.metric], scale)

    return list(dict.fromkeys(replace(gate, better=direction(gate)) for gate in gates))


def declared(gates: Sequence[Gate], scale: Scale) -> Direction | None:
    """By the run, else by a gate's `better`, else by a floor or a ceiling that stands alone."""
    said = [scale.better, *(gate.better for gate in gates)]
    implied = {_IMPLIED[gate.kind] for gate in gates if gate.kind in _IMPLIED}
    return next(filter(None, said), implied.pop() if len(implied) == 1 else None)
