"""What any release stored still opens, and what it offered still works."""

import json
import re
from typing import NamedTuple

import pytest

from support import interface
from support.releases import RELEASES, check_out, declared_version, hand_to_dvc

each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


class Correction(NamedTuple):
    """Answers that a release got wrong. Their values may differ now, but their keys must stay."""

    release: str
    command: str
    """A pattern for the start of the recorded commands."""
    line: str
    """A pattern found in each of the recorded lines, such as `.state = fresh` or `exit 0`."""
    reason: str

    def covers(self, command, line):
        return re.match(self.command, command) and re.search(self.line, line)


CORRECTIONS = [
    Correction(
        "0.1.0",
        "diff|gate|log|replay|reconcile",
        r"\.(changes\.[^.]+|strata\.[^.]+\.[^.]+|checks\[\]|change)\.(low|high) = ",
        "The paired interval was too narrow: it covered under 93% where every change goes one way.",
    ),
]


def recorded(release):
    return json.loads((release / "interface.json").read_bytes())


def missing(old, new):
    """An empty value may since have been filled, so a key is also kept by a longer path."""
    return [line for line in old if not any(each == line or each.startswith(_longer(line)) for each in new)]


def _longer(line):
    return f"{line}.", f"{line}[", f"{line} = "


def key_of(line):
    return "exit" if line.startswith("exit ") else line.partition(" = ")[0]


def test_this_version_has_been_recorded():
    assert declared_version() in [release.name for release in RELEASES]


@each_release
def test_every_command_flag_and_exported_name_is_still_offered(release):
    assert set(interface.public(recorded(release)["offered"])) - set(interface.offered()) == set()


@each_release
def test_its_project_gets_the_same_answers(release, repo):
    check_out(release.name, repo)
    corrections, used = [each for each in CORRECTIONS if each.release == release.name], set()
    for command, old in recorded(release)["answers"].items():
        new = interface.answer(repo, command)
        for line in missing(old, new):
            reasons = {each for each in corrections if each.covers(command, line)}
            assert reasons, f"{command}: {line}"
            assert key_of(line) in map(key_of, new), f"{command}: {line}"
            used |= reasons
    assert set(corrections) - used == set(), "These corrections change no answer."
    assert repo.git("diff", "--name-only", "--", "results", "claims") == ""


@each_release
def test_its_pipeline_runs_again_to_the_same_ids(release, repo):
    """Every call is made again, and this time watched. The fixture keeps in git what is DVC's to keep."""
    hand_to_dvc(check_out(release.name, repo))
    before = repo.cli("status", "--json").json["tracks"]
    repo.dvc("repro")
    repo.cli("run", "offline", "--force")
    after = repo.cli("status", "--json").json["tracks"]
    assert {name: (its["run"], its["state"]) for name, its in after.items()} == {
        name: (its["run"], its["state"]) for name, its in before.items()
    }
    unwatched = ["unrecorded"] if release.name == "0.1.0" else []
    assert (before["offline"]["unwatched"], after["offline"]["unwatched"]) == (unwatched, [])
    assert repo.git("diff", "--name-only", "--", "dvc.yaml", "live/dvc.yaml") == ""


def test_a_second_track_splits_the_first_pipeline_and_repeats_no_call(repo):
    hand_to_dvc(check_out("0.1.0", repo))
    before = repo.cli("status", "--json").json["tracks"]
    second = "  second: {target: 'python:starter.bot:answer', code: starter, seed: 7}\n"
    repo.edit("params.yaml", "  offline:\n", f"{second}  offline:\n")
    said = repo.process("run").err
    assert "Updated evalcite's stages in dvc.yaml" in said
    assert re.findall(r"(?m)^(\w+): \d+/\d+", said) == ["second"]
    after = repo.cli("status", "--json").json["tracks"]
    assert {name: (after[name]["run"], after[name]["state"]) for name in before} == {
        name: (its["run"], "fresh") for name, its in before.items()
    }
    assert repo.git("diff", "--name-only").split() == ["dvc.lock", "dvc.yaml", "params.yaml"]
    assert repo.git("hash-object", "results/offline/responses.jsonl") == repo.git(
        "rev-parse", "HEAD:results/offline/responses.jsonl"
    )


@each_release
def test_a_new_case_is_the_only_one_called(release, repo):
    check_out(release.name, repo)
    repo.write("suite/cases/last.jsonl", '{"id": "last", "input": "Who signs?", "key_facts": ["nobody"]}\n')
    repo.edit("suite/suite.yaml", "\nversion: 0.", "\nversion: 1.")
    expected = repo.cli("run", "retrying", "--dry-run", "--json").json["tracks"]["retrying"]
    assert expected["calls"] == 2
    repo.cli("freeze")
    repo.cli("stage", "run", "retrying")
    origin = repo.cli("stage", "score", "retrying", "--json").json["tracks"]["retrying"]["origin"]
    assert origin["reused"]["responses"] == expected["reused"] >= 14
