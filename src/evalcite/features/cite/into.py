"""`cite --into`: what a document needs for a citation, and what to tell its author."""

from pathlib import Path
from typing import NamedTuple

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.features.cite import words
from evalcite.features.cite.markup import Written, format_for
from evalcite.features.cite.markup import words as note
from evalcite.output.citation import Citation

_WORD = (".docx", ".docm")


class Addition(NamedTuple):
    cited: Written
    """As the document takes it."""
    content: bytes | None
    """The whole new file, if it changes."""
    remarks: list[str]


def check_place(into: Path | None, after: str | None, replace: str | None) -> None:
    given = [text for text in (after, replace) if text is not None]
    if given and not (into and into.suffix.lower() in _WORD):
        raise InputError(
            "--after and --replace find a place in a Word file. Add --into FILE.docx, or drop them."
        )
    if len(given) > 1:
        raise InputError("--after keeps your words, and --replace writes the value over them. Give only one.")
    if not all(text.strip(" *") for text in given):
        raise InputError("the place is empty. Give --after or --replace some words of the document.")


def addition(
    citation: Citation, path: Path, format_: str | None, after: str | None, replace: str | None
) -> Addition:
    """It writes nothing."""
    name, is_word = files.shown(path), path.suffix.lower() in _WORD
    if (own := "text" if is_word else format_for(path.name)) and format_ not in (None, own):
        raise InputError(f"by its ending it takes {own}, and not {format_}. Drop --format.", name)
    if not path.parent.is_dir():
        raise InputError("its folder does not exist. Create that, or check the path.", name)
    return _to_word(citation, path, after, replace) if is_word else _to_text(citation, path)


def _to_word(citation: Citation, path: Path, after: str | None, replace: str | None) -> Addition:
    from evalcite.features.cite.word.edit import add

    added = add(citation, path, after, replace)
    phrase = words.IN_PARAGRAPH if added.content else words.ALREADY_IN_PARAGRAPH
    remark = phrase(file=files.shown(path), paragraph=added.paragraph, words=added.words)
    return Addition(Written(citation.value, "", note(citation)), added.content, [remark])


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
