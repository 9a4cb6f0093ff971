"""Find, verify and publish runs."""
