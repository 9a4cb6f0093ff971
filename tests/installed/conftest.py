import subprocess
import tarfile

import pytest

from support.installing import Environment
from support.repo import ROOT

FIRST_RELEASE = "105c65d"


@pytest.fixture(scope="session")
def first_release(tmp_path_factory):
    """The folder of 0.1.0's `evalcite` and `dvc`, installed from git history with its own pins."""
    folder = tmp_path_factory.mktemp("0.1.0")
    if subprocess.run(["git", "archive", "-o", folder / "source.tar", FIRST_RELEASE], cwd=ROOT).returncode:
        pytest.skip("This needs the whole history. Run `git fetch --unshallow`.")
    with tarfile.open(folder / "source.tar") as archive:
        archive.extractall(source := folder / "source", filter="data")
    return (
        Environment(folder / "environment").install("--constraint", source / "constraints.txt", source).tools
    )
