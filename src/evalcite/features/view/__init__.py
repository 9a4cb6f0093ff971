"""`view`: a local page for reading runs, comparing replies and labelling them."""
