"""LaTeX is read as it prints, with the lines of its source."""

import subprocess

import pytest

from evalcite.core.errors import InputError
from evalcite.documents import formats
from evalcite.documents.find import find
from evalcite.documents.formats.base import RawDocument
from evalcite.documents.silences import silences
from evalcite.vcs.git import Git
from evalcite.vcs.tree import CommitTree


def read(text, **others):
    files = {f"{name}.tex": text.encode() for name, text in others.items()}
    return formats.read(RawDocument(text.encode(), "paper.tex", beside=files.get))


def numbers(document):
    return [
        (sentence.file, sentence.line(number.start), number.text)
        for sentence in document.sentences
        for number in sentence.numbers
    ]


def printed(text):
    return " ".join(sentence.text.strip() for sentence in read(text).sentences)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"$64.9_{\pm 0.1}$", "64.9 ± 0.1"),
        (r"64.9{\tiny$\pm$0.1}", "64.9 ± 0.1"),
        (r"$64.9_{0.1}$ and 70.2\textsubscript{+5.3}", "64.9 (0.1) and 70.2 (+5.3)"),
        (r"$F_1$, $R^2$, $\beta_1$ and $92.4^{2}$", "F1, R², β₁ and 92.4²"),
        (r"$3\times10^{-4}$ or $10^{5}$", "3e-4 or 1e5"),
        (r"1{,}319 or 1\,319, 5--10 and $- 0.5$", "1,319 or 1,319, 5–10 and -0.5"),
        (
            r"\SI{92.4}{\percent}, \qty{12}{\milli\second}, \num[round-mode=places]{0.93}",
            "92.4 %, 12 ms, 0.93",
        ),
        (r"\textcolor{red!50}{0.9}\vspace{-2mm}\hspace*{1.5em}\label{tab:2}", "0.9"),
        (r"\tabcolsep=3.5pt \vskip 0.1in \vskip -0.5\baselineskip \looseness=-1 Done", "Done"),
        (r"\includegraphics[width=0.5\textwidth]{fig2.png}\unknown[2]{0.3}{1cm}{4}", "0.3 4"),
        ("a 9% not 8\n3\\% b", "a 93% b"),
        (r"\iffalse 1 \ifx\a\b 2 \fi \else 3\fi \newif\iflong \iflong 4 \fi \longtrue \iflong 5\fi", "3 5"),
        (r"\begin{tikzpicture}\draw (0.5,1.5);\end{tikzpicture}\sout{0.8} na\"ive", "naïve"),
        (r"\def\a{0.9}\newcommand{\b}[2][7]{#1/#2}\let\d\a \a{} \b{8} \b[1]{2} \d", "0.9 7/8 1/2 0.9"),
        (r"\expandafter\def\csname r:a\endcsname{0.7}\def\r#1{\csname r:#1\endcsname}\r{a}", "0.7"),
        (r"\newcommand{\heat}[1]{\pgfmathsetmacro{\x}{100*#1}\ifdim\x pt>50pt a\fi#1}\heat{0.6}", "0.6"),
        (r"\documentclass[11pt]{article}\usepackage[1]{x} 3\begin{document}4\end{document}5", "4"),
        (r"\verb|5%| of \href{http://a.b/%20}{6}", "5% of 6"),
    ],
)
def test_what_prints(source, expected):
    assert printed(source) == expected


def test_a_macros_number_stands_where_it_is_used():
    document = read("\\newcommand{\\acc}{93.1\\%}\n\\section{Results}\nWe get\n\\acc, or \\textbf{\n0.5}.")
    assert numbers(document) == [("", 4, "93.1%"), ("", 5, "0.5")]
    assert document.sentences[-1].outline.headings == ("Results",)


TABLE = r"""\begin{tabular}{@{}lp{2.5cm}cc@{}}\toprule
\multirow{2}{*}{Model} & & \multicolumn{2}{c}{Test} \\ \cmidrule(lr){3-4}
 & Size & Acc & \begin{tabular}{c}Macro\\F1\end{tabular} \\ \midrule
\multirow{2}{*}{Ours} & small & \bf 0.91 & 0.80 \\[2pt] % evalcite-ignore stale-number: old
\rowcolor{gray!10} & large & 0.90 & $\mathbf{0.85}$ \\ \bottomrule
\end{tabular}"""


@pytest.mark.parametrize(
    "body", [rf"\caption{{Scores.}}{TABLE}", rf"\resizebox{{5cm}}{{!}}{{{TABLE}}}\caption{{Scores.}}"]
)
def test_a_table(body):
    document = read(rf"\begin{{table}}[t]{body}\end{{table}}")
    (table,) = document.tables
    assert [sentence.text for sentence in table.caption] == ["Scores."]
    assert table.columns == [("Model",), ("Size",), ("Test", "Acc"), ("Test", "Macro F1")]
    assert [
        (row.labels, number.quantity.text, number.line, number.is_bold)
        for row in table.rows
        for cell in row.cells
        for number in cell.numbers
    ] == [
        (["Ours", "small"], "0.91", 4, True),
        (["Ours", "small"], "0.80", 4, False),
        (["Ours", "large"], "0.90", 5, False),
        (["Ours", "large"], "0.85", 5, True),
    ]
    assert [silence.comment.lines for silence in silences(document)] == [range(4, 5)]


def test_a_longtable_has_its_head_once():
    (table,) = read(
        r"\begin{longtable}{ll}\caption{All}\\ A & B\\ \endfirsthead A & B\\ \endhead"
        r"\multicolumn{2}{r}{more}\\ \endfoot x & 1\\ \end{longtable}"
    ).tables
    assert [[cell.text for cell in row] for row in table.cells] == [["A", "B"], ["x", "1"]]
    assert table.caption[0].text == "All"


@pytest.mark.parametrize("before", ["Text.\n", "Some\ntext."])
def test_a_comment_before_a_table_refers_to_its_lines(before):
    (comment, _) = read(f"{before}\n% pinned\n{TABLE}").comments
    assert (comment.text, comment.line, comment.lines) == ("pinned", 3, range(5, 9))


def test_footnotes_citations_and_listings():
    document = read(
        "They get 80\\% \\citep[p.~3]{a, b}. We get 90\\%.\\footnote{On 5\\_a, 0.2 less.}\n"
        "\\begin{lstlisting}[numbersep=5]\nacc: 70% {\n\\end{lstlisting}"
    )
    theirs, ours, note = document.sentences
    assert (theirs.cites, ours.cites, theirs.links) == (["a", "b"], [], ["cite:a", "cite:b"])
    assert [marker.label for marker in ours.markers] == ["1"]
    assert document.definitions[0][:4] == ("1", 1, None, "On 5_a, 0.2 less.") == ("1", 1, None, note.text)
    assert [(line.text, line.line()) for line in document.listings] == [("acc: 70% {", 3)]


def test_inputs_are_followed_and_those_that_fail_are_listed():
    document = read(
        "1.1 \\input{a} \\input{gone} then\n\\input{value}\\%",
        a="\n2.2\n\\input{paper}\\input{a}",
        value="3.3\n",
    )
    assert numbers(document) == [("", 1, "1.1"), ("a.tex", 2, "2.2"), ("", 2, "3.3%")]
    assert document.included == ["a.tex", "value.tex"]
    assert [(each.file, each.reason.split(".  ")[0].split(", but ")[1][:18]) for each in document.unread] == [
        ("paper", "there is no such f"),
        ("a", "it includes itself"),
        ("gone", "there is no such f"),
    ]


@pytest.mark.parametrize("at_commit", [False, True])
def test_inputs_stay_within_the_repository(tmp_path, at_commit):
    root = tmp_path / "repository"
    (root / "paper").mkdir(parents=True)
    (tmp_path / "outside.tex").write_text("9.9")
    (root / "paper/link.tex").symlink_to(tmp_path / "outside.tex")
    (root / "table.tex").write_text("We get\n0.5")
    (root / "paper/main.tex").write_text(r"\input{../table}\input{../../outside}\input{link}\input{main}")
    for command in ("init -q", "add .", "-c user.name=a -c user.email=a@b.c commit -qm paper"):
        subprocess.run(["git", *command.split()], cwd=root, check=True)
    (root / "table.tex").write_text("We get\n0.6")
    (found,) = find([root / "paper/main.tex"], CommitTree(Git.find(root), "HEAD") if at_commit else None)
    document = found.open()
    assert numbers(document) == [("../table.tex", 2, "0.5" if at_commit else "0.6")]
    assert [each.file for each in document.unread] == ["../../outside", "link", "main"]
    assert "outside the repository" in document.unread[0].reason


@pytest.mark.parametrize(
    ("source", "problem"),
    [
        (r"\def\a{\a\a}\a 0.5", "expands without end"),
        (r"\textbf{a 0.5", "never closed"),
        (r"0.5 \begin{tikzpicture} 1", "never ends"),
    ],
)
def test_a_damaged_part_is_listed(source, problem):
    document = read(source)
    assert numbers(document) == [("", 1, "0.5")]
    assert problem in document.unread[0].reason


@pytest.mark.parametrize("source", ["{" * 5000, r"\def\a#1{\a{#1#1#1#1#1#1#1#1}}\a{x}"])
def test_what_has_no_end_is_refused(source):
    with pytest.raises(InputError, match=r"paper\.tex.*over \d"):
        read(source)
