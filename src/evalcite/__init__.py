"""Turn AI evaluation numbers into evidence."""
