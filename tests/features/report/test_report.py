import re
import shutil

import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from support.imports import import_text
from support.project import Project
from support.published import AWKWARD, awkward, claimed, imported

DIRECTION = re.compile(r"improve|regress|higher|lower|broke|fixed|[+-]0\.\d|[↑↓▲▼]|改善|退步|提升|下降")


@pytest.fixture(scope="module")
def _history(tmp_path_factory):
    """Tags `m1` (another model) and `before` (12 cases wrong) lead to HEAD (one other case wrong)."""
    project = Project.create(tmp_path_factory.mktemp("history") / "project", cases=40)
    project.set_replies({f"c{number:02}": "wrong" for number in range(12)})
    project.set_track("runtime", "live")
    project.stages()
    project.git("tag", "m1", project.commit())
    project.set_params(model="m2")
    project.stages("offline", "runtime")
    imported(project, "vendor", {"a": 1, "b": 0}, origin={"conditions": {"partial": "2/9", "skipped": 1}})
    project.git("tag", "before", project.commit())
    project.set_replies({"c39": "wrong"})
    project.stages()
    claimed(project, "acme", "offline", "pass", "--essential", "4 retries")
    project.commit()
    return project


@pytest.fixture
def history(_history, tmp_path):
    return Project(shutil.copytree(_history.path, tmp_path / "copy"))


def markdown(project, *arguments, code=0):
    """Every report that a test writes must pass the audit."""
    project.cli("report", *arguments, "-o", "report.md", code=code)
    assert project.cli("audit", "report.md", "--strict", "--json").json["citations"]
    return project.read("report.md")


def html(project, *arguments):
    project.cli("report", *arguments, "-o", "report.html")
    return LexborHTMLParser(project.read("report.html"))


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(
    "sides", [[], ["--base", "before"], ["--base", "m1"], ["m1"], ["m1", "--base", "HEAD"]]
)
def test_each_marker_has_one_footnote_and_the_audit_finds_nothing(history, lang, sides):
    text = markdown(history, *sides, "--lang", lang)
    defined = re.findall(r"^\[\^(.+?)\]: ", text, re.MULTILINE)
    assert sorted(defined) == sorted(set(re.findall(r"\[\^([^\]]+)\](?!:)", text)))
    assert ("摘要" in text) == (lang == "zh")


@pytest.mark.parametrize(("sides", "lang"), [(["--base", "before"], "en"), (["m1", "--base", "HEAD"], "zh")])
def test_latex_and_word_hold_the_citations_and_silences_of_markdown(history, sides, lang):
    counts = set()
    for file, *options in (["r.md"], ["r.tex"], ["part.tex", "--fragment"], ["r.docx"]):
        shutil.rmtree(history.path / "results/_cited", ignore_errors=True)
        assert history.cli("report", *sides, "-o", file, *options, "--lang", lang, "--json").json["kept"]
        found = history.cli("audit", file, "--strict", "--json").json
        counts.add((found["citations"], *sorted({finding["code"] for finding in found["silenced"]})))
    assert len(counts) == 1


def test_the_summary_groups_by_recipe_and_marks_what_needs_care(history):
    summary = markdown(history, "--base", "before").split("## ")[1]
    ours, theirs = summary.split("Recipe: ")[1:]

    assert re.search(r"`offline` track, `pass` is 0\.975\[\^\S+\] \(39/40, 95% CI", ours)
    assert re.search(r"\+0\.275\[\^\S+\] \[\+0\.\d+,\s\+0\.\d+\], improved", ours)
    assert "**stale, live**\n  - The base holds this same run" in ours
    assert "**imported, partial run**" in theirs


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_summary_shows_the_errors_and_the_stratum_that_the_whole_hides(project, lang):
    strata = {f"c{number:03}": "acl" if number < 30 else "lookup" for number in range(200)}
    for broken in ("lookup", "acl"):
        project.commit()
        imported(project, "t", {case: stratum != broken for case, stratum in strata.items()}, strata=strata)
    import_text(project, "csv", "case,pass\na,1\nb,\n", track="lossy")

    summary = markdown(project, "--base", "HEAD", "--lang", lang).split("## ")[1]

    assert re.search(r"`acl`.*-1\.000.*(regressed|退步)", summary)
    assert "`lookup`" not in summary
    assert re.search("cases in error: 1|出错用例：1", summary)


def test_an_old_run_is_marked_as_having_no_baseline_and_an_old_recipe(history):
    text = markdown(history, "m1")
    assert "**recipe changed since, no comparable baseline**" in text
    assert "The recipe has changed since this run, in `model`" in text


def test_a_report_still_fails_the_audit_once_it_is_edited_or_outdated(history):
    text = markdown(history)
    history.write("report.md", text.replace("is 0.975", "is 0.995"))
    history.set_params(seed=7)
    findings = history.cli("audit", "report.md", "--json", code=1).json["findings"]
    assert {finding["code"] for finding in findings} == {"value-mismatch", "config-changed"}


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_refused_track_has_no_delta_or_word_of_direction(history, lang):
    arguments = [":offline", "--base", "m1", "--lang", lang]
    page = html(history, *arguments)
    for text in (markdown(history, *arguments), page.css_first("main").text(separator=" ")):
        assert "m1 → m2" in text
        assert "--align" in text
        assert "28/40" in text
        assert not DIRECTION.search(text)
    assert not page.css(".ring")


def test_an_experiment_is_worded_as_the_effect_of_its_field(history):
    assert "Effect of `model` on `pass`" in markdown(history, "before", "--base", "m1", "--vary", "model")
    assert "Effect of `model" in markdown(history, "before", "--base", "m1", "--vary", "model,seed")


def test_a_stale_track_is_marked_and_an_altered_one_is_withheld(history):
    history.set_params(seed=7)
    history.edit("results/vendor/scores.csv", "b,0,,,0", "b,0,,,1")

    text = markdown(history, "--base", "before", code=3)

    assert "Stale: these figures were measured before a change in `seed`." in text
    assert "its figures are withheld" in text
    assert "[^vendor" not in text
    assert "improved" not in text


def test_a_report_on_an_uncommitted_run_outlives_it(history, tmp_path):
    history.set_replies({"c01": "wrong"})
    history.stages()
    markdown(history, "--base", "before")
    history.set_replies({"c02": "wrong"})
    history.stages()
    history.commit()
    clone = history.clone(tmp_path / "clone", "--depth", "1")
    assert clone.cli("audit", "report.md", "--strict", "--json").json["findings"] == []


def test_a_claim_is_marked_as_reported_by_others_and_as_changed(history):
    assert re.search(
        r"reported by others \|\n.*\n.*\| 98\.5%\[\^claim-acme\S+ \(4 retries\)", markdown(history)
    )
    claimed(history, "beta", "offline", "pass", "--essential", "top 10%", value="71%")
    history.edit("acme.md", "98.5%", "91.0%")
    history.cli("claim", "check", code=1)
    assert "(4 retries, source changed)" in markdown(history)
    assert "reported by others, not measured here: 71%" in html(history).css_first("#notes").text()


@pytest.mark.parametrize(("lang", "other"), [("en", "probe"), ("zh", "在线"), ("en", "base"), ("zh", "pass")])
def test_awkward_names_stay_text_and_pass_the_audit(project, lang, other):
    tracks = ["offline", other]
    for wrong in (20, 2):
        for track in tracks:
            awkward(project, track, wrong)
        project.commit()
    arguments = ["--base", "HEAD~", "--lang", lang, "--title", "<b>Q1</b> *draft*"]

    rendered = LexborHTMLParser(
        MarkdownIt("commonmark").enable("table").render(markdown(project, *arguments))
    )
    page = html(project, *arguments)

    assert ("evalcite-ignore-file" in project.read("report.md")) == (other in ("base", "pass"))
    for tree in (rendered, page):
        assert tree.css_first("h1").text() == "<b>Q1</b> *draft*"
        assert not tree.css("img, i, em")
        assert set(AWKWARD) <= {node.text() for node in tree.css("tbody code")}
    ids = [node.id for node in page.css("[id]")]
    assert len(ids) == len(set(ids))
    assert {link.attributes["href"][1:] for link in page.css("a")} <= set(ids)


def test_the_history_line_breaks_at_a_recipe_change_and_ends_at_the_run(history):
    def series(*arguments):
        chart = html(history, *arguments).css_first("#track-offline .history")
        return [(len(its.css("circle")), len(its.css(".link"))) for its in chart.css(".series")]

    assert series() == [(1, 0), (2, 1)]
    assert series(history.cli("show", "before", "--json").json["tracks"]["offline"]["run"]) == [
        (1, 0),
        (1, 0),
    ]


def test_a_stratum_is_plotted_where_its_interval_lies(history):
    odd = history.cli("show", "--json").json["tracks"]["offline"]["strata"]["odd"]["pass"]
    strip = html(history).css("#track-offline details .strip")[1]
    drawn = [strip.css_first(".bar").attributes[end] for end in ("x1", "x2")]
    assert drawn == [f"{odd['low']:.2%}", f"{odd['high']:.2%}"]
    assert strip.css_first(".point").attributes["cx"] == "95.00%"


def test_the_same_results_give_the_same_page_and_change_nothing_else(history):
    history.process("report", "--base", "before", "-o", "one.html", env={"PYTHONHASHSEED": "1"})
    history.cli("report", "--base", "before", "-o", "two.html")
    assert history.read("one.html") == history.read("two.html")
    assert history.git("status", "--porcelain").split() == ["??", "one.html", "??", "two.html"]
    assert str(history.path) not in history.read("one.html")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "report.pdf"], "End the name in .md, .html"),
        (["-o", "report.md", "--vary", "model"], "needs --base"),
        (["-o", "report.md"], "Run `evalcite run` first"),
    ],
)
def test_bad_usage_writes_nothing(project, arguments, message):
    assert message in project.cli("report", *arguments, code=2).text
    assert not list(project.path.glob("report.*"))
