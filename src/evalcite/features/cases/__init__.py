"""A case with its replies: the model that the terminal, the viewer and reports all show."""
