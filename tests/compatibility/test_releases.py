"""What any release stored still opens, and what it offered still works."""

import json
import subprocess
from pathlib import Path

import pytest

from support import interface

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.json"))

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def recorded(release):
    return json.loads((release / "interface.json").read_bytes())


def missing(old, new):
    """An empty value may since have been filled, so a key is also kept by a longer path."""
    return [line for line in old if not any(each == line or each.startswith(_longer(line)) for each in new)]


def _longer(line):
    return f"{line}.", f"{line}[", f"{line} = "


def test_there_is_a_release_to_keep():
    assert RELEASES


@each_release
def test_every_command_flag_and_exported_name_is_still_offered(release):
    assert set(recorded(release)["offered"]) - set(interface.offered()) == set()


@each_release
def test_its_project_gets_the_same_answers(release, repo):
    export = (release / "project.git-export").read_bytes()
    subprocess.run(["git", "fast-import", "--quiet"], input=export, cwd=repo.path, check=True)
    repo.git("reset", "--quiet", "--hard", "main")
    for command, old in recorded(release)["answers"].items():
        assert missing(old, interface.answer(repo, command)) == [], command
    assert repo.git("diff", "--name-only", "--", "results", "claims") == ""
