"""A citation in a LaTeX table is printed, or else the audit says that it is not."""

import pytest

from support.cited import Evidence
from support.typesetting import compiled

TABULAR = r"\begin{tabular}{ll}name & pass \\ a & HERE\end{tabular}"
FLOAT = r"\begin{table}\caption{C}%s\end{table}"
PLACES = {
    "text": ("It passes HERE.", True),
    "tabular": (TABULAR, False),
    "float": (FLOAT % TABULAR, False),
    "scaled": (FLOAT % rf"\resizebox{{4cm}}{{!}}{{{TABULAR}}}", False),
    "box": (rf"\scalebox{{0.9}}{{\begin{{savenotes}}{TABULAR}\end{{savenotes}}}}", False),
    "saved": (rf"\begin{{savenotes}}{FLOAT % TABULAR}\end{{savenotes}}", True),
    "minipage": (FLOAT % rf"\begin{{minipage}}{{\linewidth}}{TABULAR}\end{{minipage}}", True),
    "longtable": (TABULAR.replace("tabular", "longtable"), True),
    "tabularx": (r"\begin{tabularx}{4cm}{lX}name & pass \\ a & HERE\end{tabularx}", True),
}


@pytest.fixture
def evidence(tmp_path):
    return Evidence.create(tmp_path / "project")


def paper(body, packages=""):
    return (
        rf"\documentclass{{article}}\usepackage{{graphicx,longtable,tabularx,hyperref{packages}}}"
        f"\n% \\begin{{document}}\n\\begin{{document}}\\sloppy Text.\n\n{body}\n\\end{{document}}\n"
    )


def findings(evidence):
    found = evidence.cli("audit", "paper.tex", "--json", code=None).json
    return [(each["code"], each["line"]) for each in found["findings"]]


def test_the_audit_warns_of_just_the_footnotes_that_latex_drops(evidence):
    cited = evidence.cite("offline", "pass", "--format", "latex")
    marked = {name: f"{cited['value']}{cited['marker'][:-1]} ({name})}}" for name in PLACES}
    body = "\n\n".join(text.replace("HERE", marked[name]) for name, (text, _) in PLACES.items())
    evidence.write("paper.tex", paper(body, ",footnotehyper"))
    dropped = [5 + 2 * at for at, (_, is_printed) in enumerate(PLACES.values()) if not is_printed]
    assert findings(evidence) == [("unprinted-footnote", line) for line in dropped]
    text = compiled(evidence.path / "paper.tex")
    assert [f"({name})" in text for name in PLACES] == [is_printed for _, is_printed in PLACES.values()]


def test_into_makes_a_paper_print_the_footnotes_of_its_tables(evidence):
    original = paper("\n\n".join(PLACES[name][0] for name in ("tabular", "float", "scaled")))
    evidence.write("paper.tex", original)
    cited, once = evidence.cite("offline", "pass", "--into", "paper.tex"), evidence.read("paper.tex")
    evidence.cite("offline", "pass", "--into", "paper.tex")
    assert evidence.read("paper.tex") == once
    assert [line for line in once.splitlines() if "note" not in line] == original.splitlines()
    evidence.write("paper.tex", once.replace("HERE", cited["value"] + cited["marker"]))
    assert findings(evidence) == []
    assert compiled(evidence.path / "paper.tex").count("run=2026") == 3


@pytest.mark.parametrize("text", [paper("No table."), TABULAR, paper(TABULAR).replace("article", "beamer")])
def test_into_leaves_a_preamble_alone_that_needs_nothing(evidence, text):
    evidence.write("paper.tex", text)
    evidence.cite("offline", "pass", "--into", "paper.tex")
    assert evidence.read("paper.tex") == text


def test_a_reference_to_a_footnote_that_was_deleted_is_an_error(evidence):
    evidence.write("paper.tex", r"It passes 0.900\footref{evalcite-0123abcd}.")
    assert findings(evidence) == [("unknown-run", 1)]
