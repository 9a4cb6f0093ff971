"""Turn written files into pages, with TeX Live and LibreOffice where they are installed."""

import shutil
import subprocess

import pypdfium2
import pytest


def _need(program):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")


def compiled(file, engine="pdflatex"):
    """The text of the pages, without white space. Nothing may be lost, undefined or in the margin."""
    _need("kpsewhich")
    _need(engine)
    for package in ("footnotehyper", "lmodern", *["ctex"] * (engine == "xelatex")):
        if subprocess.run(["kpsewhich", f"{package}.sty"], capture_output=True).returncode:
            pytest.skip(f"needs LaTeX's {package}")
    for _ in range(2):
        command = [engine, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", file.name]
        done = subprocess.run(command, cwd=file.parent, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout[-1500:]
    log = file.with_suffix(".log").read_text(errors="replace")
    faults = ("Missing character", "Overfull", "undefined references", "multiply")
    found = [line for line in log.splitlines() if any(fault in line for fault in faults)]
    assert not found, found
    return printed(file.with_suffix(".pdf"))


def converted(files, ending, folder):
    """The files as LibreOffice saves them in another format, or in their own."""
    _need("soffice")
    profile = f"-env:UserInstallation={(folder.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", ending, "--outdir", folder, *files]
    subprocess.run(command, check=True, capture_output=True)
    return [folder / f"{file.stem}.{ending}" for file in files]


def printed(pdf):
    text = "".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf.read_bytes()))
    return "".join(text.replace("\ufffe", "-").split())  # A hyphen at the end of a line.
