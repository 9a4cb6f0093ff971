"""Each write of each command fails in turn. Every file is then old or new, and the next command recovers."""

import re
import sys

import pytest

from support.scored import scored

if sys.platform == "win32":
    pytest.skip("needs fork", allow_module_level=True)

from support.faults import contents, each_fault, restore

IMPORT = ("import", "csv", "scores.csv", "--track", "theirs", "--model", "m", "--prompt", "p", "--seed", "1")
CLAIM = ("claim", "add", "acme", "card.md", "--quote", "scores 90%", "--value", "90%", "--replace")
_VARYING = re.compile(rb'"(time|latency|checksum)": ?[^,\n]+|"usage": \{(?s:.*?)\n  \}|\d{8}-\d{4}')


def freezing(project):
    project.cli("freeze")
    project.write_lines("suite/corpus/kb.jsonl", [{"id": "k", "text": "new"}])
    project.edit("suite/cases/all.jsonl", "question", "query")
    return ["freeze"]


def calling(project):
    project.set_cases([{"id": "c00", "input": "q", "answer": "ok"}])
    scored(project)
    project.set_params(seed=7)
    return ["stage", "run", "offline"]


def scoring(project):
    scored(project)
    project.edit("suite/cases/all.jsonl", "ok c00", "other")
    project.cli("freeze")
    return ["stage", "score", "offline"]


def importing(project):
    project.write("scores.csv", "case,pass\na,1\nb,0\n")
    return [*IMPORT, "--dataset", "d"]


def citing(project):
    scored(project)
    project.write("report.md", "# Report\n\nA page that somebody spent a day on.\n")
    return ["cite", "offline", "pass", "--into", "report.md"]


def claiming(project):
    project.write("card.md", "Our model scores 90% on it.\n")
    return CLAIM


def alerting(project):
    project.cli(*claiming(project))
    project.edit("card.md", "90%", "80%")
    return ["claim", "check"]


def accepting(project):
    project.cli(*alerting(project), code=1)
    return ["claim", "accept", "acme"]


def committable(project):
    """What `git add -A` would take, and DVC's outputs, without what differs from one run to the next."""
    seen = set(project.git("ls-files", "-z", "--others", "--exclude-standard").split("\0"))
    return {
        re.sub(r"-[0-9a-f]{8}\.json$", ".json", name): _VARYING.sub(b"", data)
        for name, data in contents(project.path).items()
        if name in seen or (name.startswith("results/") and name.endswith(".jsonl"))
    }


@pytest.mark.parametrize(
    "prepare", [freezing, calling, scoring, importing, citing, claiming, alerting, accepting]
)
def test_a_failed_write_tears_nothing_and_the_command_then_succeeds(project, prepare):
    command, code = prepare(project), int(prepare is alerting)
    start, old = contents(project.path), committable(project)
    project.cli(*command, code=code)
    new, faults = committable(project), []
    restore(project.path, start)
    for fault, result in each_fault(project, *command):
        faults.append(fault)
        if result and result.code != code:
            assert result.code == 2, f"{fault}: {result.err}"
            assert re.match(r"error: \S+: cannot \w+ it: .+ try again", result.err.splitlines()[-1]), fault
        left = committable(project)
        assert old.keys() <= left.keys(), fault
        assert [name for name in left if left[name] not in (old.get(name), new.get(name))] == [], fault
        if contents(project.path) != start:
            project.cli(*command, code=code)
            assert committable(project).items() >= new.items(), fault
    assert new != old
    assert any(fault.startswith("killed at") for fault in faults)


def test_a_kill_between_renames_withholds_the_figures_and_says_what_to_do(project):
    project.cli(*(command := importing(project)))
    project.write("scores.csv", "case,pass\na,1\nb,1\n")
    faults = each_fault(project, *command)
    next(fault for fault, _ in faults if fault.startswith("killed at") and "run.json" in fault)
    assert "Import it again" in project.cli("cite", "theirs", "pass", code=3).err


def test_the_next_write_sweeps_up_after_a_kill(project):
    command = claiming(project)
    next(fault for fault, _ in each_fault(project, *command) if fault.startswith("killed at"))
    assert len(list(project.path.glob("claims/acme/.*"))) == 1
    project.cli(*command)
    assert list(project.path.glob("claims/acme/.*")) == []


def test_a_link_to_a_document_is_followed_but_one_into_dvcs_cache_is_not(project):
    command = citing(project)
    cached = project.write(".dvc/cache/files/md5/ab/cd", "as DVC stored it")
    cached.chmod(0o444)
    for link, target in (
        ("results/_suite/cases.jsonl", cached),
        ("report.md", project.write("docs/r.md", "")),
    ):
        (project.path / link).unlink()
        (project.path / link).symlink_to(target)
    project.cli("freeze")
    project.cli(*command)
    assert cached.read_text() == "as DVC stored it"
    assert "[^offline-pass" in project.read("docs/r.md")
