import pytest

from support.imports import differs, run_import, shown

TABLE = """dataset,version,metric,mode,small,large
--- Exam ---,-,-,-,-,-
law,a1b2c3,accuracy,gen,40.00,60.50
sums,d4e5f6,accuracy,gen,-,0.80
exam,-,naive_average,gen,-,30.65
"""
CONFIG = """
datasets = [dict(abbr='law', reader_cfg=dict(test_range='[0:100]'), eval_cfg=dict(judge='j1'))]
models = [dict(abbr='small', path='acme/s', key='sk-private', generation_kwargs=dict(temperature=0))]
open('ran', 'w')
"""


def import_run(repo, *options, table=TABLE, config=CONFIG, **keywords):
    repo.write("out/summary/summary_20260102_030405.csv", table)
    if config:
        repo.write("out/configs/20260102_030405_77.py", config)
    from_file = dict.fromkeys(("model", "prompt", "dataset"))
    return run_import(repo, "opencompass", "out", "--summary", *options, **from_file, **keywords)


def values(result, track):
    return {name: found["value"] for name, found in shown(result, track)["metrics"].items()}


def test_each_model_is_a_track_with_the_figures_as_written(repo):
    result = import_run(repo)
    assert values(result, "t-small") == {"law.accuracy": 40}
    assert values(result, "t-large") == {
        "law.accuracy": 60.5,
        "sums.accuracy": 0.8,
        "exam.naive_average": 30.65,
    }
    assert "sums, exam" in result.err
    assert values(import_run(repo, "--task", "law"), "t-large") == {"law.accuracy": 60.5}


def test_the_config_is_not_run_and_its_key_is_not_kept(repo):
    import_run(repo)
    record = (repo.path / "results/t-small/run.json").read_text()
    assert "temperature" in record and "sk-private" not in record
    assert not (repo.path / "ran").exists()


@pytest.mark.parametrize(
    ("old", "new", "fields"),
    [
        ("a1b2c3", "ffffff", ["prompt"]),
        ("[0:100]", "[0:10]", ["dataset"]),
        ("j1", "j2", ["scoring"]),
        ("temperature=0", "temperature=1", ["sampling"]),
        ("40.00", "45.00", []),
    ],
)
def test_runs_are_compared_only_under_one_recipe(repo, old, new, fields):
    import_run(repo)
    repo.commit("Base")
    import_run(repo, table=TABLE.replace(old, new), config=CONFIG.replace(old, new))
    assert differs(repo, track="t-small") == fields


def test_a_model_and_a_task_without_an_abbr_are_found_in_the_config(repo):
    table = "dataset,version,metric,mode,hf.Model_acme_s\ndata_law,a1b2c3,accuracy (4 runs average),gen,40\n"
    config = (
        "datasets = [dict(path='data/law', n=4)]\njudge_models = [dict(path='judge4')]\n"
        "models = [dict(type='hf.Model', path='acme/s', max_out_len=4)]\n"
    )
    import_run(repo, table=table, config=config)
    repo.commit("Base")
    import_run(repo, table=table, config=config.replace("4", "8"))
    assert set(differs(repo)) == {"dataset", "scoring", "sampling"}


def test_without_its_config_it_says_what_goes_unseen(repo):
    assert "goes unseen" in import_run(repo, config=None).err


@pytest.mark.parametrize(
    ("table", "place"),
    [(TABLE.replace("60.50", "high"), ".csv:3"), (TABLE + "law,a1b2c3,accuracy,gen,41,60.5\n", ".csv:6")],
)
def test_a_bad_row_is_named(repo, table, place):
    assert place in import_run(repo, table=table, code=2).err


@pytest.mark.parametrize("row", ["Total,,,,,30", "Total,-,-,-,20,-", "Total,,,,20,30"])
def test_a_total_row_changes_no_name_of_a_track_or_prompt(repo, row):
    before = shown(import_run(repo), "t-small")["labels"]["prompt"]
    result = import_run(repo, table=f"{TABLE}{row}\n")
    assert [shown(result, track)["labels"]["prompt"] for track in ("t-small", "t-large")] == [before] * 2
    assert values(result, "t-small") == {"law.accuracy": 40}
    assert "sum up the other rows: Total" in result.err


def test_a_column_of_notes_is_no_model(repo):
    table = "dataset,version,metric,mode,small,Notes\nlaw,a1,accuracy,gen,40,run 2\nsums,a2,accuracy,gen,5,\n"
    result = import_run(repo, table=table)
    assert values(result, "t") == {"law.accuracy": 40, "sums.accuracy": 5}
    assert "columns Notes" in result.err


@pytest.mark.parametrize("column", ["Average", "total_count"])
def test_a_total_column_is_no_model(repo, column):
    result = import_run(repo, table=f"dataset,version,metric,mode,{column},small\nlaw,a1,accuracy,gen,8,40\n")
    assert values(result, "t") == {"law.accuracy": 40}
    assert column in result.err
