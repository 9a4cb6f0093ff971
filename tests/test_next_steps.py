"""Each command names the usual next one, and that one works as it is printed."""

import shlex

import pytest

from support.gates import branch, wrong
from support.labelling import import_judged
from support.plain import PlainProject
from support.scored import scored
from support.tables import entered, passing


def follow(repo, command, *wanted, code=0):
    """Run the command, and then each step that is named. `wanted` are those steps, to the last."""
    result, named = repo.cli(*shlex.split(command), code=code), []
    for _ in wanted:
        named.append(result.next.removeprefix("evalcite "))
        result = repo.cli(*shlex.split(named[-1]))
    assert named == list(wanted)
    return result


def test_from_init_to_a_refreshed_document(repo):
    assert not follow(repo, "init", "run", "show --cases").next
    for command in ("freeze", "run --dry-run", "run --limit 1"):
        assert repo.cli(*command.split()).next == "evalcite run"
    follow(repo, "status", "show", "show --cases")
    follow(repo, "report -o '我的 报告.md'", "audit '我的 报告.md'")
    follow(repo, "table -o table.md", "audit table.md")
    repo.write("a.md", "It passes 83.3%.\n")
    follow(repo, "cite offline pass --into a.md", "audit a.md", "trace a.md")
    repo.commit()
    follow(repo, "show HEAD:offline", "show HEAD:offline --cases")

    repo.write("starter/bot.py", "def answer(case, run):\n    return 'no'\n")
    follow(repo, "run", "diff", "report --base HEAD -o report.html")
    assert repo.cli(*shlex.split(repo.cli("log").next)[1:]).out.count("-0.833") > 0
    assert repo.cli("refresh", "table.md", "--check", code=1).next == "evalcite refresh table.md"
    follow(repo, "audit table.md --current", "refresh table.md", "audit table.md --current", code=1)

    repo.write("b.md", "It scores 12.5%.\n")
    follow(repo, "trace b.md --source results", "trace b.md --source results -o trace.html")
    follow(repo, "claim add b b.md --quote 'scores 12.5%' --value 12.5%", "claim check")


def test_after_the_commands_that_judge_and_diagnose(project):
    project.set_params(gates={"offline": [{"metric": "pass", "min": 0.1}]})
    first = scored(project)
    branch(project)
    assert not project.cli("power", "offline", "pass").next
    project.set_replies(wrong(1))
    second = scored(project)
    commit = project.commit()
    follow(project, "gate main", "report --base main -o report.html")
    follow(project, "explain main:offline workspace:offline", f"diff {first.id} {second.id} --case c00")
    asked = "power offline pass --delta 0.2"
    assert not follow(project, asked, f"{asked} --base {first.id}").next
    assert project.cli("blame", "main", "--track", "offline", code=1).next == f"git show {commit[:10]}"

    project.write("vendor.md", "It scores 83%.\n")
    project.cli("claim", "add", "v", "vendor.md", "--quote", "scores 83%", "--value", "83%")
    follow(project, "reconcile v offline pass", "cite offline pass")

    project.set_params(model="m2")
    project.set_replies(wrong(6))
    third = scored(project)
    follow(project, "explain main:offline workspace:offline", f"show {third.id} --case c00")
    follow(project, "gate main", "show workspace:offline --cases", code=1)
    follow(project, "items matrix -o matrix.csv", "items stats matrix.csv")


def test_clean_numbers_are_cited_and_then_audited(repo):
    repo.write("README.md", "The model's F1 is 0.8123.\n")
    repo.write("results/test.json", '{"f1": 0.8123}')
    repo.commit()
    assert not follow(repo, "trace README.md", "trace README.md --cite", "audit", "audit --current").next
    assert not repo.cli("trace").next


def test_a_live_track_is_tried_or_priced_before_it_is_run(project):
    project.set_params(tracks={}, live={"rag": {"target": "python:bot:answer", "code": "bot.py"}})
    project.write("bot.py", "def answer(case, run):\n    return 'ok'\n")
    assert follow(project, "freeze", "run rag --limit 3").next == "evalcite run rag"
    assert follow(project, "status", "run rag --dry-run").next == "evalcite run rag"


def test_after_an_import_and_in_a_dvc_project(repo, tmp_path):
    import_judged(repo)
    follow(repo, "show", "show --cases")
    plain = PlainProject.create(tmp_path / "plain")
    plain.repro(0.8)
    plain.commit()
    follow(plain, "status", "show", "report -o report.html")
    follow(plain, "diff", "report --base HEAD -o report.html")


@pytest.mark.parametrize(("lang", "lead"), [("en", "Next: "), ("zh", "下一步：")])
def test_it_is_in_the_language_and_in_nothing_that_is_pasted_or_piped(repo, capsys, monkeypatch, lang, lead):
    from evalcite.cli.main import execute

    entered(repo, "ant", passing(80))
    repo.write("a.md", "It scores 12.5%.\n")
    repo.commit()
    monkeypatch.chdir(repo.path)
    execute(["show", "--lang", lang])
    out, err = capsys.readouterr()
    assert lead not in out and err == f"{lead}evalcite show --cases\n"
    for command in (
        "show --json",
        "show --md",
        "diff --md",
        "trace --format github",
        "audit --format github",
    ):
        assert not repo.cli(*command.split(), "--lang", lang).next
    assert not repo.cli("cite", "ant", "pass").next
