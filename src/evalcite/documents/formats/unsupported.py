"""Formats of documents that are not read. They are known, so that such a file is counted, with a remedy."""

from evalcite.core.errors import InputError
from evalcite.core.language import Phrase, worded
from evalcite.documents.document import Document
from evalcite.documents.formats.base import Format, RawDocument

_REMEDIES = {
    (".doc", ".odt", ".pages", ".rtf", ".wps"): Phrase("Save it as .docx.", "请另存为 .docx。"),
    (".dps", ".odp", ".ppt"): Phrase("Save it as .pptx.", "请另存为 .pptx。"),
    (".et", ".numbers", ".ods", ".xls", ".xlsb"): Phrase("Save it as .xlsx.", "请另存为 .xlsx。"),
    (".adoc", ".asciidoc", ".epub", ".org", ".textile"): Phrase(
        "Convert it to Markdown or HTML.", "请转换为 Markdown 或 HTML。"
    ),
    (".lyx", ".typ"): Phrase("Name the PDF that is made from it.", "请指定由它生成的 PDF。"),
}


def _refusing(endings: tuple[str, ...], remedy: Phrase) -> Format:
    def read(raw: RawDocument) -> Document:
        raise InputError(
            worded(f"this format cannot be read. {remedy.en}", f"无法读取这种格式。{remedy.zh}"), raw.name
        )

    return Format(endings, lambda _: False, read)


UNSUPPORTED = {
    ending: _refusing(endings, remedy) for endings, remedy in _REMEDIES.items() for ending in endings
}
