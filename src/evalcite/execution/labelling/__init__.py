"""Bring people's labels to a run: what they read, which cases are drawn, and which labels count."""
