"""Cases, responses, and the metrics that score one against the other."""
