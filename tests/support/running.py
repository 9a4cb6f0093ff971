"""A project whose one track is run, and whose stored attempts are read back."""

import json
import os
import subprocess
import sys
import time

from support.project import Project
from support.repo import python_command


class Running(Project):
    def aim(self, target, code="prompts", runner=None, **settings):
        """Point `offline` at a target, with next to no wait before a resend."""
        track = {"target": target, "code": code, "runner": {"backoff": 0.001} | (runner or {}), **settings}
        self.set_params(tracks={"offline": track})

    def call(self, code=0):
        """Make the calls, and score nothing."""
        self.cli("freeze")
        return self.cli("stage", "run", "offline", code=code)

    def start(self, *arguments, module="evalcite", **options):
        """A command that leads its own process group, as a shell's job does."""
        path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])  # noqa: PTH120
        return subprocess.Popen(
            python_command(module, arguments),
            cwd=self.path,
            env=os.environ | {"PATH": path},
            start_new_session=True,
            **{"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
            | options,
        )

    def attempts(self):
        lines = (self.path / "results/offline/responses.jsonl").read_bytes().splitlines()
        return [json.loads(line) for line in lines[1:]]

    def outcomes(self):
        """Each case's text, or else its kind of error."""
        return {it["case"]: it.get("error") or it["response"]["text"] for it in self.attempts()}

    def outcomes_with_one_hang(self):
        """A slow machine can make a sound call overdue too, so then all are made again with more time."""
        for timeout in (0.5, 10):
            self.set_params(timeout=timeout)
            self.call()
            if list(self.outcomes().values()).count("timeout") <= 1:
                break
        return self.outcomes()

    def scores(self):
        return [
            (self.path / "results/offline" / name).read_bytes() for name in ("scores.csv", "metrics.json")
        ]

    def journals(self):
        return [path for path in (self.path / ".evalcite/journals").rglob("*") if path.is_file()]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
