"""Nothing that was paid for is lost, and nothing is served twice."""

import os
import random
import resource
import signal
import threading

import pytest

from support.project import numbered_cases
from support.running import wait_until
from support.service import Reply, correct

STAGE = ("stage", "run", "offline")


def by_seed(request):
    """Right, wrong or broken, so that a run has retries and errors."""
    luck = random.Random(request.body["run"]["seed"]).random()
    return Reply(status=400) if luck < 0.1 else "no" if luck < 0.4 else correct(request)


def keys(requests):
    return sorted(request.key for request in requests)


def cases(service):
    return sorted(request.case for request in service.take())


def stalled(project, service, *arguments, **options):
    """A process that has the replies to c00, c01 and c02, and is waiting for c03."""
    service.answer = lambda request: service.hang() if request.case == "c03" else correct(request)
    service.take()
    process = project.start(*arguments, **options)
    wait_until(lambda: len(service.requests) == 4 or process.poll() is not None)
    assert cases(service) == ["c00", "c01", "c02", "c03"]
    service.answer = correct
    return process


@pytest.fixture
def project(project, service):
    project.aim(service.url, runner={"concurrency": 1})
    project.cli("freeze")
    return project


@pytest.mark.parametrize("seed", range(3))
def test_a_run_killed_at_a_random_call_resumes_to_the_same_scores(project, service, seed):
    project.set_cases(numbered_cases(20))
    project.aim(service.url, repeats=2, retries=1, runner={"concurrency": 4, "max_errors": 1})
    service.answer = by_seed
    project.stages()
    expected, needed = project.scores(), keys(service.take())
    point, reached = random.Random(seed).randint(5, len(needed) - 5), threading.Event()

    def answer(request):
        if len(service.requests) >= point:
            reached.set()
            return service.hang()
        return by_seed(request)

    service.answer = answer
    with project.start(*STAGE) as process:
        assert reached.wait(60)
        process.kill()
    service.answer = by_seed
    project.stages()
    assert project.scores() == expected
    assert sorted(set(keys(service.requests))) == needed
    assert 1 <= len(service.requests) - len(needed) <= 4
    assert project.journals() == []


def test_ctrl_c_keeps_the_responses_and_a_second_run_meanwhile_is_turned_away(project, service):
    with stalled(project, service, *STAGE) as process:
        assert "is being run by another process" in project.cli(*STAGE, code=2).err
        os.killpg(process.pid, signal.SIGINT)
        said = process.stderr.read().decode()
    assert (process.returncode, said.strip()) == (
        130,
        "offline: the responses so far are kept, and the next run resumes.",
    )
    (journal,) = project.journals()
    with journal.open("ab") as file:
        file.write(b'{"case":"c03","repeat":0,"attempt":0,"latency":0,"response":{"text":"torn')
    assert "with 3 of 6 done" in project.cli(*STAGE).err
    assert cases(service) == ["c03", "c04", "c05"]
    assert list(project.outcomes().values()) == [f"ok c0{number}" for number in range(6)]


def test_a_full_disk_loses_only_the_response_that_did_not_fit(project, service):
    service.answer = lambda request: correct(request) + " " * 1000

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (3600, 3600))

    with project.start(*STAGE, preexec_fn=fill_disk) as process:
        assert b".jsonl: cannot write it" in process.stderr.read()
    assert (process.returncode, cases(service)) == (2, ["c00", "c01", "c02", "c03"])
    assert project.stages()["metrics"]["pass"]["value"] == 1
    assert cases(service) == ["c03", "c04", "c05"]


@pytest.mark.parametrize(("status", "code"), [(400, 1), (401, 2)])
def test_a_failed_run_keeps_the_old_results_and_the_next_makes_what_is_missing(
    project, service, status, code
):
    project.stages()
    before = project.scores(), project.attempts()
    service.answer = lambda request: Reply(status=status) if request.case == "c04" else "new"
    project.call(code=code)
    assert (project.scores(), project.attempts()) == before
    service.take()
    service.always("newer")
    project.call()
    assert cases(service) == ["c04", "c05"]
    assert list(project.outcomes().values()) == ["new"] * 4 + ["newer"] * 2


def test_a_journal_with_more_errors_than_are_now_allowed_has_them_made_again(project, service):
    project.aim(service.url, runner={"concurrency": 1, "max_errors": 1})
    service.answer = lambda request: service.hang() if request.case == "c03" else Reply(status=400)
    with project.start(*STAGE) as process:
        wait_until(lambda: len(service.requests) == 4)
        process.kill()
    project.aim(service.url)
    service.answer = correct
    assert project.stages()["metrics"]["pass"]["value"] == 1


@pytest.mark.parametrize(
    "change",
    [
        lambda project: project.set_params(seed=7),
        lambda project: project.write("prompts/v1.txt", "Other"),
        lambda project: project.set_replies({"code": "changed"}),
        lambda project: project.write_lines("suite/corpus/kb.jsonl", [{"id": "k", "text": "new"}]),
    ],
)
def test_a_journal_serves_no_other_recipe_or_code(project, service, change):
    project.set_track("offline", code="app")
    service.answer = lambda request: Reply(status=401) if request.case == "c04" else correct(request)
    project.call(code=2)
    change(project)
    service.take()
    service.answer = correct
    project.call()
    assert len(cases(service)) == 6


def test_every_repeat_of_every_finished_run_is_a_real_call(project, service):
    project.set_params(repeats=3, seed="none")
    project.call()
    project.call()
    assert len(cases(service)) == 36


def test_responses_that_dvc_deleted_before_recording_them_are_not_paid_for_again(
    project, service, monkeypatch
):
    monkeypatch.setenv("DVC_STAGE", "run@offline")
    project.call()
    (project.path / "results/offline/responses.jsonl").unlink()
    project.stages()
    assert (len(cases(service)), project.journals()) == (6, [])


def test_under_dvc_a_killed_forced_run_stops_calling_and_resumes(project, service):
    project.with_dvc().cli("run")
    before = project.scores()
    with stalled(project, service, "run", "--force") as process:
        assert "is being run by another process" in project.cli("run", code=2).err
        process.kill()  # DVC leaves its stage running.
        process.stderr.read()
    assert project.scores() == before
    project.cli("run")
    assert cases(service) == ["c03", "c04", "c05"]
    assert project.journals() == []
