"""Run a past run again."""

from evalcite.reports.replay.judge import Replay, replay

__all__ = ["Replay", "replay"]
