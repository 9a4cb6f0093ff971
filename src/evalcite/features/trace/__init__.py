"""`trace`: find the source of each number in a document, with no citation to follow."""
