"""How the generated jobs get evalcite."""

import json
from importlib import metadata

import pytest

from evalcite.features.init import ci, requirements
from support.gates import imported_project as project_in


def installed_from(monkeypatch, tmp_path, origin):
    (tmp_path / "direct_url.json").write_text(json.dumps(origin))
    monkeypatch.setattr(metadata, "distribution", lambda name: metadata.PathDistribution(tmp_path))


def git_origin(url, **more):
    return {"url": url, "vcs_info": {"vcs": "git", "commit_id": "abc123"}, **more}


@pytest.mark.parametrize(
    ("origin", "address"),
    [
        (git_origin("https://me:token@example.com/a/e.git?key=1"), "https://example.com/a/e.git@abc123"),
        (git_origin("https://token@example.com:8443/e"), "https://example.com:8443/e@abc123"),
        (
            git_origin("ssh://git@example.com/e", subdirectory="py"),
            "ssh://git@example.com/e@abc123#subdirectory=py",
        ),
        (git_origin("file:///home/me/evalcite"), None),
        (git_origin("http://127.0.0.1:3000/e.git"), None),
        ({"url": "file:///home/me/evalcite", "dir_info": {"editable": True}}, None),
        (None, None),
    ],
)
def test_only_a_git_url_that_ci_can_reach_is_passed_on(monkeypatch, tmp_path, origin, address):
    installed_from(monkeypatch, tmp_path, origin)
    assert requirements.own_requirement() == (address and f"evalcite @ git+{address}")


def test_requirements_are_extended_once_or_else_the_line_is_printed(repo, monkeypatch, tmp_path):
    project, line = project_in(repo, ""), "evalcite @ git+https://example.com/e.git@abc123\n"
    installed_from(monkeypatch, tmp_path, None)
    done = project.cli("init", "--ci", "github")
    assert "not on PyPI" in done.text and not done.err
    assert not (repo.path / "requirements.txt").exists()
    installed_from(monkeypatch, tmp_path, git_origin("https://example.com/e.git"))
    for unsafe in (b"evalcite==0.1\n", "numpy\n".encode("utf-16")):
        repo.write("requirements.txt", unsafe)
        assert line in project.cli("init", "--ci", "github").out
        assert (repo.path / "requirements.txt").read_bytes() == unsafe
    repo.write("requirements.txt", "numpy # for /evalcite")
    for folder in ("", "", "a/b"):
        project_in(repo, folder).cli("init", "--ci", "github")
    assert repo.read("requirements.txt") == f"numpy # for /evalcite\n{line}"
    assert repo.read("a/b/requirements.txt") == "-r ../../requirements.txt\n"
    assert requirements.has_source("-e git+ssh://git@example.com/o/evalcite.git@v1#egg=evalcite")


@pytest.mark.parametrize(
    ("url", "is_private"),
    [
        ("ssh://git@example.com/e.git", True),
        ("https://10.1.2.3:8443/e.git", True),
        ("https://[fd00::1]/e.git", True),
        ("http://forge/e.git", True),
        ("https://git.acme.internal/e.git", True),
        ("https://example.com:8443/e.git", False),
    ],
)
def test_an_address_that_a_runner_cannot_install_from_is_named(repo, monkeypatch, tmp_path, url, is_private):
    installed_from(monkeypatch, tmp_path, git_origin(url))
    said = project_in(repo, "").cli("init", "--ci", "github").text
    assert url.replace("git@", "") in said
    assert ("warning: CI installs" in said, "If that needs a login" in said) == (is_private, not is_private)


def test_so_is_one_that_the_user_wrote_without_its_login(repo, monkeypatch, tmp_path):
    installed_from(monkeypatch, tmp_path, None)
    repo.write("requirements.txt", "evalcite @ git+https://me:hunter2@192.168.0.9/e.git\n")
    said = project_in(repo, "").cli("init", "--ci", "gitlab").text
    assert "warning: CI installs evalcite from https://192.168.0.9/e.git" in said
    assert "hunter2" not in said


def test_no_workflow_installs_evalcite_by_name():
    texts = [text for service in ci.SERVICES for text in ci.workflows(service, ci.Needs()).values()]
    installs = {line.partition("pip install")[2] for text in texts for line in text.splitlines()}
    assert installs == {"", " -r requirements.txt"}
