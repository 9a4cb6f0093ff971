"""This repository by its git URL: as a package, and as pre-commit's hooks."""

import subprocess

import pytest
import yaml

from support import tour
from support.installing import PINNED, Environment, published, uv
from support.repo import ROOT

pytestmark = pytest.mark.installed


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return published(tmp_path_factory.mktemp("published") / "evalcite")


def test_every_command_works_with_only_the_declared_dependencies(source, tmp_path):
    installed = Environment(tmp_path / "environment").install(
        *PINNED, f"evalcite @ git+{source.path.as_uri()}"
    )
    tour.take(installed.tools, tmp_path / "project")


def test_it_resolves_beside_helm(source, tmp_path):
    wanted = tmp_path / "wanted.txt"
    wanted.write_text(f"crfm-helm==0.5.16\nevalcite @ git+{source.path.as_uri()}\n")
    assert "zstandard==0.18." in uv("pip", "compile", wanted)


def test_the_hooks_stop_what_they_should(source, project, tmp_path):
    tools = Environment(tmp_path / "tools").install("pre-commit==4.7.0").tools
    names = [hook["id"] for hook in yaml.safe_load(source.read(".pre-commit-hooks.yaml"))]
    hooks = [{"id": name, "additional_dependencies": [".[example]"]} for name in names]  # It has rank_bm25.
    entry = {"repo": str(source.path), "rev": source.git("rev-parse", "HEAD"), "hooks": hooks}
    project.write(".pre-commit-config.yaml", yaml.safe_dump({"repos": [entry]}))
    env = tour.without_this_checkout(tools)
    env |= {"PRE_COMMIT_HOME": str(tmp_path / "store"), "PIP_CONSTRAINT": str(ROOT / "constraints.txt")}

    def failing():
        project.git("add", "--all")
        done = subprocess.run([tools / "pre-commit", "run"], cwd=project.path, env=env, capture_output=True)
        said = done.stdout.decode()
        failed = {name.removeprefix("evalcite-") for name in names if f"- hook id: {name}\n" in said}
        assert bool(failed) == bool(done.returncode), said
        return failed, " ".join(said.split())

    project.write("suite/scorers.py", "import rank_bm25\n\ndef tone(case, response):\n    return 1\n")
    project.write("suite/corpus/faq.md", "We fixed 3 of 10 (90%).[^x]\n")
    project.set_suite(metrics=["pass", "tone"])
    project.stages()
    assert failing()[0] == set()
    project.commit()

    project.set_replies({"c00": "wrong"})
    assert failing()[0] == {"status"}
    project.stages()
    cited = project.cli("cite", "offline", "pass").out
    project.write("README.md", f"It passes {cited}")
    assert failing()[0] == set()
    project.write("README.md", f"It passes {cited.replace('0.833', '0.999', 1)}")
    project.write("notes.md", "We fixed 3 of 10 (90%).\n")
    assert failing()[0] == {"audit", "trace"}

    project.edit("suite/scorers.py", "rank_bm25", "absent_package")
    failed, said = failing()
    assert "freeze" in failed and "`additional_dependencies`" in said
