"""Make the runs that a fair comparison lacks."""

from evalcite.compare.align.orders import Aligned, prepare

__all__ = ["Aligned", "prepare"]
