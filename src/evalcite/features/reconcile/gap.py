"""How far a claimed value lies from our own figure."""

from dataclasses import dataclass

from evalcite.core.errors import InputError
from evalcite.core.fields import internal
from evalcite.core.figure import Figure
from evalcite.core.language import worded
from evalcite.core.scale import Scale
from evalcite.documents.tokens import unit_of
from evalcite.features.claims.model import Claim


@dataclass(frozen=True)
class ClaimGap:
    claimed: float
    """On our metric's scale."""
    ours: Figure
    gap: float
    """Theirs minus ours."""
    within_interval: bool | None
    scale: Scale = internal()

    @property
    def points(self) -> float:
        """Hundredths of the metric's range or, if it has none, of the larger of the two values."""
        bounds = self.scale.range
        whole = bounds[1] - bounds[0] if bounds else max(abs(self.claimed), abs(self.ours.value))
        return round(100 * self.gap / whole, 9) if whole else 0.0


def gap_between(claimed: float, ours: Figure, scale: Scale) -> ClaimGap:
    within = None if ours.low is None or ours.high is None else ours.low <= claimed <= ours.high
    return ClaimGap(claimed, ours, round(claimed - ours.value, 12), within, scale)


def on_scale(claim: Claim, scale: Scale) -> float:
    """The claimed value in our metric's terms. Beside a rate, a bare number above 1 is a percentage."""
    number, unit = claim.reading.number, unit_of(claim.value)
    if scale.range == (0, 1) and (unit == "%" or (scale.is_rate and not unit and number > 1)):
        number, unit = number / 100, ""
    same_unit = unit in ("", scale.unit.casefold()) or (unit == "%" and scale.range == (0, 100))
    if not same_unit or (scale.range and not scale.range[0] <= number <= scale.range[1]):
        bounds = (
            worded(
                f"from {scale.range[0]:g} to {scale.range[1]:g}",
                f"{scale.range[0]:g} 到 {scale.range[1]:g} 之间",
            )
            if scale.range
            else worded("without bounds", "任意范围内")
        )
        raise InputError(
            worded(
                f"claim `{claim.name}` is {claim.value}, which does not fit a metric {bounds}"
                f"{f' in {scale.unit}' if scale.unit else ''}. Name a metric that measures the same thing.",
                f"声明 `{claim.name}` 的值是 {claim.value}，与取值在 {bounds}的指标f'（单位为 "
                f"{scale.unit}）' if scale.unit else ''不符。请指定衡量同一件事的指标。",
            )
        )
    return float(number)
