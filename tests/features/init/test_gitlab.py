"""What `init --ci gitlab` adds to a pipeline, and its jobs for merge requests."""

import shutil
import subprocess
from functools import partial

import pytest
import yaml

from evalcite.features.init import ci, gitlab
from support.gates import imported_project as project_in
from support.gates import loosening_change
from support.service import Reply, Service
from support.workflows import GitLab, gitlab_jobs

MR = f"{{if: '{gitlab.IN_MERGE_REQUESTS}'}}"
TESTS = "tests: {script: [make]}\n"


def api(request_, notes, request):
    """As much of GitLab's as the job uses. `notes` starts with one of another author's."""
    if request.headers["PRIVATE-TOKEN"] != "secret":
        return Reply({}, 401)
    if request.method == "GET":
        return {"id": 1} if request.path == "/user" else notes if "/notes" in request.path else request_
    notes[1:] = [request.body | {"id": 9, "author": {"id": 1}}]
    return {}


@pytest.mark.parametrize("in_merge_request", [True, False])
def test_the_job_gates_and_keeps_one_comment_in_either_kind_of_pipeline(repo, tmp_path, in_merge_request):
    loosening_change(repo, "gitlab")
    repo.git("branch", "-m", "main", "release")
    [(name, job)] = ((name, job) for name, job in gitlab_jobs(repo).items() if "gate" in name)
    notes = [{"id": 3, "author": {"id": 2}, "body": job["variables"]["EVALCITE_MARKER"]}]
    server = GitLab(repo, tmp_path)
    with Service() as service:
        for labels, code in ((["a bug"], 1), (["a bug", "accept-gate-changes"], 0)):
            service.answer = partial(api, {"target_branch": "release", "labels": labels}, notes)
            env = {"CI_API_V4_URL": service.url, "EVALCITE_GITLAB_TOKEN": "secret"}
            env["CI_OPEN_MERGE_REQUESTS"] = "g/p!5,g/p!6"
            if in_merge_request:
                env |= {"CI_MERGE_REQUEST_PROJECT_ID": 4, "CI_MERGE_REQUEST_IID": 5}
                env["CI_MERGE_REQUEST_DIFF_BASE_SHA"] = repo.git("rev-parse", "release")
                env["CI_MERGE_REQUEST_LABELS"] = ",".join(labels)
            assert server.run(name, **env) == code
    writes = [(request.method, request.path) for request in service.requests if request.method != "GET"]
    path = f"/projects/{4 if in_merge_request else 'g%2Fp'}/merge_requests/5/notes"
    assert writes == [("POST", path), ("PUT", f"{path}/9")]
    assert "Gate changes accepted" in notes[1]["body"]


def test_without_a_token_a_branch_is_held_to_the_default_one_and_its_documents_are_checked(repo, tmp_path):
    loosening_change(repo, "gitlab")
    server, (gate, documents) = GitLab(repo, tmp_path), gitlab_jobs(repo)
    assert server.run(gate) == 1
    assert "evalcite gate: FAIL" in server.clone.read("evalcite-gate.md")
    repo.write("my evals/suite/corpus/faq.md", "We fixed 3 of 10 (90%).\n")
    repo.write("my evals/suite/cases/README.md", "We fixed 3 of 10 (90%).\n")
    repo.commit()
    assert server.run(documents) == 0
    repo.git("mv", "my evals/suite/corpus/faq.md", "README.md")
    repo.commit()
    assert server.run(documents) == 1


@pytest.mark.parametrize(
    ("pipeline", "in_merge_requests"),
    [
        ("", True),
        (TESTS, False),
        (f"\ufeff---\r\n{TESTS}---\r\n", False),
        (f"spec: {{inputs: {{}}}}\n---\ntests: {{script: [make], rules: [{MR}]}}", True),
        ("tests: {script: [make], only: [branches]}", False),
        ("tests: {script: [make], rules: [{if: $CI_COMMIT_BRANCH}]}", False),
        ("tests: {script: [make], rules: [{if: $CI_MERGE_REQUEST_ID == null}]}", False),
        ("tests: {script: [make], rules: [{if: $CI_MERGE_REQUEST_IID, when: never}, {when: always}]}", False),
        (TESTS + "docs: {script: [make], rules: [{changes: [docs/*]}]}", False),
        (TESTS + "workflow: {rules: [{if: $CI_COMMIT_BRANCH}]}", False),
        (TESTS + f".unused: {{rules: [{MR}]}}", False),
        (
            f"tests: {{script: [make], only: [branches]}}\nworkflow: {{rules: [{MR}, {{when: always}}]}}",
            False,
        ),
        ("include: [{project: a/b, file: c.yml}]", False),
        ("include: [ci/*.yml]", False),
        ("include: [{local: /ci/plain.yml}]", False),
        ("include: [ci/merging.yml]", True),
        (TESTS + "include: [{template: Workflows/MergeRequest-Pipelines.gitlab-ci.yml}]", True),
        (TESTS + f"workflow: {{rules: [{MR}]}}", True),
        (TESTS + "workflow: {rules: [{if: $CI_COMMIT_TAG, when: never}, {when: always}]}", True),
        (TESTS + f".r: [{MR}]\nworkflow: {{rules: !reference [.r]}}", True),
        (TESTS + "lint: {script: [make], only: {refs: [merge_requests]}}", True),
        ("tests: {script: [make], rules: [{if: $CI_MERGE_REQUEST_IID, changes: [src/*]}]}", True),
        (f".a: {{rules: [{MR}]}}\n.b: {{extends: [.a, .b]}}\ntests: {{extends: .b, script: [make]}}", True),
        (f".a: {{rules: [{MR}]}}\ntests: {{script: [make], rules: [!reference [.a, rules]]}}", True),
    ],
)
def test_the_jobs_run_where_the_users_own_do_so_that_those_still_block(repo, pipeline, in_merge_requests):
    repo.write("ci/plain.yml", TESTS)
    repo.write("ci/merging.yml", f"include: ci/merging.yml\ntests: {{script: [make], rules: [{MR}]}}")
    repo.write(".gitlab-ci.yml", pipeline)
    for folder in ("", "two"):
        said = project_in(repo, folder).cli("init", "--ci", "gitlab").text
        assert ("branch pipelines" in said) != in_merge_requests
    [rule] = yaml.safe_load(repo.read(".gitlab/ci/evalcite.two.yml"))[".evalcite-two"]["rules"]
    assert rule == {"if": gitlab.IN_MERGE_REQUESTS if in_merge_requests else gitlab.IN_BRANCHES}


def test_in_a_new_pipeline_the_jobs_that_are_added_later_block_too(repo):
    project_in(repo, "").cli("init", "--ci", "gitlab")
    assert yaml.safe_load(repo.read(".gitlab-ci.yml"))["workflow"]["rules"][0] == yaml.safe_load(MR)


@pytest.mark.skipif(not shutil.which("shellcheck"), reason="needs shellcheck")
def test_the_scripts_are_sound_in_any_posix_shell():
    for text in ci.workflows("gitlab", ci.Needs()).values():
        for job in yaml.safe_load(text).values():
            script = "\n".join(["set -e", *job.get("script", ()), *job.get("after_script", ())])
            subprocess.run(["shellcheck", "--shell=sh", "-"], input=script.encode(), check=True)


@pytest.mark.parametrize(
    "pipeline",
    [
        "# Ours.\r\nstages: [build, ship]\r\nbuild:\r\n  script: [make]",
        "include: # shared\n- project: a/b\n  file: c.yml\nstages: [.pre, build]\n",
        "stages:\n  - build\ninclude:\n    # ours\n    - other.yml\n",
    ],
)
def test_an_existing_gitlab_pipeline_keeps_its_lines_and_lends_a_stage(repo, pipeline):
    repo.write(".gitlab-ci.yml", pipeline)
    for folder in ("", "two", "two"):
        project_in(repo, folder).cli("init", "--ci", "gitlab")
    extended = (repo.path / ".gitlab-ci.yml").read_bytes().decode()
    assert [line for line in extended.splitlines() if line in pipeline.splitlines()] == pipeline.splitlines()
    assert extended.count("evalcite") == 2
    jobs = gitlab_jobs(repo)
    assert jobs["evalcite-gate"]["stage"] == jobs["evalcite-gate-two"]["stage"] == "build"


@pytest.mark.parametrize("pipeline", ["include: other.yml\n", "spec: {inputs: {}}\n---\njob: {}\n"])
def test_a_gitlab_pipeline_that_cannot_be_extended_is_left_alone(repo, pipeline):
    repo.write(".gitlab-ci.yml", pipeline)
    assert "- local: /.gitlab/ci/evalcite.yml" in project_in(repo, "").cli("init", "--ci", "gitlab").out
    assert repo.read(".gitlab-ci.yml") == pipeline
