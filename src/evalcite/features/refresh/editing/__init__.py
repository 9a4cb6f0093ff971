"""Find numbers and notes in a document's source, and edit them there."""
