"""A citation is made for each format of document, and audited in it."""

import json
import textwrap
from dataclasses import replace
from html import escape

import pytest

import evalcite
from support import office
from support.cited import OFFLINE, OLD, Evidence
from support.pages import pdf

ODD = r"""a_b%c&d#e$f{g}h~i^j\k<l>m|n--o"p'`q+-r"""


@pytest.fixture
def evidence(tmp_path):
    return Evidence.create(tmp_path / "repo")


def audited(repo, *arguments, code=None):
    return repo.cli("audit", *arguments, "--json", code=code).json


def places(result, key="findings"):
    return [(finding["file"], finding["line"], finding["code"]) for finding in result[key]]


def notebook(*cells):
    cells = [{"cell_type": "markdown", "metadata": {}, "source": cell.splitlines(True)} for cell in cells]
    return json.dumps({"cells": cells, "nbformat": 4}, indent=1)


def word_footnote(text, marker, note):
    mark = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    footnote = f'<w:footnote w:id="2">{office.paragraph(escape(note))}</w:footnote>'
    return office.word(office.paragraph(text, mark), footnotes=footnote)


def slides(text, marker, note):
    deck = office.deck(text + marker, [["Track", "Cases"], ["offline", "220"]])
    deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text = note.replace(" [m=", "\n[m=")
    return office.saved(deck)


def wrapped_pdf(text, marker, note):
    lines = [*textwrap.wrap(text + marker + ".", 28), *textwrap.wrap(note, 44, break_long_words=False)]
    spelled = {ord("·"): r"\264", ord("–"): r"\261", ord("\\"): "\\\\", ord("("): r"\(", ord(")"): r"\)"}
    return pdf([line.translate(spelled) for line in lines])


DOCUMENTS = {
    "a.tex": ("latex", lambda text, marker, note: f"{text}{marker}.\n"),
    "a.html": (
        "html",
        lambda text, marker, note: f"<html><body><p>{text}{marker}.</p>\n{note}</body></html>",
    ),
    "a.ipynb": ("markdown", lambda text, marker, note: notebook(f"{text}{marker}.", note)),
    "a.docx": ("text", word_footnote),
    "b.docx": (
        "text",
        lambda text, marker, note: office.word(*map(office.paragraph, [text + marker, escape(note)])),
    ),
    "a.pptx": ("text", slides),
    "a.xlsx": (
        "text",
        lambda text, marker, note: office.saved(office.book("Results", [[text + marker], [], [note]])),
    ),
    "a.pdf": ("text", wrapped_pdf),
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_a_citation_is_audited(evidence, name):
    format_, make = DOCUMENTS[name]
    cited = evidence.cite("offline", "pass", "--percent", "--format", format_)
    text, marker, note = f"The pass rate is {cited['value']}", cited["marker"], cited["footnote"]
    evidence.write(f"right/{name}", make(text, marker, note))
    evidence.write(f"number/{name}", make(text.replace("90", "95"), marker, note))
    evidence.write(f"note/{name}", make(text, *(part.replace("220", "200") for part in (marker, note))))
    found = audited(evidence, "right", "number", "note", "--fix", code=1)
    assert [(file, code) for file, _, code in places(found)] == [
        (f"note/{name}", "footnote-edited"),
        (f"number/{name}", "value-mismatch"),
    ]
    assert "`--fix` cannot edit this format" in found["findings"][0]["message"]
    assert "n = 220" in found["findings"][0]["message"]
    assert (found["citations"], found["unread"], found["fixed"]) == (3, [], [])


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.tex", "a.html"])
def test_into_follows_the_ending_and_keeps_names_as_text(evidence, name, lang):
    rows = [replace(row, stratum=ODD) for row in OFFLINE.rows]
    evidence.publish(
        replace(
            OFFLINE,
            record=replace(OFFLINE.record, recipe=replace(OFFLINE.record.recipe, model=ODD)),
            rows=rows,
        )
    )
    evidence.write(name, "<html><body>\n<p>HERE</p>\n</body></html>\n" if name == "a.html" else "HERE\n")
    arguments = ["offline", "pass", "--stratum", ODD, "--percent", "--into", name, "--lang", lang]
    cited, once = evidence.cite(*arguments), evidence.read(name)
    assert (evidence.cite(*arguments), evidence.read(name)) == (cited | {"kept": []}, once)
    assert name == "a.txt" or "<l>" not in once + cited["marker"]
    assert name != "a.html" or once.endswith("</small></p>\n</body></html>\n")
    evidence.edit(name, "HERE", f"We pass {cited['value']}{cited['marker']}.")
    assert audited(evidence, name, "--strict", code=0)["citations"] == 1


def test_into_refuses_what_it_cannot_edit(evidence):
    assert "--format text" in evidence.cli("cite", "offline", "pass", "--into", "a.pptx", code=2).text
    refused = evidence.cli("cite", "offline", "pass", "--into", "a.md", "--format", "html", code=2)
    assert "Drop --format" in refused.text
    assert not (evidence.path / "results/_cited").exists()


def test_findings_and_silences_are_in_the_file_that_is_included(evidence):
    marker = evidence.cite("offline", "pass", "--format", "latex")["marker"]
    evidence.write(
        "paper/main.tex", "Theirs is 71\\%. % evalcite-ignore bare-number: theirs\n\\input{parts/a}\n"
    )
    evidence.write(
        "paper/parts/a.tex",
        f"Accuracy is 72\\%.\n\nWe pass 0.95{marker}.\n\n"
        f"% evalcite-ignore value-mismatch: a draft\nWe pass 0.96{marker}.\n",
    )
    for paths in (["paper"], ["paper/main.tex", "paper/parts/a.tex"]):
        found = audited(evidence, *paths, code=1)
        assert places(found) == [
            ("paper/parts/a.tex", 1, "bare-number"),
            ("paper/parts/a.tex", 3, "value-mismatch"),
        ]
        assert places(found, "silenced") == [
            ("paper/main.tex", 1, "bare-number"),
            ("paper/parts/a.tex", 6, "value-mismatch"),
        ]
        assert (found["documents"], found["unread"]) == (["paper/main.tex"], [])


def test_a_comment_silences_in_html_notebooks_and_word(evidence):
    comment = "evalcite-ignore bare-number: theirs"
    evidence.write("a.html", f"<!-- {comment} -->\n<p>Accuracy is 71%.</p>")
    evidence.write("a.ipynb", notebook(f"Accuracy is 71%. <!-- {comment} -->"))
    text = office.paragraph("Accuracy is 71%.", '<w:r><w:commentReference w:id="2"/></w:r>')
    evidence.write(
        "a.docx", office.word(text, comments=f'<w:comment w:id="2">{office.paragraph(comment)}</w:comment>')
    )
    assert len(audited(evidence, "a.html", "a.ipynb", "a.docx", "--strict", code=0)["silenced"]) == 3


def test_a_folder_lists_what_it_does_not_audit_and_a_named_file_is_read(evidence):
    evidence.write("docs/a.md", evidence.footnoted("We pass 90%[^pass]."))
    evidence.write("docs/b.tex", "Accuracy is 99.9\\%\\footnote{Ours.}\\footnotemark.")
    evidence.write("docs/c.html", "<p>Accuracy is 99.9%, by the pattern [^a-z].</p>")
    evidence.write("docs/d.pptx", b"PK\x03\x04 cut short")
    evidence.write("docs/e.adoc", "Accuracy is 99.9%.")
    shown = evidence.cli("audit", "docs", "--strict").out
    assert "docs/b.tex: unread: it holds no citation" in shown
    assert shown.rstrip().endswith("Unread: 4.")
    unread = evalcite.Project(evidence.path).audit("docs").unread
    assert [each.file.rpartition(".")[2] for each in unread] == ["tex", "html", "pptx", "adoc"]
    named = audited(evidence, "docs/b.tex", "docs/c.html", "--strict", code=1)
    assert places(named) == [("docs/b.tex", 1, "bare-number"), ("docs/c.html", 1, "bare-number")]
    assert "docs/d.pptx" in evidence.cli("audit", "docs/d.pptx", code=2).text


def test_strict_fails_where_a_part_of_an_audited_document_is_unchecked(evidence):
    cited = evidence.cite("offline", "pass", "--format", "text")
    evidence.write("a.tex", "\\input{gone}\n")
    evidence.write("b.docx", office.word(office.paragraph(cited["footnote"].partition(": ")[2])))
    for name, file in (("a.tex", "gone"), ("b.docx", "b.docx")):
        (unread,) = audited(evidence, name, code=0)["unread"]
        assert file in unread["file"] + unread["reason"]
        assert not audited(evidence, name, "--strict", code=1)["passed"]


def test_our_own_html_report_draws_no_error(evidence):
    evidence.cli("report", "-o", "report.html")
    assert audited(evidence, ".", "--strict")["findings"] == []
    named = audited(evidence, "report.html", code=0)
    assert "Audit the file that this one was made from" in named["unread"][0]["reason"]


CARD = """\
---
model-index:
- name: my-model
  results:
  - dataset: {{name: Helpdesk, type: acme/helpdesk}}
    metrics:
    - {{type: accuracy, value: {value}}}
    - {{type: f1, value: 0.12}}
  - dataset: {{name: MMLU, type: cais/mmlu}}
    metrics:
    - {{type: accuracy, value: 31.4}}
---
We pass 90%[^pass].
"""


@pytest.mark.parametrize(("value", "lines"), [("90.0", []), ("0.90000000000000013", []), ("99.9", [7])])
def test_a_model_card_must_list_what_it_cites(evidence, value, lines):
    text = evidence.footnoted(CARD.format(value=value))
    assert evidence.findings(text) == [("value-mismatch", line) for line in lines]


def test_current_names_the_run_that_replaced_the_cited_one(evidence):
    text = "We pass 80%[^old].\n\nIt rose from 80%[^old] to 90%[^pass], by 10 points[^delta]."
    assert evidence.findings(evidence.footnoted(text)) == []
    (finding,) = audited(evidence, "doc.md", "--current", code=1)["findings"]
    assert (finding["code"], finding["severity"], finding["line"]) == ("superseded", "error", 1)
    for said in (OLD.id, OFFLINE.id, "0.900 (198/220)", "`evalcite cite offline pass`"):
        assert said in finding["message"]
    evidence.publish(OLD)
    found = evalcite.Project(evidence.path).audit("doc.md", current=True).findings
    assert {(finding.code, finding.line) for finding in found} == {("superseded", 3)}
