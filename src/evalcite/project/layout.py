"""Where a project keeps things, and how its folder is found."""

from pathlib import Path

PARAMS = "params.yaml"
PROMPTS = "prompts"
SUITE = "suite"
SUITE_FILE = "suite/suite.yaml"
RESULTS = "results"
FROZEN = "results/_suite"
MANIFEST = "results/_suite/manifest.json"
CITED = "results/_cited"
CITED_APART = "_cited"
"""In its place, where results/ belongs to the user's own pipeline."""
LABELS = "labels"
LABEL_FILE = ".labels.jsonl"
"""The ending that tells evalcite's files there from a project's own."""
EARLIER_IMPORTS = "imported"
"""The work folder for the replies of an import that another has replaced."""
LIVE = "live"
LOCKS = ("dvc.lock", f"{LIVE}/dvc.lock")


def results_of(track: str) -> str:
    return f"{RESULTS}/{track}"


def labels_of(track: str) -> str:
    return f"{LABELS}/{track}"


def is_label_file(path: str) -> bool:
    return path.startswith(f"{LABELS}/") and path.endswith(LABEL_FILE)


def find_root(start: Path) -> Path:
    """The nearest project at or above a folder, else the nearest DVC or git repository, else the folder."""
    start = start.resolve()
    folders = []
    for folder in (start, *start.parents):
        folders.append(folder)
        if (folder / ".git").exists():
            break
    for marks in ((SUITE_FILE, f"{RESULTS}/*/run.json", "claims/*/*.json"), (".dvc", ".git")):
        for folder in folders:
            if any(next(folder.glob(mark), None) for mark in marks):
                return folder
    return start
