"""Run a workflow's jobs as a CI runner would: in a fresh clone of a bare repository.

Steps that install Python or packages are passed over.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
import yaml

from support.repo import Repo


def bash(script, folder, env):
    path = os.pathsep.join([str(env.get("TOOLS", "")), str(Path(sys.executable).parent), os.environ["PATH"]])
    env = os.environ | {name: str(value) for name, value in env.items()} | {"PATH": path}
    return subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=folder, env=env).returncode


def with_dvc_remote(project, folder):
    """Give a project a default remote. Returns a function that lists the hashes in it."""
    config = project.read(".dvc/config").removeprefix("[core]\n")
    project.write(".dvc/config", f"[core]\nremote = store\n{config}['remote \"store\"']\nurl = {folder}\n")
    return lambda: {file.parent.name + file.name for file in folder.glob("files/md5/*/*")}


class Forge:
    """A bare repository, which is the `origin` of a developer's."""

    def __init__(self, repo, folder):
        self.developer, self.folder = repo, folder
        self.bare = Repo(folder / "repo.git")
        repo.git("init", "--quiet", "--bare", str(self.bare.path))
        repo.git("remote", "add", "origin", str(self.bare.path))

    def _checkout(self, branch, *options):
        self.developer.git("push", "--quiet", "--force", "--all", "origin")
        place = Path(tempfile.mkdtemp(dir=self.folder))
        self.clone = self.bare.clone(place / "clone", "--branch", branch, *options)
        self.temp = Repo(place)


class GitHub(Forge):
    def __init__(self, repo, folder, host="github.com"):
        if not shutil.which("jq"):
            pytest.skip("the stand-in for gh needs jq")
        super().__init__(repo, folder)
        gh = shlex.join([sys.executable, "-S", str(Path(__file__).with_name("gh.py"))])
        Repo(folder).write("tools/gh", f'#!/bin/sh\nexec {gh} "$@"\n').chmod(0o755)
        self.state = {"host": host, "labels": [], "comments": [], "pulls": [], "read_only": False}

    def run(self, workflow, job, branch="feature", *, fork=False, secrets=()):
        """The names of the steps that failed."""
        self._checkout(branch)
        workflow = yaml.safe_load(self.clone.read(f".github/workflows/{workflow}"))
        job, server = workflow["jobs"][job], f"https://{self.state['host']}"
        context = {f"secrets.{name}": f"secret {name}" for name in secrets} | {
            "github.token": "own token",
            "github.repository": "o/r",
            "github.server_url": server,
            "github.run_id": 1,
            "github.base_ref": "main",
            "github.ref_name": branch,
            "github.event.pull_request.number": 7,
            "github.event.pull_request.head.sha": self.clone.git("rev-parse", "HEAD"),
            "github.event.pull_request.head.repo.full_name != github.repository": json.dumps(fork),
            "runner.temp": self.temp.path,
        }
        env = {name: self.temp.write(name, "") for name in ("GITHUB_ENV", "GITHUB_STEP_SUMMARY")}
        env |= {"GITHUB_SERVER_URL": server, "RUNNER_TEMP": self.temp.path, "TOOLS": self.folder / "tools"}
        env |= {"SERVER": self.temp.write("server.json", json.dumps(self.state))}
        failed = []
        for step in job["steps"]:
            if "name" not in step or (failed and step.get("if") != "${{ !cancelled() }}"):
                continue
            given = workflow.get("env", {}) | job.get("env", {}) | step.get("env", {})
            own = self._pairs("GITHUB_ENV") | {name: _expanded(text, context) for name, text in given.items()}
            own["GITHUB_OUTPUT"] = self.temp.write("GITHUB_OUTPUT", "")
            folder = _expanded((workflow["defaults"]["run"] | step)["working-directory"], context)
            if bash(step["run"], self.clone.path / folder, env | own):
                failed.append(step["name"])
            for name, value in self._pairs("GITHUB_OUTPUT").items():
                context[f"steps.{step['id']}.outputs.{name}"] = value
        self.state, self.summary = (
            json.loads(self.temp.read("server.json")),
            self.temp.read("GITHUB_STEP_SUMMARY"),
        )
        return failed

    def _pairs(self, file):
        return dict(line.split("=", 1) for line in self.temp.read(file).splitlines())


def _expanded(text, context):
    """Only a secret or a step's output may be unset."""

    def value(name):
        return context.get(name, "") if name.startswith(("secrets.", "steps.")) else context[name]

    return re.sub(
        r"\$\{\{ (.*?) \}\}",
        lambda found: str(next(filter(None, map(value, found[1].split(" || "))), "")),
        text,
    )


class GitLab(Forge):
    def __init__(self, repo, folder):
        """The options of the last push are kept in `pushed`."""
        super().__init__(repo, folder)
        self.bare.git("config", "receive.advertisePushOptions", "true")
        hook = '#!/bin/sh\nenv | sed -n "s/^GIT_PUSH_OPTION_[0-9]*=//p" >pushed\n'
        self.bare.write("hooks/post-receive", hook).chmod(0o755)

    def run(self, job, branch="feature", **variables):
        """The exit code. The runner fetches only the pipeline's own branch."""
        self._checkout(branch, "--single-branch")
        job = gitlab_jobs(self.clone)[job]
        env = job["variables"] | {
            "CI_PROJECT_DIR": self.clone.path,
            "CI_PROJECT_URL": "https://gitlab.invalid/g/p",
            "CI_SERVER_HOST": "gitlab.invalid",
            "CI_DEFAULT_BRANCH": "main",
            "CI_COMMIT_BRANCH": branch,
            "CI_COMMIT_SHA": self.clone.git("rev-parse", "HEAD"),
            "CI_JOB_URL": "https://gitlab.invalid/g/p/-/jobs/1",
            "GIT_ALLOW_PROTOCOL": "file",
            "no_proxy": "127.0.0.1",
        }
        self.clone.git(
            "config", f"url.{self.bare.path}.insteadOf", "https://oauth2:secret@gitlab.invalid/g/p.git"
        )
        script = "\n".join(line for line in job["script"] if not line.startswith("pip "))
        code = bash(script, self.clone.path, env | variables)
        assert bash("\n".join(job.get("after_script", [])), self.clone.path, env | variables) == 0
        return code


def gitlab_jobs(repo):
    """The jobs that .gitlab-ci.yml includes from our files, with what they extend."""
    entries = yaml.safe_load(repo.read(".gitlab-ci.yml"))["include"]
    paths = [entry["local"] for entry in entries if "evalcite" in str(entry)]
    found = {name: job for path in paths for name, job in yaml.safe_load(repo.read(path[1:])).items()}
    parents = {name: found.get(job.get("extends"), {"variables": {}}) for name, job in found.items()}
    return {
        name: parents[name] | job | {"variables": parents[name]["variables"] | job.get("variables", {})}
        for name, job in found.items()
        if not name.startswith(".")
    }
