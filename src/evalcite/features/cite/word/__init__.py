"""Put a citation into the text of a Word file."""
