import re
from dataclasses import replace

import pytest
import yaml
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from selectolax.lexbor import LexborHTMLParser

from evalcite.output.blocks import Cell, Fold, Footnote, Table
from evalcite.output.comment_size import fitted
from evalcite.runs import stored
from support.gates import MARGIN, branch, make_run, pull_request, put_gates, put_run, wrong
from support.plain import PlainProject
from support.scored import scored

HOSTILE = "a|b <img src=x> [go](https://example.com) @octocat #12 `c` **d** </details> www.example.com"
COMMANDS = [(["gate", "main", "--md"], 1), (["diff", "main", "--md"], 0)]


def page(markdown):
    return LexborHTMLParser(MarkdownIt("commonmark").enable("table").use(footnote_plugin).render(markdown))


@pytest.mark.parametrize(("command", "code"), COMMANDS)
def test_the_verdict_leads_and_users_text_stays_text(repo, command, code):
    cases = [f"{HOSTILE} {n}" for n in range(12)]
    strata = dict.fromkeys(cases, HOSTILE)
    put_gates(repo, MARGIN | {"stratum": HOSTILE})
    put_run(repo, dict.fromkeys(cases, 1), strata=strata)
    branch(repo)
    put_run(repo, dict.fromkeys(cases, 0), strata=strata, failed=f"{HOSTILE}\n# title")
    comment = repo.cli(*command, code=code).out
    assert re.match("### evalcite( gate: FAIL|: regressed on ext)\n", comment)
    html = page(comment)
    assert not html.css("img, code, h1, a:not([href^='#fn'])")
    assert not re.search(r"@octocat|#12|://|www\.", comment)
    assert [summary.text() for summary in html.css("details > summary")] == ["By stratum", "Broke (12)"]
    cells = [cell.text().replace("\u2060", "") for cell in html.css("details")[1].css("td")]
    assert cells[:3] == [cases[0], HOSTILE, f"{HOSTILE} # title"]
    assert "0.000 [0.000–0.265] (0/12)" in html.text()
    assert [note.text().count("·run=s-") for note in html.css(".footnote-item")] == [1, 1, 1]


@pytest.mark.parametrize(("command", "code"), COMMANDS)
def test_two_thousand_flipped_cases_fit(repo, command, code):
    cases = [f"用例-{'<&>' * 30}-{n}" for n in range(2000)]
    strata = {case: f"stratum {n % 400}" for n, case in enumerate(cases)}
    put_gates(repo, MARGIN)
    put_run(repo, {case: int(n < 1500) for n, case in enumerate(cases)}, strata=strata)
    branch(repo)
    put_run(repo, {case: int(n >= 1500) for n, case in enumerate(cases)}, strata=strata, failed="x" * 500)
    comment = repo.cli(*command, code=code).out
    assert len(comment.encode()) < 65_536
    broke = next(fold for fold in page(comment).css("details") if "Broke (1500)" in fold.text())
    assert f"and {1500 - len(broke.css('tbody tr'))} more" in broke.text()


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_no_number_of_a_cited_cell_can_be_edited(repo, lang):
    put_run(repo, [1] * 40)
    branch(repo)
    put_run(repo, [1] * 32 + [0] * 8)
    comment = repo.cli("diff", "main", "--md", "--lang", lang).out
    cell, low, high = re.search(r"0\.800 \W+([\d.]+)–([\d.]+)[^|]*", comment).group(0, 1, 2)
    for old, new in (("0.800", "0.800"), ("0.800", "0.900"), (low, "0.752"), (high, "0.995"), ("32/", "36/")):
        repo.write("comment.md", comment.replace(cell, cell.replace(old, new, 1)))
        assert ("value-mismatch" in repo.cli("audit", "comment.md", code=None).text) == (old != new), new


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_pasted_comment_audits_clean_and_its_change_is_checked(tmp_path, lang):
    repo = PlainProject.create(tmp_path / "plain")
    gates = {
        "ext": [MARGIN, {"metric": "pass", "min": 0.1}],
        "metrics.json": [{"metric": "f1", "margin": 0.5}],
    }
    repo.write("params.yaml", yaml.safe_dump({"lr": 0.1, "gates": gates}))
    put_run(repo.repro(0.8123), [1] * 40)
    branch(repo)
    repo.write("train.py", "# changed\n")
    put_run(repo.repro(0.7045), [1] * 32 + [0] * 8)
    for command, code in COMMANDS:
        comment = repo.cli(*command, "--lang", lang, code=code).out
        repo.write("README.md", comment)
        assert repo.cli("audit", "README.md", "--json").json["findings"] == [], comment
    for old, new in (("-0.200", "-0.100"), ("-0.1078", "-0.0078")):
        repo.write("README.md", comment.replace(f"\\{old}", new, 1))
        assert "value-mismatch" in repo.cli("audit", "README.md", code=1).text


def test_an_experiment_lists_no_strata_for_a_track_that_it_left_alone(project):
    scored(project)
    project.commit()
    assert "stratum" not in project.cli("diff", "--vary", "params").out
    assert "<summary>By stratum" in project.cli("diff", "--vary", "params", "--md").out
    project.set_params(params={"k": 2})
    scored(project)
    assert "pass by stratum" in project.cli("diff", "--vary", "params").out


def test_what_cannot_be_shortened_is_cut_between_blocks_with_its_footnotes():
    tables = [Table(["a"], [[Cell("1", note=f"n{n}")]]) for n in range(2000)]
    notes = [Footnote(f"n{n}", "x" * 50, "[run=1]") for n in range(2000)]
    comment = fitted([Fold("@all <b>", []), *tables, *notes])
    assert 60_000 < len(comment.encode()) < 65_536
    assert len(page(comment).css("table")) == len(page(comment).css(".footnote-item"))
    assert "<summary>@\u2060all &lt;b&gt;</summary>" in comment


def test_a_refusal_has_no_direction_and_an_aligned_comment_gives_both_effects(tmp_path):
    project = pull_request(tmp_path, MARGIN)
    project.set_replies(wrong(15, "m2/"))
    project.set_params(model="m2")
    project.stages()
    for command in ("gate", "diff"):
        comment = project.cli(command, "main", "--md", code=3).out
        assert f"evalcite {command} main --align" in comment
        assert "[^offline-pass-" in comment
        assert not re.search("regress|improv|0.375", comment)
    comment = project.cli("gate", "--align", "--md", code=1).out
    assert comment.index("FAIL") < comment.index("Effect of model") < comment.index("Effect of the code")


@pytest.mark.parametrize("form", [[], ["--md"]])
def test_a_later_repeat_that_is_only_unreadable_leaves_the_reason_of_an_earlier_one(repo, form):
    put_run(repo, {"a": [1, 1]})
    branch(repo)
    run = make_run({"a": [0, 1]}, failed="too slow")
    first, second = run.rows
    for name, data in stored.encode(replace(run, rows=[first, replace(second, reply="unreadable")])).items():
        repo.write(f"results/ext/{name}", data)
    assert "too slow" in repo.cli("diff", "main", *form).out.partition("Broke (1)")[2]
