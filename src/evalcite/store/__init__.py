"""Git, DVC metadata and files. No other package touches them."""
