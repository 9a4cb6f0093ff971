"""Keep evalcite's stages in the user's dvc.yaml up to date, and leave the rest of it as it is."""
