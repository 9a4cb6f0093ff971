"""Every layout that `dvc metrics show` reads, and what is said when a file cannot be read."""

import json
import os
import shutil

import pytest
import yaml

import evalcite
from evalcite.core.errors import InputError
from evalcite.vcs.dvc_stages import parse_values
from support.plain import STAGES, PlainProject
from support.refusals import offered, refused

TRACK, LIVE = "metrics.json", "dvclive/metrics.json"


def states(project, *arguments):
    return project.cli("status", *arguments, "--json", code=None).json["tracks"]


def diffs(project, *arguments, code=0):
    return project.cli("diff", *arguments, "--json", code=code).json["tracks"]


def history(project, *arguments):
    return project.cli("log", *arguments, "--json").json["tracks"]


def values(project, track, side="HEAD"):
    found = diffs(project, side, side, "--track", track)[track]["head"]["metrics"]
    return {name: figure["value"] for name, figure in found.items()}


@pytest.fixture
def plain(tmp_path):
    project = PlainProject.create(tmp_path / "plain").repro(0.5)
    project.commit()
    return project


@pytest.fixture
def live(plain):
    plain.write("dvc.yaml", yaml.safe_dump({"stages": STAGES, "metrics": [LIVE]}))
    plain.write(LIVE, '{"eval": {"loss": 0.5}}')
    plain.commit()
    return plain


@pytest.fixture
def project(repo):
    repo.write(".dvc/config", "[core]\nanalytics = false\ncheck_update = false\n")
    repo.write(".dvc/.gitignore", "/cache\n/tmp\n/config.local\n")
    return repo


def test_a_file_that_no_stage_declares_is_never_fresh_and_follows_the_whole_pipeline(live):
    assert (states(live)[LIVE]["state"], states(live)[LIVE]["declared"]) == ("unverified", False)
    assert f"No stage declares {LIVE}" in live.cli("status").text
    live.write("train.py", "# better\n")
    assert states(live)[LIVE]["changed"] == ["train.py"]
    live.repro(0.5).write(LIVE, '{"eval": {"loss": 0.25}}')
    assert diffs(live)[LIVE]["changes"]["eval.loss"]["delta"] == -0.25
    live.commit()
    live.write("test.csv", "# narrowed\n")
    live.repro(0.5).write(LIVE, '{"eval": {"loss": 0.125}}')
    assert refused(live, track=LIVE)[0]["differs"] == ["dataset"]
    assert [entry["series"] for entry in history(live)[LIVE]] == [2, 1, 1]


def test_a_change_that_no_run_accounts_for_is_refused(live):
    live.edit(LIVE, "0.5", "0.1")
    found, shown = refused(live, "--track", LIVE, track=LIVE)
    assert (found["differs"], "listed under the `metrics`" in shown.text) == (["unrecorded"], True)
    assert [entry["series"] for entry in history(live)[LIVE]] == [2, 1]


def test_a_leftover_keeps_the_recipe_under_which_it_was_written(live):
    before = states(live)[LIVE]["run"]
    live.edit("params.yaml", "0.1", "0.2")
    live.repro(0.6).commit()
    found = states(live)[LIVE]
    assert (found["state"], found["changed"], found["run"]) == ("stale", ["lr"], before)
    assert [entry["run"] for entry in history(live)[LIVE]] == [before]


def test_dvclive_without_a_pipeline_has_its_logged_params_and_is_not_compared(project):
    project.write("dvclive/dvc.yaml", "params: [params.yaml]\nmetrics: [metrics.json]\n")
    project.write("dvclive/params.yaml", "epochs: 1\n")
    project.write(LIVE, '{"acc": 0.5}')
    project.commit()
    assert "data, code and command are not known" in project.cli("status").text
    assert history(project)[LIVE][0]["recipe"]["params"] == {"dvclive/params.yaml:epochs": 1}
    project.write(LIVE, '{"acc": 0.9}')
    assert refused(project, track=LIVE)[0]["differs"] == ["unrecorded"]


@pytest.mark.parametrize("value", ["9" * 5000, "[" * 5000 + "]" * 5000], ids=["long", "deep"])
def test_toml_that_is_too_much_for_its_parser_is_an_error_in_that_file(value):
    with pytest.raises(InputError, match=r"^m\.toml"):
        parse_values(f"a = {value}".encode(), "m.toml")


def test_yaml_toml_folders_and_marked_outputs(project):
    project.write("dvc.yaml", "metrics: [a.yaml, b.TOML, scores]\n")
    project.write("a.yaml", "f1: 1e-3\n")
    project.write("b.TOML", "[test]\nf1 = 0.5\n")
    project.write("scores/one.json", '{"f1": 0.25}')
    project.write("scores/acc.txt", "0.75\n")
    project.write("scores/rows.csv", "a,b\n1,2\n")
    project.write("old.json", '{"auc": 0.5}')
    project.dvc("add", "old.json")
    project.edit("old.json.dvc", "  path:", "  metric: true\n  path:")
    project.commit()
    assert {track: values(project, track) for track in history(project)} == {
        "a.yaml": {"f1": 0.001},
        "b.TOML": {"test.f1": 0.5},
        "old.json": {"auc": 0.5},
        "scores": {"acc.txt:value": 0.75, "one.json:f1": 0.25},
    }
    assert states(project)["scores"]["skipped"] == ["scores/rows.csv"]


PYTHON_PARAMS = """\
vars: [params.py]
stages:
  test:
    cmd: "echo 'k: ${K}' > m.yaml"
    deps: [data/test.csv]
    params: [{params.py: [Train.lr]}]
    metrics: [m.yaml]
"""


def test_python_params_an_added_folder_and_a_global_cache(project, tmp_path, monkeypatch):
    (tmp_path / "global").mkdir()
    (tmp_path / "global/config").write_text("[cache]\n    dir = ../elsewhere\n")
    monkeypatch.setenv("DVC_GLOBAL_CONFIG_DIR", str(tmp_path / "global"))
    project.write("dvc.yaml", PYTHON_PARAMS)
    project.write("params.py", "K = 2\nclass Train:\n    lr = 0.1\n")
    project.write("data/test.csv", "1\n")
    project.dvc("add", "data")
    project.dvc("repro")
    project.commit()
    assert (states(project, "HEAD")["m.yaml"]["state"], values(project, "m.yaml")) == ("fresh", {"k": 2})
    project.edit("params.py", "0.1", "0.2")
    project.write("data/test.csv", "2\n")
    assert states(project)["m.yaml"]["changed"] == ["data/test.csv", "Train.lr"]
    project.dvc("add", "data")
    project.commit()
    assert states(project, "HEAD")["m.yaml"]["changed"] == ["data/test.csv", "Train.lr"]
    for listing in (tmp_path / "elsewhere").rglob("*.dir"):
        listing.unlink()
    found = states(project, "HEAD~1")["m.yaml"]
    assert (found["state"], found["unchecked"]) == ("unverified", ["data/test.csv"])


PUSHED = """\
stages:
  test:
    cmd:
    - "mkdir eval && echo 'k: ${k}' > eval/m.yaml"
    - "echo ${k} weights > eval/model && echo 'n: 7${k}' > n.yaml"
    params: [k]
    outs: [eval]
    metrics: [n.yaml]
metrics: [eval/m.yaml]
"""


def test_what_is_not_pulled_is_said_to_be_and_only_what_is_needed_is_pulled(project, tmp_path):
    project.write("dvc.yaml", PUSHED)
    for k in (1, 2):
        project.write("params.yaml", f"k: {k}\n")
        project.dvc("repro")
        project.commit()
    cache = project.path / ".dvc/cache"
    shutil.move(cache, tmp_path / "remote")
    shutil.rmtree(project.path / "eval")
    (project.path / "n.yaml").unlink()
    assert "n.yaml not pulled" in project.cli("status", code=1).text
    assert "there is no remote" in project.cli("status", "--pull", code=1).err
    project.write(
        ".dvc/config.local", f"[core]\nremote = store\n['remote \"store\"']\nurl = {tmp_path}/remote\n"
    )
    found, shown = refused(project, "HEAD~1", "--track", "eval/m.yaml", track="eval/m.yaml")
    assert (found["differs"], "k: 1 → 2" in shown.text) == (["missing", "params", "command"], True)
    pulled = diffs(project, *offered(shown)[1:], "--vary", "k,command")
    assert pulled["eval/m.yaml"]["changes"]["k"]["delta"] == 1
    held = [file.read_text() for file in cache.rglob("*") if file.is_file() and file.suffix != ".dir"]
    assert sorted(held) == ["k: 1\n", "k: 2\n"]
    assert [entry["metrics"]["n"]["value"] for entry in history(project, "--pull")["n.yaml"]] == [72, 71]


@pytest.fixture
def pushed(plain, tmp_path):
    """Two metrics files that only the remote holds."""
    plain.write("dvc.yaml", yaml.safe_dump({"stages": STAGES, "metrics": ["other.json"]}))
    plain.write("other.json", '{"n": 7}')
    plain.write("other.json.dvc", yaml.safe_dump({"outs": [plain._entry("other.json", 3)]}))
    for name in (TRACK, "other.json"):
        md5 = plain._entry(name, 3)["md5"]
        os.renames(plain.path / name, tmp_path / "remote/files/md5" / md5[:2] / md5[2:])
    plain.write(".dvc/config", f"[core]\nremote = s\n['remote \"s\"']\nurl = {tmp_path}/remote\n")
    plain.commit()
    return plain


def cached(project):
    return sorted(file.read_text() for file in project.path.rglob(".dvc/cache/files/md5/*/*"))


@pytest.mark.parametrize(
    "command",
    [("show", f"HEAD:{TRACK}"), ("cite", TRACK, "f1"), ("report", f"HEAD:{TRACK}", "-o", "r.html")],
)
def test_each_command_says_what_is_not_pulled_and_pulls_only_its_own(pushed, command):
    shown = pushed.cli(*command, code=None)
    assert "pulled" in shown.text + shown.err
    pushed.cli(*command, "--pull")
    assert cached(pushed) == ['{"f1": 0.5}\n']


def test_a_misspelt_track_pulls_nothing(pushed):
    for arguments in (["--track", "metric.json"], ["HEAD:metric.json"]):
        assert TRACK in pushed.cli("diff", *arguments, "--pull", code=2).err
    assert cached(pushed) == []


def test_only_the_default_remote_or_an_outputs_own_is_asked(pushed, tmp_path):
    pushed.write(".dvc/config.local", f"[core]\nremote = e\n['remote \"e\"']\nurl = {tmp_path}/empty\n")
    assert "the remote does not have it" in pushed.cli("status", "--pull", code=1).err
    for command in (["status"], ["show"], ["diff"], ["cite", TRACK, "x"]):
        said = pushed.cli(*command, "--pull", code=None).text
        assert "--pull" not in said and ("To make it here: dvc repro" in said or "credentials" in said)
    assert cached(pushed) == []
    pushed.edit("dvc.yaml", "cache: false", "remote: s")
    pushed.edit("other.json.dvc", "  path:", "  remote: s\n  path:")
    pushed.cli("status", "--pull")
    assert len(cached(pushed)) == 2


def test_python_pulls_too(pushed):
    assert evalcite.Project(pushed.path, pull=True).cite(TRACK, "f1").value.startswith("0.5")


def test_a_link_into_a_cache_that_has_gone_is_not_pulled(pushed):
    (pushed.path / TRACK).symlink_to("unmounted/cache/file")
    assert [states(pushed, *pull)[TRACK]["state"] for pull in ([], ["--pull"])] == ["missing", "fresh"]


def test_a_dvc_repository_below_the_root_has_its_own_cache_and_remote(pushed):
    (pushed.path / "part").mkdir()
    pushed.git("mv", *pushed.git("ls-tree", "--name-only", "HEAD").split(), "part")
    pushed.commit()
    assert states(pushed, "HEAD", "--pull")[f"part/{TRACK}"]["state"] == "fresh"


def test_an_imported_metrics_file_is_pulled_from_its_source(project, plain):
    project.dvc("import", str(plain.path), TRACK)
    project.write("dvc.yaml", f"metrics: [{TRACK}]\n")
    project.commit()
    shutil.rmtree(project.path / ".dvc/cache")
    assert states(project, "HEAD")[TRACK]["state"] == "missing"
    assert states(project, "HEAD", "--pull")[TRACK]["state"] == "unverified"
    assert values(project, TRACK) == {"f1": 0.5}


def test_a_lock_that_has_lost_a_runs_past_claims_no_change_in_it(plain):
    plain.edit("params.yaml", "0.1", "0.2")
    plain.repro(0.5, only="train")
    (plain.path / TRACK).unlink()
    found, shown = refused(plain, track=TRACK)
    assert (found["head"]["state"], found["head"]["changed"]) == ("missing", ["model"])
    assert "local cache; changed since the run: model" in shown.text
    assert ("recorded for one run only: lr" in shown.text, "(none)" in shown.text) == (True, False)
    assert f"{TRACK}: not pulled" in plain.cli("log").text


def test_a_final_newline_alters_no_file(plain):
    run = states(plain)[TRACK]["run"]
    for ending in ("", "\r\n", "\n\n"):
        plain.write(TRACK, '{"f1": 0.5}' + ending)
        assert (states(plain)[TRACK]["state"], states(plain)[TRACK]["run"]) == ("fresh", run)
    plain.write(TRACK, '{"f1": 0.6}\n')
    assert states(plain)[TRACK]["state"] == "altered"


def test_a_file_that_the_clone_lacks_is_not_taken_for_empty(plain):
    def lose(path):
        oid = plain.git("rev-parse", f"HEAD:{path}").strip()
        (plain.path / ".git/objects" / oid[:2] / oid[2:]).unlink()
        return states(plain, "HEAD")[TRACK]

    assert lose("test.csv")["unchecked"] == ["test.csv"]
    assert "this clone lacks the git object" in lose(TRACK)["fault"]


def test_a_folder_that_the_lock_lists_file_by_file(project):
    from dvc.repo import Repo

    stage = {"cmd": "mkdir 评测 && echo 'k: 1' > '评测/run (1).yaml' && echo 1 > 评测/b", "outs": ["评测"]}
    project.write("dvc.yaml", yaml.safe_dump({"stages": {"test": stage}, "metrics": ["评测/run (1).yaml"]}))
    project.dvc("repro")
    with Repo(str(project.path)) as repo:
        repo.index.stages[0].dump(update_pipeline=False, with_files=True)
    assert "relpath" in project.read("dvc.lock")
    project.commit()
    for side in ("workspace", "HEAD"):
        assert [each["state"] for each in states(project, f"{side}:评测/run (1).yaml").values()] == ["fresh"]


def test_what_is_no_number_is_named(plain):
    plain.repro({"name": "bert", "folds": [0.5, "0.25"], "loss": float("nan"), "none": []}).commit()
    assert values(plain, TRACK) == {"f1.folds.0": 0.5, "f1.folds.1": 0.25}
    for command in ("status", "diff", "log"):
        assert "left out: f1.name, f1.loss, f1.none" in plain.cli(command).text
    plain.repro("all is well")
    for command in ("status", "diff", "log"):
        assert f"{TRACK}: not a finite number" in plain.cli(command).text
    plain.repro({"a.b": 1, "a": {"b": 2}})
    assert "two values have the dotted key `f1.a.b`" in states(plain)[TRACK]["fault"]


def test_a_file_of_100_000_keys_is_read_and_a_long_table_says_that_it_is_cut(plain):
    plain.repro({f"k{at}": at for at in range(100_000)})
    assert states(plain)[TRACK]["state"] == "fresh"
    plain.repro({f"k{at}": at for at in range(100)}).commit()
    assert "and 70 more" in plain.cli("diff").text


def test_a_lock_that_disagrees_with_the_pipeline(plain):
    plain.edit("dvc.yaml", "- lr", "- lr\n    - unused")
    assert states(plain)[TRACK]["changed"] == ["unused"]
    plain.edit("dvc.yaml", "  test:", "  renamed:")
    found = diffs(plain, code=3)[TRACK]["head"]
    assert (found["changed"], found["metrics"]["f1"]["value"]) == (["dvc.yaml:renamed"], 0.5)


def test_a_pipeline_without_a_lock_borrows_no_other_recipe(plain):
    plain.write("old/dvc.yaml", "stages: {score: {cmd: sh score.sh, metrics: [m.json]}}\n")
    assert list(states(plain)) == [TRACK]
    plain.write("old/m.json", '{"f1": 0.25}')
    found = states(plain)["old/m.json"]
    assert (found["changed"], found["inputs"]) == (["old/dvc.yaml:score"], {"code": {}, "data": {}})


@pytest.mark.parametrize("file", ["test.csv", "params.yaml"])
def test_an_input_that_is_gone_is_not_taken_on_trust(plain, file):
    (plain.path / file).unlink()
    assert (states(plain)[TRACK]["state"], states(plain)[TRACK]["unchecked"]) == ("unverified", [file])


@pytest.mark.parametrize("text", ["metrics: 3\n", "metrics: m.json\n", "stages: [metrics]\n"])
def test_an_unknown_layout_names_its_file(project, text):
    project.write("dvc.yaml", text)
    assert "dvc.yaml" in project.cli("status", code=2).err


def test_whitespace_in_a_command_splits_no_series(plain):
    plain.edit("dvc.yaml", "python test.py", "python   test.py")
    plain.write("train.py", "# better\n")
    plain.repro(0.75)
    assert diffs(plain)[TRACK]["comparable"]
    assert [entry["series"] for entry in history(plain)[TRACK]] == [1, 1]


@pytest.fixture
def mixed(plain):
    plain.write("rows.csv", "case,pass\na,1\nb,0\n")
    unknown = [f"--{field}=none" for field in ("model", "prompt", "dataset", "seed")]
    plain.cli("import", "csv", "rows.csv", "--track", "own", *unknown)
    plain.write("dvc.yaml", yaml.safe_dump({"stages": STAGES, "metrics": ["own"]}))
    plain.write("own", json.dumps({"f1": 0.5}))
    plain.commit()
    return plain


def test_a_metrics_file_is_not_compared_with_a_scored_track(mixed):
    for sides in ((f"HEAD:{TRACK}", "workspace:own"), ("HEAD:own", "workspace:./own")):
        assert "not comparable" in mixed.cli("diff", *sides, code=3).err


def test_a_path_that_is_named_like_a_track_hides_nothing(mixed):
    for read in (states, diffs, history):
        assert set(read(mixed)) == {"own", "./own", TRACK}
    for read in (diffs, history):
        assert [list(read(mixed, "--track", name)) for name in ("own", "./own")] == [["own"], ["./own"]]
    assert states(mixed, "HEAD:./own")["./own"]["stage"] == "dvc.yaml"
