"""Blocks as a Word document, and footnotes for any Word document."""
