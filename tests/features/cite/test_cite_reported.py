"""`show`, `cite` and `report` on figures that have no cases behind them."""

import json
import re
import shutil

import pytest

from support.plain import STAGES, PlainProject, publish_summary

TRACK = "metrics.json"


@pytest.fixture
def plain(tmp_path):
    project = PlainProject.create(tmp_path / "plain").repro(0.70679)
    project.commit()
    return project


def cite(project, *options, track=TRACK, metric="f1"):
    return project.cli("cite", track, metric, *options, "--json").json


def findings(project, *arguments):
    return project.cli("audit", "--strict", "--json", *arguments, code=None).json["findings"]


def test_a_footnote_invents_nothing(plain):
    run = plain.cli("status", "--json").json["tracks"][TRACK]["run"]
    cited = plain.cli("cite", TRACK, "f1")
    assert f"0.7068[^metrics-json-f1-{run[-8:]}]" in cited.out
    assert "metrics.json track, f1 = 0.7068 (reported, not recomputed)\n" in cited.out
    assert re.search(rf"\[m=unrecorded·p=unrecorded·d=dvc\+\w{{8}}·seed=unrecorded·run={run}\]", cited.out)
    assert "dvc.lock has no param for model, prompt, seed" in " ".join(cited.err.split())
    assert "（报告值，未重新计算）" in cite(plain, "--lang", "zh")["footnote"]


def test_the_tag_quotes_locked_params_and_leaves_the_id_alone(plain):
    stages = STAGES | {"train": STAGES["train"] | {"params": ["lr", "seed", "arch", "prompt"]}}
    plain.write("dvc.yaml", json.dumps({"stages": stages}))
    plain.write("params.yaml", 'lr: 0.1\nseed: 0\narch: bert\nprompt: "Say\\nyes"\nmodel: unlocked\n')
    plain.repro(0.5).commit()
    before = plain.cli("show", "--json").json["tracks"][TRACK]
    assert re.match(r"\[m=unrecorded·p=sha256:\w{8}·d=.*·seed=0·", before["tag"])
    plain.write("params.yaml", plain.read("params.yaml") + "provenance: {model: arch}\n")
    after = plain.cli("show", "HEAD", "--json").json["tracks"][TRACK]
    assert (after["tag"], after["run"]) == (before["tag"].replace("unrecorded", "bert"), before["run"])


@pytest.mark.parametrize(
    ("stored", "value", "percent"),
    [
        (0.70679, "0.7068", "70.68%"),
        (0.5, "0.5", "50%"),
        (0.79996, "0.8000", "80.00%"),
        (0.999996, "0.999996", "99.9996%"),
        (55.28613, "55.29", None),
        (-1.5e-7, "-0.00000015", None),
        (123456.7, "123457", None),
        (1.5e24, "15" + "0" * 23, None),
    ],
)
def test_a_value_has_the_digits_of_its_source(plain, stored, value, percent):
    plain.repro(stored)
    assert cite(plain)["value"] == value
    if percent:
        assert cite(plain, "--percent")["value"] == percent
    else:
        assert "Drop --percent" in plain.cli("cite", TRACK, "f1", "--percent", code=2).text


def test_a_difference_obeys_the_comparison_rule(plain):
    plain.edit("params.yaml", "0.1", "0.2")
    assert "dvc repro test" in " ".join(plain.cli("cite", TRACK, "f1", code=3).err.split())
    plain.repro(0.8)
    assert "differ in params" in " ".join(
        plain.cli("cite", TRACK, "f1", "--base", "HEAD", code=3).err.split()
    )
    cited = cite(plain, "--base", "HEAD", "--vary", "lr", "--percent")
    assert cited["value"] == "+9.321 points"
    assert "(reported, not recomputed, varying lr from 0.1)" in cited["footnote"]
    assert cite(plain, "--at", "HEAD")["value"] == "0.7068"


def test_a_citation_outlives_a_squash(plain, tmp_path):
    plain.git("checkout", "-qb", "work")
    plain.write("train.py", "# better\n")
    plain.repro(0.8).commit()
    cited = cite(plain, "--into", "README.md")
    plain.write("README.md", f"F1 was 80%{cited['marker']}.\n\n{plain.read('README.md')}")
    plain.write("train.py", "# best\n")
    plain.repro(0.9).commit()
    plain.git("checkout", "-q", "-")
    plain.git("merge", "--squash", "work")
    plain.commit()
    plain.git("branch", "-D", "work")
    clone = plain.clone(tmp_path / "clone", "--depth=1")
    assert findings(clone, "README.md") == []
    run = re.search(r"run=([\w-]+)", cited["footnote"])[1]
    assert cite(clone, "--at", run)["footnote"] == cited["footnote"]
    assert clone.cli("diff", run, "HEAD", "--json").json["tracks"][TRACK]["comparable"]


@pytest.mark.parametrize("taken", ["outs", "deps", "added", "ignored"])
def test_the_copy_is_kept_apart_where_results_is_the_pipelines(plain, tmp_path, taken):
    if taken == "added":
        plain.write("results.dvc", f"outs: [{{md5: {'0' * 32}.dir, path: results}}]\n")
    elif taken == "ignored":
        plain.write(".gitignore", "model\nresults/\n")
    else:
        plain.write(
            "dvc.yaml", json.dumps({"stages": STAGES | {"plot": {"cmd": "plot", taken: ["results"]}}})
        )
    cited = cite(plain, "--into", "README.md")
    assert (cited["kept"][0].split("/")[0], (plain.path / "results").exists()) == ("_cited", False)
    plain.write("README.md", f"F1 was 0.7068{cited['marker']}.\n\n{plain.read('README.md')}")
    plain.write(TRACK, "{}")
    assert findings(plain, "README.md") == []
    plain.commit()
    assert findings(plain.clone(tmp_path / "clone", "--depth=1"), "README.md") == []


def test_the_copy_reaches_git_in_a_project_that_ignores_tables(plain):
    plain.write(".gitignore", "model\n*.csv\n")
    (kept,) = cite(plain)["kept"]
    plain.commit()
    assert f"{kept}/scores.csv" in plain.git("ls-files")


def test_a_footnote_from_before_provenance_still_holds(plain):
    before = cite(plain)
    plain.write("params.yaml", plain.read("params.yaml") + "provenance: {seed: lr, model: unused}\n")
    after = plain.cli("cite", TRACK, "f1", "--json")
    assert "seed=0.1" in after.json["footnote"]
    assert "takes the model from `unused`" in " ".join(after.err.split())
    for cited in (before, after.json):
        plain.write("README.md", f"F1 is 0.7068{cited['marker']}.\n\n{cited['footnote']}\n")
        assert findings(plain, "README.md") == []


def test_a_lock_without_data_is_warned_of(plain):
    stages = {name: stage | {"deps": [f"{name}.py"]} for name, stage in STAGES.items()}
    plain.write("dvc.yaml", json.dumps({"stages": stages}))
    plain.repro(0.5)
    for command in (["show"], ["cite", TRACK, "f1"]):
        assert "another test set would go unseen" in " ".join(plain.cli(*command).text.split())


def test_what_is_no_number_is_not_cited_and_stops_no_report(plain):
    plain.repro({"name": "bert", "loss": float("nan")})
    for key in ("f1.name", "f1.loss"):
        assert f"{TRACK}: `{key}` is not a finite number" in plain.cli("cite", TRACK, key, code=2).err
    for name in ("report.md", "report.html"):
        plain.cli("report", "--base", "HEAD", "-o", name)
        assert "left out: f1.name, f1.loss" in plain.read(name)


def test_a_file_may_be_named_as_a_shell_completes_it(plain):
    assert cite(plain, track=f"./{TRACK}")["footnote"] == cite(plain)["footnote"]
    assert f"`workspace:{TRACK}`" in plain.cli("show", TRACK, code=2).err


def test_a_file_in_the_remote_is_pulled_once_and_then_needs_no_remote(repo, tmp_path):
    repo.write(
        ".dvc/config", f"[core]\nanalytics = false\nremote = r\n['remote \"r\"']\nurl = {tmp_path}/r\n"
    )
    repo.write(".dvc/.gitignore", "/cache\n/tmp\n")
    repo.write(
        "dvc.yaml", json.dumps({"stages": {"t": {"cmd": "echo f1: 0.5 > m.yaml", "metrics": ["m.yaml"]}}})
    )
    repo.dvc("repro")
    repo.commit()
    shutil.move(repo.path / ".dvc/cache", tmp_path / "r")
    (repo.path / "m.yaml").unlink()
    assert "evalcite status workspace:m.yaml --pull" in repo.cli("cite", "m.yaml", "f1", code=2).err
    cited = cite(repo, "--pull", "--into", "README.md", track="m.yaml")
    repo.write("README.md", f"F1 is 0.5{cited['marker']}.\n\n{repo.read('README.md')}")
    for command in (["status", "workspace:m.yaml"], ["show"], ["report", "-o", "report.md"]):
        shutil.rmtree(repo.path / ".dvc/cache")
        assert findings(repo, "README.md") == []
        assert repo.cli(*command, "--pull", "--json").json["tracks"]["m.yaml"]["state"] == "fresh"


def test_a_summarys_interval_is_called_its_sources(plain):
    publish_summary(plain, acc=(0.79297, 10042, 0.004))
    footnote = cite(plain, track="bench", metric="acc")["footnote"]
    assert "(reported, not recomputed, source's 95% CI 0.7851–0.8008, n = 10042)" in footnote
    assert "source's 95% CI" in plain.cli("show").text


@pytest.mark.parametrize("track", [TRACK, "bench"])
def test_what_needs_cases_says_how_to_get_them(plain, track):
    publish_summary(plain, f1=(0.5, 100), acc=(0.6,))
    plain.commit()
    for command in (
        ["explain", "HEAD", "workspace", "--track", track],
        ["power", track, "f1"],
        ["cite", track, "f1", "--given", "acc"],
        ["cite", track, "f1", "--case", "a"],
        ["show", f"HEAD:{track}", "--given", "f1"],
        ["show", f"HEAD:{track}", "--cases"],
        ["items", "matrix", "--track", track],
    ):
        said = " ".join(plain.cli(*command, code=2).err.split())
        assert f"`{track}` has only reported values" in said and "`evalcite import`" in said, command


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("edited", ["train.py", "test.csv"])
def test_a_report_passes_its_own_audit(plain, edited, lang):
    publish_summary(plain, acc=(0.7, 200), bleu=(31.5,))
    plain.commit()
    publish_summary(plain, acc=(0.8, 200), bleu=(30.25,))
    plain.write(edited, "# edited\n")
    plain.repro(0.8).commit()
    for name in ("report.md", "report.html"):
        plain.cli("report", "--base", "HEAD~1", "-o", name, "--lang", lang)
        assert not re.search(r"\bNone\b|\(\)|（）|on \.", re.sub("(?s)<script.*", "", plain.read(name)))
    text = plain.read("report.md")
    assert ("+0.09321" in text, "-1.25" in text) == (edited == "train.py", True)
    assert findings(plain, "report.md") == []


def test_a_report_has_a_series_that_is_not_yet_committed_and_so_has_no_date(plain):
    plain.write("test.csv", "# other cases\n")
    plain.repro(0.9).cli("report", "-o", "report.md")
    assert re.search(r"(?mi)^\| series 2 +\| +1 +\| +\|", plain.read("report.md"))
