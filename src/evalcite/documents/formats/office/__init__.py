"""What Word, PowerPoint and Excel files have in common: the archive, and the drawings in it."""
