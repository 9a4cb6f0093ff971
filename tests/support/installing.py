"""Install this checkout as its users would. This needs a package index."""

import shutil
import subprocess
import sys

from uv import find_uv_bin

from support.repo import ROOT, Repo

PINNED = ("--constraint", ROOT / "constraints.txt")


def uv(*arguments):
    done = subprocess.run([find_uv_bin(), "--quiet", *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


class Environment:
    def __init__(self, path):
        uv("venv", "--python", sys.executable, path)
        self.path, self.tools = path, path / "bin"

    def install(self, *arguments):
        uv("pip", "install", "--python", self.path, *arguments)
        return self


def published(path):
    """A repository with one commit, of this checkout's files as they are now."""
    copy = Repo.create(path)
    for name in Repo(ROOT).git("ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0"):
        if (ROOT / name).is_file():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, path / name)
    copy.commit()
    return copy
