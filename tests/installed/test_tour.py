"""What `make test-installed` tries must keep up with the commands."""

import yaml

from evalcite.cli.app import COMMANDS
from support import tour
from support.interface import offered
from support.repo import ROOT


def test_the_tour_has_a_step_for_every_command():
    names = {line for line in offered() if line.startswith("evalcite ") and not {"-", ":"} & set(line)}
    commands = {name for name in names if not any(other.startswith(f"{name} ") for other in names)}
    steps = [f"evalcite {step.command} " for step in tour.STEPS]
    assert len(commands) > len(COMMANDS)
    assert {name for name in commands if not any(step.startswith(f"{name} ") for step in steps)} == set()


def test_each_hook_is_a_command():
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert {hook["entry"].removeprefix("evalcite ") for hook in hooks} <= {*COMMANDS}
