"""A number in a formula is the same number in every format."""

import pytest
from lxml import etree

from evalcite.documents.formats import BY_ENDING
from evalcite.documents.formats.base import RawDocument
from evalcite.features.refresh.form import in_form_of, with_numerals
from support import office

TEX = r"2.5 \times 10^{-3}"
MATHML = "<mn>2.5</mn><mo>×</mo><msup><mn>10</mn><mrow><mo>−</mo><mn>3</mn></mrow></msup>"
EQUATION = (
    '<m xmlns="http://schemas.openxmlformats.org/officeDocument/2006/math"><oMath><r><t>2.5×</t></r>'
    "<sSup><e><r><t>10</t></r></e><sup><r><t>−3</t></r></sup></sSup></oMath></m>"
)


def numbers(content, ending):
    data = content if isinstance(content, bytes) else content.encode()
    document = BY_ENDING[ending].read(RawDocument(data, f"a{ending}"))
    return [number for sentence in document.sentences for number in sentence.numbers]


def slide():
    deck = office.deck("Loss ", [["a"]])
    deck.slides[0].shapes.title.text_frame.paragraphs[0]._p.append(etree.fromstring(EQUATION))
    return office.saved(deck)


@pytest.mark.parametrize(
    ("ending", "content"),
    [
        *((".md", text) for text in ("2.5×10⁻³", "2.5 x 10^-3", "2.5*10^(-3)", "2.5 × 1e-3", f"${TEX}$")),
        (".rst", f":math:`{TEX}`"),
        (".html", rf'<span class="math notranslate">\({TEX}\)</span>'),
        (".html", f"<math>{MATHML}</math>"),
        (".docx", lambda: office.word(f"<w:p>{EQUATION}</w:p>")),
        (".pptx", slide),
    ],
)
def test_a_power_of_ten_is_part_of_its_number(ending, content):
    (number,) = numbers(content() if callable(content) else content, ending)
    assert (number.value, number.step) == pytest.approx((0.0025, 0.0001))
    assert with_numerals(number.text, in_form_of(number, 0.0031), number.start)[:3] == "3.1"


@pytest.mark.parametrize(
    ("ending", "content", "expected"),
    [
        (".md", r"On $1{,}319$, $87.3\,\%$ and $R^2 = 0.91$ at 10^{-5}.", ["1,319", "87.3 %", "0.91"]),
        (".md", r"$87.3{\scriptstyle\pm0.2}$ or $9_{a}%$ of 5", ["87.3", "0.2", "9", "5"]),
        (".md", r"$4.6$\,points, 0.9~$\to$~0.8", ["4.6", "0.9", "0.8"]),
        (".md", "$5 for gpt_a and $6, or 7$ for a_b and 8$", ["5", "6", "7", "8"]),
        (".html", "<math><mfrac><mn>1</mn> <mn>2</mn></mfrac></math>", ["1 /2"]),
    ],
)
def test_markup_neither_splits_numbers_nor_joins_them(ending, content, expected):
    assert [number.text for number in numbers(content, ending)] == expected
