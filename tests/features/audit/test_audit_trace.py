"""`audit --trace`, and the hook that runs `trace`."""

import json
from pathlib import Path

import pytest
import yaml

NOTES = """# Results

| Model | Accuracy |
|---|---|
| orca | 0.8731 |
| lynx | 0.6518 |

The recall is 0.4417.
"""


def scores(lynx):
    return json.dumps({"orca": {"accuracy": 0.8731}, "lynx": {"accuracy": lynx}})


@pytest.fixture
def scored(repo):
    repo.write("docs/notes.md", NOTES)
    repo.write("scores.json", scores(0.6518))
    repo.write("broken.json", "{")
    repo.commit()
    return repo


def found(result):
    return [(each["file"], each["line"], each["code"]) for each in result.json["findings"]]


def test_a_current_number_is_not_bare_and_a_stale_one_fails(scored):
    assert [line for _, line, _ in found(scored.cli("audit", "docs", "--json"))] == [5, 6, 8]
    assert found(scored.cli("audit", "docs", "--trace", "--json")) == [("docs/notes.md", 8, "bare-number")]
    scored.write("scores.json", scores(0.7013))
    result = scored.cli("audit", "notes.md", "--trace", "--json", cwd="docs", code=1)
    assert ("notes.md", 6, "stale-number") in found(result)
    assert [each["file"] for each in result.json["unread"]] == ["../broken.json"]
    scored.cli("audit", "docs", "--trace", "--at", "HEAD")


def test_the_codes_of_trace_are_known_with_or_without_it(scored):
    scored.write("scores.json", scores(0.7013))
    scored.write("params.yaml", "audit:\n  severity: {stale-number: warning, bare-number: off}\n")
    assert found(scored.cli("audit", "docs", "--trace", "--json")) == [("docs/notes.md", 6, "stale-number")]
    scored.edit("docs/notes.md", "0.6518", "0.6518 <!-- evalcite-ignore stale-number: as submitted -->")
    for options in ((), ("--trace",)):
        assert found(scored.cli("audit", "docs", "--json", *options)) == []


def test_the_hook_fails_when_only_a_result_file_changed(scored):
    hooks = yaml.safe_load((Path(__file__).parents[3] / ".pre-commit-hooks.yaml").read_text())
    (hook,) = [each for each in hooks if each["id"] == "evalcite-trace"]
    assert hook["always_run"] and not hook["pass_filenames"]
    scored.write("scores.json", scores(0.7013))
    scored.git("add", "scores.json")
    assert "stale-number" in scored.cli(*hook["entry"].split()[1:], code=1).out
