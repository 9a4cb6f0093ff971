"""Open a Word file for editing, unless that could lose somebody's work."""

from pathlib import Path

from lxml import etree

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.documents.formats import word
from evalcite.documents.formats.base import RawDocument
from evalcite.files.archive import ZipArchive
from evalcite.output.word.markup import W
from evalcite.output.word.package import Package

_PASTE = "Or run `evalcite cite` with --format text and without --into, and paste what it prints."


def opened(path: Path, otherwise: str = _PASTE) -> Package:
    """`otherwise` ends an error with the other way to get the job done."""
    if not path.exists():
        raise InputError("there is no such file. Write the sentence in Word first, and save it.")
    if lock := _lock(path):
        raise InputError(
            f"an editor has it open, and would save over the footnote. Close it, or delete {lock.name}."
        )
    data = files.read_bytes(path)
    word.FORMAT.read(RawDocument(data, ""))  # It says why a file is damaged, encrypted or too large.
    archive = ZipArchive(data, "", otherwise)
    if any(name.startswith("_xmlsignatures/") for name in archive.members):
        raise InputError(
            f"it is signed, and an edit would void that. Remove the signature first. {otherwise}"
        )
    try:
        package = Package({name: archive.read(name) for name in archive.members})
        settings = package.part("settings")
    except (KeyError, etree.XMLSyntaxError) as error:
        raise InputError(f"it is not an ordinary .docx. Save it as a Word Document. {otherwise}") from error
    guard = None if settings is None else settings.find(f"{W}documentProtection")
    is_enforced = guard is not None and guard.get(f"{W}enforcement") in ("1", "true", "on")
    if is_enforced and guard is not None and guard.get(f"{W}edit") not in ("trackedChanges", "none", None):
        raise InputError("its editing is restricted. Stop the protection in Word, and save it.")
    return package


def _lock(path: Path) -> Path | None:
    """Word's lock file drops up to two letters of a long name."""
    dropped = min(max(len(path.stem) - 6, 0), 2)
    names = (f"~${path.name}", f"~${path.name[dropped:]}", f".~lock.{path.name}#")
    return next((lock for name in names if (lock := path.with_name(name)).exists()), None)
