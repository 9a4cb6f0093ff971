"""`label`: draw replies for people to label, and take their labels in."""
