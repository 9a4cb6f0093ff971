"""Formats of documents that are not read. They are known, so that such a file is counted, with a remedy."""

from evalcite.core.errors import InputError
from evalcite.documents.document import Document
from evalcite.documents.formats.base import Format, RawDocument

_REMEDIES = {
    (".doc", ".odt", ".pages", ".rtf", ".wps"): "Save it as .docx.",
    (".dps", ".odp", ".ppt"): "Save it as .pptx.",
    (".et", ".numbers", ".ods", ".xls", ".xlsb"): "Save it as .xlsx.",
    (".adoc", ".asciidoc", ".epub", ".org", ".rst", ".textile"): "Convert it to Markdown or HTML.",
    (".lyx", ".typ"): "Name the PDF that is made from it.",
}


def _refusing(endings: tuple[str, ...], remedy: str) -> Format:
    def read(raw: RawDocument) -> Document:
        raise InputError(f"this format cannot be read. {remedy}", raw.name)

    return Format(endings, lambda _: False, read)


UNSUPPORTED = {
    ending: _refusing(endings, remedy) for endings, remedy in _REMEDIES.items() for ending in endings
}
