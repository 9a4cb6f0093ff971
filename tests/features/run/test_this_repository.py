"""This repository is an evalcite project itself."""

from evalcite.features.init import content
from evalcite.features.run.dvc_yaml.rewrite import rewritten_pipelines
from evalcite.features.run.track_inputs import TrackInputs
from evalcite.files import yaml12
from evalcite.project.layout import MANIFEST
from evalcite.vcs.tree import WorkTree
from support.repo import ROOT
from support.scenes import copy_example


def test_the_committed_offline_result_is_reproduced_byte_for_byte(repo):
    copy_example(repo)
    repo.write(MANIFEST, (ROOT / MANIFEST).read_bytes())  # It says which rules the suite began on.
    repo.cli("freeze")
    repo.cli("stage", "run", "offline")
    run = repo.cli("stage", "score", "offline", "--json").json["tracks"]["offline"]["run"]
    for name in ("_suite/manifest.json", "offline/metrics.json", "offline/scores.csv"):
        assert repo.read(f"results/{name}") == (ROOT / "results" / name).read_text(encoding="utf-8")
    assert f'-{run[-8:]}"' in (ROOT / "results/offline/run.json").read_text(encoding="utf-8")


def test_its_pipeline_is_the_one_that_init_writes(repo):
    assert yaml12.load((ROOT / "dvc.yaml").read_bytes(), "")["stages"] == yaml12.load(
        content.stages().encode(), ""
    )
    copy_example(repo)
    repo.write("live/dvc.yaml", content.live_pipeline())
    for_two_tracks = rewritten_pipelines(TrackInputs(WorkTree(repo.path)), ["live"])
    assert for_two_tracks == {"live/dvc.yaml": (ROOT / "live/dvc.yaml").read_bytes()}
