"""`import`: write another tool's results as runs, and show them."""
