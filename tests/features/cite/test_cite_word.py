"""`cite --into FILE.docx`."""

import io
import re
import zipfile
from itertools import chain

import docx
import pytest

import evalcite
from support import office
from support.cited import Evidence
from support.office import paragraph, run
from support.typesetting import converted, printed

OWN_NOTE = '<w:r><w:footnoteReference w:id="7"/></w:r>'
NOTES = (
    '<w:footnote w:type="separator" w:id="-1"><w:p/></w:footnote>'
    '<w:footnote w:type="continuationSeparator" w:id="0"><w:p/></w:footnote>'
    f'<w:footnote w:id="7">{paragraph("<w:r><w:footnoteRef/></w:r>", " My own note.")}</w:footnote>'
)


@pytest.fixture
def evidence(tmp_path):
    return Evidence.create(tmp_path / "project")


def field(instruction, shown):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{run(shown)}{end}"


def cite(evidence, *options, metric="pass", code=0):
    return evidence.cli("cite", "offline", metric, "--into", "a.docx", *options, code=code).text


def members(evidence):
    archive = zipfile.ZipFile(evidence.path / "a.docx")
    return {name: archive.read(name) for name in archive.namelist()}


def read(evidence):
    """Each paragraph, with `^` for a footnote's mark."""
    blocks = office.opened((evidence.path / "a.docx").read_bytes()).blocks
    passages = [
        each for block in blocks for each in (chain(*block.rows) if hasattr(block, "rows") else [block])
    ]
    return ["".join("^" if span.kind == "marker" else span.text for span in each.spans) for each in passages]


def audited(evidence):
    found = evidence.cli("audit", "a.docx", "--json", code=None).json
    return found["citations"], [finding["code"] for finding in found["findings"]]


def with_setting(data, setting):
    return office.rewritten(
        data, lambda _, xml: xml.replace(b"<w:defaultTabStop", setting + b"<w:defaultTabStop")
    )


def test_the_footnote_follows_the_value_and_nothing_else_changes(evidence):
    file = docx.Document()
    text = file.add_paragraph("It passes 0.")
    text.add_run("900 of all, unlike v0.900 or 0.9001.").bold = True
    evidence.write("a.docx", office.saved(file))
    before = members(evidence)

    assert "paragraph 1 of a.docx: It passes 0.900 of all" in cite(evidence)

    after = members(evidence)
    changed = {name.rpartition("/")[2] for name in before if after[name] != before[name]}
    assert changed == {
        "document.xml",
        "document.xml.rels",
        "[Content_Types].xml",
        "settings.xml",
        "styles.xml",
    }
    assert read(evidence) == ["It passes 0.900^ of all, unlike v0.900 or 0.9001."]
    runs = docx.Document(evidence.path / "a.docx").paragraphs[0].runs
    assert [each.text for each in runs if each.bold] == ["900", " of all, unlike v0.900 or 0.9001."]
    assert audited(evidence)[0] == 1
    assert "already" in cite(evidence)
    assert members(evidence) == after


def test_after_keeps_the_authors_words_and_replace_writes_the_value(evidence):
    table = office.table(["metric", "value"], ["recall@5", paragraph("T", run("OD", "<w:i/>"), "O")])
    evidence.write("a.docx", office.word(paragraph("“通过率”为\u00a0９０％，很好。"), table))
    cite(evidence, "--after", '"通过率"为 90%', "--lang", "zh")
    cited = evalcite.Project(evidence.path).cite("offline", "recall@5", into="a.docx", replace="TODO")
    assert read(evidence) == ["“通过率”为 ９０％^，很好。", "metric", "value", "recall@5", "0.932^"]
    assert (cited.value, cited.marker) == ("0.932", "")
    assert audited(evidence) == (2, [])


def test_a_second_use_refers_to_the_first_and_every_number_stays_right(evidence, tmp_path):
    marked = f'<w:bookmarkStart w:id="1" w:name="_Ref1"/>{OWN_NOTE}<w:bookmarkEnd w:id="1"/>'
    texts = ["Recall is AA.", "It passes BB, and again CC."]
    own = paragraph("Mine", marked, " see note ", field(" NOTEREF _Ref1 \\h", "1"), ".")
    remark = paragraph("Good.", '<w:r><w:commentReference w:id="1"/></w:r>')
    comments = f'<w:comment w:id="1" w:author="A">{paragraph("Is it?")}</w:comment>'
    first, second = map(paragraph, texts)
    evidence.write("a.docx", office.word(first, remark, second, own, footnotes=NOTES, comments=comments))
    cite(evidence, "--replace", "BB")
    cite(evidence, "--replace", "CC")
    cite(evidence, "--replace", "AA", metric="recall@5")

    assert read(evidence)[:3] == ["Recall is 0.932^.", "Good.Is it?", "It passes 0.900^, and again 0.900^."]
    assert audited(evidence) == (3, [])
    parts = members(evidence)
    assert parts["word/footnotes.xml"].count(b"pass = 0.900") == 1
    assert re.findall(rb">(\d)</w:t>", parts["word/document.xml"]) == [b"2", b"3"]
    text = printed(converted([evidence.path / "a.docx"], "pdf", tmp_path / "pages")[0])
    assert "0.9321.Good.Itpasses0.9002,andagain0.9002.Mine3seenote3." in text
    assert re.search(r"1offlinetrack,recall@5.*2offlinetrack,pass.*3Myownnote", text)


def test_where_numbers_restart_a_second_use_gets_its_own_footnote(evidence):
    section = '<w:sectPr><w:footnotePr><w:numRestart w:val="eachPage"/></w:footnotePr></w:sectPr>'
    evidence.write("a.docx", office.word(paragraph("It passes BB, and again CC."), section))
    cite(evidence, "--replace", "BB")
    cite(evidence, "--replace", "CC")
    assert members(evidence)["word/footnotes.xml"].count(b"pass = 0.900") == 2


def test_the_edit_is_tracked_where_changes_are(evidence):
    gone = '<w:del w:id="4" w:author="A"><w:r><w:delText>TODO</w:delText></w:r></w:del>'
    evidence.write(
        "a.docx", with_setting(office.word(paragraph(gone, "It passes TODO.")), b"<w:trackRevisions/>")
    )
    cite(evidence, "--replace", "TODO")
    xml = members(evidence)["word/document.xml"].decode()
    assert re.search(
        r'<w:del [^>]*"evalcite">.*?TODO</w:delText>.*<w:ins [^>]*"evalcite">.*0\.900.*footnoteRef', xml
    )
    assert read(evidence) == ["It passes 0.900^."]


def test_a_footnote_stands_outside_a_link_and_a_table_of_contents(evidence):
    link = f'<w:hyperlink w:anchor="a">{run("0.900")}</w:hyperlink>'
    evidence.write("a.docx", office.word(paragraph(field("TOC", "0.900")), paragraph("It passes ", link)))
    assert "paragraph 2" in cite(evidence)
    assert b"</w:hyperlink><w:r>" in members(evidence)["word/document.xml"]


PLAIN = office.word(paragraph("It passes 0.900."))
BOX = f"<w:r><w:pict><w:txbxContent>{paragraph('It passes 0.900.')}</w:txbxContent></w:pict></w:r>"
STRICT = (
    b"http://schemas.openxmlformats.org/officeDocument/2006/",
    b"http://purl.oclc.org/ooxml/officeDocument/",
)


def signed():
    with zipfile.ZipFile(data := io.BytesIO(PLAIN), "a") as archive:
        archive.writestr("_xmlsignatures/sig1.xml", "<a/>")
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "options", "advice"),
    [
        (office.word(paragraph("It passes 90%.")), [], "Give --after"),
        (office.word(paragraph("A is 0.900."), paragraph("B is 0.900.")), [], "paragraph 2: B is 0.900."),
        (PLAIN, ["--after", "0.9"], "with any number whole"),
        (PLAIN, ["--after", "a", "--replace", "b"], "Give only one"),
        (PLAIN, ["--after", " "], "is empty"),
        (PLAIN, ["--format", "latex"], "Drop --format"),
        (office.word(paragraph("See", BOX)), [], "text box"),
        (
            with_setting(PLAIN, b'<w:documentProtection w:edit="readOnly" w:enforcement="1"/>'),
            [],
            "restricted",
        ),
        (office.rewritten(PLAIN, lambda _, xml: xml.replace(*STRICT)), [], "Save it as a Word Document"),
        (signed(), [], "signed"),
        (PLAIN[:500], [], "damaged"),
        (b"", [], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_has_a_remedy_and_changes_nothing(evidence, data, options, advice):
    evidence.write("a.docx", data)
    assert advice in " ".join(cite(evidence, *options, code=2).split())
    assert (evidence.path / "a.docx").read_bytes() == data
    assert not (evidence.path / "results/_cited").exists()


def test_a_file_that_is_missing_open_or_cited_otherwise_is_left_alone(evidence):
    assert "in Word first" in cite(evidence, code=2)
    evidence.write("a.docx", PLAIN)
    evidence.write("~$a.docx", "")
    assert "Close it" in cite(evidence, code=2)
    (evidence.path / "~$a.docx").unlink()
    cite(evidence)
    assert "another citation" in cite(evidence, "--after", "0.900", metric="recall@5", code=2)
    assert "--into FILE.docx" in evidence.cli("cite", "offline", "pass", "--after", "x", code=2).text
