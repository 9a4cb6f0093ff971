"""A `command:` system that its own environment imports from the workspace, as an editable install does."""

import venv

_SYSTEM = "import json, sys\nfor line in sys.stdin:\n    print(json.dumps({'text': %s}), flush=True)\n"


def install(project, environment):
    """It starts with the right reply to every case."""
    venv.create(environment, symlinks=True)
    next(environment.glob("lib/*/site-packages")).joinpath("bot.pth").write_text(str(project.path / "src"))
    project.write("src/bot.py", _SYSTEM % "'ok ' + json.loads(line)['case']['id']")
    project.set_track("offline", target=f"command:{environment}/bin/python -m bot", code="src")


def always_reply(project, text):
    project.write("src/bot.py", _SYSTEM % repr(text))
