import csv
import io

import pytest

from evalcite.core.errors import InputError
from evalcite.store.tables import to_csv, unguarded
from evalcite.store.text import decode


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("id,input\n1,年假有几天？\n", "utf-8-sig"),
        ("id,input\n1,年假有几天？\n", "utf-16"),
        ("id,input\n1,How long?\n", "utf-16-le"),
        ("id,input\n1,年假有几天？\n", "utf-32"),
        ("id,input\n1,年假有几天？\n", "gbk"),
        ("id,input,answer\n1,hello,你好\n", "gbk"),
        ("id,input,answer\n1,yes or no,是\n", "gbk"),
        ("编号,问题,答案\n1,一年有几天年假,十五天\n", "gbk"),
        ("id,input\n1,請問員工每年有幾天特別休假？\n2,出差費用應該在什麼時候申請？\n", "big5"),
        ("id,input\n1,Where is the café’s menu?\n", "cp1252"),
        ("id,input\n1,Wie groß ist das Büro für Gäste?\n", "cp1252"),
        ("id,input\n1,What’s the “real” price – £5 or €6?\n", "cp1252"),
    ],
)
def test_text_reads_the_same_however_it_was_saved(text, encoding):
    assert decode(text.replace("\n", "\r\n").encode(encoding), "f") == text


def test_damaged_utf8_is_refused_and_not_taken_for_another_encoding():
    with pytest.raises(InputError, match="f:2: the file is UTF-8"):
        decode("员工每年有十五天年假\n病假".encode()[:-1] + b"\n", "f")


def test_csv_cells_never_start_a_formula_and_read_back_whole():
    cells = ["=1+1", "+x", "-x", "@a", "'quoted", "plain", "a\r=1", "＝1", 'a,"b"\nc']
    text = to_csv([cells, [-0.5, None]])
    assert text.startswith("'=1+1,'+x,'-x,'@a,''quoted,plain,")
    assert [unguarded(row) for row in csv.reader(io.StringIO(text))] == [cells, ["-0.5", ""]]
