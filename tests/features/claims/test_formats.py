"""A claim may stand in a document of any format, in the project or on a site."""

import pytest

from evalcite.features.claims import ledger
from evalcite.features.claims.check import examine
from evalcite.features.claims.sources.load import read_page
from evalcite.vcs.tree import WorkTree
from support.office import book, deck, paragraph, saved, table, word
from support.pages import drawn, read, row


def rows(score):
    return [["Model", "DocQA", "MathQA"], ["Falcon", score, "71.0"], ["Kite", "88.0", "70.2"]]


MAKERS = {
    "a.docx": lambda score: word(paragraph("Results"), table(*rows(score))),
    "a.pptx": lambda score: saved(deck("Results", rows(score))),
    "a.xlsx": lambda score: saved(book("Results", rows(score))),
    "a.pdf": lambda score: drawn("".join(row(100 + 14 * at, *cells) for at, cells in enumerate(rows(score)))),
}


@pytest.mark.parametrize("name", MAKERS)
def test_a_cell_and_a_quotation_are_watched(repo, site, name):
    def publish(score):
        (repo.path / name).write_bytes(MAKERS[name](score))
        return site.serve("/download", MAKERS[name](score))

    def found(code):
        claims = repo.cli("claim", "check", "--json", code=code).json["claims"]
        return [(claim["status"], claim["value"]) for claim in claims]

    repo.cli("claim", "add", "cell", publish("92.1"), "--row", "Falcon", "--column", "DocQA")
    repo.cli("claim", "add", "quote", name, "--quote", "Falcon 92.1", "--value", "92.1")
    assert found(0) == [("UNCHANGED", "92.1")] * 2
    publish("90.3")
    assert found(1) == [("VALUE_CHANGED", "90.3")] * 2


def test_a_quotation_from_a_pdf_keeps_the_passage_that_ledgers_hold():
    passage = read(MAKERS["a.pdf"]("92.1"), quote="Falcon 92.1", value="92.1").passage
    assert [(line.kind, line.text) for line in passage] == [
        ("column", "Model DocQA MathQA"),
        ("text", "Falcon 92.1 71.0"),
    ]


def test_a_claim_made_when_latex_was_read_as_markdown_still_holds(repo):
    text = "\\section{Results}\nFalcon reaches \\textbf{92.1}\\% on DocQA~\\cite{docqa}.\n"
    repo.write("paper.md", text)
    repo.cli("claim", "add", "old", "paper.md", "--quote", "reaches \\textbf{92.1}", "--value", "92.1")
    (claim,) = ledger.read(WorkTree(repo.path)).claims.values()
    for written, status in ((text, "UNCHANGED"), (text.replace("92.1", "90.3"), "VALUE_CHANGED")):
        assert examine(claim, read_page(written.encode(), "paper.tex")).status == status
