"""A small file that would unfold without end is refused, under a cap on memory and CPU time."""

import json
import os
import sys
import warnings
import zlib

import psutil
import pytest

from support import office, pages

if sys.platform != "linux":
    pytest.skip("needs fork, and a cap on memory that holds", allow_module_level=True)

import resource

MEMORY, SECONDS = 2**30, 30
ALIASES = "a0: &a0 [1, 2]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
LAUGHS = '<!ENTITY a0 "ha">' + "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(10))


def stuffed(ending, filling, before=b""):
    """An Office file with this at the start of its text."""
    data, tag = {
        "docx": lambda: (office.word(office.paragraph("5%")), b"<w:p>"),
        "pptx": lambda: (office.saved(office.deck("5%", [["a"]])), b"<a:p><a:r>"),
        "xlsx": lambda: (office.saved(office.book("S", [["a", 5]])), b"<row "),
    }[ending]()

    def change(name, xml):
        if name.endswith(("document.xml", "slide1.xml", "sheet1.xml")):
            return before + xml.split(b"?>", 1)[-1].replace(tag, filling + tag, 1)
        return xml

    return office.rewritten(data, change)


def packed_pdf(lines):
    data = pages.drawn(stream := zlib.compress("".join(lines).encode()).hex() + ">")
    return data.replace(b"<</Length %d" % len(stream), b"<</Filter[/AHx/Fl]/Length %d" % len(stream))


FILES = {
    "bomb.docx": (lambda: stuffed("docx", b" " * 51_000_000), "archive is too large"),
    "bomb.pptx": (lambda: stuffed("pptx", b" " * 51_000_000), "archive is too large"),
    "bomb.xlsx": (lambda: stuffed("xlsx", b" " * 51_000_000), "archive is too large"),
    "tags.docx": (lambda: stuffed("docx", b"<w:p/>" * 3_000_000), "3,000,000 XML tags"),
    "cells.xlsx": (lambda: stuffed("xlsx", b"<row><c/></row>" * 1_000_000), "1,000,000 cells"),
    "deep.docx": (lambda: stuffed("docx", b"<w:sdt>" * 5000 + b"</w:sdt>" * 5000), "damaged"),
    "entities.xlsx": (lambda: stuffed("xlsx", b"&a10;", f"<!DOCTYPE a [{LAUGHS}]>".encode()), "damaged"),
    "deep.ipynb": (lambda: '{"cells": ' + "[" * 200_000, "nested too deeply"),
    "huge.ipynb": (lambda: json.dumps({"cells": [], "picture": "x" * 53_000_000}), "larger than 50 MB"),
    "aliases.md": (lambda: f"---\n{ALIASES}model-index: *a12\n---\n", "aliases expand"),
    "aliases.yaml": (lambda: ALIASES, "aliases expand"),
    "deep.json": (lambda: "[" * 200_000, "nested too deeply"),
    "deep.toml": (lambda: "a = " + "[" * 200_000, "nested too deeply"),
    "keys.toml": (lambda: "a." * 50_000 + "a = 1", "nested too deeply"),
    "digits.toml": (lambda: "a = " + "9" * 5000, "not valid TOML"),
    "itself.tex": (lambda: r"\def\a{\a\a}\a", "without end"),
    "growing.tex": (lambda: r"\def\a#1{\a{#1#1}}\a{1}", "2,000,000 tokens"),
    "wide.tex": (lambda: r"\def\a#1{\a{" + "#1" * 1000 + r"}}\a{1}", "2,000,000 tokens"),
    "input.tex": (lambda: r"It is so. \input{input}\input{./input}", "includes itself"),
    "options.tex": (lambda: r"\cite[" * 30_000, "2,000,000 tokens"),
    "pages.pdf": (lambda: pages.drawn(*[""] * 5000), "1,000 pages"),
    "letters.pdf": (
        lambda: packed_pdf(pages.put(9, 9 + at, f"{at} " * 999) for at in range(300)),
        "characters",
    ),
    "brackets.md": (lambda: "[" * 1_000_000, "brackets open"),
    "images.md": (lambda: "![" * 500_000, "brackets open"),
}
"""What makes each file, and what must be said of it."""


@pytest.mark.parametrize("name", FILES)
def test_it_is_refused_with_its_cause(repo, name):
    make, cause = FILES[name]
    repo.write("README.md", "The accuracy is 87.31%.\n")
    command = ["trace" if name.endswith((".yaml", ".json", ".toml")) else "audit", "README.md"]
    repo.cli(*command)  # What it imports is no part of the cost.
    repo.write(name, make())
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if not child:
        try:
            resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + MEMORY,) * 2)
            resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
            repo.write("said", repo.cli(*command, *[name] * ("audit" in command), code=None).text)
        finally:
            os._exit(0)
    assert os.waitpid(child, 0)[1] == 0
    assert cause in repo.read("said")
