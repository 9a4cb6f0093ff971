"""Open a Word file for editing, unless that could lose somebody's work."""

from pathlib import Path

from lxml import etree

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.core.language import Phrase, worded
from evalcite.documents.formats import word
from evalcite.documents.formats.base import RawDocument
from evalcite.files.archive import ZipArchive
from evalcite.output.word.markup import W
from evalcite.output.word.package import Package

_PASTE = Phrase(
    "Or run `evalcite cite` with --format text and without --into, and paste what it prints.",
    "也可以用 --format text 运行 `evalcite cite`，不加 --into，再粘贴它的输出。",
)


def opened(path: Path, otherwise: Phrase = _PASTE) -> Package:
    """`otherwise` ends an error with the other way to get the job done."""
    if not path.exists():
        raise InputError(
            worded(
                "there is no such file. Write the sentence in Word first, and save it.",
                "没有这个文件。请先在 Word 中写好句子并保存。",
            )
        )
    if lock := _lock(path):
        raise InputError(
            worded(
                f"an editor has it open, and would save over the footnote. Close it, or delete {lock.name}.",
                f"有编辑器正打开着它，保存时会覆盖脚注。请关闭它，或删除 {lock.name}。",
            )
        )
    data = files.read_bytes(path)
    word.FORMAT.read(RawDocument(data, ""))  # It says why a file is damaged, encrypted or too large.
    archive = ZipArchive(data, "", worded(*otherwise))
    if any(name.startswith("_xmlsignatures/") for name in archive.members):
        raise InputError(
            worded(
                f"it is signed, and an edit would void that. Remove the signature first. {otherwise.en}",
                f"它带有签名，编辑会使签名失效。请先去掉签名。{otherwise.zh}",
            )
        )
    try:
        package = Package({name: archive.read(name) for name in archive.members})
        settings = package.part("settings")
    except (KeyError, etree.XMLSyntaxError) as error:
        raise InputError(
            worded(
                f"it is not an ordinary .docx. Save it as a Word Document. {otherwise.en}",
                f"它不是普通的 .docx。请另存为“Word 文档”。{otherwise.zh}",
            )
        ) from error
    guard = None if settings is None else settings.find(f"{W}documentProtection")
    is_enforced = guard is not None and guard.get(f"{W}enforcement") in ("1", "true", "on")
    if is_enforced and guard is not None and guard.get(f"{W}edit") not in ("trackedChanges", "none", None):
        raise InputError(
            worded(
                "its editing is restricted. Stop the protection in Word, and save it.",
                "它被限制编辑。请在 Word 中停止保护并保存。",
            )
        )
    return package


def _lock(path: Path) -> Path | None:
    """Word's lock file drops up to two letters of a long name."""
    dropped = min(max(len(path.stem) - 6, 0), 2)
    names = (f"~${path.name}", f"~${path.name[dropped:]}", f".~lock.{path.name}#")
    return next((lock for name in names if (lock := path.with_name(name)).exists()), None)
