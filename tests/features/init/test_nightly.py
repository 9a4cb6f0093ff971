"""The jobs that run the live tracks each night, against a bare repository and a folder as DVC's remote."""

import yaml

from support.project import Project
from support.service import Service, correct
from support.workflows import GitHub, GitLab, with_dvc_remote


def with_a_service(tmp_path, ci, service):
    """A project whose live track passed all of its 50 cases when it was last recorded."""
    project = Project.create(tmp_path / "project", 50)
    project.cli("init", "--ci", ci)
    project.set_track("service", "live", target=f"http:{service.url}")
    project.stages("service")
    return project


def failing_eight(request):
    return "no" if request.case < "c08" else correct(request)


def test_on_github_a_fall_alerts_and_the_results_and_responses_are_kept_all_the_same(tmp_path):
    with Service() as service:
        project = with_a_service(tmp_path, "github", service)
        stored = with_dvc_remote(project, tmp_path / "store")
        base, server = project.commit(), GitHub(project, tmp_path, host="github.acme.invalid")
        assert server.run("evalcite-live.yml", "live", "main") == []
        [pull] = server.state["pulls"]
        assert (pull["title"], pull["token"]) == ("Record the live tracks' results", "own token")
        changed = set(server.bare.git("diff", "--name-only", base, "evalcite/live").split())
        assert "live/dvc.lock" in changed
        assert not [path for path in changed if "offline" in path or path == "params.yaml"]

        service.answer = failing_eight
        project.set_track("broken", "live", target="python:app.absent:answer")
        project.commit()
        assert server.run("evalcite-live.yml", "live", "main", secrets=["EVALCITE_TOKEN"]) == ["Alert"]
    alerts = ["- `broken` did not finish.", "- `service` regressed on `pass`, by -0.16."]
    assert sorted(server.summary.splitlines()) == alerts
    [pull] = server.state["pulls"]
    assert pull["title"].startswith("Alert: ") and pull["body"].startswith(server.summary)
    assert pull["token"] == "secret EVALCITE_TOKEN"
    lock = yaml.safe_load(server.bare.git("show", "evalcite/live:live/dvc.lock"))
    assert lock["stages"]["run@service"]["outs"][0]["md5"] in stored()


def test_on_gitlab_a_failed_gate_and_a_failed_push_alert_and_become_a_merge_request(tmp_path):
    with Service() as service:
        project = with_a_service(tmp_path, "gitlab", service)
        project.set_params(gates={"service": [{"metric": "pass", "margin": 0.02}]})
        with_dvc_remote(project, project.write("../store", "a file, where a folder is needed"))
        project.commit()
        server, service.answer = GitLab(project, tmp_path), failing_eight
        service.take()
        assert server.run("evalcite-live", "main") != 0
        assert not service.take()  # Without a token nothing is paid for.
        assert server.run("evalcite-live", "main", EVALCITE_GITLAB_TOKEN="secret") == 1
    gate, push = server.clone.read("evalcite-live.md").partition("\n\n")[0].splitlines()
    assert gate == "- `service` fails its gates." and "`dvc push` failed" in push
    options = set(server.bare.read("pushed").splitlines())
    assert {"merge_request.create", "merge_request.target=main"} <= options
    assert "merge_request.title=Alert: Record the live tracks' results" in options
    assert "results/service/run.json" in server.bare.git("diff", "--name-only", "main", "evalcite/live")


def test_without_live_tracks_nothing_is_proposed(project, tmp_path):
    project.cli("init", "--ci", "github")
    project.commit()
    server = GitHub(project, tmp_path)
    assert (server.run("evalcite-live.yml", "live", "main"), server.state["pulls"]) == ([], [])
