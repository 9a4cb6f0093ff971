"""The wheel, on the lowest version that pyproject.toml allows of each dependency."""

import re
import subprocess
import tomllib

import pytest

from support import tour
from support.installing import PINNED, Environment, uv
from support.repo import ROOT

pytestmark = pytest.mark.installed

EXTRAS = ("dask", "math")
QUICK_PASS = [
    "documents",
    "execution/test_dask.py::test_scores_are_those_of_a_local_run_even_when_a_worker_is_lost",
    "execution/test_proxies.py",
    "execution/test_secrets.py",
    "execution/test_streams.py",
    "features/claims/test_formats.py",
    "features/init/test_init.py::test_a_second_init_changes_nothing",
    "features/trace/test_sources.py",
    "files",
    "importers/test_corpus_metrics.py",
    "importers/test_import_inspect.py::test_json_deflate_and_zstd_give_one_run",
    "importers/test_import_junit.py",
    "output/test_html.py",
    "processes",
    "project/suite/test_sheets.py",
    "runs/inputs/test_habits.py::test_a_base_is_given_this_machines_dotenv",
    "scoring/test_maths.py::test_the_librarys_version_is_part_of_the_ruler",
    "test_https.py",
]
"""Between them, these tests use every dependency."""

_PYTEST_THEN_PACKAGES = """
import sys, pytest
from importlib.metadata import packages_distributions
code = pytest.main(sys.argv[1:])
found = packages_distributions()
print(*(name for module in found if module in sys.modules for name in found[module]))
sys.exit(code)
"""


def normalized(name):
    return re.sub(r"[-_.]+", "-", name).lower()


def lower_bounds():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lines = project["dependencies"] + [
        line for extra in EXTRAS for line in project["optional-dependencies"][extra]
    ]
    return {normalized(re.match(r"[\w.-]+", line)[0]): re.search(r">=([\d.]+)", line)[1] for line in lines}


@pytest.fixture(scope="module")
def lowest(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lowest")
    uv("build", "--out-dir", folder, ROOT)  # The wheel is built from the source distribution.
    extras = [f"--extra={name}" for name in EXTRAS]
    environment = Environment(folder / "environment")
    environment.install("--resolution=lowest-direct", "--requirement", ROOT / "pyproject.toml", *extras)
    return environment.install("--no-deps", *folder.glob("*.whl"))


def test_each_bound_is_a_version_that_can_be_installed_beside_the_others(lowest):
    lines = uv("pip", "freeze", "--python", lowest.path).splitlines()
    installed = dict(line.split("==") for line in lines if "==" in line)

    def bare(version):
        return re.sub(r"(\.0)+$", "", version)

    bounds = lower_bounds()
    assert {name: bare(installed[name]) for name in bounds} == {name: bare(bounds[name]) for name in bounds}


def test_every_command_works(lowest, tmp_path):
    tour.take(lowest.tools, tmp_path / "新 项目")


def test_a_quick_pass_uses_every_dependency(lowest):
    lowest.install(*PINNED, "pytest", "hypothesis", "trustme")
    tests = [f"tests/{name}" for name in QUICK_PASS]
    command = [lowest.tools / "python", "-c", _PYTEST_THEN_PACKAGES, "-q", "-p", "no:cacheprovider", *tests]
    done = subprocess.run(
        command, cwd=ROOT, env=tour.without_this_checkout(lowest.tools), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    used = set(map(normalized, done.stdout.splitlines()[-1].split()))
    assert lower_bounds().keys() - used == {"math-verify"}  # That one has a process of its own.
