"""0.1.0 meets each newer thing. It gives the right figures or a refusal, and changes nothing."""

import re

import pytest

from support import additions
from support.releases import Released, check_out, hand_to_dvc

pytestmark = pytest.mark.installed

UPGRADE = "Upgrade evalcite"
READING = ["show --json", "status", "diff HEAD", "gate HEAD", "log", "report -o ../report.html"]
READS_AS_IT_IS = {
    *(additions.second_track, additions.reused_responses, additions.judged_import, additions.pass_at_k),
    *(additions.macro_footnote, additions.change_footnote, additions.shared_footnote),
    *(additions.aligned_footnote, additions.latency_footnote, additions.traced_footnote),
}


@pytest.fixture
def project(repo):
    hand_to_dvc(check_out("0.1.0", repo)).commit()
    return repo


def values(shown):
    return {
        (track, metric): [figure[key] for key in ("value", "low", "high", "n")]
        for track, its in shown["tracks"].items()
        for metric, figure in its["metrics"].items()
    }


def stored(project):
    """What is in git, and what DVC keeps of the calls."""
    responses = {path: path.read_bytes() for path in project.path.glob("results/*/responses.jsonl")}
    return project.git("status", "--short"), responses


@pytest.mark.parametrize("add", [*additions.TO_RUN, *additions.AS_THEY_ARE], ids=lambda add: add.__name__)
def test_a_newer_thing(add, project, first_release):
    add(project)
    if add in additions.TO_RUN:
        project.process("run")
    pages = [
        name for name in project.git("ls-files", "--others", "--exclude-standard").split() if ".md" in name
    ]
    project.commit()
    before, old = stored(project), Released(project.path, first_release)
    audits = [f"audit --fix {page}" for page in pages]
    writing = ["run"] if add in additions.TO_RUN else ["claim check"] if add is additions.later_claims else []
    results = old.each([*READING, *audits, *writing])
    assert stored(project) == before
    refusal = re.compile(f"{UPGRADE}|`(replicates|matrix)` is not a setting")
    refused = {
        command for command, result in results.items() if result.code == 2 and refusal.search(result.text)
    }
    said = {command: result.text for command, result in results.items()}
    assert refused >= set(audits), said
    if add in READS_AS_IT_IS:
        assert values(results["show --json"].json) == values(project.cli("show", "--json").json)
        assert all(results[command].code == 0 for command in [*READING, *writing]), said
    elif add in (additions.later_claims, additions.plain_dvc_footnote):
        assert refused >= set(writing), said
    else:
        assert refused >= {*READING, *writing} - {"log"}, said


@pytest.mark.parametrize(
    ("add", "message"),
    [
        (additions.second_track, "No such option: --needs-evalcite"),
        (additions.input_outside_code, UPGRADE),
        (additions.judged_metric, UPGRADE),
    ],
    ids=lambda each: getattr(each, "__name__", ""),
)
def test_an_edit_and_a_run_make_no_call_and_lose_nothing(add, message, project, first_release):
    add(project)
    project.process("run")
    project.edit("params.yaml", "seed: 42", "seed: 43")
    project.commit()
    before, old = stored(project), Released(project.path, first_release)
    assert message in old.cli("run", code=2).text
    assert stored(project) == before
    assert message in old.dvc("repro", code=255).text
    project.edit("params.yaml", "seed: 43", "seed: 42")
    assert project.cli("run", "--dry-run", "--json").json["calls"] == 0
    assert project.cli("status", "--json").json["tracks"]["offline"]["state"] == "fresh"
