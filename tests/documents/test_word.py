"""A Word document reads as it looks once its changes are accepted."""

import pytest

from evalcite.documents.document import Definition
from support.office import numbers, opened, paragraph, run, table, texts, word

RAISED, LOWERED = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'


def test_a_line_is_a_paragraph_and_those_of_tables_count():
    document = opened(
        word(
            paragraph("Report", style="Title"),
            paragraph("Results", style="Heading1"),
            paragraph(),
            paragraph("Pass by track", style="Caption"),
            table(["Track", "Pass"], ["offline", paragraph(run("0.", "<w:b/>"), run("91", "<w:b/>"))]),
            paragraph("Recall is 85%", style="ListBullet"),
        )
    )
    assert numbers(document) == [(8, "0.91"), (9, "85%")]
    assert document.headings[-1] == ("Report", "Results")
    assert document.blocks[-1].role == "item"
    [found] = document.tables
    assert found.caption[0].text == "Pass by track"
    assert found.rows[0].cells[1].numbers[0].is_bold


@pytest.mark.parametrize(
    ("content", "text"),
    [
        (f"<w:del><w:r><w:delText>88</w:delText></w:r></w:del><w:ins>{run('91')}</w:ins>", "91"),
        (f"<w:moveFrom>{run('88')}</w:moveFrom><w:moveTo>{run('91')}</w:moveTo>", "91"),
        (run("88", "<w:vanish/>") + run("89", "<w:strike/>") + run("91", '<w:vanish w:val="0"/>'), "91"),
        (f"<w:sdt><w:sdtContent>{run('91')}</w:sdtContent></w:sdt>", "91"),
        (f"<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>{run('0')}</w:sdtContent></w:sdt>", ""),
        (f"<w:r><w:instrText>REF 12</w:instrText></w:r>{run('91')}", "91"),
        (run("92.1") + run("2", RAISED), "92.1²"),
        (run("10") + run("-3", RAISED), "1e-3"),
        (run("92.1") + run("0.3", LOWERED), "92.1 (0.3)"),
        (run("F") + run("1", LOWERED), "F1"),
        (
            '<w:r><w:t>9</w:t><w:sym w:font="Symbol" w:char="F0B1"/><w:t>1</w:t><w:tab/><w:t>2</w:t></w:r>',
            "9±1 2",
        ),
        ("<m:f><m:num><m:r><m:t>9</m:t></m:r></m:num><m:den><m:r><m:t>15</m:t></m:r></m:den></m:f>", "9/15"),
    ],
)
def test_no_number_is_lost_or_invented(content, text):
    assert opened(word(paragraph("Is ", content))).blocks[0].text == f"Is {text}".strip()


def test_merged_cells_stand_in_each_of_their_places_and_a_nested_table_follows():
    wide = '<w:tcPr><w:gridSpan w:val="2"/></w:tcPr>' + paragraph("Pass")
    tall = '<w:tcPr><w:vMerge w:val="restart"/></w:tcPr>' + paragraph("Track")
    under = "<w:tcPr><w:vMerge/></w:tcPr>" + paragraph()
    nested = paragraph("0.8") + table(["Seed", "Pass"], ["a", "0.7"])
    outer, inner = opened(word(table([tall, wide], [under, "en", "zh"], ["offline", "0.9", nested]))).tables
    assert outer.columns == [("Track",), ("Pass", "en"), ("Pass", "zh")]
    assert texts(outer)[2] == ["offline", "0.9", "0.8"]
    assert texts(inner) == [["Seed", "Pass"], ["a", "0.7"]]


def test_captions_go_the_way_that_most_of_them_go():
    grid = table(["Track", "Pass"], ["offline", "0.9"])
    document = opened(word(grid, paragraph("表1 中文"), grid, paragraph("表2 英文")))
    assert [found.caption[0].text for found in document.tables] == ["表1 中文", "表2 英文"]


def test_notes_comments_and_links():
    refer = '<w:r><w:{}Reference w:id="2"/></w:r>'.format
    link = f'<w:hyperlink r:id="site">{run("91%")}</w:hyperlink>'
    document = opened(
        word(
            paragraph("Pass is ", link, refer("footnote"), refer("endnote"), refer("comment")),
            footnotes=f'<w:footnote w:id="2">{paragraph("It was 88%.")}</w:footnote>',
            endnotes=f'<w:endnote w:id="2">{paragraph("Greedy.")}</w:endnote>',
            comments=f'<w:comment w:id="2">{paragraph("Or 90%?")}</w:comment>',
        )
    )
    assert document.definitions == [
        Definition("2", 1, None, "It was 88%."),
        Definition("end-2", 1, None, "Greedy."),
    ]
    assert [marker.label for marker in document.sentences[0].markers] == ["2", "end-2"]
    assert document.sentences[0].links == ["results.json"]
    assert [comment.text for comment in document.comments] == ["Or 90%?"]
    assert numbers(document) == [(1, "91%"), (1, "88%")]


def test_a_text_box_is_read_once():
    box = f"<w:pict><w:txbxContent>{paragraph('Pass is 91%')}</w:txbxContent></w:pict>"
    copies = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    both = f"<mc:AlternateContent>{copies}</mc:AlternateContent>"
    document = opened(word(paragraph(f"<w:r>{both}</w:r>"), paragraph("Recall is 85%")))
    assert numbers(document) == [(2, "91%"), (3, "85%")]


def test_a_paragraph_in_a_typewriter_font_is_a_listing():
    document = opened(word(paragraph(run("test_size = 0.2", '<w:rFonts w:ascii="Consolas"/>'))))
    assert (numbers(document), document.listings[0].text) == ([], "test_size = 0.2")
