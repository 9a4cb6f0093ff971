"""Recognise an Office file, and make it fit for a library to open."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeAlias

from evalcite.core.errors import InputError
from evalcite.core.language import Phrase, worded
from evalcite.documents.document import Document
from evalcite.documents.formats.base import Format, RawDocument

Element: TypeAlias = Any
"""A node of lxml's."""

YES = ("1", "true")

_ZIP, _COMPOUND = b"PK\3\4", b"\xd0\xcf\x11\xe0"
_MOST_XML_BYTES = 100 * 2**20
_MOST_TAGS = 3_000_000
"""Each takes far more memory than its bytes. A workbook has its own limits, as it may hold data too."""
_SPLIT = Phrase("Split it into smaller files.", "请把它拆成较小的文件。")
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
# Word leaves these behind for a lost picture or a bookmark, and the libraries look for a part of that name.
_DANGLING = re.compile(rb'<Relationship (?![^>]*TargetMode)(?=[^>]*Target="(?:[./]*NULL"|#))')


def office_format(endings: tuple[str, ...], folder: str, read: Callable[[bytes], Document]) -> Format:
    """`folder` holds the format's parts in the archive. `read` is given the archive without its pictures."""

    def recognises(raw: RawDocument) -> bool:
        with suppress(zipfile.BadZipFile, ValueError, NotImplementedError):
            if raw.data.startswith(_ZIP):
                return any(
                    name.startswith(folder) for name in zipfile.ZipFile(io.BytesIO(raw.data)).namelist()
                )
        return raw.ending in endings and raw.data.startswith((_ZIP, _COMPOUND))

    def read_raw(raw: RawDocument) -> Document:
        with _explained(endings[0]):
            document = read(_slimmed(raw.data, endings[0]))
        if not (document.blocks or document.unread):
            raise InputError(
                worded(
                    "it has no text, and pictures are not read. Use a copy that has its text.",
                    "它没有文本，而图片不会被读取。请使用带有文本的副本。",
                )
            )
        return document

    return Format(endings, recognises, read_raw, most_bytes=300 * 2**20)


def name_of(node: Element) -> str:
    """Its tag without the namespace. Empty for a comment."""
    return node.tag.rpartition("}")[2] if isinstance(node.tag, str) else ""


def attribute(node: Element | None, name: str = "val") -> str:
    """In whichever namespace. Empty if there is no such node or attribute."""
    found = () if node is None else node.items()
    return next((value for key, value in found if key.rpartition("}")[2] == name), "")


def children(node: Element) -> Iterator[Element]:
    """Of content that is stored once for each generation of Office, only the first copy."""
    for child in node:
        if name_of(child) != "AlternateContent":
            yield child
        elif len(child):
            yield from children(child[0])


def _slimmed(data: bytes, ending: str) -> bytes:
    """The libraries unpack all that they find, without a limit. So they get a copy of the XML alone."""
    from evalcite.files.archive import ZipArchive

    if data.startswith(_COMPOUND):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise InputError(
                worded(
                    "it is encrypted. Save a copy without a password, and use that.",
                    "它已加密。请另存一份不带密码的副本并改用该副本。",
                )
            )
        raise InputError(
            worded(
                f"it is in the format of Office 2003, whatever its name. Save it as {ending}.",
                f"无论扩展名是什么，它实际是 Office 2003 格式。请另存为 {ending}。",
            )
        )
    archive, slim = ZipArchive(data, "", worded(*_SPLIT)), io.BytesIO()
    wanted = {
        name: each.file_size for name, each in archive.members.items() if name.endswith((".xml", ".rels"))
    }
    if sum(wanted.values()) > _MOST_XML_BYTES:
        raise InputError(
            worded(
                f"its text unpacks to over {_MOST_XML_BYTES // 2**20} MB. {_SPLIT.en}",
                f"它的文本解压后超过 {_MOST_XML_BYTES // 2**20} MB。{_SPLIT.zh}",
            )
        )
    tags = 0
    with zipfile.ZipFile(slim, "w") as copy:
        for name in archive.members:
            xml = archive.read(name) if name in wanted else b""
            tags += 0 if name.startswith("xl/") else xml.count(b"<")
            if tags > _MOST_TAGS:
                raise InputError(
                    worded(
                        f"its text has over {_MOST_TAGS:,} XML tags. {_SPLIT.en}",
                        f"其文本的 XML 标签超过 {_MOST_TAGS:,} 个。{_SPLIT.zh}",
                    )
                )
            xml = _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", xml)
            copy.writestr(name.replace("\\", "/"), _DANGLING.sub(rb'\g<0>TargetMode="External" ', xml))
    return slim.getvalue()


@contextmanager
def _explained(ending: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # The libraries let through whatever a damaged file makes their parts raise.
        raise InputError(
            worded(
                f"it is damaged, or no {ending} file. Open it, and save it again.",
                f"它已损坏，或不是 {ending} 文件。请打开后重新保存。",
            )
        ) from error
