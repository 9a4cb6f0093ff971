"""What newcomers get wrong on their way to a first run."""

from support.plain import PlainProject
from support.service import Reply, Service, Stream, event


def test_a_dvc_project_is_sent_to_its_own_pipeline(tmp_path):
    project = PlainProject.create(tmp_path / "plain")
    project.repro(0.8)
    assert "Run `dvc repro`, then `evalcite show`." in project.cli("run", code=2).text


def test_a_service_from_a_params_file_written_anew_to_a_run_that_calls_nothing(repo):
    def aim(url, rest="live: {}"):
        track = f"{{target: '{url}', code: prompts}}"
        repo.write("params.yaml", f"model: m\nprompt: none\nseed: 1\ntracks:\n  rag: {track}\n{rest}\n")

    repo.cli("init")
    with Service() as service:
        aim(f"{service.url}/v1", rest="")
        assert "Add the line `live: {}`." in repo.cli("run", code=2).text

        aim(f"{service.url}/v1")
        service.always(Reply({}, 404))
        assert "write `openai:` in front of its URL" in repo.cli("run", "--limit", 1, code=2).text

        service.always(Stream([event({"piece": "25 days"}), event({"sources": []})]))
        assert 'The first was: {"piece": "25 days"}' in repo.cli("run", "--limit", 1, code=1).text

        service.always(Reply({"text": "25 days"}))
        assert "not called" not in repo.cli("run").text
        service.take()
        assert "If it has changed: evalcite run rag --force" in repo.cli("run").text
        assert not service.take()
