import io
import zipfile

import docx
import pytest

from evalcite.core.language import speaking
from evalcite.features.cite.citation import cite_figure
from evalcite.features.cite.keep import keep
from evalcite.features.cite.markup import words, written
from evalcite.vcs.tree import WorkTree
from support import office
from support.cited import OFFLINE
from support.refreshing import TODAY, Outdated, reasons


@pytest.fixture
def repo(tmp_path):
    repo = Outdated.create(tmp_path / "repo")
    keep(WorkTree(repo.path), [OFFLINE])
    return repo


PAGES = {
    "markdown": ("doc.md", "# 报告\n\n通过率 **{}%**{marker}，\n即 {}/220{marker}。\n\n{note} 见附录。\n"),
    "text": ("doc.txt", "通过率 {}%{marker}，即 {}/220{marker}。\n\n{note}"),
    "html": (
        "doc.html",
        '<body><p class="w90">通过率 <b>{}</b>%{marker}，即 {}/220{marker}。</p>{note}</body>\n',
    ),
    "latex": (
        "doc.tex",
        "通过率 $\\mathbf{{{}}}$\\%{marker}\\footnote{{90.0}}，即 {}/220{marker}。 % 90.0\n",
    ),
}


def page(format_, run, *numbers):
    with speaking("zh"):
        cited = written(cite_figure(run, "pass"), format_)
    return PAGES[format_][1].format(*numbers, marker=cited.marker, note=cited.note)


@pytest.mark.parametrize(
    ("format_", "encoding", "newline"),
    [
        ("markdown", "utf-8-sig", "\r\n"),
        ("markdown", "utf-16", "\n"),
        ("text", "gbk", "\r\n"),
        ("html", "utf-8", "\n"),
        ("latex", "utf-8", "\r\n"),
    ],
)
def test_the_file_becomes_what_citing_today_would_give(repo, format_, encoding, newline):
    name = PAGES[format_][0]
    file = repo.write(name, page(format_, OFFLINE, "90.0", 198).replace("\n", newline).encode(encoding))
    repo.refresh(name, code=0)
    assert file.read_bytes() == page(format_, TODAY, "94.1", 207).replace("\n", newline).encode(encoding)
    assert repo.errors(name) == []


def test_latex_is_edited_in_its_included_files_and_a_macro_is_left_with_text_to_paste(repo):
    marker = written(cite_figure(OFFLINE, "pass"), "latex").marker
    repo.write("main.tex", f"\\newcommand{{\\acc}}{{0.900}}\n\\input{{part}}\n\nIt is \\acc{marker}.\n")
    repo.write("part.tex", f"It is 0.900{marker}.\n")
    found = repo.refresh(".", code=1)
    assert found["files"] == ["part.tex"]
    assert repo.read("part.tex").startswith("It is 0.941\\footnote{offline track, pass = 0.941")
    (left,) = found["left"]
    assert (left["reason"], left["numbers"]) == ("not-located", [{"old": "0.900", "new": "0.941"}])
    assert left["footnote"] == words(cite_figure(TODAY, "pass"))


def test_a_shared_html_note_is_parted(repo):
    cited = written(cite_figure(OFFLINE, "pass"), "html")
    silence = "<!-- evalcite-ignore superseded: the launch -->"
    repo.write(
        "doc.html",
        f"<body><p>It was 90%{cited.marker}.{silence}</p>\n"
        f"<p>It is 90%{cited.marker}.</p>\n{cited.note}\n</body>",
    )
    assert reasons(repo.refresh("doc.html", code=0)["left"]) == ["silenced"]
    assert "It was 90%" in repo.read("doc.html")
    assert "It is 94%" in repo.read("doc.html")
    assert repo.errors("doc.html") == []


def word(*paragraphs):
    note = office.paragraph(" ", words(cite_figure(OFFLINE, "pass")), " Mine.")
    numbers = range(2, len(paragraphs) + 2)
    marked = [
        office.paragraph(*runs, f'<w:r><w:footnoteReference w:id="{number}"/></w:r>', ".")
        for number, runs in zip(numbers, paragraphs, strict=True)
    ]
    return office.word(
        *marked, footnotes="".join(f'<w:footnote w:id="{n}">{note}</w:footnote>' for n in numbers)
    )


def test_word_keeps_its_formatting_and_its_fields(repo):
    field = f'<w:fldSimple w:instr="DOCPROPERTY acc">{office.run("90.0%")}</w:fldSimple>'
    data = word(
        ["It scores ", office.run("9", "<w:b/>"), office.run("0.0%", "<w:b/>"), " (198/220)"],
        ["It is ", field],
    )
    file = repo.write("doc.docx", data)
    lock = repo.write("~$doc.docx", "")
    assert "an editor has it open" in repo.cli("refresh", "doc.docx", code=1).out
    lock.unlink()
    found = repo.refresh("doc.docx", code=1)
    first = docx.Document(file).paragraphs[0]
    assert first.text == "It scores 94.1% (207/220)."
    assert "".join(run.text for run in first.runs if run.bold) == "94.1%"
    assert reasons(found["left"]) == ["not-located"]
    assert repo.errors("doc.docx") == [("superseded", 2)]
    assert (
        office.opened(file.read_bytes()).definitions[0].text == words(cite_figure(TODAY, "pass")) + " Mine."
    )
    before, after = zipfile.ZipFile(io.BytesIO(data)), zipfile.ZipFile(file)
    changed = [name for name in before.namelist() if before.read(name) != after.read(name)]
    assert sorted(changed) == ["word/document.xml", "word/footnotes.xml"]


def test_what_cannot_be_edited_is_said_with_the_text_to_paste(repo):
    tracked = office.rewritten(
        word(["It is 90%"]), lambda _, xml: xml.replace(b"</w:settings>", b"<w:trackRevisions/></w:settings>")
    )
    cited = written(cite_figure(OFFLINE, "pass"), "text")
    sheet = office.saved(office.book("a", [["pass", f"90%{cited.marker}"], [cited.note]]))
    files = {repo.write("doc.docx", tracked): tracked, repo.write("doc.xlsx", sheet): sheet}
    done = repo.cli("refresh", ".", code=1)
    assert done.out.count(f"Write: 90% → 94%\n  Its footnote: {words(cite_figure(TODAY, 'pass'))}") == 2
    assert all(file.read_bytes() == data for file, data in files.items())


def test_nothing_is_written_if_a_named_document_cannot_be_read(repo):
    repo.write("a.md", text := repo.footnoted("It is 90%[^pass]."))
    repo.write("b.docx", b"PK\3\4 damaged")
    repo.cli("refresh", "a.md", "b.docx", code=2)
    assert repo.read("a.md") == text
