"""Move a document's citations and their numbers to today's runs."""
