"""A small retrieval-augmented helpdesk: the system that this repository's suite tests."""
