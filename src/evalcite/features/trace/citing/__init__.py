"""`trace --cite`: turn current numbers into citations."""
