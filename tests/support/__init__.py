"""Builders for the real repositories that the tests work in."""
