import pytest
import yaml

from evalcite.features.init.content import RUBRICS


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_shipped_rubrics_freeze_as_init_declares_them(project, language):
    options = [word for name in RUBRICS for word in ("--rubric", name)]
    said = project.cli("init", *options, "--lang", language).out
    entries = "\n".join(line for line in said.splitlines() if line.startswith(("- name", "  judge")))
    project.set_suite(metrics=yaml.safe_load(entries))
    project.set_cases([{"id": "a", "input": "?", "answer": "yes"}])
    project.cli("freeze")
    path = f"suite/rubrics/relevance.{language}.txt"
    assert project.read(path).isascii() == (language == "en")
    project.write(path, "Mine: {text}")
    project.cli("init", "--rubric", "relevance", "--lang", language)
    assert project.read(path) == "Mine: {text}"


def test_an_unknown_rubric_writes_nothing(repo):
    assert "Did you mean `faithfulness`?" in repo.cli("init", "--rubric", "faithfullness", code=2).err
    assert [path.name for path in repo.path.iterdir()] == [".git"]
