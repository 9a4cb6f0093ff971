"""`cite --into`: what a document needs for a citation, and what to tell its author."""

from pathlib import Path
from typing import NamedTuple

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.features.cite import words
from evalcite.features.cite.markup import CitationMarkup, format_for
from evalcite.features.cite.markup import words as note
from evalcite.output.citation import Citation

_WORD = (".docx", ".docm")


class Addition(NamedTuple):
    cited: CitationMarkup
    """As the document takes it."""
    content: bytes | None
    """The whole new file, if it changes."""
    remarks: list[str]


def check_place(into: Path | None, after: str | None, replace: str | None) -> None:
    given = [text for text in (after, replace) if text is not None]
    if given and not (into and into.suffix.lower() in _WORD):
        raise InputError(
            worded(
                "--after and --replace find a place in a Word file. Add --into FILE.docx, or drop them.",
                "--after 和 --replace 用于在 Word 文件中定位。请加上 --into FILE.docx，或去掉它们。",
            )
        )
    if len(given) > 1:
        raise InputError(
            worded(
                "--after keeps your words, and --replace writes the value over them. Give only one.",
                "--after 保留你的文字，--replace 则用数值替换它们。请只给出一个。",
            )
        )
    if not all(text.strip(" *") for text in given):
        raise InputError(
            worded(
                "the place is empty. Give --after or --replace some words of the document.",
                "位置为空。请为 --after 或 --replace 给出文档中的一些文字。",
            )
        )


def addition(
    citation: Citation, path: Path, format_: str | None, after: str | None, replace: str | None
) -> Addition:
    """It writes nothing."""
    name, is_word = files.shown(path), path.suffix.lower() in _WORD
    if (own := "text" if is_word else format_for(path.name)) and format_ not in (None, own):
        raise InputError(
            worded(
                f"by its ending it takes {own}, and not {format_}. Drop --format.",
                f"按扩展名它应使用 {own}，而不是 {format_}。请去掉 --format。",
            ),
            name,
        )
    if not path.parent.is_dir():
        raise InputError(
            worded(
                "its folder does not exist. Create that, or check the path.",
                "它所在的目录不存在。请创建该目录，或检查路径。",
            ),
            name,
        )
    return _to_word(citation, path, after, replace) if is_word else _to_text(citation, path)


def _to_word(citation: Citation, path: Path, after: str | None, replace: str | None) -> Addition:
    from evalcite.features.cite.word.edit import add

    added = add(citation, path, after, replace)
    phrase = words.IN_PARAGRAPH if added.content else words.ALREADY_IN_PARAGRAPH
    remark = phrase(file=files.shown(path), paragraph=added.paragraph, words=added.words)
    return Addition(CitationMarkup(citation.value, "", note(citation)), added.content, [remark])


def _to_text(citation: Citation, path: Path) -> Addition:
    from evalcite.documents.formats.base import RawDocument
    from evalcite.features.cite.latex import saving_notes
    from evalcite.features.cite.placing import place
    from evalcite.files.splice import splice

    name = files.shown(path)
    raw = RawDocument(files.read_bytes(path) if path.exists() else b"", name)
    (cited,), edits = place([citation], raw)
    if cited.note:
        phrases = [*[words.NEW_DOCUMENT] * (not path.exists()), words.TO_PASTE]
    else:
        edits = saving_notes(raw.text)
        phrases = [words.SAVES_NOTES if edits else words.HOLDS_ITS_NOTE]
    content = splice(raw.data, raw.text, edits, name) if edits else None
    return Addition(cited, content, [phrase(file=name) for phrase in phrases])
