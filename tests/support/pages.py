"""Small pages, and what a check makes of a change to one."""

from evalcite.features.claims.anchors.locate import Target, first_reading, next_reading
from evalcite.features.claims.check import compare
from evalcite.features.claims.sources.load import read_page


def page(content):
    return read_page(content if isinstance(content, bytes) else content.encode(), "page", "text/html")


def read(content, conditions="", **target):
    return first_reading(page(content), Target(**target), conditions)


def recheck(before, after, conditions="", **target):
    """The status, followed by the new value if it changed. Whatever is found must then be found again."""
    old = read(before, conditions, **target)
    assert compare(old, next_reading(page(before), old, conditions)) == "UNCHANGED"
    new = next_reading(page(after), old, conditions)
    if new is None:
        return "MISSING"
    assert compare(new, next_reading(page(after), new, conditions)) == "UNCHANGED"
    status = compare(old, new)
    return f"{status} {new.value}" if status == "VALUE_CHANGED" else status


def edited(text, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def pdf(*pages):
    """A PDF with these lines on each of its pages."""
    shown = (" ".join(f"({line}) Tj T*" for line in lines) for lines in pages)
    return drawn(*(f"BT /F 10 Tf 14 TL 50 750 Td {lines} ET" for lines in shown))


def put(x, y, text, font="F", size=10):
    """Text for `drawn`, with `y` from the top of the page. The font `B` is bold."""
    return f"BT /{font} {size} Tf {x} {792 - y} Td ({text}) Tj ET "


def rule(y, left=45, right=400):
    return f"{left} {792 - y} m {right} {792 - y} l S "


def row(y, *cells):
    """Cells 80 points apart. One that starts with `*` is bold."""
    fonts = ("B" if text.startswith("*") else "F" for text in cells)
    return "".join(
        put(50 + 80 * at, y, cells[at].lstrip("*"), font) for at, font in enumerate(fonts) if cells[at]
    )


def drawn(*pages):
    """A PDF with this content on each of its pages."""
    face = "<</Type/Font/Subtype/Type1/BaseFont/{}>>".format
    font = f"<</Font<</F{face('Helvetica')}/B{face('Helvetica-Bold')}>>>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for stream in pages:
        contents = f"{len(objects) + 2} 0 R"
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources{font}/Contents {contents}>>"
        )
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    body, table = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n0000000000 65535 f \n{table}{trailer}".encode()
