"""Equations as a line of text. Word and PowerPoint store them alike."""

from evalcite.documents.formats.office.package import Element, children, name_of

_BEFORE = {"den": "/", "sup": "^", "sub": "_", "deg": " ", "mr": " "}


def around(part: Element) -> tuple[str, str]:
    """What keeps a part from its neighbours, since its place on the page is lost."""
    name = name_of(part)
    is_listed = name == "e" and name_of(part.getparent()) in ("d", "mr", "eqArr")
    return _BEFORE.get(name, " " * is_listed), " " * (name in ("den", "sup", "sub"))


def as_text(part: Element) -> str:
    before, after = around(part)
    own = part.text or "" if name_of(part) == "t" else "".join(map(as_text, children(part)))
    return before + own + after
