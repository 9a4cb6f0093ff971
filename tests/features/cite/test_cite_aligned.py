import shutil

import pytest

import evalcite
from support.project import numbered_cases
from support.scored import scored

ALIGNED = "aligned: earlier code measured again with the later dataset"


@pytest.fixture
def week(project):
    """Since main, four cases were added, and the code has come to pass twelve more of the 24."""
    project.set_cases(numbered_cases(20))
    project.set_replies({f"c{number:02}": "no" for number in range(10, 24)} | {"m2/c00": "no"})
    scored(project, time="2026-08-01T00:00:00Z")
    project.commit()
    project.git("switch", "-qc", "week")
    project.set_cases(numbered_cases(24))
    project.set_suite(version="1.1.0")
    project.set_replies({"c22": "no", "c23": "no", "m2/c00": "no"})
    scored(project, time="2026-08-08T00:00:00Z")
    return project


def change_model(project):
    project.set_params(model="m2")
    scored(project, time="2026-08-09T00:00:00Z")


def codes(project, *options):
    found = project.cli("audit", "doc.md", "--json", *options, code=None).json
    assert found["citations"]
    return [each["code"] for each in found["findings"]]


def test_code_that_has_come_to_read_another_prompt_file_is_cited_aligned(week):
    week.write("prompts/rules.txt", "Be brief.\n")
    week.edit("app/system.py", "REPLIES = ", "Path('prompts/rules.txt').read_bytes()\nREPLIES = ")
    week.stages()
    cited = week.cli("cite", "offline", "pass", "--base", "main", "--align", "--json").json
    week.write("doc.md", f"It rose by {cited['value']}{cited['marker']}.\n\n{cited['footnote']}\n")
    assert (cited["value"], codes(week)) == ("+0.500", [])


def test_an_aligned_change_says_so_and_audits_after_a_squash_in_a_shallow_clone(week, tmp_path):
    assert "--align" in week.cli("cite", "offline", "pass", "--base", "main", code=3).err
    cited = evalcite.Project(week.path).cite("offline", "pass", base="main", align=True, percent=True)
    assert cited.value == "+50.0 points"
    assert f"n = 24, {ALIGNED})" in cited.footnote
    week.write("doc.md", f"The pass rate rose by {cited.value}{cited.marker}.\n\n{cited.footnote}\n")
    week.commit()
    week.git("switch", "-q", "main")
    week.git("merge", "-q", "--squash", "week")
    week.commit()
    clone = week.clone(tmp_path / "clone", "--depth=1")
    assert codes(clone, "--strict", "--current") == []
    clone.edit("doc.md", f", {ALIGNED}", "")
    assert codes(clone) == ["footnote-edited"]
    assert codes(clone, "--fix") == []
    assert ALIGNED in clone.read("doc.md")


def test_the_setup_is_cited_apart_from_the_code(week):
    change_model(week)
    done = week.cli("cite", "offline", "pass", "--base", "main", "--align", "--json", "--lang", "zh")
    assert done.json["value"] == "+0.500"
    assert "已对齐：按较新的 dataset + model 重新测量" in done.json["footnote"]
    options = done.text[done.text.index("--base") :].split()[:6]
    shutil.rmtree(week.path / ".evalcite")
    assert week.cli("cite", "offline", "pass", *options, "--json").json["value"] == "-0.042"


def test_with_the_same_code_it_asks_for_vary(week):
    week.commit()
    week.set_cases(numbered_cases(26))
    week.set_suite(version="1.2.0")
    change_model(week)
    command = ["cite", "offline", "pass", "--base", "HEAD", "--align"]
    assert "add: --vary model" in week.cli(*command, code=3).text
    assert week.cli(*command, "--vary", "model", "--json").json["value"] == "-0.038"


def test_what_cannot_be_aligned_is_refused_before_any_call(week):
    assert "needs --base" in week.cli("cite", "offline", "pass", "--align", code=2).err
    assert "needs --base" in week.cli("report", "-o", "doc.md", "--align", code=2).err
    week.cli("cite", "offline", "pas", "--base", "main", "--align", code=2)
    refused = week.cli("cite", "offline", "pass", "--base", "main", "--align", "--vary", "seed", code=3)
    assert "cannot be aligned with main. To measure" in refused.text
    assert not week.take_calls()


@pytest.mark.parametrize(("lang", "new_model"), [("en", False), ("en", True), ("zh", True)])
def test_an_aligned_report_and_comment_audit_in_a_clone(week, tmp_path, lang, new_model):
    if new_model:
        change_model(week)
    week.write("comment.md", week.cli("diff", "main", "--align", "--md", "--lang", lang).out)
    week.commit()
    clone = week.clone(tmp_path / "clone", "--depth=1")
    clone.write("doc.md", clone.read("comment.md"))
    assert codes(clone, "--strict", "--current") == []
    shutil.rmtree(week.path / "results/_cited")
    week.cli("report", "--base", "main", "--align", "-o", "doc.md", "--lang", lang)
    assert "+0.500[^" in week.read("doc.md")
    assert ("-0.042[^" in week.read("doc.md")) == new_model
    assert codes(week, "--strict", "--current") == []
