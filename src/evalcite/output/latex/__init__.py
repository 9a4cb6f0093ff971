"""Blocks as LaTeX."""
