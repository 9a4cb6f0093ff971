"""Intervals and power, in plain Python so that commands start quickly."""
