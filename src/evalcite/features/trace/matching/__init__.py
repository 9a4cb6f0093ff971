"""Which stored value each number quotes."""
