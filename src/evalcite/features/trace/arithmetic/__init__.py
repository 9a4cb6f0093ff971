"""A document's own arithmetic, which needs no source."""
