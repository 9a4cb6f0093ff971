"""How a pipeline is rewritten once it has several tracks."""

import json

import pytest
import yaml

from evalcite.features.init import content
from evalcite.features.init.additions import under
from evalcite.features.run.dvc_yaml.rewrite import rewritten_pipelines
from evalcite.features.run.track_inputs import TrackInputs
from evalcite.vcs.tree import WorkTree

PIPELINE = under("stages", content.stages())
OWN = """\
stages:
  train: # Ours.
    cmd: python train.py
    params:
      - params.yaml:
    deps: [prompts, params.yaml]
"""


def rewritten(project, text, sections=("tracks",)):
    project.write("dvc.yaml", text)
    found = rewritten_pipelines(TrackInputs(WorkTree(project.path)), sections)
    return found.get("dvc.yaml", text.encode()).decode()


def test_one_track_or_a_pipeline_that_is_not_being_run_is_left_alone(project):
    assert rewritten(project, PIPELINE) == PIPELINE
    project.set_track("other")
    assert rewritten(project, PIPELINE, ["live"]) == PIPELINE


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_it_keeps_the_users_stages_comments_and_additions(project, ending):
    project.set_track("其他", code=["app", "a #b"])
    project.write("a #b", "")
    before = (
        PIPELINE.replace("stages:\n", OWN)
        .replace("  plan:", "  # About planning.\n  plan:")
        .replace("- prompts\n", "- prompts # They matter.\n        - mine.txt # And so does this.\n")
        .replace(
            "        - params.yaml:\n      outs",
            "        - params.yaml:\n        - own.yaml: [a]\n      outs",
        )
        .replace("cmd: evalcite", "cmd: uv run evalcite")
        .replace("\n", ending)
    )
    after = rewritten(project, before)
    assert after.count("\n") == after.count(ending)
    assert rewritten(project, after) == after
    for kept in (
        OWN,
        "# About planning.\n  plan: # Cheap.",
        "# They matter.",
        "- mine.txt # And so does this.",
    ):
        assert kept.replace("\n", ending) in after
    old, new = (yaml.safe_load(text)["stages"] for text in (before, after))
    assert (new["run"], new["plan"]["do"]["params"]) == (old["run"], [{"own.yaml": ["a"]}])
    assert new["track-inputs"]["cmd"] == "uv run evalcite stage --needs-evalcite 0.2.0 inputs"
    assert new["track-inputs"]["deps"] == ["prompts", "a #b", "app"]
    assert "results/_inputs/tracks/其他/plan.json" in new["track-inputs"]["outs"]
    project.set_track("其他", code="app")
    assert "#b" not in rewritten(project, after)


def test_another_indent_will_do(project):
    project.set_track("other")
    dumped = yaml.safe_dump(yaml.safe_load(PIPELINE), indent=4)
    assert yaml.safe_load(rewritten(project, dumped)) == yaml.safe_load(rewritten(project, PIPELINE))


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(yaml.safe_load(PIPELINE)),
        yaml.safe_dump(yaml.safe_load(PIPELINE), default_flow_style=None),
        PIPELINE.replace("foreach: ${tracks}", "foreach: {offline: {code: app}}"),
        PIPELINE + "  track-inputs:\n    cmd: echo mine\n",
    ],
    ids=["json", "lists on one line", "own foreach", "name taken"],
)
def test_stages_that_the_user_has_reshaped_stay_as_they_are(project, text):
    project.set_track("other")
    assert rewritten(project, text) == text


def test_an_input_that_dvc_cannot_watch_marks_only_the_shared_stage_for_as_long_as_it_lasts(project):
    project.set_track("other", code=["app", "not-made"])
    marked = rewritten(project, "\ufeff" + PIPELINE.rstrip())
    assert marked.count("always_changed") == 1
    assert yaml.safe_load(marked)["stages"]["track-inputs"]["always_changed"]
    project.write("not-made", "")
    assert "always_changed" not in rewritten(project, marked)


def test_a_stage_of_a_later_release_says_to_upgrade(project):
    refusal = project.cli("stage", "--needs-evalcite", "0.10.0", "inputs", code=2).text
    assert "needs evalcite 0.10.0 or later. Upgrade evalcite." in refusal
