"""The result files of a repository, now and in the past."""
