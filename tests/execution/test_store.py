"""What is left in .evalcite/ is found again, under the names that 0.1.0 gave it."""

import json
from dataclasses import replace

from evalcite.execution.responses import Responses
from evalcite.execution.store import DiskStore
from support.project import numbered_cases
from support.scored import scored


def test_aligning_finds_finished_and_unfinished_calls_by_their_key(project):
    scored(project)
    project.commit()
    project.set_cases(numbered_cases(8))
    project.set_suite(version="1.1.0")
    project.set_replies({"c07": "no"})
    scored(project)
    project.cli("diff", "--align")
    [kept] = project.path.glob(".evalcite/aligned/*")
    header, *attempts = map(json.loads, kept.read_text().splitlines())
    key = header["plan"]["calls"]
    assert kept.name == f"{key}.jsonl"

    kept.unlink()
    lines = [{"format": 1, "calls": key, "time": header["time"]}, *attempts[:5]]
    project.write(f".evalcite/journals/_align/{key[:16]}.jsonl", "\n".join(map(json.dumps, lines)) + "\n")
    project.take_calls()
    project.cli("diff", "--align")
    assert len(project.take_calls()) == 3
    project.cli("diff", "--align")
    assert not project.take_calls()


def test_within_one_second_a_stores_own_responses_come_before_those_they_were_made_from(project):
    scored(project)
    recorded = Responses.decode((project.path / "results/offline/responses.jsonl").read_bytes(), "a")
    project.write(".evalcite/aligned/a.jsonl", b"".join(replace(recorded, tries=2).encode()))
    store = DiskStore(project.path, "_align", "aligned/{key}.jsonl")
    assert [each.tries for each in store.latest_first([recorded])] == [2, 1]
