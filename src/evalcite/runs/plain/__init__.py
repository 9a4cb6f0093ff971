"""Metrics files of any DVC project, which have no run record. Their recipe is taken from dvc.lock."""
