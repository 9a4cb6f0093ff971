"""Turn results into terminal text, Markdown, HTML and JSON."""
