"""LaTeX, Word, Excel and CSV: each is read back by the audit, and by the program that it is for."""

import csv
import io
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.core.language import speaking
from evalcite.features.cite.keep import keep
from evalcite.output import blocks as b
from evalcite.output.citation import Citation
from evalcite.output.formats import render
from evalcite.output.lines import Name, Numbers, Strong
from evalcite.vcs.tree import WorkTree
from support import office
from support.cited import CITATIONS, Evidence, make_run
from support.typesetting import compiled, converted, printed

FILES = ["whole.tex", "fragment.tex", "a.docx", "a.xlsx"]
AWKWARD = [
    r"\input{/etc/passwd} $x^2$ a_b 50% #1 ~ & }{",
    "[1em] *a* -- ''b'' ,, !` <c> | \"d\"",
    "=1+1",
    "@SUM(A1)",
    "#N/A",
    "</w:t><r>&amp;</r>",
    "a\x1b[31m\x00\u202eb\uffff\nc",
    "Ж ≥ é 🙂",
]


@pytest.fixture
def evidence(tmp_path):
    return Evidence.create(tmp_path / "project")


def write(folder, name, document):
    files.write(folder / name, render(document, Path(name), fragment=name.startswith("fragment")))
    return folder / name


def results(evidence, **settings):
    """Five footnotes, of which two are used twice."""
    cited = {name: CITATIONS[name]() for name in ("pass", "recall", "delta", "ms", "leak")}
    keep(WorkTree(evidence.path), [run for each in cited.values() for run in each.runs])
    leak = cited["leak"]
    blocks = [
        b.Text(
            ["With ", Name("accuracy=0.5"), ", pass is ", cited["pass"], ". Latency is ", cited["ms"], "."]
        ),
        b.Bullets([["recall@5 is ", cited["recall"], "."], b.Bullets(["It is an inner item."])]),
        b.Heading("Figures"),
        b.FigureTable(
            ["metric", "value", "change"],
            [
                [
                    Name("pass"),
                    b.Cell(cited["pass"], strong=True),
                    [cited["delta"], " ", Numbers("(n = 220)")],
                ],
                [Name("recall@5"), cited["recall"], ""],
                [Name("leak"), b.Cell(leak.value, note=leak.label)],
            ],
        ),
        b.Footnote(leak.label, leak.text, leak.tag),
        b.Command("Check it:", "evalcite audit --strict"),
    ]
    return b.Document("Results", [b.Section("Offline", blocks, "offline")], **settings)


def audited(evidence, *names):
    return evidence.cli("audit", "--strict", "--json", *names, code=None).json


def codes(found):
    return [finding["code"] for finding in found["findings"]]


def edited(file, old, new):
    """Only where a figure stands, and not in its footnote."""
    if file.suffix == ".tex":
        file.write_text(re.sub(rf"{old}(?=\\foot)", new, file.read_text()))
    else:
        pattern = f"{old.rstrip('0')}0*1?(?=[<[])".encode()
        file.write_bytes(
            office.rewritten(file.read_bytes(), lambda _, xml: re.sub(pattern, new.encode(), xml))
        )


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("name", FILES)
def test_it_passes_the_audit_until_a_figure_is_edited(evidence, name, lang):
    with speaking(lang):
        file = write(evidence.path, name, results(evidence))
    found = audited(evidence, name)
    assert (found["citations"], found["findings"], found["unread"]) == (7, [], [])

    edited(file, "0.932", "0.962")
    edited(file, "0.900", "0.950")
    assert codes(audited(evidence, name)) == ["value-mismatch"] * 4


@pytest.mark.parametrize("name", FILES[:3])
def test_a_footnote_that_is_used_twice_is_set_once(evidence, name):
    file = write(evidence.path, name, results(evidence))
    assert len(office.opened(file.read_bytes(), name).definitions) == 5


@pytest.mark.parametrize("name", FILES[:3])
def test_refresh_moves_both_uses_of_a_footnote(evidence, name):
    cited = CITATIONS["pass"]()
    keep(WorkTree(evidence.path), cited.runs)
    blocks = [b.Text(["It passes ", cited, "."]), b.Table(["metric", "value"], [["pass", cited]])]
    file = write(evidence.path, name, b.Document("T", blocks))
    evidence.publish(
        make_run("offline", {"pass": 209, "recall@5": 205, "latency": 150, "leak": 11}, day="2026-09-09")
    )
    evidence.cli("refresh", name)
    assert [text for _, text in office.numbers(office.opened(file.read_bytes(), name))] == ["0.950"] * 2
    assert evidence.cli("audit", "--current", "--strict", "--json", name).json["citations"] == 2


@pytest.mark.parametrize("name", FILES)
def test_a_silence_holds_for_its_block_or_for_the_file(evidence, name):
    cited = CITATIONS["pass"]()
    wrong = Citation("0.500", cited.label, cited.text, cited.tag)
    twice = ["It is ", wrong, ". It stays ", wrong, ". That is all."]
    blocks = [
        b.Text(twice),
        b.Bullets([twice, twice]),
        b.Table(["name", "pass"], [["a", wrong], ["b", wrong]]),
        b.Text(["Here it is ", Citation("0.600", cited.label, cited.text, cited.tag), "."]),
        b.Text("Accuracy is 71%."),
    ]
    silence = b.Silence("value-mismatch", "as\nplanned")
    document = b.Document(
        "T",
        blocks,
        silences=[b.Silence("bare-number", "theirs")],
        silences_for=lambda cited: [silence] * (cited is wrong),
    )
    write(evidence.path, name, document)
    found = audited(evidence, name)
    assert (codes(found), len(found["silenced"])) == (["value-mismatch"], 6)


def awkward():
    rows = [[text, Name(text), Strong(text)] for text in AWKWARD]
    blocks = [b.Table(AWKWARD[:3], rows), b.Bullets(AWKWARD), *map(b.Heading, AWKWARD)]
    return b.Document(AWKWARD[0], [*blocks, b.Command(AWKWARD[1], AWKWARD[0])])


@pytest.mark.parametrize("name", FILES[1:])
def test_users_text_is_read_back_as_text(tmp_path, name):
    data = write(tmp_path, name, awkward()).read_bytes()
    (table,) = (block for block in office.opened(data, name).blocks if hasattr(block, "rows"))
    shown = [*AWKWARD[:6], r"a\x1b[31m\x00\u202eb\uffff c", AWKWARD[7]]
    assert [[cell.text for cell in row] for row in table.rows[1:]] == [[text] * 3 for text in shown]


def test_a_cell_is_a_number_or_text_and_never_a_formula(evidence):
    sheet = openpyxl.load_workbook(write(evidence.path, "a.xlsx", awkward())).active
    assert {cell.data_type for row in sheet for cell in row if cell.value} == {"s"}

    data = render(b.Document("_x0041_", []), Path("a.xlsx"))  # Excel would read it as `A`.
    archive = zipfile.ZipFile(io.BytesIO(data))
    assert any(b"_x005F_x0041_" in archive.read(member) for member in archive.namelist())

    values = ["0.900", "-0.050", "+0.000", "93.2%", "150"]
    table = b.Table([], [["x", Citation(value, "a", "words", "[tag]")] for value in values])
    data = write(evidence.path, "a.xlsx", b.Document("T", [table])).read_bytes()
    cells = [cell for cell in openpyxl.load_workbook(io.BytesIO(data)).active["B"] if cell.value is not None]
    assert [cell.value for cell in cells] == [0.9, -0.05, 0, 0.932, 150]
    assert [row[1] for row in office.texts(office.opened(data).tables[0])] == values


def test_csv_has_each_table_with_its_runs_and_no_formula(evidence):
    cited = CITATIONS["pass"]()
    fell = Citation("-0.050", "a", "words", "[run=1]")
    tables = [b.Table(["model", "pass"], [[Name("=a"), cited]]), b.Text("Apart:"), b.Table([], [["b", fell]])]
    text = write(evidence.path, "a.csv", b.Document("T", tables)).read_text("utf-8-sig")
    assert list(csv.reader(io.StringIO(text))) == [
        ["model", "pass", "source"],
        ["'=a", "0.900", f"[pass] {cited.text} {cited.tag}"],
        [],
        ["Apart:"],
        ["b", "-0.05", "[] words [run=1]"],
    ]


@pytest.mark.parametrize("name", ["a.docx", "a.xlsx"])
def test_an_office_file_holds_no_time(evidence, name):
    data = write(evidence.path, name, results(evidence)).read_bytes()
    assert data == render(results(evidence), Path(name))
    archive = zipfile.ZipFile(io.BytesIO(data))
    assert {member.date_time[0] for member in archive.infolist()} == {1980}
    assert not any(re.search(rb"20\d\d-\d\d-\d\dT", archive.read(member)) for member in archive.namelist())


def test_an_unknown_ending_is_refused():
    with pytest.raises(InputError, match=r"End the name in \.md, \.html, \.tex, \.docx, \.xlsx or \.csv"):
        render(b.Document("T", []), Path("a.pdf"))
    with pytest.raises(InputError, match="only LaTeX has fragments"):
        render(b.Document("T", []), Path("a.docx"), fragment=True)


def large(rows=12, columns=13):
    cells = [
        [
            Name(f"vendor/model-{row}-instruct"),
            *(Citation("0.123", "a", f"note{row}x{at}.", "[tag]") for at in range(columns)),
        ]
        for row in range(rows)
    ]
    return b.FigureTable(["model", *(f"stratum_{at} (n = 25)" for at in range(columns))], cells)


def has_each_note_once(text, rows=12, columns=13):
    return sorted(re.findall(r"note\d+x\d+", text)) == sorted(
        f"note{r}x{c}" for r in range(rows) for c in range(columns)
    )


@pytest.mark.parametrize(("lang", "engine"), [("en", "pdflatex"), ("zh", "xelatex")])
def test_latex_prints_every_footnote_and_users_text(evidence, lang, engine):
    with speaking(lang):
        blocks = [*results(evidence).blocks, *awkward().blocks, large()]
        text = compiled(write(evidence.path, "whole.tex", b.Document("T", blocks)), engine)
    assert len(re.findall(r"run=20260830", text)) == 5
    assert text.count("0.932[3]") == 2
    assert re.search(r"\[3\]offline(track|轨道).recall@5=0.932", text)
    assert has_each_note_once(text)
    assert text.count(r"\input{/etc/passwd}$x") >= 5
    assert "[U+1F642]" in text


def test_a_fragment_prints_its_footnotes_in_a_column_and_in_a_float(evidence):
    write(evidence.path, "fragment.tex", results(evidence))
    write(evidence.path, "fragment-2.tex", b.Document("T", [large(3, 8)]))
    paper = (
        r"\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx,hyperref}\begin{document}\sloppy "
        r"Ours.\footnote{First.} \input{fragment} \begin{table}\caption{C}\input{fragment-2}\end{table} "
        r"Last.\footnote{Final.}\end{document}"
    )
    evidence.write("paper.tex", paper)
    found = audited(evidence, "paper.tex")
    assert (found["citations"], "value-mismatch" in codes(found)) == (7, False)
    text = compiled(evidence.path / "paper.tex")
    assert len(re.findall(r"run=20260830", text)) == 5
    assert text.count("0.932[4]") == 2
    assert has_each_note_once(text, 3, 8)
    assert "31Final." in text


def test_libreoffice_prints_every_footnote_and_saves_what_the_audit_still_reads(evidence, tmp_path):
    with speaking("zh"):
        word, book = (write(evidence.path, name, results(evidence)) for name in FILES[2:])
        blocks = [*results(evidence).blocks, *awkward().blocks, large()]
    both = b.Document("T", blocks, silences_for=lambda _: [b.Silence("config-changed", "a comment")])
    (pdf,) = converted([write(tmp_path, "both.docx", both)], "pdf", tmp_path / "pages")
    text = printed(pdf)
    assert text.count("run=20260830") == 5
    assert text.count("0.932[3]") == 2
    assert re.search(r"1offline轨道，pass=.*3offline轨道，recall@5=.*6note0x0", text)
    assert has_each_note_once(text)

    for file in (word, book):
        (saved,) = converted([file], file.suffix[1:], tmp_path / "saved")
        file.write_bytes(saved.read_bytes())
        found = audited(evidence, file.name)
        assert (found["citations"], found["findings"]) == (7, [])
