"""Run a workflow's step as a CI runner would."""

import os
import subprocess
import sys
from pathlib import Path


def bash(script, folder, env):
    path = os.pathsep.join([str(env.get("TOOLS", "")), str(Path(sys.executable).parent), os.environ["PATH"]])
    env = os.environ | {name: str(value) for name, value in env.items()} | {"PATH": path}
    return subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=folder, env=env).returncode
