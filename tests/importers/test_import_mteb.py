import json

import pytest

from support.imports import differs, run_import, shown


def write_task(repo, name, scores, folder="out", **overrides):
    """`scores` maps a subset to its main score."""
    entries = [{"main_score": v, "map_at_1": 0.1, "hf_subset": k, "languages": []} for k, v in scores.items()]
    result = {
        "task_name": name,
        "dataset_revision": "r1",
        "mteb_version": "2.2.0",
        "scores": {"test": entries},
    }
    return repo.write(f"{folder}/{name}.json", json.dumps(result | overrides))


def write_model(repo, name="acme/embed", folder="out", revision="abc"):
    repo.write(f"{folder}/model_meta.json", json.dumps({"name": name, "revision": revision}))


def import_mteb(repo, *options, path="out", **keywords):
    return run_import(
        repo, "mteb", path, "--summary", *options, **{"model": None, "dataset": None} | keywords
    )


def values(result, track="t"):
    return {name: found["value"] for name, found in shown(result, track)["metrics"].items()}


def test_each_split_and_subset_has_its_main_score_and_nothing_is_averaged(repo):
    write_model(repo)
    write_task(repo, "Pairs", {"en": 0.8, "zh": -0.1, "fr": float("nan")})
    write_task(repo, "Search", {"default": 0.5})
    result = import_mteb(repo)
    assert values(result) == {
        "Pairs.test.en.main_score": 0.8,
        "Pairs.test.zh.main_score": -0.1,
        "Search.test.main_score": 0.5,
    }
    assert shown(result)["recipe"]["model"] == "acme/embed"
    assert "test.fr.main_score" in result.err
    chosen = import_mteb(repo, "--task", "Search", "--metric", "map_at_1")
    assert values(chosen) == {"Search.test.map_at_1": 0.1}


def test_the_spread_between_trials_in_an_old_file_is_no_interval(repo):
    old = {"mteb_dataset_name": "Bank", "test": {"accuracy": 0.8, "accuracy_stderr": 0.01, "main_score": 0.8}}
    repo.write("out/Bank.json", json.dumps(old))
    found = shown(import_mteb(repo, "--metric", "accuracy", model="m"))["metrics"]["Bank.test.accuracy"]
    assert (found["value"], found["low"], found["n"]) == (0.8, None, None)


def test_a_folder_of_models_gives_a_track_for_each(repo):
    for name, score in (("small", 0.4), ("large", 0.6)):
        write_model(repo, name, f"out/{name}/abc")
        write_task(repo, "Search", {"default": score}, f"out/{name}/abc")
    result = import_mteb(repo)
    assert [values(result, f"t-{name}") for name in ("small", "large")] == [
        {"Search.test.main_score": 0.4},
        {"Search.test.main_score": 0.6},
    ]


def test_revisions_and_unnamed_models_are_named_by_their_folders(repo):
    for folder, score in (("embed/r1", 0.1), ("embed/r2", 0.2), ("mine", 0.3)):
        write_task(repo, "Search", {"default": score}, f"out/{folder}")
    write_model(repo, folder="out/embed/r1", revision="r1")
    write_model(repo, folder="out/embed/r2", revision="r2")
    result = import_mteb(repo)
    assert {track: values(result, track)["Search.test.main_score"] for track in result.json["tracks"]} == {
        "t-embed-r1": 0.1,
        "t-embed-r2": 0.2,
        "t-mine": 0.3,
    }


def test_another_revision_of_the_data_is_refused(repo):
    write_model(repo)
    write_task(repo, "Search", {"default": 0.5})
    import_mteb(repo)
    repo.commit("Base")
    write_task(repo, "Search", {"default": 0.9}, dataset_revision="r2")
    import_mteb(repo)
    assert differs(repo) == ["dataset"]


@pytest.mark.parametrize(
    "content", ['{"accuracy": 0.9}', '{"task_name": "A", "scores": 3}', '{"task_na', "[]"]
)
def test_a_file_of_another_kind_is_named(repo, content):
    repo.write("out/A.json", content)
    assert "A.json" in import_mteb(repo, path="out/A.json", code=2).err


def test_without_summary_the_flag_is_named(repo):
    assert "--summary" in run_import(repo, "mteb", write_task(repo, "A", {"default": 1}), code=2).err
