"""The style sheets that the viewer shares."""

from pathlib import Path

REPORT, CASE = (Path(__file__).with_name("templates") / name for name in ("report.css", "case.css"))
