import compileall
import gc
import os
import re
import signal
import sys
import tempfile
from functools import cache
from pathlib import Path
from unittest import mock

import pytest
import typer.main
from hypothesis import settings

import evalcite
from evalcite.features.items.threads import use_one_thread
from support.project import Project
from support.repo import Repo
from support.service import Service

MEMORY = "/dev/shm"
GIT_CONFIG = """\
[user]
name = Test
email = test@example.com
[init]
defaultBranch = main
templateDir =
[core]
fsync = none
[gc]
auto = 0
[maintenance]
auto = false
"""

pytest_plugins = ["support.browser"]
use_one_thread()
# A shell's background job ignores Ctrl-C, and so would every command that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure(config):
    """Keep the tests' 200,000 small files in memory, if there is room. `--basetemp` keeps them to look at."""
    is_usual = "TMPDIR" not in os.environ and "not installed" in config.option.markexpr
    if is_usual and os.access(MEMORY, os.W_OK):
        room = os.statvfs(MEMORY)
        if room.f_bavail * room.f_frsize > 4 * 2**30 and not room.f_flag & os.ST_NOEXEC:
            folder = tempfile.TemporaryDirectory(dir=MEMORY, ignore_cleanup_errors=True)
            os.environ["TMPDIR"] = tempfile.tempdir = folder.name
            config.add_cleanup(folder.cleanup)


def pytest_sessionstart():
    """Under PYTHONDONTWRITEBYTECODE, each of the tests' many processes would compile evalcite again."""
    compileall.compile_dir(Path(evalcite.__file__).parent, rx=re.compile(r"[/\\]templates[/\\]"), quiet=2)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Likewise, each worker of each session would rewrite the assertions of every test."""
    with mock.patch.object(sys, "dont_write_bytecode", False):
        return (yield)


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a timeout or a server."""
    return (yield) + 1


@pytest.fixture(scope="module", autouse=True)
def _settled():
    """What has lasted until now is mostly modules, which the garbage collector need not sweep again."""
    gc.collect(1)
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _without_waste():
    """Commands that run in this process do not wait for the disk, and Typer reads their signatures once."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: None)
        patch.setattr(typer.main, "get_params_from_function", cache(typer.main.get_params_from_function))
        yield


@pytest.fixture(scope="session", autouse=True)
def _isolated(tmp_path_factory):
    """Keep the tests away from the user's settings, and DVC away from the network."""
    home = tmp_path_factory.mktemp("home")
    (home / ".gitconfig").write_text(GIT_CONFIG)
    (home / "config").write_text("[core]\nanalytics = false\ncheck_update = false\n")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "GITHUB_", "DVC_", "OPENAI_")) or name.endswith("_VERSION"):
                patch.delenv(name)
        for name in ("RUN_ID", "SEED", "EVALCITE_LANG", "CI", "NO_COLOR"):
            patch.delenv(name, raising=False)
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / ".gitconfig"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("DVC_GLOBAL_CONFIG_DIR", str(home))
        patch.setenv("DVC_SITE_CACHE_DIR", str(home / "site"))
        patch.setenv("DVC_NO_ANALYTICS", "1")
        patch.setenv("COLUMNS", "80")
        yield


@pytest.fixture
def repo(tmp_path):
    """An empty git repository."""
    return Repo.create(tmp_path / "repo")


@pytest.fixture
def project(tmp_path):
    """A project with six cases and one track, not yet run or committed."""
    return Project.create(tmp_path / "project")


@pytest.fixture(scope="session")
def reference():
    """The folder of public files with known answers."""
    folder = os.environ.get("EVALCITE_REFERENCE_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("EVALCITE_REFERENCE_DATA does not name a folder")
    return Path(folder)


@pytest.fixture
def service():
    with Service() as running:
        yield running
