"""A real git repository, and evalcite run inside it."""

import contextlib
import io
import json
import logging
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from evalcite.cli.main import execute

ROOT = Path(__file__).parents[2]
"""This repository."""

THOROUGH = bool(os.environ.get("EVALCITE_THOROUGH"))
"""A test that tries a sample is to try everything."""

_DVC_UNSWEPT = "import gc; gc.disable(); from dvc.cli import main; code = main(); gc.freeze(); exit(code)"

NEXT_STEP = re.compile(r"(?m)^(?:Next: |下一步：)((?:evalcite|git) .*)\n\Z")


@dataclass
class Result:
    code: int
    out: str
    err: str
    next: str = ""
    """The command that it names as the next step, which is taken out of `err`."""

    def __post_init__(self):
        if named := NEXT_STEP.search(self.err):
            self.err, self.next = self.err[: named.start()], named[1]

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def text(self):
        """All that was printed, with wrapping and alignment undone."""
        return " ".join(f"{self.out} {self.err}".split())


class Repo:
    def __init__(self, path):
        self.path = Path(path)

    @classmethod
    def create(cls, path):
        path.mkdir(parents=True)
        repo = cls(path)
        repo.git("init", "-q")
        return repo

    def write(self, name, content):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def read(self, name):
        return (self.path / name).read_text(encoding="utf-8")

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new, 1))

    def git(self, *arguments, check=True):
        done = subprocess.run(["git", *arguments], cwd=self.path, capture_output=True, text=True)
        assert not (check and done.returncode), done.stderr
        return done.stdout.strip()

    def commit(self, message="change"):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def clone(self, path, *options):
        self.git("clone", "-q", *options, self.path.as_uri(), str(path))
        return type(self)(path)

    def cli(self, *arguments, code=0, cwd="."):
        """Run a command in this process, which is quick, and check its exit code."""
        return self._here(execute, arguments, code, cwd)

    def process(self, *arguments, code=0, module="evalcite", env=None):
        """Run a command as a process of its own. Only then is what the stages of `run` print captured."""
        done = subprocess.run(
            python_command(module, arguments),
            cwd=self.path,
            env=os.environ | (env or {}),
            capture_output=True,
            encoding="utf-8",
        )
        return checked(Result(done.returncode, done.stdout, done.stderr), code)

    def dvc(self, *arguments, code=0):
        """Only a command that runs stages gets a process, since they read its command line."""
        if arguments[0] not in ("repro", "exp"):
            return self._here(_dvc_main, arguments, code)
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        return self.process(*arguments, code=code, module="dvc", env={"PATH": path})

    def _here(self, main, arguments, code, cwd="."):
        out, err = io.StringIO(), io.StringIO()
        with (
            contextlib.chdir(self.path / cwd),
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            result = Result(main([str(word) for word in arguments]), out.getvalue(), err.getvalue())
        return checked(result, code)


def python_command(module, arguments):
    """Sweeping its own modules for garbage is a third of what a short DVC command costs."""
    start = ["-c", _DVC_UNSWEPT] if module == "dvc" else ["-m", module]
    return [sys.executable, "-P", *start, *map(str, arguments)]


def _dvc_main(arguments):
    """DVC's own entry point. It logs to the streams of the moment, and leaves its console as it was."""
    from dvc.cli import main
    from dvc.ui import ui

    handlers = [logging.StreamHandler(sys.stderr)]
    with mock.patch.object(logging.getLogger("dvc"), "handlers", handlers), mock.patch.dict(vars(ui)):
        return main(arguments)


def checked(result, code):
    assert code is None or result.code == code, f"exit {result.code}\n{result.out}\n{result.err}"
    return result
