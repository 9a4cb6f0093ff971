"""Recipes, runs, figures and the comparison rule. Nothing here does I/O."""
