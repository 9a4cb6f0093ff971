"""The words of `gate`."""


def percent(share: float) -> str:
    """Enough digits that a confidence level never reads as 100%."""
    digits = 1 if share < 0.999 else 3
    return f"{round(share * 100, digits):g}%"
