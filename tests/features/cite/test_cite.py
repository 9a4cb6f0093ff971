"""`cite`: what it prints, what it refuses, and what it does to a document."""

import codecs

import pytest

from support.cited import OFFLINE, OLD, OTHER_MODEL, SMALLER, Evidence
from support.published import imported


@pytest.fixture
def evidence(tmp_path):
    return Evidence.create(tmp_path / "repo")


def test_a_figure_comes_with_its_footnote(evidence):
    marker = f"[^offline-recall5-{OFFLINE.digest[:8]}]"
    assert evidence.cli("cite", "offline", "recall@5").out == (
        f"0.932{marker}\n\n"
        f"{marker}: offline track, recall@5 = 0.932 (95% CI 0.890–0.961, n = 220), 2026-08-30\n"
        f"    {OFFLINE.tag}\n"
    )
    assert evidence.cite("offline", "recall@5").keys() == {"value", "marker", "footnote", "kept"}


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(
    ("options", "values"),
    [
        (["--percent"], ("90.0%", "90.0%")),
        (["--stratum", "lookup"], ("0.943", "0.943")),
        (["--given", "recall@5"], ("0.966", "0.966")),
        (["--case", "c190"], ("passes", "通过")),
        (["--case", "c219"], ("fails", "未通过")),
        (["--base", "HEAD"], ("+0.100", "+0.100")),
        (["--base", OLD.id, "--percent"], ("+10.0 points", "+10.0 个百分点")),
        (["--at", "HEAD"], ("0.800", "0.800")),
    ],
)
def test_each_kind_of_citation_passes_the_audit(evidence, options, values, lang):
    evidence.publish(OLD)
    evidence.commit()
    evidence.publish(OFFLINE)
    cited = evidence.cite("offline", "pass", *options, "--lang", lang)
    assert cited["value"] == values[lang == "zh"]
    assert evidence.findings(f"{cited['value']}{cited['marker']}\n\n{cited['footnote']}\n") == []


def test_a_difference_obeys_the_comparison_rule(evidence):
    for run in (SMALLER, OTHER_MODEL, OFFLINE):
        evidence.publish(run)
        evidence.commit()
    assert "differ in dataset" in evidence.cli("cite", "offline", "pass", "--base", "HEAD~2", code=3).text
    assert "differ in model" in evidence.cli("cite", "offline", "pass", "--base", "HEAD~1", code=3).text
    assert not (evidence.path / "results/_cited").exists()
    effect = evidence.cite("offline", "pass", "--base", "HEAD~1", "--vary", "model")
    assert effect["value"] == "+0.150"
    assert "varying model from other" in effect["footnote"]
    listed = evidence.cite("offline", "pass", "--base", "HEAD~1", "--vary", "model,seed")
    assert listed["footnote"] == effect["footnote"]


def test_a_stale_result_is_refused_but_can_be_cited_by_its_id(project):
    run = project.stages()["run"]
    project.write("prompts/v1.txt", "Another prompt\n")
    refusal = project.cli("cite", "offline", "pass", code=3)
    assert refusal.out == ""
    assert f"--at {run}" in refusal.text
    assert project.cli("cite", "offline", "pass", "--at", run).out.startswith("1.000[^")


def test_an_altered_result_is_refused(evidence):
    evidence.edit("results/offline/metrics.json", "0.9,", "0.99,")
    assert "altered" in evidence.cli("cite", "offline", "pass", code=3).text


def test_an_imported_run_is_cited_like_any_other(repo):
    imported(repo, "public", {f"q{number}": number < 30 for number in range(40)})
    repo.write("doc.md", "")
    quoted = repo.cli("cite", "public", "pass", "--into", "doc.md").out.strip()
    repo.write("doc.md", f"The public track passes {quoted} (30/40).\n\n{repo.read('doc.md')}")
    assert repo.cli("audit", "doc.md", "--strict", "--json").json["citations"] == 1
    assert "warning not-replayed" in repo.cli("audit", "doc.md", "--replay").out


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ([], "name a track and a metric"),
        (["ofline", "pass"], "`offline`"),
        (["offline", "recall"], "`recall@5`"),
        (["offline", "pass", "--stratum", "acls"], "`acl`"),
        (["offline", "pass", "--case", "x"], "no case `x`"),
        (["offline", "latency", "--percent"], "Drop --percent"),
        (["offline", "pass", "--vary", "model"], "needs --base"),
        (["offline", "pass", "--into", "missing/doc.md"], "missing/doc.md"),
        (["offline", "pass", "--into", "a.pptx"], "only Markdown"),
        (["--claim", "acme"], "evalcite claim add"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(evidence, arguments, advice):
    assert advice in evidence.cli("cite", *arguments, code=2).text
    assert not (evidence.path / "results/_cited").exists()


def test_into_starts_a_document_that_does_not_exist(evidence):
    cited = evidence.cite("offline", "pass", "--into", "new.md")
    assert evidence.read("new.md") == f"{cited['footnote']}\n"


def test_into_adds_a_footnote_once(evidence):
    evidence.write("doc.md", "# Results")
    cited = evidence.cite("offline", "pass", "--into", "doc.md")
    assert evidence.cli("cite", "offline", "pass", "--into", "doc.md").out == f"0.900{cited['marker']}\n"
    assert evidence.read("doc.md") == f"# Results\n\n{cited['footnote']}\n"


def test_into_never_takes_a_label_that_is_in_use(evidence):
    marker = evidence.cite("offline", "pass")["marker"]
    evidence.write("doc.md", f"{marker}: Something else.\n")
    assert evidence.cite("offline", "pass", "--into", "doc.md")["marker"] == marker.replace("]", "-2]")


def test_into_refuses_to_hide_the_footnote(evidence):
    evidence.write("doc.md", "```\nunclosed\n")
    assert "code block" in evidence.cli("cite", "offline", "pass", "--into", "doc.md", code=2).text
    assert evidence.read("doc.md") == "```\nunclosed\n"


@pytest.mark.parametrize(
    ("mark", "encoding", "newline"),
    [(codecs.BOM_UTF8, "utf-8", "\r\n"), (b"", "gbk", "\r\n"), (codecs.BOM_UTF16_LE, "utf-16-le", "\n")],
)
def test_into_and_fix_keep_the_encoding_and_line_ends(evidence, mark, encoding, newline):
    def saved(text):
        return mark + text.replace("\n", newline).encode(encoding)

    cited = evidence.cite("offline", "pass", "--lang", "zh")
    text = f"# 评测结果\n\n离线通过率为 0.900{cited['marker']}。\n"
    file = evidence.write("doc.md", saved(text))
    evidence.cite("offline", "pass", "--lang", "zh", "--into", "doc.md")
    whole = f"{text}\n{cited['footnote']}\n"
    assert file.read_bytes() == saved(whole)
    file.write_bytes(saved(whole.replace("n = 220", "n = 2200")))
    evidence.cli("audit", "doc.md", "--fix", "--strict")
    assert file.read_bytes() == saved(whole)
