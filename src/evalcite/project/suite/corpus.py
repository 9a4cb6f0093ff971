"""suite/corpus/."""

import logging
import posixpath
from collections.abc import Callable
from typing import Any

from evalcite.core.errors import InputError, Place, Problems
from evalcite.core.language import Phrase, worded
from evalcite.files.tables import header_key
from evalcite.files.text import conflict_line
from evalcite.project.suite import values
from evalcite.project.suite.dialect import CHUNK_FIELDS, Dialect
from evalcite.project.suite.records import READERS, PlacedFields, Raw, Schema, read_records
from evalcite.project.suite.values import CellText
from evalcite.vcs.tree import Tree

log = logging.getLogger(__name__)

FOLDER = "suite/corpus"

Chunk = dict[str, Any]

_SCHEMA = Schema(
    Phrase("chunk", "片段"),
    FOLDER,
    ("id", "text"),
    dict.fromkeys(["id", "_id", "chunk_id", "doc_id", "docid", "编号"], "id")
    | dict.fromkeys(["text", "content", "contents", "page_content", "passage", "正文", "内容"], "text"),
    keeps_others=True,
)


def read_corpus(tree: Tree, dialect: Dialect, problems: Problems) -> dict[str, Chunk]:
    """The chunks by id, sorted."""
    chunks: dict[str, Chunk] = {}
    places: dict[str, Place] = {}
    readers = READERS | dict.fromkeys([".md", ".txt"], _document)
    schema = _SCHEMA.with_columns(dialect.columns, CHUNK_FIELDS.__contains__)
    for record in read_records(tree, schema, dialect, readers, problems):
        with problems.caught(record.place):
            chunk = _chunk(record)
            if first := places.get(chunk["id"]):
                raise InputError(
                    worded(
                        f"duplicate chunk id {chunk['id']}, first used at {first}. Rename one.",
                        f"片段 id {chunk['id']} 重复，最早出现在 {first}。请为其中一个改名。",
                    )
                )
            chunks[chunk["id"]], places[chunk["id"]] = chunk, record.place
    return dict(sorted(chunks.items()))


def _document(data: bytes, name: str, schema: Schema, dialect: Dialect) -> Raw:
    """A text file is one chunk, whose id is its path in the corpus without the ending."""
    chunk = posixpath.splitext(name.partition(f"{FOLDER}/")[2])[0]
    if line := conflict_line(text := dialect.text(data, name)):  # It may be a page about git.
        log.warning(
            worded("%s: this looks like an unresolved merge conflict.", "%s：这里像是有未解决的合并冲突。"),
            Place(name, line),
        )
    yield Place(name, 1), {"id": chunk, "text": text}


def _chunk(record: PlacedFields) -> Chunk:
    if missing := [key for key in _SCHEMA.required if key not in record.fields]:
        raise InputError(
            worded(
                f"`{missing[0]}` is missing. Every chunk needs one.",
                f"缺少 `{missing[0]}`。每个片段都需要它。",
            )
        )
    chunk: Chunk = {}
    for key, value in record.fields.items():
        try:
            name = header_key(key) if isinstance(value, CellText) else key
            chunk[name] = _PARSERS.get(key, values.free)(value)
        except InputError as error:
            raise InputError(f"`{key}` {error}") from error
    return chunk


_PARSERS: dict[str, Callable[[Any], Any]] = {
    "id": values.name,
    "text": lambda value: values.text(value).strip(),
}
