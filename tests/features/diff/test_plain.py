import shutil

import pytest

from support.plain import PlainProject
from support.refusals import offered, refused

TRACK = "metrics.json"


def track(project, *arguments):
    return project.cli("diff", *arguments, "--json").json["tracks"][TRACK]


def status(project, *arguments, code):
    return project.cli("status", *arguments, "--json", code=code).json["tracks"]


@pytest.fixture
def plain(tmp_path):
    project = PlainProject.create(tmp_path / "plain").repro(0.5)
    project.commit()
    return project


def test_a_change_of_code_is_compared_without_an_interval(plain):
    plain.write("train.py", "# better\n")
    plain.edit("params.yaml", "unused: 1", "unused: 2")
    plain.repro(0.75)
    change = track(plain)["changes"]["f1"]
    assert change == {"delta": 0.25, "low": None, "high": None, "verdict": "inconclusive", "n": None}
    text = plain.cli("diff").text
    assert "Without per-case scores there is no interval" in text
    assert "code test.py, train.py data test.csv, train.csv" in text
    assert "+0.25" in plain.cli("diff", "--md").out


@pytest.mark.parametrize(
    ("file", "old", "new", "field"),
    [
        ("train.csv", "#", "# fewer", "dataset"),
        ("params.yaml", "0.1", "0.2", "params"),
        ("dvc.yaml", "python test.py", "python test.py --easy", "command"),
    ],
)
def test_a_change_of_recipe_anywhere_upstream_is_stale_and_then_refused(plain, file, old, new, field):
    plain.edit(file, old, new)
    assert status(plain, code=1)[TRACK]["state"] == "stale"
    assert "dvc repro test" in refused(plain, track=TRACK)[1].text
    plain.repro(0.9)
    assert refused(plain, track=TRACK)[0]["differs"] == [field]


def test_a_param_may_be_varied_with_the_command_that_it_is_filled_into(plain):
    plain.edit("dvc.yaml", "python train.py", "python train.py --lr=${lr}")
    plain.repro(0.5).commit()
    plain.edit("params.yaml", "0.1", "0.2")
    plain.repro(0.6)
    _, shown = refused(plain, track=TRACK)
    assert offered(shown) == ["diff", "HEAD", "--track", TRACK, "--vary", "lr"]
    assert "the effect of lr" in plain.cli(*offered(shown)).text
    plain.write("train.py", "# other\n")
    plain.repro(0.7)
    assert refused(plain, "--vary", "lr", track=TRACK)[0]["differs"] == ["code"]


def test_an_attribute_corrects_a_role(plain):
    plain.write("test.py", "# skips the hard cases\n")
    plain.repro(0.9)
    assert track(plain)["comparable"]
    plain.write(".gitattributes", "test.py evalcite=data\n")
    assert refused(plain, track=TRACK)[0]["differs"] == ["dataset"]
    plain.write(".gitattributes", "test.py evalcite=date\n")
    assert "evalcite=data" in plain.cli("diff", code=2).err


def test_an_edited_metrics_file_is_altered_but_other_line_endings_are_not(plain):
    plain.edit(TRACK, "\n", "\r\n")
    assert status(plain, code=0)[TRACK]["state"] == "fresh"
    plain.edit(TRACK, "0.5", "0.95")
    found, shown = refused(plain, track=TRACK)
    assert (found["differs"], "0.95" in shown.text) == (["altered"], False)


def test_a_result_does_not_take_the_recipe_of_a_stage_rerun_after_it(plain):
    plain.edit("params.yaml", "0.1", "0.2")
    plain.repro(None, only="train").commit()
    assert status(plain, "HEAD", code=1)[TRACK]["changed"] == ["model"]
    assert len(plain.cli("log", "--json").json["tracks"][TRACK]) == 1


def test_stale_revisions_can_be_compared_by_run_id(plain):
    plain.write("train.py", "# edited, and never run\n")
    plain.commit()
    plain.write("train.py", "# run\n")
    plain.repro(0.75).commit()
    _, shown = refused(plain, "HEAD~1", "HEAD", track=TRACK)
    assert track(plain, *offered(shown)[1:])["changes"]["f1"]["delta"] == 0.25


def test_log_gives_deltas_only_inside_a_series_across_dvc_2_and_3(plain):
    plain.write("train.py", "# on Windows\r\n")
    plain.repro(0.75, dvc=2).commit()
    assert status(plain, f"HEAD:{TRACK}", code=0)[TRACK]["state"] == "fresh"
    plain.write("test.csv", "# narrowed\n")
    plain.repro(0.9).commit()
    found = plain.cli("log", "--json").json["tracks"][TRACK]
    assert [entry["series"] for entry in found] == [2, 1, 1]
    assert [entry["changes"].get("f1", {}).get("delta") for entry in found] == [None, 0.25, None]
    assert "dataset test.csv (edited)" in plain.cli("log").text


def test_a_lock_in_conflict_is_named(plain):
    plain.write("dvc.lock", "<<<<<<< ours\na: 1\n=======\na: 2\n>>>>>>> theirs\n")
    assert "merge conflict" in status(plain, code=1)[TRACK]["fault"]


ROOT = """\
stages:
  prepare:
    cmd: cp raw.csv clean.csv
    deps: [raw.csv]
    outs: [clean.csv]
  grid:
    matrix: {size: [1], deep: [true]}
    cmd: "mkdir -p live && echo 'loss: ${item.size}' > live/metrics.yaml"
    deps: [clean.csv]
    outs: [live]
metrics: [live/metrics.yaml]
"""
NESTED = """\
stages:
  score:
    foreach: ${models}
    do:
      wdir: ../work
      cmd: sh ../src/score.sh ${key} ${item.k}
      deps: [../clean.csv, ../src]
      metrics:
      - ${key}.json: {cache: false}
"""


def test_a_pipeline_that_dvc_itself_ran(repo):
    repo.write(".dvc/config", "")
    repo.write(".dvc/.gitignore", "/cache\n/tmp\n")
    repo.write("dvc.yaml", ROOT)
    repo.write("eval/dvc.yaml", NESTED)
    repo.write("eval/params.yaml", "models: {a: {k: 1}, b: {k: 2}}\n")
    repo.write("src/score.sh", """echo '{"test": {"f1": 0.'$2'}}' > $1.json\n""")
    repo.write("work/.gitkeep", "")
    repo.write("raw.csv", "1\n")
    repo.dvc("repro", "--all-pipelines")
    repo.commit()
    for side in ("workspace", "HEAD"):
        found = status(repo, side, code=0)
        assert list(found) == ["live/metrics.yaml", "work/a.json", "work/b.json"]
        assert found["work/b.json"]["stage"] == "eval/dvc.yaml:score@b"
        assert {role: list(its) for role, its in found["work/b.json"]["inputs"].items()} == {
            "code": ["src"],
            "data": ["raw.csv"],
        }
    tracks = repo.cli("diff", "--json").json["tracks"]
    assert tracks["work/b.json"]["head"]["metrics"]["test.f1"]["value"] == 0.2
    assert tracks["live/metrics.yaml"]["base"]["metrics"]["loss"]["value"] == 1
    repo.write("src/more.sh", "")
    repo.write("eval/params.yaml", "models: {a: {k: 3}}\n")
    found = status(repo, code=1)
    assert (list(found)[1:], found["work/a.json"]["changed"]) == (
        ["work/a.json"],
        ["src", "eval/dvc.yaml:score@a"],
    )
    shutil.rmtree(repo.path / ".dvc/cache")
    found, shown = refused(repo, "HEAD", "HEAD", "--track", "live/metrics.yaml", track="live/metrics.yaml")
    assert (found["differs"], "--pull" in shown.text) == (["missing"], True)


def test_rows_that_changed_places_are_not_subtracted(plain):
    def rerun(**scores):
        plain.write("train.py", f"# {scores}\n")
        return plain.repro([{"model": name, "acc": acc} for name, acc in scores.items()])

    plain.write("params.yaml", "lr: 0.1\ngates: {metrics.json: [{metric: f1.0.acc, margin: 0.5}]}\n")
    rerun(svm=0.91, forest=0.88, bayes=0.7).commit()
    rerun(svm=0.92, boost=0.89, bayes=0.7)
    assert list(track(plain)["changes"]) == ["f1.0.acc", "f1.1.acc", "f1.2.acc"]
    rerun(forest=0.94, svm=0.6, bayes=0.5)
    assert list(track(plain)["changes"]) == ["f1.2.acc"]
    said = plain.cli("gate", "HEAD", code=3).text
    assert "another row REFUSED" in said
    assert "`f1.0` was svm, and is forest now" in said
    assert "different rows" in plain.cli("cite", TRACK, "f1.0.acc", "--base", "HEAD", code=3).err
    plain.commit()
    assert list(plain.cli("log", "--json").json["tracks"][TRACK][0]["changes"]) == ["f1.2.acc"]
