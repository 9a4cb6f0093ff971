"""Whether DVC runs a `run` stage because new responses are wanted, which it does not tell the stage."""

import os
import re
from itertools import pairwise

from evalcite.execution.plan import PLAN
from evalcite.processes.current import ancestors_words
from evalcite.project.layout import results_of
from evalcite.vcs.dvc_stages import Stage
from evalcite.vcs.holdings import Holdings

_FORCE = re.compile(r"--force.*|-[isqvpPR]*f[isqvpPR]*")


def is_in_stage() -> bool:
    return "DVC_STAGE" in os.environ


def is_forced_by_hand(holdings: Holdings, track: str, *, is_answered: bool) -> bool:
    """For a stage that `evalcite run` did not start. `is_answered` says that no call is missing.

    To run it then is to ask for new responses, unless a plain `dvc repro` only finds its output absent.
    """
    if not is_in_stage():
        return is_answered
    if (stage := _run_stage(holdings, track)) and stage.always_changed:
        return True
    for words in ancestors_words(2):
        if "repro" in words or ("exp", "run") in pairwise(words):
            return any(map(_FORCE.fullmatch, words)) or (is_answered and "--no-run-cache" in words)
    return is_answered


def has_new_dependencies(holdings: Holdings, track: str) -> bool:
    """Whether a file or param has changed that the user added to the stage. No plan covers those."""
    stage, plan = _run_stage(holdings, track), holdings.name_of(f"{results_of(track)}/{PLAN}")
    if not stage or not (stage.params or set(stage.deps) - {plan}):
        return False
    return bool(holdings.dvc.own_drift(stage, but=plan).changed)


def _run_stage(holdings: Holdings, track: str) -> Stage | None:
    here, ours = holdings.name_of("."), (stage for stage in holdings.dvc.graph.stages if stage.is_ours)
    return next((stage for stage in ours if stage.wdir == here and stage.name == f"run@{track}"), None)
