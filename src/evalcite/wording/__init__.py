"""The words of every report, in English and Chinese."""
