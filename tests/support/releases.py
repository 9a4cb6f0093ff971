"""Projects that a release stored, and a project in the hands of someone who still has an old release."""

import json
import subprocess
import tomllib

from support.repo import ROOT, Repo, Result, checked
from support.tour import without_this_checkout

RELEASES = sorted(path.parent for path in ROOT.glob("tests/compatibility/*/interface.json"))

_MANY = """\
import contextlib, io, json, sys
from evalcite.cli.main import execute

results = []
for words in json.loads(sys.argv[1]):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        results.append([execute(words), out.getvalue(), err.getvalue()])
print(json.dumps(results))
"""


def declared_version():
    """An editable install keeps the version that it was installed at, so this asks the source."""
    return tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]


def check_out(version, repo):
    """The recorded project. It keeps in git what is DVC's to keep, until `hand_to_dvc`."""
    export = (ROOT / "tests/compatibility" / version / "project.git-export").read_bytes()
    subprocess.run(["git", "fast-import", "--quiet"], input=export, cwd=repo.path, check=True)
    repo.git("reset", "--quiet", "--hard", "main")
    return repo


def hand_to_dvc(repo):
    held = ["results/*.jsonl", "results/*/plan.json", "results/_inputs/*", ".dvc/cache"]
    repo.git("rm", "-r", "--cached", "--quiet", "--ignore-unmatch", *held)
    return repo


class Released(Repo):
    """Its commands are those installed in `tools`."""

    def __init__(self, path, tools):
        super().__init__(path)
        self._tools = tools
        self._options = {"cwd": self.path, "env": without_this_checkout(tools), "encoding": "utf-8"}

    def cli(self, *arguments, code=0):
        return self._run("evalcite", *arguments, code=code)

    process = cli

    def dvc(self, *arguments, code=0):
        return self._run("dvc", *arguments, code=code)

    def each(self, commands):
        """The result of each command, from one process, which is quicker."""
        done = self._run("python", "-P", "-c", _MANY, json.dumps([each.split() for each in commands]), code=0)
        return {command: Result(*result) for command, result in zip(commands, done.json, strict=True)}

    def start(self, *arguments):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        command = [self._tools / "evalcite", *arguments]
        return subprocess.Popen(command, start_new_session=True, **quiet, **self._options)

    def _run(self, program, *arguments, code):
        command = [self._tools / program, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, **self._options)
        return checked(Result(done.returncode, done.stdout, done.stderr), code)
