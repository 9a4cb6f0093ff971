"""What a document says of each number, before any source is looked at."""
