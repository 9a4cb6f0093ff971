"""A real scheduler and two worker processes, all on loopback."""

import os
import signal
import socket
import subprocess
import sys

import pytest

from support.project import numbered_cases
from support.running import wait_until
from support.service import completion

distributed = pytest.importorskip("distributed")

WORKER = """\
import asyncio, sys
from distributed import Worker

async def main():
    async with Worker(sys.argv[1], host="127.0.0.1", nthreads=2, dashboard_address="127.0.0.1:0") as worker:
        await worker.finished()

asyncio.run(main())
"""
SYSTEM = """\
import json, os, random, signal
from pathlib import Path

def answer(case, run):
    with open({log!r}, "a") as log:
        log.write(json.dumps([os.getppid(), os.getcwd(), os.path.exists("suite/cases")]) + "\\n")
    if case["id"] == "c20" and os.path.exists({fuse!r}):
        os.remove({fuse!r})
        os.kill(os.getppid(), signal.SIGKILL)
        signal.pause()
    if case["id"] == "c07":
        raise KeyError("boom")
    word = json.loads(Path(run["corpus"]).read_text())["text"]
    word += Path("app/weights").read_text() + Path("suite/world/gap.txt").read_text()
    return word + case["id"] if random.Random(run["seed"]).random() < 0.6 else "no"
"""
REMEMBERS = """\
import os, signal, time

heard = {}

def answer(case, run):
    heard.setdefault(run["session"], []).append(case["input"])
    if run["turn"] and os.environ.get("DOOMED"):
        os.kill(os.getppid(), signal.SIGKILL)
    time.sleep(0.02)
    return " ".join(heard[run["session"]])
"""
TALLY = """\
import os

class Tally:
    def __init__(self):
        self.state = {"count": 0, "worker": os.getppid()}

    def add(self):
        self.state["count"] += 1
"""


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """The executor's address, and the workers' process ids."""
    folder = tmp_path_factory.mktemp("workers")
    local = {"host": "127.0.0.1", "protocol": "tcp", "scheduler_port": 0, "n_workers": 0}
    quiet = {"dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}, "silence_logs": 50}
    with distributed.LocalCluster(**local, **quiet) as scheduler:
        command = [sys.executable, "-c", WORKER, scheduler.scheduler_address]
        options = {"cwd": folder, "env": os.environ | {"TMPDIR": str(folder)}, "stderr": subprocess.DEVNULL}
        workers = [subprocess.Popen(command, **options) for _ in range(2)]
        try:
            wait_until(lambda: len(scheduler.scheduler.workers) == 2)
            yield scheduler.scheduler_address.replace("tcp", "dask"), {worker.pid for worker in workers}
        finally:
            for worker in workers:
                worker.send_signal(signal.SIGKILL)
                worker.wait()


def test_scores_are_those_of_a_local_run_even_when_a_worker_is_lost(project, cluster, tmp_path, monkeypatch):
    executor, workers = cluster
    fuse = tmp_path / "fuse"
    project.set_cases(numbered_cases(30))
    project.write_lines("suite/corpus/kb.jsonl", [{"id": "k", "text": "o"}])
    project.write("app/weights", "k")
    project.write("app/.gitignore", "/weights\n")
    project.write(
        "app/weights.dvc", "outs:\n- {md5: 8ce4b16b22b58894aa86c421e8759df3, hash: md5, path: weights}"
    )
    project.write("suite/world/gap.txt", " ")
    project.write("app/system.py", SYSTEM.format(log=str(project.log), fuse=str(fuse)))
    project.set_params(repeats=2, retries=1, runner={"max_errors": 0.1})
    local = project.stages()
    assert 0.5 < local["metrics"]["pass"]["value"] < 1
    expected = project.scores()
    project.take_calls()
    for name in ("scores.csv", "metrics.json", "run.json", "responses.jsonl"):
        (project.path / "results/offline" / name).unlink()
    project.set_params(runner={"max_errors": 0.1, "executor": executor})
    fuse.touch()
    spread = project.stages()
    assert not fuse.exists()
    assert (project.scores(), spread["run"][-8:]) == (expected, local["run"][-8:])
    parents, folders, sees_gold = map(set, zip(*project.take_calls(), strict=True))
    assert (parents, sees_gold) == (workers, {False})
    assert str(project.path) not in folders

    project.set_params(retries=0, runner={"max_errors": 0.1, "executor": executor})
    project.set_cases(numbered_cases(33))
    grown = project.stages()
    assert (len(project.take_calls()), grown["origin"]["reused"]["responses"]) == (6, 60)
    monkeypatch.setenv("EVALCITE_FORCE", "1")
    assert (project.stages()["run"][-8:], len(project.take_calls())) == (grown["run"][-8:], 66)


def test_a_conversation_stays_on_its_worker_or_starts_again(project, cluster, tmp_path, monkeypatch):
    monkeypatch.setattr("evalcite.execution.cluster._SECONDS_TO_CONNECT", 1)
    project.write("app/system.py", REMEMBERS)
    project.set_cases([{"id": n, "turns": [n, "b", "c"], "key_facts": f"{n} b c"} for n in range(1, 13)])
    project.set_params(runner={"executor": cluster[0], "backoff": 0.001})
    address, env = cluster[0].replace("dask", "tcp"), os.environ | {"DOOMED": "1", "TMPDIR": str(tmp_path)}
    with distributed.Client(address, set_as_default=False) as client:
        before = len(client.nthreads())
        with subprocess.Popen([sys.executable, "-c", WORKER, address], env=env, cwd=tmp_path) as doomed:
            try:
                client.wait_for_workers(before + 1, timeout=60)
                result = project.stages()
            finally:
                doomed.kill()
    assert result["metrics"]["pass"]["value"] == 1
    assert any(attempt.get("resends") for attempt in project.attempts())


def test_each_conversation_has_its_own_environment_on_a_worker(project, cluster, service):
    def answer(request):
        is_asked = request.body["messages"][-1]["role"] == "user"
        call = {"id": "1", "type": "function", "function": {"name": "add", "arguments": "{}"}}
        return completion(None, tool_calls=[call]) if is_asked else completion("added")

    service.answer = answer
    project.write("app/tally.py", TALLY)
    turns = [{"input": "add", "state": {"count": count}} for count in (1, 2)]
    project.set_cases([{"id": n, "turns": turns} for n in range(1, 7)])
    tally = {"environment": "python:app.tally:Tally", "tools": [{"name": "add"}]}
    project.aim(f"openai:{service.url}", "app", runner={"executor": cluster[0]}, **tally)
    assert project.stages()["metrics"]["pass"]["value"] == 1
    assert {each["response"]["state"]["worker"] for each in project.attempts()} <= cluster[1]


def test_a_system_that_a_worker_cannot_load_stops_the_run(project, cluster):
    project.write("app/system.py", "import absent\n")
    project.set_params(runner={"executor": cluster[0]})
    assert "on a Dask worker: track `offline` cannot load" in project.call(code=2).err


def test_replies_out_of_step_on_a_worker_are_not_kept(project, cluster):
    project.set_cases(numbered_cases(1))
    project.aim("command:read -r _; echo 1; read -r _; echo 2", runner={"executor": cluster[0]})
    assert "wrote more lines than it was sent" in project.call(code=2).err
    assert project.journals() == []


def test_an_address_without_a_scheduler_is_named(project, monkeypatch):
    monkeypatch.setattr("evalcite.execution.cluster._SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        project.set_params(runner={"executor": f"dask://127.0.0.1:{deaf.getsockname()[1]}"})
        assert "no Dask scheduler answers there" in project.call(code=2).err
