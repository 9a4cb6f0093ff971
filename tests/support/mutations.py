"""Seeded damage to a file: the kinds that a careless edit, a bad merge or a cut-off copy does."""

import ast
import io
import re
import zipfile
from pathlib import Path

_TESTS = Path(__file__).parents[1]
_TOKEN = re.compile(rb'"[^"\n]*"|[\w.@/+-]+')
_VALUES = [
    *b"null true 0 -1 0.5 1e999 1e308 .nan NaN -Infinity".split(),
    *b'[] {} [[]] [null] [1,2] {"a":1} {"a":null} ""'.split(),
    *b'none 2020-01-01 *a &a !!set << ../x /x . -x "\\ud800" "\\u0000" "\\e[2J" "${x}" 99999999999'.split(),
    *(b"9" * 400, b"0x" + b"f" * 5000, b"x" * 300, "假²".encode(), b"[" * 150 + b"]" * 150),
]
_BYTES = [*(bytes([byte]) for byte in b"\0\r\n\t \"',:;|#-[]{}\\\x1b\xff"), b"\xef\xbb\xbf", b"\xe2\x80\xa8"]


def mutated(data, random):
    if data.startswith(b"PK"):
        return _mutated_member(data, random)
    lines, at = data.splitlines(keepends=True), random.randrange(len(data))
    line, token = random.randrange(len(lines)), random.choice(list(_TOKEN.finditer(data)))
    swapped = data[: token.start()] + random.choice(_VALUES) + data[token.end() :]
    return random.choice(
        [
            *[swapped] * 6,
            data[:at],
            data[:at] + random.choice(_BYTES) + data[at + random.randrange(2) :],
            b"".join(lines[:line] + lines[line + 1 :]),
            b"".join([*lines[:line], random.choice(lines), *lines[line:]]),
            b"".join([*lines[:line], lines[line].partition(b":")[0] + b": %s\n" % random.choice(_VALUES)]),
        ]
    )


def _mutated_member(data, random):
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(output, "w") as new:
        sheets = [name for name in old.namelist() if "worksheets/" in name]
        chosen = random.choice(old.namelist() + sheets * 10)
        for name in old.namelist():
            new.writestr(name, mutated(old.read(name), random) if name == chosen else old.read(name))
    return output.getvalue()


_PIECE = re.compile(r"\\[A-Za-z]+|<[^<>]{1,80}>|[A-Za-z]+|\d+|.", re.DOTALL)
_ODD = [
    *"{}[]()<>$%&#^_~\\|*`'\"=:;,.-+/ \t\r\n\0²½①٣０．％−±×万亿〇İ\u0301\u200b\u2028\ufeff",
    *("1e999", "1e-999", "9" * 400, "9" * 5000, "0/0", "0", "nan", "inf", "-1", "\n\n", "99999999999"),
]


def texts_in(*tests):
    """The strings in these files of tests, which hold all that their parser is known to treat specially."""
    nodes = (node for name in tests for node in ast.walk(ast.parse((_TESTS / name).read_bytes())))
    found = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    return sorted(text.encode(errors="replace").decode() for text in found if len(text) > 8)


def spliced(text, others, random):
    """The text with a few of its pieces cut, flooded, or swapped for odd ones or for those of other texts."""
    pieces = _PIECE.findall(text)
    for _ in range(random.choice([1, 1, 2, 3, 6])):
        other = _PIECE.findall(random.choice(others))
        at, start = random.randrange(len(pieces) + 1), random.randrange(len(other))
        own = pieces[at : at + random.randint(1, 4)]
        flood = ["".join(own)[:40] * random.choice([3] * 6 + [30, 30, 300, 2000])]
        odd, borrowed = [random.choice(_ODD)], other[start : start + random.randint(1, 12)]
        new = random.choice([[], odd, odd, odd, borrowed, borrowed, other, flood])
        pieces[at : at + random.choice([0, 1, 1, len(own)])] = new
    return "".join(pieces)
