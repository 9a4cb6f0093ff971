"""Follow `\\input` and its kin to the files that they name."""

import posixpath
from itertools import islice

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.documents.findings import Unread
from evalcite.documents.formats.base import RawDocument
from evalcite.documents.formats.latex.tokens import END_OF_FILE, MOST_TOKENS, Stream, Token, tokenize
from evalcite.files.text import decode, refuse_conflict

_LONGEST_VALUE = 40
_MOST_INPUTS = 2000


class IncludedFiles:
    def __init__(self, raw: RawDocument, stream: Stream) -> None:
        self.included: list[str] = []
        self._raw, self._stream, self._count = raw, stream, 0
        self._own_name = posixpath.basename(raw.name)
        self._open: list[str] = []
        self._push(_text(raw.data, raw.name), "")

    def include(self, name: str, at: Token, is_package: bool = False) -> None:
        """A package that is not beside the document is one of TeX's own, and is not missed."""
        self._count += 1
        if self._count > _MOST_INPUTS:
            raise self._stream.too_large()
        try:
            file, data = self._find(name, at)
            if file in self._open:
                raise InputError(
                    worded(
                        "it includes itself. Remove the `\\input` that closes the loop.",
                        "它包含了自身。请删去造成循环的 `\\input`。",
                    )
                )
            text = _text(data, file)
        except InputError as error:
            if not is_package:
                place = worded(
                    f"line {at.line} of {at.file or self._own_name}",
                    f"{at.file or self._own_name} 的第 {at.line} 行",
                )
                self._stream.unread.append(
                    Unread(
                        name,
                        worded(
                            f"{place} includes it, but {error.message}", f"{place}包含了它，但{error.message}"
                        ),
                    )
                )
            return
        self.included += [] if file in self.included else [file]
        if len(value := text.strip().removesuffix("%")) <= _LONGEST_VALUE and not set("&\n{") & set(value):
            # A file that holds one value is used as a macro is, in the middle of a sentence.
            self._stream.push([at.saying(token.text) for token in tokenize(value)])
        else:
            self._push(text, file)

    def close(self) -> None:
        self._open.pop()

    def _push(self, text: str, file: str) -> None:
        self._open.append(file or self._own_name)
        tokens = islice(tokenize(text, file), MOST_TOKENS)
        self._stream.push([*tokens, Token(END_OF_FILE, text.count("\n") + 1, file)])

    def _find(self, name: str, at: Token) -> tuple[str, bytes]:
        """TeX looks in the folder in which it is run. For a part of a paper, that may be the one above."""
        names = [name] if name.endswith((".tex", ".sty")) else [f"{name}.tex", name]
        refusal = None
        for folder in dict.fromkeys(["", posixpath.dirname(at.file), ".."]):
            for file in (posixpath.normpath(posixpath.join(folder, each)) for each in names):
                try:
                    if (data := self._raw.beside(file)) is not None:
                        return file, data
                except InputError as error:
                    refusal = refusal or (None if folder else error)
        raise refusal or InputError(
            worded(
                "there is no such file. Add it, or correct its name.",
                "没有这个文件。请添加它，或修正文件名。",
            )
        )


def _text(data: bytes, name: str) -> str:
    text = decode(data, name)
    refuse_conflict(text, name)
    return text
