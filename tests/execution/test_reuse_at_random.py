"""After any edits, a run that reuses responses equals one that makes every call."""

import json
import os
import random

import pytest

from evalcite.execution.evaluate import evaluate
from evalcite.execution.system import SystemAt
from evalcite.project.params.read import read_params
from evalcite.project.suite.frozen import open_frozen
from evalcite.vcs.tree import WorkTree
from support.repo import THOROUGH

ROUNDS = int(os.environ.get("EVALCITE_FUZZ_ROUNDS", 12 if THOROUGH else 6))
SYSTEM = """\
import hashlib, json
from pathlib import Path

def answer(case, run):
    '''It replies with the hash of all that it can see, so a response to any other call gives itself away.'''
    files = [run["corpus"], "data/faq.txt", "data/optional.txt", "prompts/part.txt", "suite/world/w.txt"]
    read = [Path(name).read_text() if Path(name).exists() else None for name in files]
    given = {**run, "corpus": "", "session": "session" in run}
    seen = json.dumps([VERSION, case, given, read], sort_keys=True)
    hashed = hashlib.sha256(seen.encode()).hexdigest()[:12]
    if not run.get("turn"):
        with open(LOG, "a") as log:
            log.write(json.dumps(hashed) + "\\n")
    if hashed[0] == "0":
        raise RuntimeError(hashed)
    return {"text": ("yes " if hashed[1] < "8" else "no ") + hashed, "model": "m1-0613"}
"""


class Editor:
    def __init__(self, project, seed):
        self.project, self.random, self.count, self.cases = project, random.Random(seed), 0, {}
        project.set_params(runner={"max_errors": 1})
        for edit in (self.code, self.data, self.prompt_part, self.world, self.corpus, *[self.add] * 4):
            edit()
        self.of_cases = (self.add, self.remove, self.question, self.context, self.gold, self.rename)
        self.harmless = (*self.of_cases, self.repeats, self.retries, self.timeout, self.replicates)
        self.others = (self.code, self.data, self.optional, self.prompt, self.prompt_part, self.world)
        self.others += (self.corpus, self.setup, self.turns)

    def edit(self):
        """Make a few edits, and say whether they left alone all that the calls have in common."""
        edits = self.random.choices(self.harmless, k=self.random.randint(1, 3))
        edits += [self.random.choice(self.others)] * (self.random.random() < 0.35)
        had_turns = self.has_turns()
        for edit in edits:
            edit()
        self.project.set_cases([{"id": id_, **case} for id_, case in self.cases.items()])
        return set(edits) <= set(self.harmless) and had_turns == self.has_turns(), [e.__name__ for e in edits]

    def has_turns(self):
        return any("turns" in case for case in self.cases.values())

    def new(self):
        self.count += 1
        return f"n{self.count}"

    def any_id(self):
        return self.random.choice(sorted(self.cases))

    def add(self):
        self.cases[self.new()] = {"input": self.new(), "key_facts": ["yes"]}

    def turns(self):
        self.cases[self.new()] = {"turns": [{"input": self.new()}, {"input": "more"}], "key_facts": ["yes"]}

    def remove(self):
        if len(self.cases) > 2:
            del self.cases[self.any_id()]

    def rename(self):
        self.cases[self.new()] = self.cases.pop(self.any_id())

    def question(self):
        case = self.cases[self.any_id()]
        (case["turns"][0] if "turns" in case else case)["input"] = self.new()

    def context(self):
        self.cases[self.any_id()]["context"] = {"role": self.new()}

    def gold(self):
        self.cases[self.any_id()] |= {"key_facts": [self.random.choice(["yes", "no"])], "stratum": self.new()}

    def repeats(self):
        self.project.set_params(repeats=self.random.randint(1, 3))

    def retries(self):
        self.project.set_params(retries=self.random.randint(0, 2))

    def timeout(self):
        self.project.set_params(timeout=self.random.choice([50, 60, "none"]))

    def replicates(self):
        self.project.set_track("offline", replicates=self.random.randint(2, 3))

    def setup(self):
        choices = {"model": self.new(), "seed": self.count, "params": {"k": self.count}}
        choices["sampling"] = {"temperature": self.count}
        self.project.set_params(**dict([self.random.choice(list(choices.items()))]))

    def code(self):
        names = f"VERSION, LOG = {self.new()!r}, {str(self.project.log)!r}\n"
        self.project.write("app/system.py", SYSTEM + names)

    def data(self):
        self.project.write("data/faq.txt", self.new())

    def optional(self):
        path = self.project.path / "data/optional.txt"
        path.unlink() if path.exists() else path.write_text(self.new())

    def prompt(self):
        self.project.write("prompts/v1.txt", self.new())

    def prompt_part(self):
        self.project.write("prompts/part.txt", self.new())

    def world(self):
        self.project.write("suite/world/w.txt", self.new())

    def corpus(self):
        self.project.write_lines("suite/corpus/kb.jsonl", [{"id": "k", "text": self.new()}])


def forced(project):
    """Every call, made aside, so that the stored responses go on being reused."""
    tree = WorkTree(project.path)
    return evaluate(SystemAt(tree), read_params(tree).track("offline"), open_frozen(tree))


@pytest.mark.sampled
@pytest.mark.parametrize("seed", range(int(os.environ.get("EVALCITE_FUZZ_SEEDS", "1"))))
def test_it_gives_the_same_replies_and_digest_and_repeats_no_call(project, seed, monkeypatch):
    monkeypatch.setenv(
        "EVALCITE_QUIET", "1"
    )  # As under `evalcite run`, an edit that changes nothing is free.
    editor, before, saved = Editor(project, seed), set(), 0
    for _ in range(ROUNDS):
        is_harmless, edits = editor.edit()
        expected = project.cli("run", "--dry-run", "--json").json["tracks"]["offline"]
        for step in (["freeze"], ["stage", "run", "offline"], ["stage", "score", "offline"]):
            project.cli(*step)
        calls, record = project.take_calls(), json.loads(project.read("results/offline/run.json"))
        run, responses = forced(project)
        needed = project.take_calls()

        assert record["digest"] == run.digest, edits
        stored = {(it["case"], it["repeat"], it["attempt"]): it for it in project.attempts()}
        for key, attempt in responses.attempts.items():
            reply = attempt.response and attempt.response.as_reply()
            assert (stored[key].get("response"), stored[key].get("message", "")) == (reply, attempt.message)
        assert expected["calls"] <= len(calls) <= expected["most_calls"], edits
        assert set(calls) <= set(needed), edits
        assert not (is_harmless and before & set(calls)), edits
        before, saved = set(needed), saved + len(needed) - len(calls)
    assert saved > ROUNDS
