"""`table`: models side by side, ranked as far as the evidence goes."""
