"""CI workflows. They go at the top of the repository, wherever the project is in it."""

from pathlib import Path

from evalcite.core.errors import InputError, suggestion
from evalcite.scaffold import content
from evalcite.store.git import Git

SERVICES = ("github", "gitlab")


def check_service(service: str) -> None:
    if service not in SERVICES:
        raise InputError(f"there are no workflows for `{service}`. {suggestion(service, SERVICES)}")


def workflows(service: str, git: Git) -> dict[Path, str]:
    project = git.prefix.rstrip("/") or "."
    return {
        git.top / path: text.replace("__PROJECT__", project) for path, text in content.folder(service).items()
    }
