import json
import os
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest
import yaml
from markdown_it import MarkdownIt

import evalcite
from evalcite.core.clock import today
from evalcite.features.claims import ledger
from evalcite.vcs.git import Git
from evalcite.vcs.tree import CommitTree, WorkTree

PAGE = "# Acme\n\nAcme scores 92.1% on DocQA with 4 retries.\n\nGrading is by exact match.\n"
QUOTE = ("--quote", "scores 92.1% on DocQA", "--value", "92.1")


@pytest.fixture
def watched(repo):
    repo.write("acme.md", PAGE)
    repo.cli(
        "claim", "add", "acme", "acme.md", *QUOTE, "--conditions", "by exact match", "--set", "retries=4"
    )
    repo.commit()
    return repo


def check(repo, *options, code):
    found = repo.cli("claim", "check", "--json", *options, code=code).json["claims"]
    return [(claim["status"], claim["value"], claim["previous"]) for claim in found]


def claim(repo):
    return ledger.current(WorkTree(repo.path))["acme"]


def entries(repo):
    return {path: path.read_bytes() for path in repo.path.glob("claims/*/*")}


def test_add_records_the_terms(repo, site):
    terms = (
        "--conditions",
        "with 4 retries",
        "--set",
        "retries=4",
        "--set",
        "dataset=1.10",
        "--essential",
        "retries",
    )
    link = ("--track", "offline", "--metric", "pass")
    added = repo.cli("claim", "add", "acme", site.serve("/", PAGE), *QUOTE, *terms, *link, "--json").json
    assert added["claims"][0].items() >= {"status": "NEW", "value": "92.1%", "expired": False}.items()
    stored = claim(repo)
    assert (stored.settings, stored.essential) == ({"retries": 4, "dataset": "1.10"}, ("retries",))
    assert (stored.conditions_quoted, stored.track, stored.metric) == (True, "offline", "pass")
    assert stored.expires == today() + timedelta(days=90)
    assert b"Grading" not in b"".join(entries(repo).values())


def test_conditions_that_are_not_in_the_source_are_marked_as_the_users(repo):
    repo.write("docs/acme.md", PAGE)
    added = repo.cli("claim", "add", "acme", "acme.md", *QUOTE, "--conditions", "five tries", cwd="docs")
    assert "not in the source" in added.err
    assert (claim(repo).source, claim(repo).conditions_quoted) == ("docs/acme.md", False)
    assert check(repo, code=0) == [("UNCHANGED", "92.1%", None)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["acme", "acme.md"], "--replace"),
        (["ACME", "acme.md"], "share a folder"),
        (["../up", "acme.md"], "cannot name a claim"),
        (["b", "../elsewhere.md"], "outside the project"),
        (["b", "absent.md"], "absent.md: there is no such file"),
        (["b", "ftp://127.0.0.1/a"], "not http(s)"),
        (["b", "http://me:secret@127.0.0.1/"], "holds credentials"),
        (["b", "acme.md", "--set", "retries"], "KEY=VALUE"),
        (["b", "acme.md", "--set", "retries=many"], "whole number"),
        (["b", "acme.md", "--expires", "soon"], "YYYY-MM-DD"),
        (["b", "acme.md", "--track", "offline"], "both --track and --metric"),
    ],
)
def test_bad_usage_records_nothing(watched, arguments, message):
    said = watched.cli("claim", "add", *arguments, *QUOTE, code=2).text
    assert message in said
    assert "secret" not in said
    assert watched.git("status", "--porcelain") == ""


def test_an_alert_repeats_until_it_is_accepted_and_the_ledger_only_grows(watched):
    assert check(watched, code=0) == [("UNCHANGED", "92.1%", None)]
    assert watched.git("status", "--porcelain") == ""
    first, old_id, commit = entries(watched), claim(watched).id, watched.commit()
    watched.edit("acme.md", "92.1", "94.0")
    for _ in range(2):
        assert check(watched, code=1) == [("VALUE_CHANGED", "94.0%", "92.1%")]
        assert len(entries(watched)) == 2
    assert (claim(watched).value, claim(watched).changed) == ("92.1%", True)
    assert "92.1% → 94.0%" in watched.cli("claim", "list").text
    assert "数值由 92.1% 变为 94.0%" in watched.cli("claim", "list", "--lang", "zh").text
    assert "retries=4" in watched.cli("claim", "accept", "acme").err
    assert check(watched, code=0) == [("UNCHANGED", "94.0%", None)]
    assert entries(watched).items() >= first.items()
    assert [version.value for version in claim(watched).versions(old_id)] == ["92.1%"]
    assert (
        ledger.current(CommitTree(Git.find(watched.path), commit))["acme"].id == old_id != claim(watched).id
    )


def test_a_page_that_is_put_back_ends_the_alert(watched):
    watched.edit("acme.md", "92.1", "94.0")
    check(watched, code=1)
    watched.write("acme.md", PAGE)
    assert check(watched, code=0) == [("UNCHANGED", "92.1%", None)]
    assert claim(watched).alert is None


def test_accept_takes_only_what_was_reviewed(watched):
    watched.edit("acme.md", "92.1", "94.0")
    check(watched, code=1)
    watched.edit("acme.md", "94.0", "99.0")
    assert "changed again" in watched.cli("claim", "accept", "acme", code=1).err
    assert watched.cli("claim", "accept", "acme", "--json").json["claims"][0]["value"] == "99.0%"


def test_accept_does_not_keep_conditions_that_the_source_has_dropped(watched):
    watched.edit("acme.md", "exact match", "a judge")
    assert check(watched, code=1)[0][0] == "PAGE_CHANGED"
    watched.cli("claim", "accept", "acme")
    assert claim(watched).conditions == "Grading is by a judge."
    assert check(watched, code=0)[0][0] == "UNCHANGED"


def test_an_outage_does_not_bury_a_change(watched):
    watched.edit("acme.md", "92.1", "94.0")
    check(watched, code=1)
    (watched.path / "acme.md").unlink()
    assert check(watched, code=1) == [("UNREACHABLE", None, "92.1%")]
    assert claim(watched).alert.status == "VALUE_CHANGED"


def test_a_missing_claim_is_anchored_anew_or_retired(watched):
    watched.write("acme.md", "Acme is rated 4.5 stars.")
    assert check(watched, code=1) == [("MISSING", None, "92.1%")]
    assert "claim retire acme" in watched.cli("claim", "accept", "acme", code=1).err
    watched.cli("claim", "add", "acme", "acme.md", "--quote", "rated 4.5", "--value", "4.5", "--replace")
    assert check(watched, code=0) == [("UNCHANGED", "4.5", None)]
    watched.cli("claim", "retire", "acme")
    assert check(watched, code=0) == []
    assert [old.value for old in ledger.read(WorkTree(watched.path)).retired["acme"].earlier] == ["92.1%"]


def test_expiry_is_an_alert_and_renewal_keeps_the_id(watched):
    watched.cli("claim", "accept", "acme", "--expires", today())
    before = claim(watched).id
    check(watched, code=0)
    watched.cli("claim", "accept", "acme", "--expires", today() - timedelta(days=1))
    found = watched.cli("claim", "check", "--json", "--tickets", "out", code=1).json["claims"][0]
    assert (found["status"], found["expired"]) == ("UNCHANGED", True)
    assert len(list(watched.path.glob("out/acme-expired-*.md"))) == 1
    watched.edit("acme.md", "92.1%", "92.10 %")
    watched.cli("claim", "accept", "acme")
    check(watched, code=0)
    assert claim(watched).id == before


def test_a_suite_past_its_review_is_an_alert(repo):
    repo.write("suite/suite.yaml", "name: desk\nversion: 1.0.0\nreview_by: 2020-01-31\n")
    found = repo.cli("claim", "check", "--json", "--tickets", "out", code=1).json
    assert found["review_due"] == {"suite": "desk", "review_by": "2020-01-31"}
    assert "2020-01-31" in next(repo.path.glob("out/suite-review-due-*.md")).read_text()
    repo.edit("suite/suite.yaml", "2020", "2999")
    repo.cli("claim", "check")


def test_one_bad_source_or_entry_does_not_stop_the_others(watched, site, tmp_path):
    for name in ("down", "edited", "walled"):
        watched.cli("claim", "add", name, site.serve(f"/{name}", PAGE), *QUOTE)
    site.serve("/down", "", 500)
    site.serve("/walled", "<html><p>Verify you are human</p>")
    watched.edit(next(watched.path.glob("claims/edited/*")), '"value": "92.1%"', '"value": "99%"')
    found = watched.cli("claim", "check", "--json", code=1).json["claims"]
    assert {each["name"]: each["status"] for each in found if each["status"] != "UNREACHABLE"} == {
        "acme": "UNCHANGED"
    }
    assert [
        word in each["detail"] for word, each in zip(["500", "bot wall", "Restore"], found[1:], strict=True)
    ] == [True] * 3
    assert "edited" not in ledger.current(WorkTree(watched.path))


def test_a_newer_format_is_refused_and_line_endings_are_not(watched):
    (path,) = entries(watched)
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    check(watched, code=0)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 99}))
    assert "Upgrade evalcite" in watched.cli("claim", "list", code=2).err


def test_an_interrupted_check_leaves_the_ledger_whole(watched, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    before = entries(watched)
    watched.edit("acme.md", "92.1", "94.0")
    monkeypatch.setattr(os, "fsync", interrupt)
    watched.cli("claim", "check", code=130)
    assert entries(watched) == before


def test_branches_merge_without_conflict(watched):
    for branch, value in (("one", "93.0"), ("two", "94.0")):
        watched.git("checkout", "-q", "-b", branch, "main")
        watched.cli("claim", "add", branch, "acme.md", *QUOTE)
        watched.edit("acme.md", "92.1", value)
        watched.cli("claim", "check", "acme", code=1)
        watched.write("acme.md", PAGE)
        watched.commit()
    watched.git("merge", "-q", "one")
    assert check(watched, code=0) == [("UNCHANGED", "92.1%", None)] * 3


def test_a_ticket_has_both_snapshots_and_page_text_stays_text(watched):
    hostile = r"94.0% on DocQA \`\`\`\` \<img src=x\> @team \[a\](b) " + "\x1b[2J\u202e"
    watched.edit("acme.md", "92.1% on DocQA", hostile)
    shown = watched.cli("claim", "check", "--tickets", "out", code=1).out
    watched.cli("claim", "check", "--tickets", "out", "--lang", "zh", code=1)
    (ticket,) = watched.path.glob("out/*")
    parts = MarkdownIt().parse(ticket.read_text(encoding="utf-8"))
    old, new, diff, _ = (part.content for part in parts if part.type == "fence")
    assert ("92.1%" in old, "<img src=x> @team" in new) == (True, True)
    assert [line[0] for line in diff.splitlines()] == ["-", "+"]
    assert not {"\x1b", "\u202e"} & set(shown + ticket.read_text(encoding="utf-8"))


def test_the_workflow_opens_each_ticket_once(watched, tmp_path):
    template = (
        Path(evalcite.__file__).parent
        / "features/init/templates/github/.github/workflows/evalcite-claims.yml"
    )
    script = yaml.safe_load(template.read_text())["jobs"]["check"]["steps"][-1]["run"]
    gh = 'gh() { if [ "$1" = api ]; then cat issues; else echo "$4" >> issues; fi; }\n'
    watched.write("issues", "")
    for value in ("92.1", "93.0", "93.0", "94.0"):
        watched.write("acme.md", PAGE.replace("92.1", value))
        watched.cli("claim", "check", "--tickets", tmp_path / "tickets", code=None)
        variables = os.environ | {"RUNNER_TEMP": str(tmp_path), "GH_REPO": "a/b"}
        subprocess.run(["bash", "-e", "-c", gh + script], cwd=watched.path, env=variables, check=True)
    assert [title[:-8] for title in watched.read("issues").splitlines()] == [
        "evalcite: acme-value-changed-"
    ] * 2


def test_reading_the_ledger_loads_no_fetcher_or_parser():
    heavy = {"aiohttp", "selectolax", "markdown_it", "pypdf"}
    code = f"import sys, evalcite.cli.claim; print({heavy} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
