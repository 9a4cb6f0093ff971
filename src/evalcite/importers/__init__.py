"""Read other harnesses' results as runs."""
